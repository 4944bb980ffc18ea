//! A job's place in the queues.

use std::sync::Arc;

use super::{Job, Scheduler};
use crate::service::pool::{Class, Permit, Pool, Waiter};
use crate::solver::Algorithm;

/// A* and BFS keep their trees while they are paused, so any number of them taking turns would all run out of memory.
/// Each first waits for the right to hold a tree, and only then for a thread.
pub(super) struct Ticket {
    class: Class,
    waiter: Waiter,
    /// The pool of threads, for as long as the job waits in that of trees.
    then: Option<Arc<Pool>>,
    _tree: Option<Permit>,
}

impl Ticket {
    pub fn join(Scheduler { main, trees, .. }: &Scheduler, job: &Job) -> Self {
        let (first, then) = match job.options.named_algorithm() {
            Algorithm::AStar | Algorithm::Bfs => (trees, Some(Arc::clone(main))),
            Algorithm::Auto | Algorithm::IdaStar => (main, None),
        };
        Self { class: job.class, waiter: first.join(job.class, 0), then, _tree: None }
    }

    /// Waits for a thread, as [`Waiter::slot`] does.
    pub async fn slot(&mut self) -> Option<Permit> {
        if let Some(threads) = &self.then {
            self._tree = Some(self.waiter.slot().await?);
            (self.waiter, self.then) = (threads.join(self.class, 0), None);
        }
        self.waiter.slot().await
    }

    pub fn was_turned_away(&self) -> bool {
        self.waiter.was_turned_away()
    }
}
