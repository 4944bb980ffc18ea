use std::sync::Arc;

use super::Refusal;
use crate::budget::{MemoryPool, Reservation};

/// The part of the memory budget that callers hold: large requests, and replies that they have not yet read.
///
/// A sixteenth of the budget is set aside for them, so that greedy searches cannot shut out every stream.
/// They may take half of it in all, so that stalled readers cannot shut out the searches.
#[derive(Debug)]
pub(crate) struct StreamMemory {
    set_aside: Arc<MemoryPool>,
    _set_aside_in_budget: Option<Reservation>,
    borrowable: Arc<MemoryPool>,
    budget: Arc<MemoryPool>,
}

/// Bytes of [`StreamMemory`], until this is dropped.
#[derive(Debug)]
pub(crate) struct Held {
    _share: Reservation,
    _in_budget: Option<Reservation>,
}

impl StreamMemory {
    pub fn new(budget: &Arc<MemoryPool>) -> Self {
        let set_aside = (budget.capacity() / 16).min(budget.available());
        Self {
            set_aside: MemoryPool::new(set_aside),
            _set_aside_in_budget: budget.reserve(set_aside).ok(),
            borrowable: MemoryPool::new(budget.capacity() / 2 - set_aside),
            budget: Arc::clone(budget),
        }
    }

    pub fn hold(&self, bytes: usize) -> Result<Held, Refusal> {
        if let Ok(share) = self.set_aside.reserve(bytes) {
            return Ok(Held { _share: share, _in_budget: None });
        }
        let share = self.borrowable.reserve(bytes).map_err(|_| Refusal::NoMemory)?;
        let in_budget = self.budget.reserve_of_all(bytes).map_err(|_| Refusal::NoMemory)?;
        Ok(Held { _share: share, _in_budget: Some(in_budget) })
    }

    /// Like [`hold`](Self::hold), but a few kilobytes are free: the limits on streams bound those.
    pub fn hold_if_large(&self, bytes: usize) -> Result<Option<Held>, Refusal> {
        (bytes > 16 << 10).then(|| self.hold(bytes)).transpose()
    }

    pub fn used(&self) -> usize {
        self.set_aside.used() + self.borrowable.used()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streams_and_searches_cannot_shut_each_other_out() {
        let budget = MemoryPool::new(1600);
        let memory = StreamMemory::new(&budget);

        let search = budget.reserve(budget.available()).unwrap();
        assert!(memory.hold(100).is_ok());
        assert!(memory.hold(101).is_err());
        drop(search);

        let streams: Vec<_> = std::iter::from_fn(|| memory.hold(50).ok()).collect();
        assert_eq!((memory.used(), budget.available()), (800, 800));
        drop(streams);
        assert_eq!((memory.used(), budget.available()), (0, 1500));
    }
}
