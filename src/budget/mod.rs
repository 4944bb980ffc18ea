//! What a search may spend: time, memory and threads.

mod cores;
mod memory;
mod pause;
mod stop;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

pub(crate) use cores::{Cores, Crew, Helper};
pub(crate) use memory::{MemoryPool, Reservation};
pub(crate) use pause::Pause;
pub use stop::StopHandle;

/// Why a search ended without its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Time,
    Memory,
    Stopped,
}

/// What all the searches of one solver share.
#[derive(Debug)]
pub(crate) struct Resources {
    pub cores: Cores,
    pub memory: Arc<MemoryPool>,
    /// A clock in place of the real one: its time, and what each reading adds.
    #[cfg(test)]
    clock: Option<(parking_lot::Mutex<Instant>, Duration)>,
}

impl Resources {
    pub fn new(threads: usize, memory_bytes: usize) -> Self {
        Self {
            cores: Cores::new(threads),
            memory: MemoryPool::new(memory_bytes),
            #[cfg(test)]
            clock: None,
        }
    }

    /// Time passes only when it is read, by `tick`. So a deadline cuts one thread's work at the same place in every run.
    #[cfg(test)]
    pub fn ticking(self, tick: Duration) -> Self {
        Self { clock: Some((Instant::now().into(), tick)), ..self }
    }
}

/// The allowance of one search.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget<'a> {
    deadline: Option<Instant>,
    stop: Option<&'a StopHandle>,
    /// Whether the caller already holds an answer, so that [`StopHandle::hurry`] ends the work.
    polishing: bool,
    /// Set when the work has become needless.
    done: Option<&'a AtomicBool>,
    resources: &'a Resources,
    /// Those that it may borrow.
    cores: &'a Cores,
}

impl<'a> Budget<'a> {
    pub fn new(resources: &'a Resources, deadline: Option<Instant>, stop: Option<&'a StopHandle>) -> Self {
        Self { deadline, stop, polishing: false, done: None, resources, cores: &resources.cores }
    }

    /// The clock that the deadline is measured by. It stands still while the search is paused.
    #[inline]
    pub fn now(&self) -> Instant {
        #[cfg(test)]
        if let Some((time, tick)) = &self.resources.clock {
            let mut time = time.lock();
            *time += *tick;
            return *time;
        }
        self.stop.map_or_else(Instant::now, |stop| stop.pause().now())
    }

    /// The same budget, ending after `time` at the latest.
    pub fn at_most(self, time: Duration) -> Self {
        self.ending(self.now().checked_add(time))
    }

    /// The same budget, ending at `end` at the latest.
    pub fn ending(self, end: Option<Instant>) -> Self {
        Self { deadline: self.deadline.into_iter().chain(end).min(), ..self }
    }

    /// The same budget for work that only betters an answer, and so yields when others wait.
    pub fn for_polishing(self) -> Self {
        Self { polishing: true, ..self }
    }

    /// The same budget, ending as soon as `done` is set.
    pub fn until(self, done: &'a AtomicBool) -> Self {
        Self { done: Some(done), ..self }
    }

    /// The same budget with no helpers, so that a search expands the same nodes in every run.
    pub fn alone(self) -> Self {
        Self { cores: Cores::none(), ..self }
    }

    /// The time left, or `None` without a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(self.now()))
    }

    pub fn is_stopped(&self) -> bool {
        let is_stopped = |stop: &StopHandle| stop.is_stopped() || (self.polishing && stop.is_hurried());
        self.stop.is_some_and(is_stopped) || self.done.is_some_and(|done| done.load(Relaxed))
    }

    pub fn is_paused(&self) -> bool {
        self.stop.is_some_and(|stop| stop.pause().is_on())
    }

    /// Whether work may go on. While the search is paused, this waits. It reads the clock; a hot loop uses a [`Meter`].
    pub fn check(&self) -> Result<(), Limit> {
        if let Some(stop) = self.stop.filter(|_| self.is_paused()) {
            self.resources.cores.rest(|| stop.pause().wait());
        }
        self.check_without_waiting()
    }

    /// For a thread that holds a lock.
    pub fn check_without_waiting(&self) -> Result<(), Limit> {
        if self.is_stopped() {
            return Err(Limit::Stopped);
        }
        match self.deadline {
            Some(deadline) if self.now() >= deadline => Err(Limit::Time),
            _ => Ok(()),
        }
    }

    /// A meter that checks this budget once in `stride` units of work. Aim at about 100 µs.
    pub fn meter(self, stride: u64) -> Meter<'a> {
        Meter { budget: self, stride, work: 0, next_check: stride }
    }

    pub fn memory(&self) -> &'a Arc<MemoryPool> {
        &self.resources.memory
    }

    pub fn cores(&self) -> &'a Cores {
        self.cores
    }
}

/// Counts work, and reads the clock only now and then.
#[derive(Debug)]
pub(crate) struct Meter<'a> {
    budget: Budget<'a>,
    stride: u64,
    work: u64,
    next_check: u64,
}

impl Meter<'_> {
    #[inline]
    pub fn tick(&mut self, work: u64) -> Result<(), Limit> {
        self.work += work;
        if self.work < self.next_check {
            return Ok(());
        }
        self.next_check = self.work + self.stride;
        self.budget.check()
    }
}
