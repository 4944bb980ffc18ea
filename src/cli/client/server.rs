//! A server's connections, and its errors in plain words.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use http::HeaderValue;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Status};

use super::link::{Link, Silence};
use crate::cli::exit::bad_input;
use crate::grpc::tls_faults::in_plain_words;

pub(super) const TOKEN_VARIABLE: &str = "TILEPATH_TOKEN";

/// Two sides that disagree about TLS find that out sooner than this.
const OPENING_TIME: Duration = Duration::from_secs(3);
const FROZEN: &str = "it may be suspended, overloaded or cut off";

pub(in crate::cli) struct RemoteServer {
    pub url: String,
    is_tls: bool,
    endpoint: Endpoint,
    /// The `authorization` header, if there is a token.
    bearer: Option<HeaderValue>,
    since: Instant,
    has_answered: Arc<AtomicBool>,
}

impl RemoteServer {
    pub(super) fn new(url: String, is_tls: bool, endpoint: Endpoint, bearer: Option<HeaderValue>) -> Self {
        Self { url, is_tls, endpoint, bearer, since: Instant::now(), has_answered: Arc::default() }
    }

    /// A new connection, made at its first call and again when it breaks. This needs a runtime.
    pub fn channel(&self) -> Channel {
        self.endpoint.connect_lazy()
    }

    pub fn link(&self) -> Link {
        Link::new(self.channel(), self.bearer.clone(), Arc::clone(&self.has_answered))
    }

    /// The error for a failed call, with its likely remedy.
    pub fn explain(&self, status: &Status) -> anyhow::Error {
        let (url, message) = (&self.url, status.message());
        // Only a status that arose on this side has a source.
        if let Some(source) = status.source() {
            let cause = root_cause(source);
            return if Silence::ended(status) {
                anyhow!("no answer from {url}: {cause}; {FROZEN}")
            } else if ["timed out", "timeout", "deadline"].iter().any(|word| cause.contains(word)) {
                anyhow!("no answer from {url}: the connection timed out; {FROZEN}")
            } else {
                anyhow!("no answer from {url}: {}{}", in_plain_words(&cause), self.remedy(&cause))
            };
        }
        match status.code() {
            Code::InvalidArgument => bad_input(message),
            Code::Unauthenticated if self.bearer.is_none() => {
                anyhow!("{url} wants a token; give --token-file FILE or set {TOKEN_VARIABLE}")
            }
            Code::Unauthenticated => anyhow!("{url} refused the token"),
            code => anyhow!("{url} answered {code:?}: {message}"),
        }
    }

    fn remedy(&self, cause: &str) -> &'static str {
        let says = |words: &[&str]| words.iter().any(|word| cause.contains(word));
        match self.is_tls {
            _ if says(&["refused"]) => "; is `tilepath serve` listening there?",
            _ if says(&["lookup"]) => "",
            true if says(&["UnknownIssuer"]) => "; name its certificate authority with --tls-ca",
            true if says(&["not valid for any names", "HandshakeFailure"]) => "",
            true if says(&["not valid for name"]) => {
                "; give the name on its certificate with --tls-server-name"
            }
            true if says(&["invalid peer certificate"]) => "",
            _ if self.has_answered.load(Relaxed) || self.since.elapsed() > OPENING_TIME => {
                "; the connection was lost"
            }
            true if says(&["corrupt message", "handshake eof"]) => "; if it does not use TLS, give http://",
            true => {
                "; if it uses mutual TLS, give a certificate that it trusts with --tls-cert and --tls-key, \
                 made with basicConstraints=CA:FALSE"
            }
            false => "; it may have just stopped, or it may use TLS: then give https://",
        }
    }
}

pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    anyhow::Chain::new(error).last().unwrap_or(error).to_string()
}
