//! The room for paused searches. Each keeps its thread, and the memory that a search does not count itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::budget::MemoryPool;

/// The most searches that take turns at once, and so the most threads that they keep.
pub(crate) const MAX_PAUSED: usize = 256;
/// A thread's stack, a search's stack and its leads.
const BYTES_A_SEARCH: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Pauses {
    /// An eighth of the budget at most.
    share: Arc<MemoryPool>,
    budget: Arc<MemoryPool>,
    /// How many searches are paused now.
    pub count: Count,
}

impl Pauses {
    pub fn new(budget: &Arc<MemoryPool>) -> Self {
        let share = MemoryPool::new((budget.capacity() / 8).min(MAX_PAUSED * BYTES_A_SEARCH));
        Self { share, budget: Arc::clone(budget), count: Count::default() }
    }

    /// The right to pause one search, until it is dropped.
    pub fn room(&self) -> Option<impl Sized + use<>> {
        Some((self.share.reserve(BYTES_A_SEARCH).ok()?, self.budget.reserve_of_all(BYTES_A_SEARCH).ok()?))
    }
}

/// A number of jobs, each of which counts until it drops its guard.
#[derive(Debug, Default)]
pub(super) struct Count(AtomicUsize);

impl Count {
    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub fn add(&self) -> impl Sized {
        self.add_if_below(usize::MAX)
    }

    pub fn add_if_below(&self, limit: usize) -> Option<impl Sized> {
        self.0.fetch_update(Relaxed, Relaxed, |count| (count < limit).then(|| count + 1)).ok()?;
        Some(scopeguard::guard(&self.0, |count| _ = count.fetch_sub(1, Relaxed)))
    }
}
