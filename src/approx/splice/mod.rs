//! The method for boards whose tiles are at or near their homes, as a random walk leaves them.
//!
//! A draft is a path that may leave tiles astray. What it leaves can be mended at any of its points, and is
//! cheap to mend where the blank passes. So a beam search solves stretch after stretch again, and a new way is
//! spliced in if it saves moves or disorder. The price of disorder rises until none is left.

mod beam;
mod draft;
mod gap;
mod parity;
mod prices;
mod regime;
mod route;
mod score;
mod search;
mod shift;
mod spur;
#[cfg(test)]
mod tests;
#[cfg(any(test, feature = "internals"))]
pub(crate) mod train;

use std::time::Duration;

use beam::GapBeam;
use draft::{Draft, MAX_WIDENING};
use gap::Gap;
pub(super) use regime::Regime;

use super::Check;
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Metric, Problem};

/// The beam is one state wider for this much time for each unit of Manhattan distance, within these limits.
const TIME_PER_WIDTH: Duration = Duration::from_micros(26);
const WIDTHS: (usize, usize) = (4, 128);
/// A smaller distance gets the width of this one, and more passes.
const LEAST_SIZE: usize = 300;
/// The progress of a draft that starts from a solution. Lower prices would undo it.
const POLISHING_PROGRESS: (f32, f32) = (0.5, 1.0);
/// For the spurs and the list of strays.
const BYTES_PER_CELL: usize = 24;
/// The path, and its copies while it is turned round or reported.
const BYTES_PER_MOVE: usize = 6;

/// One draft, from its start to the end of its time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Splicing<'a> {
    pub problem: &'a Problem,
    /// A solution to start from, or none.
    pub start: &'a [Direction],
    /// The prices rise over this time. A draft that is no solution by then goes on for as long again.
    pub time: Duration,
    /// A draft that grows beyond this is given up.
    pub longest: usize,
    pub regime: &'static Regime,
    pub seed: u64,
}

impl Splicing<'_> {
    /// It counts single tiles, and needs room to mend parity.
    pub fn serves(problem: &Problem, metric: Metric) -> bool {
        metric == Metric::SingleTile && problem.shape().width().min(problem.shape().height()) >= 3
    }

    /// Passes ever shorter solutions to `on_solution`, and gives the number of states expanded.
    pub fn run(
        self,
        budget: Budget,
        check: Check,
        on_solution: &mut dyn FnMut(Vec<Direction>),
    ) -> Result<u64, Limit> {
        let size = self.problem.manhattan().max(self.start.len() / 2).max(LEAST_SIZE);
        let width = (self.time.div_duration_f32(TIME_PER_WIDTH) as usize / size + WIDTHS.0).min(WIDTHS.1);
        let fixed = Gap::BYTES + BYTES_PER_CELL * self.problem.shape().cells();
        let _memory = budget
            .memory()
            .reserve(fixed + GapBeam::bytes(MAX_WIDENING * width) + BYTES_PER_MOVE * self.longest)?;
        let mut draft = Draft::new(self.problem, self.start, &score::BUILT_IN, self.regime, width, self.seed);
        let (began, mut shortest) = (budget.now(), usize::MAX);
        let (first, last) = if self.start.is_empty() { self.regime.progress } else { POLISHING_PROGRESS };
        loop {
            let spent = (budget.now() - began).div_duration_f32(self.time);
            let is_due = spent < if shortest == usize::MAX { 2.0 } else { 1.0 };
            let progress = first + (last - first) * spent;
            if !is_due || draft.len() > self.longest || draft.splice(progress, check).is_err() {
                return Ok(draft.beam.expanded);
            }
            if draft.is_solution() && draft.len() < shortest {
                let moves = draft.moves();
                shortest = moves.len();
                on_solution(moves);
            }
        }
    }
}
