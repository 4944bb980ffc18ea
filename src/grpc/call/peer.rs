use std::net::SocketAddr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use http::Version;
use tokio::sync::{Notify, mpsc};

/// The other end of one connection. It lasts until the last of its calls has been logged.
#[derive(Debug)]
pub(in crate::grpc) struct Peer {
    pub address: SocketAddr,
    /// It came past `--max-connections`, and is kept only to be told so.
    pub is_surplus: bool,
    /// Set by its first request.
    pub version: OnceLock<Version>,
    connected: Instant,
    open_calls: AtomicU32,
    /// These include the replies of finished calls that are not yet written.
    open_replies: AtomicU32,
    /// Milliseconds from `connected`.
    last_active: AtomicU64,
    /// When it was last sent something that it may take long to read, in the same terms; 0 for never.
    last_slow_reading: AtomicU64,
    retirement: Notify,
    /// A stopping server waits until every one of these is dropped.
    _awaited: Option<mpsc::Sender<()>>,
}

impl Peer {
    pub fn new(address: SocketAddr, is_surplus: bool, awaited: Option<mpsc::Sender<()>>) -> Self {
        let (version, open_calls, open_replies, last_active, last_slow_reading, retirement) =
            Default::default();
        Self {
            address,
            is_surplus,
            version,
            connected: Instant::now(),
            open_calls,
            open_replies,
            last_active,
            last_slow_reading,
            retirement,
            _awaited: awaited,
        }
    }

    pub fn speaks_http2(&self) -> bool {
        self.version.get() == Some(&Version::HTTP_2)
    }

    pub fn open_calls(&self) -> u32 {
        self.open_calls.load(Relaxed)
    }

    pub(super) fn open_call(&self) {
        self.open_calls.fetch_add(1, Relaxed);
    }

    pub(super) fn close_call(&self) {
        self.note_now(&self.last_active);
        self.open_calls.fetch_sub(1, Relaxed);
    }

    pub(super) fn open_reply(&self) {
        self.open_replies.fetch_add(1, Relaxed);
    }

    pub(super) fn close_reply(&self) {
        self.open_replies.fetch_sub(1, Relaxed);
    }

    /// Notes that a piece of a stream, or of a long reply, has been written.
    pub(super) fn note_slow_reading(&self) {
        self.note_now(&self.last_active);
        // HTTP/1 loses nothing when its socket closes, since its reader sends nothing that could be refused.
        if self.speaks_http2() {
            self.note_now(&self.last_slow_reading);
        }
    }

    fn note_now(&self, moment: &AtomicU64) {
        moment.fetch_max(self.connected.elapsed().as_millis() as u64 + 1, Relaxed);
    }

    fn time_since(&self, moment: &AtomicU64) -> Duration {
        self.connected.elapsed().saturating_sub(Duration::from_millis(moment.load(Relaxed)))
    }

    /// Has the connection closed once its calls end. The caller's next calls open another.
    pub(super) fn retire(&self) {
        self.retirement.notify_one();
    }

    pub async fn retired(&self) {
        self.retirement.notified().await;
    }

    /// How long it has had no open call, and has taken nothing more of a reply.
    pub fn idle_time(&self) -> Duration {
        if self.open_calls() == 0 { self.time_since(&self.last_active) } else { Duration::ZERO }
    }

    pub async fn idle_for(&self, time: Duration) {
        while let Some(left) = time.checked_sub(self.idle_time()) {
            tokio::time::sleep(left).await;
        }
    }

    /// Whether a reader that gets on at least once in `patience` may still be reading.
    pub fn may_be_reading(&self, patience: Duration) -> bool {
        let has_unsent = self.open_replies.load(Relaxed) > 0 && self.idle_time() < patience;
        let was_sent_much = self.last_slow_reading.load(Relaxed) > 0;
        has_unsent || was_sent_much && self.time_since(&self.last_slow_reading) < patience
    }
}
