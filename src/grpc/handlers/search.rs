//! What the handlers share: from a call to a job for the scheduler.

use std::sync::Arc;

use crate::grpc::call::Call;
use crate::puzzle::{Problem, Puzzle};
use crate::request::{Operation, Query};
use crate::service::{Job, Refusal, Service, Turn, TurnResult};
use crate::solver::{Options, Outcome, Solution};

impl Call {
    pub(super) fn job_for(&self, query: &Query) -> Job {
        let distance = match query.puzzle.is_plain() {
            true => Problem::renumber(&query.puzzle).map_or(0, |problem| problem.manhattan()),
            false => guess_distance(&query.puzzle),
        };
        self.clock.job(self.rpc, query.options(), query.puzzle.shape(), distance)
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: Job,
        work: impl Fn(&Service, &Options, Turn) -> TurnResult<T> + Send + Sync + 'static,
    ) -> Result<T, Refusal> {
        self.note_worker();
        let service = Arc::clone(&self.service);
        // Boxed, because every call's future would otherwise be as large as this one.
        Box::pin(self.service.scheduler.run(job, move |options, turn| work(&service, options, turn))).await
    }

    /// The answer, if it costs less than handing the work to another thread.
    pub(super) fn solve_in_place(&self, query: &Query) -> Option<Solution> {
        let solution = self.service.solver.solve_at_once(&query.puzzle, query.options())?;
        count_nodes(&self.service, &solution);
        Some(solution)
    }

    pub(super) async fn solve_on_worker(&self, query: &Query) -> Result<Solution, Refusal> {
        let puzzle = query.puzzle.clone();
        self.run(self.job_for(query), move |service, options, _| {
            turn_result(service, service.solver.solve(&puzzle, options))
        })
        .await
    }

    pub(super) async fn solve(&self, query: &Query) -> Result<Solution, Refusal> {
        let solution = match self.solve_in_place(query) {
            Some(solution) => solution,
            // Boxed, because every call's future would otherwise be as large as this one.
            None => Box::pin(self.solve_on_worker(query)).await?,
        };
        self.set_outcome(solution.outcome());
        Ok(solution)
    }
}

/// For tiles with no one home: each wrong cell as if its tile were a random cell away.
fn guess_distance(puzzle: &Puzzle) -> usize {
    let cells = puzzle.target().cells().zip(puzzle.start().tiles());
    let wrong = cells.filter(|&(wanted, &tile)| wanted.is_some_and(|wanted| wanted != tile)).count();
    wrong * (puzzle.shape().width() + puzzle.shape().height()) / 3
}

/// Counts the search's nodes, and describes its answer to the scheduler.
pub(super) fn turn_result(service: &Service, solution: Solution) -> TurnResult<Solution> {
    count_nodes(service, &solution);
    TurnResult { is_final: is_final(solution.outcome()), bytes: step_count(&solution), answer: solution }
}

/// The bytes that a solution's moves take in memory, in either metric.
pub(super) fn step_count(solution: &Solution) -> usize {
    solution.moves().map_or(0, |moves| moves.len())
}

pub(super) fn count_nodes(service: &Service, solution: &Solution) {
    service.metrics.nodes.inc_by(solution.stats().nodes_expanded());
}

pub(super) fn is_final(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Optimal | Outcome::Unsolvable)
}
