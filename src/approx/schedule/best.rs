//! The shortest solution so far, shared by the threads that try to better it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Metric};

#[derive(Debug)]
pub(super) struct Best {
    metric: Metric,
    moves: Mutex<Vec<Direction>>,
    /// The length of `moves` in the metric, for reading without the lock.
    length: AtomicUsize,
}

impl Best {
    pub fn new(moves: &[Direction], metric: Metric) -> Self {
        Self { metric, moves: Mutex::new(moves.to_vec()), length: AtomicUsize::new(metric.length(moves)) }
    }

    pub fn metric(&self) -> Metric {
        self.metric
    }

    pub fn length(&self) -> usize {
        self.length.load(Relaxed)
    }

    pub fn moves(&self) -> Vec<Direction> {
        self.moves.lock().clone()
    }

    /// Keeps `moves` if they are fewer.
    pub fn offer(&self, moves: Vec<Direction>) {
        let length = self.metric.length(&moves);
        let mut best = self.moves.lock();
        if length < self.length() {
            self.length.store(length, Relaxed);
            *best = moves;
        }
    }
}

/// Passes each new best solution to the caller, on the caller's thread.
pub(super) struct Reporter<'a> {
    pub best: &'a Best,
    reported: usize,
    on_shorter: &'a mut dyn FnMut(Vec<Direction>),
}

impl<'a> Reporter<'a> {
    pub fn new(best: &'a Best, on_shorter: &'a mut dyn FnMut(Vec<Direction>)) -> Self {
        Self { best, reported: best.length(), on_shorter }
    }

    pub fn offer(&mut self, moves: Vec<Direction>) {
        self.best.offer(moves);
        self.poll();
    }

    /// Lets `work` look for a shorter `tail`, and offers each with `head` before it.
    pub fn after(&mut self, head: &[Direction], tail: &[Direction], work: impl FnOnce(&mut Reporter)) {
        let best = Best::new(tail, self.best.metric);
        work(&mut Reporter::new(&best, &mut |tail| self.offer([head, &tail].concat())));
    }

    /// Checks `budget`, and reports on the way.
    pub fn check(&mut self, budget: Budget) -> impl FnMut() -> Result<(), Limit> {
        move || {
            self.poll();
            budget.check()
        }
    }

    /// Reports what other threads have found.
    pub fn poll(&mut self) {
        if self.best.length() < self.reported {
            let moves = self.best.moves();
            self.reported = self.best.metric.length(&moves);
            (self.on_shorter)(moves);
        }
    }
}
