//! A server's connections, and its errors in plain words.

use std::error::Error;

use anyhow::anyhow;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};

use crate::cli::exit::bad_input;
use crate::grpc::proto::solver_service_client::SolverServiceClient;

pub(super) const TOKEN_VARIABLE: &str = "TILEPATH_TOKEN";

/// A connection whose calls carry the token.
pub(super) type Link = InterceptedService<Channel, Bearer>;
pub(in crate::cli) type Client = SolverServiceClient<Link>;

pub(super) fn client(link: Link) -> Client {
    // The solution of a very large board passes gRPC's default of 4 MiB.
    SolverServiceClient::new(link).max_decoding_message_size(usize::MAX)
}

/// Adds the token, if there is one, to every call.
#[derive(Clone)]
pub(in crate::cli) struct Bearer(pub(super) Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}

pub(in crate::cli) struct RemoteServer {
    pub url: String,
    pub(super) is_tls: bool,
    pub(super) endpoint: Endpoint,
    pub(super) bearer: Bearer,
}

impl RemoteServer {
    /// A new connection, made at its first call and again when it breaks. This needs a runtime.
    pub fn channel(&self) -> Channel {
        self.endpoint.connect_lazy()
    }

    pub(super) fn link(&self) -> Link {
        InterceptedService::new(self.channel(), self.bearer.clone())
    }

    pub fn client(&self) -> Client {
        client(self.link())
    }

    /// The error for a failed call, with its likely remedy.
    pub fn explain(&self, status: &Status) -> anyhow::Error {
        let (url, message) = (&self.url, status.message());
        // Only a status that arose on this side has a source.
        if let Some(source) = status.source() {
            let cause = root_cause(source);
            return anyhow!("no answer from {url}: {cause}{}", self.remedy(&cause));
        }
        match status.code() {
            Code::InvalidArgument => bad_input(message),
            Code::Unauthenticated if self.bearer.0.is_none() => {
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
            _ if says(&["lookup", "timed out", "deadline"]) => "",
            true if says(&["UnknownIssuer"]) => "; name its certificate authority with --tls-ca",
            true if says(&["not valid for name"]) => {
                "; give the name on its certificate with --tls-server-name"
            }
            true if says(&["invalid peer certificate"]) => "",
            true if says(&["corrupt message", "handshake eof"]) => "; if it does not use TLS, give http://",
            true => {
                "; if it uses mutual TLS, give a certificate that it trusts with --tls-cert and --tls-key"
            }
            false => "; if it uses TLS, give https://",
        }
    }
}

pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    anyhow::Chain::new(error).last().unwrap_or(error).to_string()
}
