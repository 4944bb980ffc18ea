use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Holds a search still, and its clock with it. So the search needs to know nothing of pauses: its forecasts and its
/// pace are those of one that was never paused.
///
/// The locks are the standard library's, which keep a `StopHandle` unwind safe.
#[derive(Debug, Default)]
pub(crate) struct Pause {
    /// Most searches are never paused, and take no lock.
    has_begun: AtomicBool,
    state: Mutex<PausedTime>,
    ended: Condvar,
}

#[derive(Debug, Default)]
struct PausedTime {
    since: Option<Instant>,
    /// How far earlier pauses have put the clock behind.
    lag: Duration,
}

impl Pause {
    /// Each thread of the search waits when it next checks its budget.
    pub fn begin(&self) {
        self.has_begun.store(true, Relaxed);
        self.lock().since.get_or_insert_with(Instant::now);
    }

    /// The search goes on, with all the time that it had left.
    pub fn end(&self) {
        let mut state = self.lock();
        if let Some(since) = state.since.take() {
            state.lag += since.elapsed();
            self.ended.notify_all();
        }
    }

    /// The search goes on, and its pauses count against its time limit after all.
    pub fn end_and_catch_up(&self) {
        *self.lock() = PausedTime::default();
        self.ended.notify_all();
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.has_begun.load(Relaxed) && self.lock().since.is_some()
    }

    /// The search's clock.
    #[inline]
    pub fn now(&self) -> Instant {
        if !self.has_begun.load(Relaxed) {
            return Instant::now();
        }
        let state = self.lock();
        state.since.unwrap_or_else(Instant::now) - state.lag
    }

    #[cold]
    pub(super) fn wait(&self) {
        drop(self.ended.wait_while(self.lock(), |state| state.since.is_some()));
    }

    fn lock(&self) -> MutexGuard<'_, PausedTime> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Budget, Limit, Resources, StopHandle};

    #[test]
    fn the_clock_stands_still_until_it_catches_up() {
        let (pause, time) = (Pause::default(), Duration::from_millis(5));
        pause.begin();
        let paused_at = pause.now();
        std::thread::sleep(time);
        assert_eq!(pause.now(), paused_at);

        pause.end();
        assert!(pause.now() >= paused_at && pause.now() + time <= Instant::now());
        let real = Instant::now();
        pause.end_and_catch_up();
        assert!(pause.now() >= real);
    }

    #[test]
    fn a_paused_search_lends_its_core_and_wakes_for_a_stop() {
        let (resources, stop) = (Resources::new(1, 0), StopHandle::new());
        let _core = resources.cores.occupy();
        stop.pause().begin();
        std::thread::scope(|scope| {
            let search = scope.spawn(|| Budget::new(&resources, None, Some(&stop)).check());
            while resources.cores.idle() == 0 {
                assert!(!search.is_finished());
                std::thread::yield_now();
            }
            stop.stop();
            assert_eq!(search.join().unwrap(), Err(Limit::Stopped));
        });
    }
}
