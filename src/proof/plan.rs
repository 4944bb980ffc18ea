use super::End;
use crate::puzzle::{Direction, Metric};

/// The search that shows that nothing is shorter than `best`, as plain data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub metric: Metric,
    pub end: End,
    /// A solution of the puzzle as its caller wrote it.
    pub best: Vec<Direction>,
    /// What was proven while planning.
    pub lower_bound: usize,
    /// The moves of each unit, and a rough guess at its nodes. Their order is random, so that every so many
    /// make a fair share.
    pub units: Vec<(Vec<Direction>, u64)>,
    /// On one core, with the planner's tables.
    pub nodes_per_second: u64,
}
