use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Pause;

/// Ends a search from another thread. The search answers with the best it has. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct StopHandle(Arc<Flags>);

#[derive(Debug, Default)]
struct Flags {
    stopped: AtomicBool,
    hurried: AtomicBool,
    pause: Pause,
}

impl StopHandle {
    /// A handle that has not been stopped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends every search that was given this handle, within milliseconds.
    pub fn stop(&self) {
        self.0.stopped.store(true, Relaxed);
        self.0.pause.end();
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stopped.load(Relaxed)
    }

    /// Ends a search as soon as it holds an answer that its caller accepts. One that needs a proof goes on.
    pub(crate) fn hurry(&self) {
        self.0.hurried.store(true, Relaxed);
    }

    pub(crate) fn is_hurried(&self) -> bool {
        self.0.hurried.load(Relaxed)
    }

    /// A stop ends a pause, so none may begin after it.
    pub(crate) fn pause(&self) -> &Pause {
        &self.0.pause
    }
}
