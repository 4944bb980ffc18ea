use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::Limit;

/// The system is asked each time that a pool's use passes a multiple of this.
const STEP_BYTES: usize = 1 << 20;
/// What the system must have left for all that is not counted: stacks, first answers and messages.
const HEADROOM_BYTES: usize = 32 << 20;
/// The allocator keeps at most one such part of a pool's capacity after it has been freed.
const KEPT_PARTS: usize = 64;

/// A number of bytes that searches, tables and unread streams reserve before they allocate.
#[derive(Debug)]
pub(crate) struct MemoryPool {
    capacity: usize,
    used: AtomicUsize,
    /// What searches leave free.
    spared: AtomicUsize,
    /// Has the allocator return freed memory to the system.
    trim: OnceLock<fn()>,
    freed_since_trim: AtomicUsize,
}

impl MemoryPool {
    pub fn new(capacity: usize) -> Arc<Self> {
        let [used, spared, freed_since_trim] = [0; 3].map(AtomicUsize::new);
        Arc::new(Self { capacity, used, spared, trim: OnceLock::new(), freed_since_trim })
    }

    /// Keeps `bytes` from searches, which would otherwise leave no room for what must be [overdrawn](Self::overdraw).
    pub fn spare(&self, bytes: usize) {
        self.spared.store(bytes.min(self.capacity), Relaxed);
    }

    /// Calls `trim` whenever much has been freed, before that can be reserved again.
    pub fn trim_with(&self, trim: fn()) {
        self.trim.get_or_init(|| trim);
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// What a search can still reserve.
    pub fn available(&self) -> usize {
        self.limit_of_searches().saturating_sub(self.used())
    }

    pub fn reserve(self: &Arc<Self>, bytes: usize) -> Result<Reservation, Limit> {
        let mut reservation = Reservation { pool: Arc::clone(self), bytes: 0 };
        reservation.resize(bytes).map(|()| reservation)
    }

    /// For tables and callers, which may also have what is spared.
    pub fn reserve_of_all(self: &Arc<Self>, bytes: usize) -> Result<Reservation, Limit> {
        self.take(bytes, self.capacity).map(|()| Reservation { pool: Arc::clone(self), bytes })
    }

    /// Counts memory that is taken whether or not there is room, so that others take less.
    pub fn overdraw(self: &Arc<Self>, bytes: usize) -> Reservation {
        self.used.fetch_add(bytes, Relaxed);
        Reservation { pool: Arc::clone(self), bytes }
    }

    /// Resizes `reservation`, or makes it if there is none yet.
    pub fn resize(
        self: &Arc<Self>,
        reservation: &mut Option<Reservation>,
        bytes: usize,
    ) -> Result<(), Limit> {
        reservation.get_or_insert_with(|| Reservation { pool: Arc::clone(self), bytes: 0 }).resize(bytes)
    }

    fn limit_of_searches(&self) -> usize {
        self.capacity - self.spared.load(Relaxed)
    }

    fn take(&self, bytes: usize, limit: usize) -> Result<(), Limit> {
        let taken = |used: usize| used.checked_add(bytes).filter(|&used| used <= limit);
        let before = self.used.fetch_update(Relaxed, Relaxed, taken).map_err(|_| Limit::Memory)?;
        let is_a_step = (before + bytes) / STEP_BYTES > before / STEP_BYTES;
        // Trees grow by a quarter, so others may have reserved that much and not yet allocated it.
        if is_a_step && !system_has(bytes.saturating_add(before / 4 + HEADROOM_BYTES)) {
            self.used.fetch_sub(bytes, Relaxed);
            return Err(Limit::Memory);
        }
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        if let Some(trim) = self.trim.get()
            && self.freed_since_trim.fetch_add(bytes, Relaxed) + bytes > self.capacity / KEPT_PARTS
        {
            self.freed_since_trim.store(0, Relaxed);
            trim();
        }
        self.used.fetch_sub(bytes, Relaxed);
    }
}

/// Whether the system would grant `bytes`, which it may not under `ulimit -v`. Most allocations abort the process when
/// they are refused, so this one asks first. It touches no page.
fn system_has(bytes: usize) -> bool {
    let mut block = Vec::<u8>::new();
    let is_granted = block.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&block);
    is_granted
}

/// Bytes taken from a [`MemoryPool`] until this is dropped. Drop it after the memory that it stands for.
#[derive(Debug)]
pub(crate) struct Reservation {
    pool: Arc<MemoryPool>,
    bytes: usize,
}

impl Reservation {
    /// Grows or shrinks to `bytes`. On failure the reservation is as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > self.bytes {
            self.pool.take(bytes - self.bytes, self.pool.limit_of_searches())?;
        } else {
            self.pool.used.fetch_sub(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.give_back(self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overdrawn_pool_lets_reservations_shrink_and_not_grow() {
        let pool = MemoryPool::new(100);
        let (mut search, answer) = (pool.reserve(80).unwrap(), pool.overdraw(50));
        assert_eq!((pool.available(), search.resize(81), search.resize(70)), (0, Err(Limit::Memory), Ok(())));
        drop(answer);
        assert_eq!(pool.available(), 30);
    }

    #[test]
    fn only_searches_are_kept_from_what_is_spared() {
        let pool = MemoryPool::new(100);
        pool.spare(30);
        assert!(pool.available() == 70 && pool.reserve(70).is_ok() && pool.reserve(71).is_err());
        assert!(pool.reserve_of_all(100).is_ok() && pool.reserve_of_all(101).is_err());
    }

    #[test]
    fn what_the_system_refuses_is_a_limit() {
        let pool = MemoryPool::new(usize::MAX);
        assert_eq!((pool.reserve(usize::MAX / 2).err(), pool.used()), (Some(Limit::Memory), 0));
    }
}
