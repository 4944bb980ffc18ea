use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Context;
use tokio::net::{TcpListener, TcpSocket, TcpStream};

/// Room for a burst of clients that all reconnect at once. The system may allow less.
const BACKLOG: u32 = 4096;

/// Out of file descriptors, `accept` fails at once, and would spin.
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub(super) struct Listener {
    socket: TcpListener,
    /// With the real port, if 0 was asked for.
    pub address: SocketAddr,
}

impl Listener {
    pub async fn bind(flag: &str, address: &str) -> anyhow::Result<Self> {
        let bind = async {
            // Of a name's addresses, IPv4 is the one that every client and container has.
            let found = tokio::net::lookup_host(address).await?.min_by_key(SocketAddr::is_ipv6);
            let address = found.context("the name has no address")?;
            let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
            socket.set_reuseaddr(cfg!(unix))?;
            socket.bind(address)?;
            let socket = socket.listen(BACKLOG)?;
            anyhow::Ok(Self { address: socket.local_addr()?, socket })
        };
        bind.await.with_context(|| format!("cannot listen on {address} ({flag})"))
    }

    pub async fn accept(&self) -> (TcpStream, SocketAddr) {
        loop {
            match self.socket.accept().await {
                // Nagle's algorithm would hold a stream's last frames back for 40 ms.
                Ok((stream, peer)) if stream.set_nodelay(true).is_ok() => return (stream, peer),
                Ok(_) => {}
                Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(PAUSE_AFTER_ERROR).await;
                }
            }
        }
    }
}
