//! Splices what the flow's descent leaves. Its tiles are near their homes, much as a random walk leaves them.

use std::time::Duration;

use super::best::Reporter;
use super::splices::Splices;
use crate::approx::flow::{Flow, HANDOVER_SPREAD, Passage};
use crate::approx::smooth::is_smooth;
use crate::approx::splice::Regime;
use crate::budget::Budget;
use crate::puzzle::{Metric, Problem};

/// On a thinner or smaller board, the learned beam solves the end of a path as well.
const LEAST_SIDE: usize = 10;
const LEAST_CELLS: usize = 400;
const LEAST_SMOOTH_CELLS: usize = 530;
/// Splicing gets the first of these shares of the time, or up to the second if it needs that.
const SHARES: (f64, f64) = (0.35, 0.5);
/// A draft that is late leaves only a hasty sweep, so it gets this many times the least that it needs.
const MARGIN: f64 = 2.0;

/// The share of `time` to keep for splicing, if `flow` should hand over to it.
pub(super) fn share(flow: &Flow, metric: Metric, time: Duration) -> Option<f64> {
    let (shape, distance) = (flow.part().shape(), flow.part().manhattan());
    let has_descent = distance as f32 > 1.5 * HANDOVER_SPREAD * shape.cells() as f32;
    let least_cells = if is_smooth(flow.part()) { LEAST_SMOOTH_CELLS } else { LEAST_CELLS };
    let suits = shape.width().min(shape.height()) >= LEAST_SIDE && shape.cells() >= least_cells;
    let size = f64::from(HANDOVER_SPREAD).powi(2) * shape.cells() as f64;
    let needed = MARGIN * size / Splices::affordable_size(time) as f64;
    (metric == Metric::SingleTile && has_descent && suits && needed <= SHARES.1).then(|| needed.max(SHARES.0))
}

/// Offers `passage` with other moves in place of its sweep. Gives the number of states expanded.
pub(super) fn splice(problem: &Problem, passage: &Passage, budget: Budget, reporter: &mut Reporter) -> u64 {
    let (descent, sweep) = passage.moves.split_at(passage.descent);
    let rest = problem.after(descent);
    let Some(mut splices) = Splices::new(&rest, Metric::SingleTile, &Regime::DENSE, budget) else { return 0 };
    reporter.after(descent, sweep, |reporter| splices.run(&rest, budget, reporter));
    splices.expanded()
}
