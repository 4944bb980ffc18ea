//! Questions about a board's distance that take less search than solving it.

use std::ops::RangeInclusive;

use super::prover::Prover;
use super::{Algorithm, Solver};
use crate::budget::{Budget, Limit};
use crate::puzzle::Problem;

impl Solver {
    /// The length of a shortest solution, clamped to `range`, whose ends have the parity of that length.
    ///
    /// IDA* skips its iterations below the range, and the one at its upper end.
    pub(super) fn distance_within(
        &self,
        problem: &Problem,
        range: RangeInclusive<usize>,
        budget: Budget,
    ) -> Result<usize, Limit> {
        let mut prover = Prover::new(problem, Algorithm::IdaStar, &self.cache);
        prover.proof.lower_bound = *range.start();
        prover.prove(budget, &mut |outlook| outlook.proof.lower_bound < *range.end())?;
        Ok(prover.proof.lower_bound.min(*range.end()))
    }
}
