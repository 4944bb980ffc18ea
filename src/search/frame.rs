//! A node of the depth-first tree, and the rules that define that tree.

use super::legal::LegalMoves;
use super::paths::PathId;
use crate::heuristic::Heuristic;
use crate::table::Pruning;

pub(super) const ALL_OPEN: u8 = 0b1111;

/// What stays the same while a tree is searched.
pub(super) struct Rules<'a, H: Heuristic> {
    pub heuristic: &'a H,
    pub pruning: &'a Pruning,
    pub legal: &'a LegalMoves,
    pub root: &'a H::Node,
    /// The most moves that a solution may have.
    pub bound: u32,
}

/// A node to expand.
pub(super) struct Frame<N> {
    pub node: N,
    pub path: PathId,
    pub depth: u32,
    pub pruning_state: u16,
    /// A bit for each direction that is still to be tried.
    pub open: u8,
}
