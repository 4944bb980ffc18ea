//! The server: its sockets, its health and its orderly end.

mod connection;
mod credentials;
mod linger;
mod listener;
mod monitor;
mod tls;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;

pub(crate) use credentials::Credentials;
pub(crate) use tls::TlsFiles;

use super::api::Api;
use super::proto::solver_service_server::SERVICE_NAME;
use super::web::{Host, Origin, Web};
use crate::service::{Phase, Service};
use connection::Connections;
use listener::Listener;

/// The part of `--drain` that is kept for the process to exit in.
const EXIT_TIME: Duration = Duration::from_millis(250);
/// Closing only drops tasks, so it takes this long only when the runtime is stuck.
const MAX_CLOSING_TIME: Duration = Duration::from_secs(5);

/// Where the server listens, and whom it lets in.
pub(crate) struct Config {
    pub listen: String,
    pub metrics_listen: Option<String>,
    pub credentials: Arc<Credentials>,
    /// Whether `/` serves the playground.
    pub playground: bool,
    /// The other origins whose pages may call.
    pub allowed_origins: Vec<Origin>,
    /// The names by which browsers and JSON callers may know this server. With none, any will do.
    pub allowed_hosts: Vec<Host>,
}

/// A running server. Its health is `NOT_SERVING` until [`set_ready`](Self::set_ready).
#[derive(Debug)]
pub(crate) struct Server {
    pub address: SocketAddr,
    pub metrics_address: Option<SocketAddr>,
    service: Arc<Service>,
    health: HealthReporter,
    /// Each connection holds a sender, so this closes when the last one ends.
    connections: mpsc::Receiver<()>,
    listeners: JoinSet<()>,
}

impl Server {
    pub async fn start(service: Arc<Service>, config: Config) -> anyhow::Result<Self> {
        let listener = Listener::bind("--listen", &config.listen).await?;
        let monitor = match &config.metrics_listen {
            Some(address) => Some(Listener::bind("--metrics-listen", address).await?),
            None => None,
        };
        let (address, metrics_address) = (listener.address, monitor.as_ref().map(|monitor| monitor.address));
        if !address.ip().to_canonical().is_loopback() {
            warn_of_open_access(&config);
        }

        let health = HealthReporter::new();
        set_health(&health, ServingStatus::NotServing).await;
        let api = Api::new(Arc::clone(&service), config.credentials.tokens(), health.clone())?;
        let front = Web::new(api, config.playground, config.allowed_origins, config.allowed_hosts);

        let (open, connections) = mpsc::channel(1);
        let mut listeners = JoinSet::new();
        listeners.spawn(
            Connections::new(Arc::clone(&service), config.credentials, front).accept_all(listener, open),
        );
        if let Some(monitor) = monitor {
            listeners.spawn(monitor::serve(monitor, Arc::clone(&service)));
        }
        Ok(Self { address, metrics_address, service, health, connections, listeners })
    }

    pub async fn set_ready(&self) {
        set_health(&self.health, ServingStatus::Serving).await;
        self.service.lifecycle.enter(Phase::Serving);
    }

    /// Refuses new calls, has running searches answer with their best, and waits for callers to take their
    /// replies, within `--drain`.
    pub async fn drain(&mut self) {
        let drain = self.service.limits.drain;
        set_health(&self.health, ServingStatus::NotServing).await;
        self.service.lifecycle.enter(Phase::Stopping);
        if tokio::time::timeout(drain - EXIT_TIME.min(drain / 2), self.connections.recv()).await.is_err() {
            tracing::warn!("callers were still connected at the end of --drain, and are cut off");
        }
    }

    /// Cuts every connection, and waits until the calls that they had are logged.
    pub async fn close(mut self) {
        self.service.lifecycle.enter(Phase::Stopped);
        self.listeners.abort_all();
        let _ = tokio::time::timeout(MAX_CLOSING_TIME, self.connections.recv()).await;
    }
}

async fn set_health(health: &HealthReporter, status: ServingStatus) {
    for service in ["", SERVICE_NAME] {
        health.set_service_status(service, status).await;
    }
}

fn warn_of_open_access(config: &Config) {
    if config.credentials.is_empty() {
        tracing::warn!(
            "listening beyond loopback with neither TLS nor tokens, so anyone who reaches this port can use \
             its CPU; see --tls-cert and --token-file"
        );
    }
}
