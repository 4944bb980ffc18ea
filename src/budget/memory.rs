use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Limit;

/// A number of bytes that searches, tables and unread streams reserve before they allocate.
#[derive(Debug)]
pub(crate) struct MemoryPool {
    capacity: usize,
    used: AtomicUsize,
}

impl MemoryPool {
    pub fn new(capacity: usize) -> Arc<Self> {
        Arc::new(Self { capacity, used: AtomicUsize::new(0) })
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub fn available(&self) -> usize {
        self.capacity - self.used()
    }

    pub fn reserve(self: &Arc<Self>, bytes: usize) -> Result<Reservation, Limit> {
        let mut reservation = Reservation { pool: Arc::clone(self), bytes: 0 };
        reservation.resize(bytes).map(|()| reservation)
    }

    /// Resizes `reservation`, or makes it if there is none yet.
    pub fn resize(
        self: &Arc<Self>,
        reservation: &mut Option<Reservation>,
        bytes: usize,
    ) -> Result<(), Limit> {
        reservation.get_or_insert_with(|| Reservation { pool: Arc::clone(self), bytes: 0 }).resize(bytes)
    }
}

/// Bytes taken from a [`MemoryPool`] until this is dropped.
#[derive(Debug)]
pub(crate) struct Reservation {
    pool: Arc<MemoryPool>,
    bytes: usize,
}

impl Reservation {
    /// Grows or shrinks to `bytes`. On failure the reservation is as it was.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Limit> {
        let resized =
            |used: usize| (used - self.bytes).checked_add(bytes).filter(|&n| n <= self.pool.capacity);
        self.pool.used.fetch_update(Relaxed, Relaxed, resized).map_err(|_| Limit::Memory)?;
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.used.fetch_sub(self.bytes, Relaxed);
    }
}
