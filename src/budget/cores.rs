use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The CPU allowance. A search never waits for its own thread; it borrows more only while they are idle.
#[derive(Debug)]
pub(crate) struct Cores {
    total: isize,
    /// Below zero for a moment if a thread that was not counted rests.
    busy: AtomicIsize,
}

impl Cores {
    pub fn new(total: usize) -> Self {
        Self { total: total.clamp(1, isize::MAX as usize) as isize, busy: AtomicIsize::new(0) }
    }

    pub fn total(&self) -> usize {
        self.total as usize
    }

    /// Counts the calling thread as busy. If that overdraws the allowance, a borrowed core is recalled.
    pub fn occupy(&self) -> CoreLoan<'_> {
        self.busy.fetch_add(1, Relaxed);
        CoreLoan(self)
    }

    /// Counts the calling thread as idle while it runs `wait`.
    pub fn rest<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.busy.fetch_sub(1, Relaxed);
        let result = wait();
        self.busy.fetch_add(1, Relaxed);
        result
    }

    /// A core for a helper thread, if one is idle.
    pub fn borrow(&self) -> Option<CoreLoan<'_>> {
        let take = |busy| (busy < self.total).then_some(busy + 1);
        self.busy.fetch_update(Relaxed, Relaxed, take).ok().map(|_| CoreLoan(self))
    }

    /// Does `work` on every item, on the calling thread and on the cores that are idle.
    pub fn share<I: ExactSizeIterator + Send>(&self, items: I, work: impl Fn(I::Item) + Sync) {
        let helpers = items.len().saturating_sub(1);
        let items = Mutex::new(items);
        let next = || items.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work_while = |allowed: &dyn Fn() -> bool| {
            while let Some(item) = allowed().then(next).flatten() {
                work(item);
            }
        };
        thread::scope(|scope| {
            for loan in std::iter::from_fn(|| self.borrow()).take(helpers) {
                // Without the thread, the caller does its share.
                let _ =
                    thread::Builder::new().spawn_scoped(scope, move || work_while(&|| !loan.is_recalled()));
            }
            work_while(&|| true);
        });
    }
}

/// One busy core, until this is dropped.
#[derive(Debug)]
pub(crate) struct CoreLoan<'a>(&'a Cores);

impl CoreLoan<'_> {
    /// Whether other work has come. A helper asks every millisecond or so, and then hands its work back.
    pub fn is_recalled(&self) -> bool {
        self.0.busy.load(Relaxed) > self.0.total
    }
}

impl Drop for CoreLoan<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
    }
}
