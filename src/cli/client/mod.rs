//! Reaching a server: its address, TLS and token, and its errors in plain words.

pub(super) mod request;

use std::error::Error;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::anyhow;
use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity, Uri};
use tonic::{Code, Request, Status};

use super::exit::bad_input;
use super::output::note;
use crate::grpc::proto::solver_service_client::SolverServiceClient;

const TOKEN_VARIABLE: &str = "TILEPATH_TOKEN";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A server that answers no ping for this long, after as long a silence, is gone.
const PING: Duration = Duration::from_secs(10);

pub(super) type Client = SolverServiceClient<InterceptedService<Channel, Bearer>>;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Using a server")]
pub(super) struct ServerFlags {
    /// Send the work to this server: HOST:PORT, or https://HOST:PORT for TLS
    #[arg(long, value_name = "URL", value_hint = clap::ValueHint::Url)]
    pub server: Option<String>,

    /// Send the first token in this file [default: the variable TILEPATH_TOKEN]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// Trust the certificates in this PEM file, and not the system's
    #[arg(long, value_name = "FILE")]
    tls_ca: Option<PathBuf>,

    /// The client's certificate chain for mutual TLS, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The client's private key for mutual TLS, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// The name that the server's certificate must have [default: the URL's host]
    #[arg(long, value_name = "NAME")]
    tls_server_name: Option<String>,
}

impl ServerFlags {
    /// The server that `--server` names, if it was given.
    pub fn server(&self) -> anyhow::Result<Option<Server>> {
        match &self.server {
            Some(url) => self.server_at(url).map(Some),
            None if self.asks_for_tls() || self.token_file.is_some() => {
                Err(bad_input("--token-file and the --tls flags are for a server; give --server URL too"))
            }
            None => Ok(None),
        }
    }

    pub fn server_at(&self, url: &str) -> anyhow::Result<Server> {
        let uri = read_url(url, self.asks_for_tls())
            .map_err(|fault| bad_input(format!("--server {url}: {fault}")))?;
        let is_tls = uri.scheme_str() == Some("https");
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let token = self.token()?;
        let is_loopback =
            host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
        if token.is_some() && !is_tls && !is_loopback {
            note("warning: the token is sent in the clear; an https:// server keeps it secret");
        }
        let mut endpoint = Endpoint::from(uri.clone())
            .connect_timeout(CONNECT_TIMEOUT)
            .http2_keep_alive_interval(PING)
            .keep_alive_timeout(PING);
        if is_tls {
            endpoint = (endpoint.tls_config(self.tls(host)?)).map_err(|error| {
                bad_input(format!("cannot set up TLS: {}; check the --tls flags", root_cause(&error)))
            })?;
        }
        let url = uri.to_string().trim_end_matches('/').to_owned();
        Ok(Server { url, is_tls, endpoint, bearer: Bearer(token) })
    }

    fn asks_for_tls(&self) -> bool {
        self.tls_ca.is_some() || self.tls_cert.is_some() || self.tls_server_name.is_some()
    }

    fn tls(&self, host: &str) -> anyhow::Result<ClientTlsConfig> {
        let name = self.tls_server_name.as_deref().unwrap_or(host);
        let config = ClientTlsConfig::new().domain_name(name).timeout(CONNECT_TIMEOUT);
        let config = match &self.tls_ca {
            Some(path) => {
                config.ca_certificate(Certificate::from_pem(read_pem("--tls-ca", path, "CERTIFICATE")?))
            }
            None => config.with_native_roots(),
        };
        let Some((chain, key)) = self.tls_cert.as_ref().zip(self.tls_key.as_ref()) else { return Ok(config) };
        let (chain, key) =
            (read_pem("--tls-cert", chain, "CERTIFICATE")?, read_pem("--tls-key", key, "PRIVATE KEY")?);
        Ok(config.identity(Identity::from_pem(chain, key)))
    }

