use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};
use std::thread;

use parking_lot::Mutex;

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

    /// An allowance with none to lend.
    pub(super) fn none() -> &'static Self {
        static NONE: Cores = Cores { total: 0, busy: AtomicIsize::new(0) };
        &NONE
    }

    pub fn total(&self) -> usize {
        self.total as usize
    }

    /// Below zero while a helper is being recalled.
    pub fn idle(&self) -> isize {
        self.total - self.busy.load(Relaxed)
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

    /// Runs `lead`, which may recruit helpers, and waits until they have all left.
    pub fn with_crew<'env, T>(&'env self, work: impl for<'s> FnOnce(&Crew<'s, 'env>) -> T) -> T {
        thread::scope(|scope| work(&Crew { cores: self, scope, is_over: Arc::default() }))
    }

    /// Does `work` on every item, on the calling thread and on the cores that are idle.
    pub fn share<I: ExactSizeIterator + Send>(&self, items: I, work: impl Fn(I::Item) + Sync) {
        let (mut helpers, items) = (1..items.len(), Mutex::new(items));
        let work_while = |allowed: &dyn Fn() -> bool| {
            while let Some(item) = allowed().then(|| items.lock().next()).flatten() {
                work(item);
            }
        };
        self.with_crew(|crew| {
            while helpers.next().is_some() && crew.recruit(|helper| work_while(&|| !helper.is_recalled())) {}
            work_while(&|| true);
        });
    }
}

/// One busy core, until this is dropped.
#[derive(Debug)]
pub(crate) struct CoreLoan<'a>(&'a Cores);

impl Drop for CoreLoan<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Relaxed);
    }
}

/// The helpers of one thread. They are dismissed when its own work ends, even by a panic.
pub(crate) struct Crew<'scope, 'env> {
    cores: &'env Cores,
    scope: &'scope thread::Scope<'scope, 'env>,
    is_over: Arc<AtomicBool>,
}

impl<'scope, 'env> Crew<'scope, 'env> {
    /// Runs `help` on an idle core. Returns false if there is none, or the system has no thread to give.
    pub fn recruit(&self, help: impl FnOnce(Helper<'env>) + Send + 'scope) -> bool {
        let take = |busy| (busy < self.cores.total).then_some(busy + 1);
        self.cores.busy.fetch_update(Relaxed, Relaxed, take).is_ok() && {
            let helper = Helper { loan: CoreLoan(self.cores), is_over: Arc::clone(&self.is_over) };
            thread::Builder::new().spawn_scoped(self.scope, move || help(helper)).is_ok()
        }
    }

    /// The threads at work, the leading one included.
    pub fn size(&self) -> usize {
        Arc::strong_count(&self.is_over)
    }

    /// Whether a helper has panicked, so that its work will never come.
    pub fn is_over(&self) -> bool {
        self.is_over.load(Relaxed)
    }
}

impl Drop for Crew<'_, '_> {
    fn drop(&mut self) {
        self.is_over.store(true, Relaxed);
    }
}

/// A thread on a borrowed core. It asks every millisecond or so whether it should leave.
#[derive(Debug)]
pub(crate) struct Helper<'a> {
    loan: CoreLoan<'a>,
    is_over: Arc<AtomicBool>,
}

impl Helper<'_> {
    /// Whether other work needs the core.
    pub fn is_recalled(&self) -> bool {
        self.loan.0.idle() < 0
    }

    /// Whether the leading thread is done.
    pub fn is_dismissed(&self) -> bool {
        self.is_over.load(Relaxed)
    }

    /// As [`Crew::size`].
    pub fn crew_size(&self) -> usize {
        Arc::strong_count(&self.is_over)
    }
}

impl Drop for Helper<'_> {
    fn drop(&mut self) {
        self.is_over.fetch_or(thread::panicking(), Relaxed);
    }
}
