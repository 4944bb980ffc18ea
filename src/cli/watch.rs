//! During a long search, shows the best length, the bound and the time left, and catches Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::progress::Progress;
use crate::budget::StopHandle;
use crate::request::Query;
use crate::solver::Solution;

/// A search that ends sooner than this shows nothing.
const QUIET_START: Duration = Duration::from_millis(250);
/// What a shell reports for a program that Ctrl-C or SIGTERM has ended.
const INTERRUPTED: i32 = 130;
#[cfg(unix)]
const TERMINATED: i32 = 143;
/// `timeout` sends SIGTERM to the process and again to its group. So soon after the first, one is the same request.
#[cfg(unix)]
const REPEATED_SIGTERM: Duration = Duration::from_secs(5);

/// While this lives, the first Ctrl-C stops the search, and so does SIGTERM if a proof was asked for. Any other ends
/// the process, as usual.
pub(super) struct Watch(Arc<Watched>);

#[derive(Default)]
struct Watched {
    stop: StopHandle,
    interrupted: Notify,
    state: Mutex<Shown>,
}

#[derive(Default)]
struct Shown {
    move_count: Option<usize>,
    lower_bound: Option<usize>,
    /// The share of the proof that is done, and the time left.
    estimate: Option<(f64, Duration)>,
    progress: Option<Progress>,
    is_over: bool,
}

impl Watch {
    /// If the thread or the signal handler cannot be had, the search goes on unwatched.
    pub fn start(query: &Query) -> Self {
        Self::spawn(!query.settings.options.accepts_feasible(), Some(Instant::now()))
    }

    /// For work that shows its own progress, and that SIGTERM stops too.
    pub fn for_signals() -> Self {
        Self::spawn(true, None)
    }

    fn spawn(takes_sigterm: bool, shown_since: Option<Instant>) -> Self {
        let shared = Arc::<Watched>::default();
        let watched = Arc::clone(&shared);
        drop(thread::Builder::new().spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let watch = async {
                tokio::join!(
                    watched.catch_sigterm(takes_sigterm),
                    watched.catch_ctrl_c(),
                    watched.appear(shown_since)
                )
            };
            runtime.map(|runtime| runtime.block_on(watch))
        }));
        Self(shared)
    }

    pub fn show(&self, best: &Solution) {
        self.show_with(best, best.stats().progress);
    }

    /// `estimate` is the share of the proof that is done, and the time left.
    pub fn show_with(&self, best: &Solution, estimate: Option<(f64, Duration)>) {
        let mut state = self.0.state.lock();
        (state.move_count, state.lower_bound) = (best.move_count(), best.lower_bound());
        state.estimate = estimate;
        state.draw();
    }

    pub fn stop_handle(&self) -> StopHandle {
        self.0.stop.clone()
    }

    pub fn was_interrupted(&self) -> bool {
        self.0.stop.is_stopped()
    }

    /// Waits for a signal that stops the search.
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
    async fn catch_ctrl_c(&self) {
        while tokio::signal::ctrl_c().await.is_ok() {
            self.stop_or_exit(INTERRUPTED);
        }
    }

    #[cfg_attr(not(unix), expect(unused_variables))]
    async fn catch_sigterm(&self, takes_sigterm: bool) {
        #[cfg(unix)]
        if takes_sigterm
            && let Ok(mut signals) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
        {
            let mut first = None::<Instant>;
            while signals.recv().await.is_some() {
                if first.is_none_or(|first| first.elapsed() > REPEATED_SIGTERM) {
                    self.stop_or_exit(TERMINATED);
                    first = Some(Instant::now());
                }
            }
        }
    }

    fn stop_or_exit(&self, status: i32) {
        if self.state.lock().is_over || self.stop.is_stopped() {
            std::process::exit(status);
        }
        self.stop.stop();
        self.interrupted.notify_one();
    }

    async fn appear(&self, started: Option<Instant>) {
        let Some(started) = started else { return };
        tokio::time::sleep_until((started + QUIET_START).into()).await;
        let mut state = self.state.lock();
        if !state.is_over {
            state.progress = Some(Progress::spinner("").since(started));
            state.draw();
        }
    }
}

impl Shown {
    fn draw(&self) {
        let Some(progress) = &self.progress else { return };
        let bounds = match (self.move_count, self.lower_bound) {
            (Some(best), Some(bound)) => format!("best {best} moves, at least {bound}"),
            (None, Some(bound)) => format!("at least {bound} moves"),
            _ => return progress.set_message("searching"),
        };
        progress.set_estimate(self.estimate);
        progress.set_message(match self.estimate {
            Some(_) => bounds,
            None => format!("{bounds}; Ctrl-C prints the best so far"),
        });
    }
}
