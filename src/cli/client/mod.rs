//! Reaching a server: its address, TLS and token.

mod link;
mod remote;
mod server;

use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use http::HeaderValue;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity, Uri};

pub(super) use link::{Link, Silence};
pub(super) use remote::Remote;
pub(super) use server::RemoteServer;
use server::{TOKEN_VARIABLE, root_cause};

use super::exit::bad_input;
use super::output::note;
pub(super) use crate::grpc::convert::Unary;
use crate::grpc::tls_faults::in_plain_words;
use crate::request::text;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A server is pinged after this long a silence, and is gone if it takes as long again to answer.
const PING: Duration = Duration::from_secs(10);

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
    pub fn server(&self) -> anyhow::Result<Option<RemoteServer>> {
        match &self.server {
            Some(url) => self.server_at(url).map(Some),
            None if self.asks_for_tls() || self.token_file.is_some() => {
                Err(bad_input("--token-file and the --tls flags are for a server; give --server URL too"))
            }
            None => Ok(None),
        }
    }

    pub fn server_at(&self, url: &str) -> anyhow::Result<RemoteServer> {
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
                let cause = root_cause(&error);
                bad_input(format!("cannot set up TLS: {}; check the --tls flags", in_plain_words(&cause)))
            })?;
        }
        let url = uri.to_string().trim_end_matches('/').to_owned();
        Ok(RemoteServer::new(url, is_tls, endpoint, token))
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

    fn token(&self) -> anyhow::Result<Option<HeaderValue>> {
        let (source, text) = match &self.token_file {
            Some(path) => (format!("--token-file {}", path.display()), read_text("--token-file", path)?),
            None => match std::env::var(TOKEN_VARIABLE) {
                Ok(text) if !text.is_empty() => (TOKEN_VARIABLE.to_owned(), text),
                _ => return Ok(None),
            },
        };
        let token = (text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#')))
            .ok_or_else(|| bad_input(format!("{source} holds no token")))?;
        let mut header: HeaderValue =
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
    text::read_file(path)
        .map_err(|error| bad_input(format!("cannot read {flag} {}: {error}", path.display())))
}

fn read_pem(flag: &str, path: &Path, label: &str) -> anyhow::Result<String> {
    Some(read_text(flag, path)?).filter(|pem| pem.contains(&format!("{label}-----"))).ok_or_else(|| {
        bad_input(format!("{flag} {} holds no {} in PEM", path.display(), label.to_lowercase()))
    })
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
