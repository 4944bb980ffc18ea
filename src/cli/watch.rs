//! During a long search, shows the best length and the bound, and catches Ctrl-C.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::progress::Progress;
use crate::budget::StopHandle;
use crate::solver::Solution;

/// A search that ends sooner than this shows nothing.
const QUIET_START: Duration = Duration::from_millis(250);
/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// While this lives, the first Ctrl-C stops the search. Any other ends the process, as usual.
pub(super) struct Watch(Arc<Watched>);

#[derive(Default)]
struct Watched {
    stop: StopHandle,
    interrupted: Notify,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    move_count: Option<usize>,
    lower_bound: Option<usize>,
    progress: Option<Progress>,
    is_over: bool,
}

impl Watch {
    /// If the thread or the signal handler cannot be had, the search goes on unwatched.
    pub fn start() -> Self {
        let (shared, started) = (Arc::<Watched>::default(), Instant::now());
        let watched = Arc::clone(&shared);
        drop(thread::Builder::new().spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.map(|runtime| {
                runtime.block_on(async { tokio::join!(watched.listen(), watched.appear(started)) })
            })
        }));
        Self(shared)
    }

    pub fn show(&self, best: &Solution) {
        let mut state = self.0.state.lock();
        (state.move_count, state.lower_bound) = (best.move_count(), best.lower_bound());
        if let Some(progress) = &state.progress {
            progress.set_message(state.message());
        }
    }

    pub fn stop_handle(&self) -> StopHandle {
        self.0.stop.clone()
    }

    pub fn was_interrupted(&self) -> bool {
        self.0.stop.is_stopped()
    }

    /// Waits for Ctrl-C.
    pub async fn interrupted(&self) {
        self.0.interrupted.notified().await;
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.is_over = true;
        state.progress = None;
    }
}

impl Watched {
    async fn listen(&self) {
        while tokio::signal::ctrl_c().await.is_ok() {
            if self.state.lock().is_over || self.stop.is_stopped() {
                std::process::exit(INTERRUPTED);
            }
            self.stop.stop();
            self.interrupted.notify_one();
        }
    }

    async fn appear(&self, started: Instant) {
        tokio::time::sleep_until((started + QUIET_START).into()).await;
        let mut state = self.state.lock();
        if !state.is_over {
            state.progress = Some(Progress::spinner(state.message()).since(started));
        }
    }
}

impl State {
    fn message(&self) -> String {
        match (self.move_count, self.lower_bound) {
            (Some(best), Some(bound)) => {
                format!("best {best} moves, at least {bound}; Ctrl-C prints the best so far")
            }
            (None, Some(bound)) => format!("at least {bound} moves; Ctrl-C prints the best so far"),
            _ => "searching".into(),
        }
    }
}
