//! What a server needs whatever its protocol: limits, admission, workers, tokens, metrics and logs.

mod cgroup;
mod limits;
pub(crate) mod logging;
mod metrics;
mod pauses;
mod phase;
mod pool;
mod refusal;
mod scheduler;
mod stream_memory;
mod tokens;

use std::sync::Arc;

pub(crate) use cgroup::default_max_memory;
pub(crate) use limits::{Limits, byte_size};
pub(crate) use metrics::{CallLabels, Metrics};
pub(crate) use pauses::MAX_PAUSED;
pub(crate) use phase::{Lifecycle, Phase};
pub(crate) use pool::Class;
pub(crate) use refusal::Refusal;
pub(crate) use scheduler::{Job, Scheduler, Turn, TurnResult};
pub(crate) use stream_memory::{Held, StreamMemory};
pub(crate) use tokens::Tokens;

use crate::budget::Reservation;
use crate::solver::Solver;

/// The most of the memory budget that is kept for the process itself: code, stacks and the allocator's slack.
const MAX_OVERHEAD_BYTES: usize = 64 << 20;
/// What the process takes however small its budget is.
const MIN_OVERHEAD_BYTES: usize = 12 << 20;
/// A first answer is always built. On the largest board it takes this much, with its share of the reply's copies.
const FIRST_ANSWER_BYTES: usize = 4 << 20;

/// What all the calls of one server share.
#[derive(Debug)]
pub(crate) struct Service {
    pub solver: Solver,
    pub limits: Limits,
    pub lifecycle: Arc<Lifecycle>,
    pub memory: Arc<StreamMemory>,
    pub scheduler: Scheduler,
    pub metrics: Metrics,
    _overhead: Option<Reservation>,
}

impl Service {
    pub fn new(solver: Solver, limits: Limits) -> Arc<Self> {
        let resources = solver.resources();
        resources.memory.trim_with(crate::sys::trim_heap);
        let overhead = MAX_OVERHEAD_BYTES.min(resources.memory.capacity() / 8);
        let _overhead = resources.memory.reserve(overhead).ok();
        let lifecycle = Arc::new(Lifecycle::default());
        let memory = Arc::new(StreamMemory::new(&resources.memory));
        let (threads, max_queue) = (resources.cores.total(), limits.max_queue as usize);
        // Beside one search a thread, there may be a try and one more for a batch.
        let spared = (threads + 2) * FIRST_ANSWER_BYTES + MIN_OVERHEAD_BYTES.saturating_sub(overhead);
        resources.memory.spare(spared.min(resources.memory.capacity() / 2));
        let scheduler = Scheduler::new(
            threads,
            max_queue,
            Arc::clone(&lifecycle),
            Arc::clone(&memory),
            &resources.memory,
        );
        Arc::new(Self { solver, limits, lifecycle, memory, scheduler, metrics: Metrics::new(), _overhead })
    }

    pub fn threads(&self) -> usize {
        self.solver.resources().cores.total()
    }

    /// The metrics as they are now, in the OpenMetrics text format.
    pub fn report_metrics(&self) -> String {
        self.metrics.report(&self.solver, &self.scheduler, &self.memory)
    }
}
