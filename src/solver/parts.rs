//! A proof in parts: planning it, and searching its units.

use std::time::{Duration, Instant};

use super::driver::Driver;
use super::{Algorithm, Options, Solution, Solver};
use crate::budget::Limit;
use crate::proof::{End, Plan, Unit};
use crate::puzzle::{Direction, Instance, Puzzle, Symmetry};

/// Searches the units of one plan.
pub(crate) struct UnitSearch<'a> {
    driver: Driver<'a>,
    back: Symmetry,
}

#[derive(Debug)]
pub(crate) struct UnitResult {
    /// What is still to search of the unit.
    pub left: Vec<Unit>,
    /// A solution of the puzzle, at which the search stopped.
    pub solution: Option<Vec<Direction>>,
    pub nodes: u64,
    pub heuristic: &'static str,
    /// Set if the whole call must end.
    pub limit: Option<Limit>,
}

impl UnitSearch<'_> {
    /// Returns within about `time`.
    pub fn search(&mut self, unit: &Unit, time: Duration) -> UnitResult {
        let before = self.driver.stats().nodes_expanded;
        let (left, ending) = self.driver.search_unit(unit, time);
        let (nodes, heuristic) = (self.driver.stats().nodes_expanded - before, self.driver.heuristic_name());
        let mut solution = self.driver.take_best().map(|(moves, _)| moves);
        solution.iter_mut().for_each(|moves| self.back.turn_moves(moves));
        UnitResult { left, solution, nodes, heuristic, limit: ending.err() }
    }
}

impl Solver {
    /// Finds the best solution that it can, and plans the search that shows that nothing is shorter.
    ///
    /// # Errors
    /// The answer as it stands, if the puzzle is unsolvable or a limit comes first.
    #[expect(clippy::result_large_err, reason = "it is returned once, after seconds of work")]
    pub(crate) fn plan_proof(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        mut report: impl FnMut(&Solution),
    ) -> Result<Plan, Solution> {
        // Only its tree can be cut into units.
        let (options, started) =
            (options.clone().algorithm(Algorithm::IdaStar).require_optimal(true), Instant::now());
        let (instance, back) = Instance::normalise(puzzle, options.metric)
            .ok_or_else(|| Solution::unsolvable(puzzle, started.elapsed()))?;
        let (mut driver, _core) = (
            Driver::from_end(End::Start, back, self, &instance, &options, started),
            self.resources.cores.occupy(),
        );
        driver.know(puzzle);
        let so_far =
            |driver: &Driver, limit| super::solution_of(puzzle, back, driver, driver.best().cloned(), limit);
        let planned = driver.plan(&mut |driver| report(&so_far(driver, Limit::Time)));
        let mut plan = planned.map_err(|limit| so_far(&driver, limit))?;
        back.turn_moves(&mut plan.best);
        Ok(plan)
    }

    /// Lets `work` search units from `end`. The time that they are `expected` to take decides which tables pay.
    /// `None` if the puzzle is unsolvable.
    pub(crate) fn search_units<T>(
        &self,
        puzzle: &Puzzle,
        end: End,
        options: &Options,
        expected: Duration,
        work: impl FnOnce(&mut UnitSearch) -> T,
    ) -> Option<T> {
        let options = options.clone().algorithm(Algorithm::IdaStar).require_optimal(true);
        let ((instance, back), _core) =
            (Instance::normalise(puzzle, options.metric)?, self.resources.cores.occupy());
        let mut driver = Driver::from_end(end, Symmetry::IDENTITY, self, &instance, &options, Instant::now());
        driver.expect_units(expected / self.resources.cores.total() as u32);
        Some(work(&mut UnitSearch { driver, back }))
    }
}
