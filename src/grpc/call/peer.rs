use std::net::SocketAddr;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

/// The other end of one connection. Each of its requests carries this in its extensions.
#[derive(Debug)]
pub(in crate::grpc) struct Peer {
    pub address: SocketAddr,
    /// It came past `--max-connections`, and is kept only to be told so.
    pub is_surplus: bool,
    connected: Instant,
    open_calls: AtomicU32,
    /// Milliseconds from `connected`.
    last_active: AtomicU64,
    retirement: Notify,
}

impl Peer {
    pub fn new(address: SocketAddr, is_surplus: bool) -> Self {
        let (open_calls, last_active, retirement) = Default::default();
        Self { address, is_surplus, connected: Instant::now(), open_calls, last_active, retirement }
    }

    pub fn open_calls(&self) -> u32 {
        self.open_calls.load(Relaxed)
    }

    pub(super) fn open_call(&self) {
        self.open_calls.fetch_add(1, Relaxed);
    }

    pub(super) fn close_call(&self, now: Instant) {
        self.last_active.fetch_max((now - self.connected).as_millis() as u64, Relaxed);
        self.open_calls.fetch_sub(1, Relaxed);
    }

    /// Has the connection closed once its calls end. The caller's next calls open another.
    pub(super) fn retire(&self) {
        self.retirement.notify_one();
    }

    pub async fn retired(&self) {
        self.retirement.notified().await;
    }

    /// Waits until it has had no open call for `time`.
    pub async fn idle_for(&self, time: Duration) {
        loop {
            let idle_since = match self.open_calls() {
                0 => self.connected + Duration::from_millis(self.last_active.load(Relaxed)),
                _ => Instant::now(),
            };
            if idle_since.elapsed() >= time {
                return;
            }
            tokio::time::sleep_until((idle_since + time).into()).await;
        }
    }
}
