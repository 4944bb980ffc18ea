//! Searches one tree on the calling thread and, once it proves big, on idle cores.
//!
//! A thread that runs dry asks, and a busy one gives up the shallow end of its stack. A helper whose core is
//! recalled leaves its whole stack for the others, so no work is lost or done twice.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::depth_first::{Frame, Rules, Trail, expand};
use super::leads::Leads;
use crate::budget::{Budget, CoreLoan, Limit, Reservation};
use crate::heuristic::{Cells, Heuristic};

/// A tree is searched alone for this many slices, which take longer than starting a thread does.
const SLICES_ALONE: usize = 8;
const UNCOUNTED_BYTES: usize = 1 << 18;

type Stack<H> = Vec<Frame<<H as Heuristic>::Node>>;
type Ending = Result<Option<Trail>, Limit>;

/// Looks below `root` for a solution within the bound, in slices of `slice` nodes. Adds to `expanded`.
pub(super) fn search_tree<H: Heuristic>(
    rules: &Rules<H>,
    root: H::Node,
    budget: Budget,
    slice: u64,
    expanded: &mut u64,
) -> Ending {
    let mut worker = Worker::new(rules, budget, slice);
    let ending = worker.search(root);
    *expanded += worker.expanded;
    ending
}

/// One thread's search within a bound. It works in slices of `slice` nodes.
pub(super) struct Worker<'a, H: Heuristic> {
    rules: &'a Rules<'a, H>,
    budget: Budget<'a>,
    slice: u64,
    stack: Stack<H>,
    reservation: Option<Reservation>,
    pub leads: Leads<H::Node>,
    /// With those of its helpers.
    pub expanded: u64,
}

impl<'a, H: Heuristic> Worker<'a, H> {
    pub fn new(rules: &'a Rules<'a, H>, budget: Budget<'a>, slice: u64) -> Self {
        Self { rules, budget, slice, stack: Vec::new(), reservation: None, leads: Leads::none(), expanded: 0 }
    }

    /// Looks for a solution below `leads`, until they run out or about `quota` nodes are expanded.
    pub fn follow(&mut self, leads: Leads<H::Node>, quota: u64) -> Ending {
        self.stack = leads.into_stack();
        let mut ending = None;
        while ending.is_none() && !self.stack.is_empty() && self.expanded < quota {
            ending = self.work(self.slice.min(quota - self.expanded));
        }
        self.stack.clear();
        ending.unwrap_or(Ok(None))
    }

    /// Looks for a solution in the whole tree below `root`.
    pub fn search(&mut self, root: H::Node) -> Ending {
        self.stack.reserve(8 * H::BATCH);
        self.stack.push(Frame::root(root));
        let alone = (0..SLICES_ALONE)
            .find_map(|_| self.work(self.slice).or(self.stack.is_empty().then_some(Ok(None))));
        alone.unwrap_or_else(|| Team::new(self.leads.twin()).lead(self))
    }

    /// Works for a moment. Returns the ending of the whole search, if it has come.
    fn work(&mut self, nodes: u64) -> Option<Ending> {
        if let Some(solution) =
            expand(self.rules, &mut self.stack, &mut self.leads, nodes, &mut self.expanded)
        {
            return Some(Ok(Some(solution)));
        }
        let heap_bytes = H::cells(&self.stack.first()?.node).heap_bytes();
        self.budget.check().and_then(|()| self.count_memory(heap_bytes)).err().map(Err)
    }

    /// Only on big boards does a stack grow enough to matter.
    fn count_memory(&mut self, heap_bytes: usize) -> Result<(), Limit> {
        let bytes = self.stack.len() * (size_of::<Frame<H::Node>>() + heap_bytes);
        match &mut self.reservation {
            Some(reservation) => reservation.resize(bytes)?,
            None if bytes > UNCOUNTED_BYTES => self.reservation = Some(self.budget.memory().reserve(bytes)?),
            None => {}
        }
        Ok(())
    }
}

struct Team<H: Heuristic> {
    state: Mutex<State<H>>,
    changed: Condvar,
    /// Whether a busy thread has reason to take the lock: someone waits for work, or the search has ended.
    attention: AtomicBool,
}