    fn token(&self) -> anyhow::Result<Option<AsciiMetadataValue>> {
        let (source, text) = match &self.token_file {
            Some(path) => (format!("--token-file {}", path.display()), read_text("--token-file", path)?),
            None => match std::env::var(TOKEN_VARIABLE) {
                Ok(text) if !text.is_empty() => (TOKEN_VARIABLE.to_owned(), text),
                _ => return Ok(None),
            },
        };
        let token = (text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')))
            .ok_or_else(|| bad_input(format!("{source} holds no token")))?;
        let mut header: AsciiMetadataValue =
            (format!("Bearer {token}").parse().ok().filter(|_| token.is_ascii()))
                .ok_or_else(|| bad_input(format!("{source}: a token is printable ASCII")))?;
        header.set_sensitive(true);
        Ok(Some(header))
    }
}

fn read_url(url: &str, asks_for_tls: bool) -> Result<Uri, &'static str> {
    const FORM: &str = "give HOST:PORT, http://HOST:PORT or https://HOST:PORT";
    let default_scheme = if asks_for_tls { "https" } else { "http" };
    let (scheme, address) = url.trim().split_once("://").unwrap_or((default_scheme, url.trim()));
    let scheme = scheme.to_ascii_lowercase();
    let uri: Uri = format!("{scheme}://{address}").parse().map_err(|_| FORM)?;
    let authority = uri.authority().ok_or(FORM)?;
    let has_port = authority.port_u16().is_some();
    let is_host_alone = url.contains("://") && authority.as_str() == authority.host();
    match scheme.as_str() {
        _ if authority.host().is_empty() || authority.as_str().contains('@') || uri.path() != "/" => {
            Err(FORM)
        }
        _ if !has_port && !is_host_alone => Err(FORM),
        "http" if asks_for_tls => Err("the --tls flags need https://"),
        "http" | "https" => Ok(uri),
        _ => Err(FORM),
    }
}

fn read_text(flag: &str, path: &Path) -> anyhow::Result<String> {
    let failed = |cause: &dyn Error| bad_input(format!("cannot read {flag} {}: {cause}", path.display()));
    let bytes = std::fs::read(path).map_err(|error| failed(&error))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn read_pem(flag: &str, path: &Path, label: &str) -> anyhow::Result<String> {
    Some(read_text(flag, path)?).filter(|pem| pem.contains(&format!("{label}-----"))).ok_or_else(|| {
        bad_input(format!("{flag} {} holds no {} in PEM", path.display(), label.to_lowercase()))
    })
}

/// Adds the token, if there is one, to every call.
#[derive(Clone)]
pub(super) struct Bearer(Option<AsciiMetadataValue>);

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}

pub(super) struct Server {
    url: String,
    is_tls: bool,
    endpoint: Endpoint,
    bearer: Bearer,
}

impl Server {
    pub fn url(&self) -> &str {
        &self.url
    }

    /// A new connection, made at its first call and again when it breaks. This needs a runtime.
    pub fn channel(&self) -> Channel {
        self.endpoint.connect_lazy()
    }

    pub fn client(&self) -> Client {
        // The solution of a very large board passes gRPC's default of 4 MiB.
        SolverServiceClient::with_interceptor(self.channel(), self.bearer.clone())
            .max_decoding_message_size(usize::MAX)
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

fn root_cause(error: &(dyn Error + 'static)) -> String {
    anyhow::Chain::new(error).last().unwrap_or(error).to_string()
}

#[cfg(test)]
mod tests {
    use super::read_url;

    #[test]
    fn urls_are_read_as_people_give_them() {
        for (url, asks_for_tls, expected) in [
            ("localhost:7", false, Some("http://localhost:7/")),
            ("localhost:7", true, Some("https://localhost:7/")),
            ("[::1]:7", false, Some("http://[::1]:7/")),
            (" HTTPS://solver.test/ ", false, Some("https://solver.test/")),
            ("http://localhost:7", true, None),
            ("localhost", false, None),
            (":7", false, None),
            ("http://localhost:99999", false, None),
            ("http://localhost:7/solve", false, None),
            ("ftp://localhost:7", false, None),
            ("", false, None),
        ] {
            assert_eq!(
                read_url(url, asks_for_tls).ok().map(|uri| uri.to_string()).as_deref(),
                expected,
                "{url}"
            );
        }
    }
}
