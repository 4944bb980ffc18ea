use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, ensure};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::client::verify_server_cert_signed_by_trust_anchor;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, UnixTime};
use tokio_rustls::rustls::server::danger::ClientCertVerifier;
use tokio_rustls::rustls::server::{ParsedCertificate, WebPkiClientVerifier};
use tokio_rustls::rustls::{CertificateError, Error, RootCertStore, ServerConfig};

use crate::grpc::tls_faults::in_plain_words;
use crate::request::text;

/// PEM files.
#[derive(Debug)]
pub(crate) struct TlsFiles {
    pub certificate: PathBuf,
    pub key: PathBuf,
    /// With this, every client must show a certificate that one of these authorities signed.
    pub client_authorities: Option<PathBuf>,
}

impl TlsFiles {
    pub(super) fn load(&self) -> anyhow::Result<TlsAcceptor> {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds with far less than aws-lc"
        )]
        let provider = Arc::new(ring::default_provider());
        let chain = read("--tls-cert", &self.certificate, certificates)?;
        let key = read("--tls-key", &self.key, private_key)?;
        let clients = match &self.client_authorities {
            Some(file) => read("--tls-client-ca", file, |pem| client_verifier(pem, &provider))?,
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let flaw = flaw_of(&chain[0], &provider);
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(clients)
            .with_single_cert(chain, key)
            .map_err(|error| {
                anyhow!("cannot use --tls-key with --tls-cert: {}", in_plain_words(&error.to_string()))
            })?;
        if let Some(flaw) = flaw {
            tracing::warn!(error = in_plain_words(&flaw.to_string()), "some clients will refuse --tls-cert");
        }
        config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
        Ok(Arc::new(config).into())
    }
}

/// What a strict client has against a certificate, whichever authorities it trusts.
fn flaw_of(certificate: &CertificateDer<'_>, provider: &CryptoProvider) -> Option<Error> {
    let (nobody, algorithms) = (RootCertStore::empty(), provider.signature_verification_algorithms.all);
    let checked = ParsedCertificate::try_from(certificate).and_then(|parsed| {
        verify_server_cert_signed_by_trust_anchor(&parsed, &nobody, &[], UnixTime::now(), algorithms)
    });
    checked.err().filter(|error| *error != CertificateError::UnknownIssuer.into())
}

fn read<T>(flag: &str, file: &Path, parse: impl FnOnce(&[u8]) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let read = || parse(text::read_file(file)?.as_bytes());
    read().with_context(|| format!("cannot use {flag} {}", file.display()))
}

fn certificates(pem: &[u8]) -> anyhow::Result<Vec<CertificateDer<'static>>> {
    let certificates = CertificateDer::pem_slice_iter(pem).collect::<Result<Vec<_>, _>>()?;
    ensure!(!certificates.is_empty(), "it holds no certificate in PEM form");
    Ok(certificates)
}

/// The parser's own errors may quote the file, which is secret.
fn private_key(pem: &[u8]) -> anyhow::Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(pem).map_err(|error| match error {
        pem::Error::NoItemsFound => anyhow!("it holds no unencrypted private key in PEM form"),
        _ => anyhow!("its PEM is damaged"),
    })
}

fn client_verifier(
    pem: &[u8],
    provider: &Arc<CryptoProvider>,
) -> anyhow::Result<Arc<dyn ClientCertVerifier>> {
    let mut authorities = RootCertStore::empty();
    for certificate in certificates(pem)? {
        authorities.add(certificate)?;
    }
    Ok(WebPkiClientVerifier::builder_with_provider(Arc::new(authorities), Arc::clone(provider)).build()?)
}