struct State<H: Heuristic> {
    spare: Stack<H>,
    /// Threads that hold frames.
    busy: usize,
    ending: Option<Ending>,
    /// What the helpers that have left have done.
    expanded: u64,
    leads: Leads<H::Node>,
}

impl<H: Heuristic> Team<H> {
    fn new(leads: Leads<H::Node>) -> Self {
        let state = State { spare: Vec::new(), busy: 1, ending: None, expanded: 0, leads };
        Self { state: Mutex::new(state), changed: Condvar::new(), attention: false.into() }
    }

    fn lead(self, leader: &mut Worker<H>) -> Ending {
        let (team, rules, budget, slice) = (&self, leader.rules, leader.budget, leader.slice);
        thread::scope(|scope| {
            let _ending = EndOnPanic(team);
            while team.work(leader, None) {
                if let Some(loan) = budget.cores().borrow() {
                    let helper = Worker { leads: leader.leads.twin(), ..Worker::new(rules, budget, slice) };
                    let help = move || team.help(helper, &loan);
                    // Without the thread, the others do its share.
                    let _ = thread::Builder::new().spawn_scoped(scope, help);
                }
            }
        });
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        leader.expanded += state.expanded;
        leader.leads.merge(state.leads);
        state.ending.unwrap_or(Err(Limit::Stopped))
    }

    fn help(&self, mut helper: Worker<H>, loan: &CoreLoan) {
        let _ending = EndOnPanic(self);
        while !loan.is_recalled() && self.work(&mut helper, Some(loan)) {}
        let mut state = self.lock();
        state.expanded += helper.expanded;
        state.leads.merge(helper.leads);
        if !helper.stack.is_empty() {
            state.spare.append(&mut helper.stack);
            state.busy -= 1;
            self.changed.notify_all();
        }
    }

    /// Does one slice, first finding work if need be. Returns whether to go on.
    fn work(&self, worker: &mut Worker<H>, loan: Option<&CoreLoan>) -> bool {
        if worker.stack.is_empty() && !self.take(&mut worker.stack, loan) {
            return false;
        }
        if let Some(ending) = worker.work(worker.slice) {
            self.end(&mut self.lock(), ending);
            return false;
        }
        if worker.stack.is_empty() {
            self.lock().busy -= 1;
            self.changed.notify_all();
        } else if self.attention.load(Relaxed) {
            return self.give(&mut worker.stack);
        }
        true
    }

    /// Waits for frames. Returns false if the search has ended, or the core is recalled.
    fn take(&self, stack: &mut Stack<H>, loan: Option<&CoreLoan>) -> bool {
        let mut state = self.lock();
        while state.ending.is_none() && !loan.is_some_and(CoreLoan::is_recalled) {
            if !state.spare.is_empty() {
                stack.append(&mut state.spare);
                state.busy += 1;
                return true;
            }
            if state.busy == 0 {
                self.end(&mut state, Ok(None));
                break;
            }
            self.attention.store(true, Relaxed);
            state = self
                .changed
                .wait_timeout(state, Duration::from_millis(1))
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        false
    }

    /// Offers every other frame, so that both halves hold shallow ones. Returns false if the search has ended.
    fn give(&self, stack: &mut Stack<H>) -> bool {
        let mut state = self.lock();
        if state.ending.is_some() {
            return false;
        }
        let mut turn = [false, true].into_iter().cycle();
        state.spare.extend(stack.extract_if(.., |_| turn.next() == Some(true)));
        self.attention.store(false, Relaxed);
        self.changed.notify_all();
        true
    }

    /// A solution stands, whichever thread meets a limit first.
    fn end(&self, state: &mut State<H>, ending: Ending) {
        if state.ending.is_none() || matches!(ending, Ok(Some(_))) {
            state.ending = Some(ending);
        }
        self.attention.store(true, Relaxed);
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State<H>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the others from waiting for ever on the frames of a thread that panicked.
struct EndOnPanic<'a, H: Heuristic>(&'a Team<H>);

impl<H: Heuristic> Drop for EndOnPanic<'_, H> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.end(&mut self.0.lock(), Err(Limit::Stopped));
        }
    }
}
