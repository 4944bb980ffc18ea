use std::sync::atomic::{AtomicU8, Ordering::SeqCst};

use tokio::sync::Notify;

/// Where a server is in its life. It only goes forward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// Tables are still being preloaded.
    Starting,
    Serving,
    Stopping,
    /// The drain is over, and whatever is still open is being cut off.
    Stopped,
}

/// The server's [`Phase`]. Every call reads it, so that takes no lock.
#[derive(Debug, Default)]
pub(crate) struct Lifecycle {
    phase: AtomicU8,
    changed: Notify,
}

impl Lifecycle {
    pub fn phase(&self) -> Phase {
        [Phase::Starting, Phase::Serving, Phase::Stopping, Phase::Stopped]
            [usize::from(self.phase.load(SeqCst))]
    }

    pub fn is_stopping(&self) -> bool {
        self.phase() >= Phase::Stopping
    }

    pub fn enter(&self, phase: Phase) {
        self.phase.fetch_max(phase as u8, SeqCst);
        self.changed.notify_waiters();
    }

    /// Waits until the server is stopping.
    pub async fn stopping(&self) {
        loop {
            let changed = self.changed.notified();
            if self.is_stopping() {
                return;
            }
            changed.await;
        }
    }
}
