//! Searches one tree on the calling thread and, once it proves big, on idle cores.
//!
//! Threads share work through the backlog. One that runs dry asks, and a busy one gives up the shallow end of its
//! stack. A helper that leaves puts back its whole stack, so no work is lost or done twice.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::frame::Rules;
use super::interface::{Ending, Quota};
use super::paths::Backlog;
use super::stack::Stack;
use crate::budget::{Budget, Helper, Limit};
use crate::heuristic::Heuristic;
use crate::puzzle::Direction;

/// A tree is searched alone for this many slices of work, which take longer than starting a thread does.
const SLICES_ALONE: u64 = 8;
/// How often a thread that waits for work looks whether it should leave.
const LOOK_UP: Duration = Duration::from_millis(1);

/// Searches all that is on `stack` and in `backlog`, and adds to `expanded`. What is left stays in those two.
pub(super) fn search<H: Heuristic>(
    rules: &Rules<H>,
    stack: &mut Stack<H>,
    backlog: &mut Backlog,
    quota: Quota,
    expanded: &mut u64,
) -> Ending {
    let (slice, before) = (rules.legal.clock_stride().min(quota.nodes), *expanded);
    while *expanded - before < SLICES_ALONE * slice {
        let unit = stack.is_empty().then(|| backlog.pop()).flatten();
        if let Some(solution) = work(rules, stack, unit, slice, quota.budget, expanded)? {
            return Ok(Some(solution));
        }
        if stack.is_empty() && backlog.is_empty() {
            return Ok(None);
        }
        quota.check(*expanded - before)?;
    }
    let busy = usize::from(!stack.is_empty());
    let shared = Shared { backlog, busy, ending: None, expanded: 0, left: Vec::new() };
    let team = Team { rules, shared: Mutex::new(shared), changed: Condvar::new(), attention: false.into() };
    quota.budget.cores().with_crew(|crew| {
        while team.work(stack, quota.budget, expanded, &|| crew.is_over()) {
            if let Err(limit) = quota.check(*expanded - before) {
                return team.end(&mut team.shared.lock(), Err(limit));
            }
            let (team, leads) = (&team, stack.leads.twin());
            crew.recruit(move |helper| team.help(Stack::new(leads), quota.budget, &helper));
        }
    });
    let shared = team.shared.into_inner();
    *expanded += shared.expanded;
    shared.left.into_iter().for_each(|helper| stack.merge_leads(helper));
    shared.ending.unwrap_or(Err(Limit::Stopped))
}

/// Does one slice of work, on `unit` first if there is one.
fn work<H: Heuristic>(
    rules: &Rules<H>,
    stack: &mut Stack<H>,
    unit: Option<Vec<Direction>>,
    slice: u64,
    budget: Budget,
    expanded: &mut u64,
) -> Ending {
    match unit.and_then(|moves| stack.push(rules, moves)) {
        None => stack.expand(rules, slice, budget, expanded),
        solution => Ok(solution),
    }
}

struct Team<'a, H: Heuristic> {
    rules: &'a Rules<'a, H>,
    shared: Mutex<Shared<'a, H>>,
    changed: Condvar,
    /// Whether a busy thread has reason to take the lock: someone waits for work, or the search has ended.
    attention: AtomicBool,
}

struct Shared<'a, H: Heuristic> {
    backlog: &'a mut Backlog,
    /// Threads that hold work.
    busy: usize,
    ending: Option<Ending>,
    /// The nodes and the emptied stacks of the helpers that have left.
    expanded: u64,
    left: Vec<Stack<H>>,
}

impl<H: Heuristic> Team<'_, H> {
    fn help(&self, mut stack: Stack<H>, budget: Budget, helper: &Helper) {
        let must_leave = || {
            let is_unwanted = helper.is_recalled() || helper.is_dismissed() || budget.is_paused();
            is_unwanted || budget.check_without_waiting().is_err()
        };
        let mut expanded = 0;
        while !must_leave() && self.work(&mut stack, budget, &mut expanded, &must_leave) {}
        let mut shared = self.shared.lock();
        shared.busy -= usize::from(!stack.is_empty());
        stack.give_all(shared.backlog);
        shared.expanded += expanded;
        shared.left.push(stack);
        self.changed.notify_all();
    }

    /// Does one slice, first finding work if need be. Returns whether to go on.
    fn work(
        &self,
        stack: &mut Stack<H>,
        budget: Budget,
        expanded: &mut u64,
        must_leave: &dyn Fn() -> bool,
    ) -> bool {
        let unit = stack.is_empty().then(|| self.take(must_leave));
        if unit == Some(None) {
            return false;
        }
        let ending =
            work(self.rules, stack, unit.flatten(), self.rules.legal.clock_stride(), budget, expanded);
        if ending == Ok(None) && !stack.is_empty() && !self.attention.load(Relaxed) {
            return true;
        }
        let mut shared = self.shared.lock();
        shared.busy -= usize::from(stack.is_empty());
        if ending != Ok(None) {
            self.end(&mut shared, ending);
        } else if shared.ending.is_none() && !stack.is_empty() {
            stack.give_some(shared.backlog);
            self.attention.store(false, Relaxed);
            self.changed.notify_all();
        }
        shared.ending.is_none()
    }

    /// Waits for a unit of work, until the search ends or this thread must leave.
    fn take(&self, must_leave: &dyn Fn() -> bool) -> Option<Vec<Direction>> {
        let mut shared = self.shared.lock();
        while shared.ending.is_none() && !must_leave() {
            if let Some(unit) = shared.backlog.pop() {
                shared.busy += 1;
                return Some(unit);
            }
            if shared.busy == 0 {
                self.end(&mut shared, Ok(None));
                break;
            }
            self.attention.store(true, Relaxed);
            self.changed.wait_for(&mut shared, LOOK_UP);
        }
        None
    }

    /// The shortest solution stands, whichever thread meets a limit first.
    fn end(&self, shared: &mut Shared<H>, ending: Ending) {
        let length = |ending: &Ending| ending.iter().flatten().next().map_or(usize::MAX, Vec::len);
        shared.ending = shared.ending.take().into_iter().chain([ending]).min_by_key(length);
        self.attention.store(true, Relaxed);
        self.changed.notify_all();
    }
}
