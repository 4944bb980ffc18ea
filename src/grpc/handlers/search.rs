//! What the handlers share: from a call to a job for the scheduler.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::grpc::call::{Call, Rpc};
use crate::grpc::convert::{FieldError, PuzzleRequest, Query};
use crate::puzzle::{Problem, Shape};
use crate::service::{Attempt, Class, Job, Refusal, Service, Turn};
use crate::solver::{Options, Outcome, Solution};

/// The least time that is kept for the reply before a gRPC deadline.
const MIN_REPLY_TIME: Duration = Duration::from_millis(20);

impl Call {
    pub(super) fn read(&self, request: &impl PuzzleRequest) -> Result<Query, FieldError> {
        Query::read(request, self.service.limits.max_time_limit)
    }

    /// A job that may search for as long as `options` and this call's deadline allow.
    pub(super) fn job(&self, options: &Options, shape: Shape, effort: usize) -> Job {
        let time_limit = options.time_limit_for(shape).min(self.service.limits.max_time_limit);
        let (class, due) = match self.rpc {
            Rpc::SolveBatch => (Class::BatchItem, None),
            _ => (Class::Call, Some(self.arrival + time_limit)),
        };
        // Up to 4x4 a proof is near, and worth a short wait for others.
        let grace = if shape.cells() <= 16 { Duration::from_secs(1) } else { Duration::from_millis(50) };
        Job {
            class,
            options: options.clone(),
            time_limit,
            due: due.into_iter().chain(self.last_moment_to_search()).min(),
            effort,
            yields_after: options.accepts_feasible().then_some(grace),
        }
    }

    pub(super) fn job_for(&self, query: &Query) -> Job {
        let distance = Problem::renumber(&query.puzzle).map_or(0, |problem| problem.manhattan());
        self.job(&query.options, query.puzzle.shape(), distance)
    }

    fn last_moment_to_search(&self) -> Option<Instant> {
        let timeout = self.timeout?;
        let reply_time = timeout / if self.rpc == Rpc::SOLVE_PATH { 2 } else { 10 };
        Some(self.arrival + timeout.saturating_sub(reply_time.max(MIN_REPLY_TIME)))
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: Job,
        work: impl Fn(&Service, &Options, Turn) -> Attempt<T> + Send + Sync + 'static,
    ) -> Result<T, Refusal> {
        self.note_worker();
        let service = Arc::clone(&self.service);
        // Boxed, because every call's future would otherwise be as large as this one.
        Box::pin(self.service.scheduler.run(job, move |options, turn| work(&service, options, turn))).await
    }

    /// The answer, if it costs less than handing the work to another thread.
    pub(super) fn solve_in_place(&self, query: &Query) -> Option<Solution> {
        let solution = self.service.solver.solve_at_once(&query.puzzle, &query.options)?;
        count_nodes(&self.service, &solution);
        Some(solution)
    }

    pub(super) async fn solve_on_worker(&self, query: &Query) -> Result<Solution, Refusal> {
        let puzzle = query.puzzle.clone();
        self.run(self.job_for(query), move |service, options, _| {
            attempt(service, service.solver.solve(&puzzle, options))
        })
        .await
    }

    pub(super) async fn solve(&self, query: &Query) -> Result<Solution, Refusal> {
        let solution = match self.solve_in_place(query) {
            Some(solution) => solution,
            // Boxed, because every call's future would otherwise be as large as this one.
            None => Box::pin(self.solve_on_worker(query)).await?,
        };
        self.set_outcome(outcome_name(solution.outcome()));
        Ok(solution)
    }
}

/// Counts the search's nodes, and describes its answer to the scheduler.
pub(super) fn attempt(service: &Service, solution: Solution) -> Attempt<Solution> {
    count_nodes(service, &solution);
    Attempt {
        is_final: is_final(solution.outcome()),
        bytes: solution.move_count().unwrap_or(0),
        answer: solution,
    }
}

pub(super) fn count_nodes(service: &Service, solution: &Solution) {
    service.metrics.nodes.inc_by(solution.stats().nodes_expanded());
}

pub(super) fn is_final(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Optimal | Outcome::Unsolvable)
}

/// The outcome as metrics and logs name it.
pub(super) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Optimal => "optimal",
        Outcome::Feasible => "feasible",
        Outcome::Unsolvable => "unsolvable",
        Outcome::LimitReached => "limit-reached",
    }
}
