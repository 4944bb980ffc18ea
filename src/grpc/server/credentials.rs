//! The certificates and tokens in use, and reading them again.

use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::RwLock;
use tokio_rustls::TlsAcceptor;

use super::TlsFiles;
use crate::service::Tokens;

pub(crate) struct Credentials {
    tls: Option<(TlsFiles, RwLock<TlsAcceptor>)>,
    tokens: Option<(PathBuf, Arc<Tokens>)>,
}

impl Credentials {
    pub fn read(tls: Option<TlsFiles>, token_file: Option<PathBuf>) -> anyhow::Result<Self> {
        let tls = tls.map(|files| files.load().map(|acceptor| (files, acceptor.into()))).transpose()?;
        let tokens = token_file.map(|file| Tokens::read(&file).map(|tokens| (file, tokens.into())));
        Ok(Self { tls, tokens: tokens.transpose()? })
    }

    /// Each kind is read on its own, so a bad certificate does not keep a withdrawn token alive.
    #[cfg_attr(not(unix), expect(dead_code, reason = "there is no SIGHUP"))]
    pub fn reload(&self) {
        if let Some((file, tokens)) = &self.tokens {
            log_reload("tokens", Tokens::read(file).map(|new| tokens.replace(new)));
        }
        if let Some((files, acceptor)) = &self.tls {
            log_reload("certificates", files.load().map(|new| *acceptor.write() = new));
        }
        if self.is_empty() {
            tracing::info!("there are no tokens or certificates to reload");
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tls.is_none() && self.tokens.is_none()
    }

    pub(super) fn tls(&self) -> Option<TlsAcceptor> {
        self.tls.as_ref().map(|(_, acceptor)| acceptor.read().clone())
    }

    pub(super) fn tokens(&self) -> Option<Arc<Tokens>> {
        self.tokens.as_ref().map(|(_, tokens)| Arc::clone(tokens))
    }
}

fn log_reload(kind: &str, reloaded: anyhow::Result<()>) {
    match reloaded {
        Ok(()) => tracing::info!("reloaded the {kind}"),
        Err(error) => tracing::error!(error = format!("{error:#}"), "keeping the old {kind}"),
    }
}
