//! Lower bounds on the moves that are left. None ever overestimates.

mod additive;
mod cells;
mod conflict;
mod exact;
mod guide;

pub(crate) use cells::Cells;
pub(crate) use guide::{Guide, Guided, TableGuide};

use crate::puzzle::{Direction, Problem};

/// An admissible estimate, with the board that it is kept up to date on.
///
/// An estimate is 0 only at the goal, and has the parity of the true distance. A move is made in four steps, so
/// that a search can start many table lookups before it needs the first, and copies only the boards it keeps.
pub(crate) trait Heuristic: Sync {
    /// The board itself, which identifies a node.
    type Cells: Cells;
    /// A board, and whatever makes its neighbours' estimates cheap.
    type Node: Clone + Send + 'static;
    /// A move under way.
    type Probe: Copy + Default;

    /// How many nodes are best expanded together.
    const BATCH: usize;

    fn root(&self, problem: &Problem) -> Self::Node;

    fn cells(node: &Self::Node) -> &Self::Cells;

    fn blank(node: &Self::Node) -> usize;

    fn estimate(node: &Self::Node) -> u32;

    /// Step 1: works out what a legal move changes.
    fn probe(&self, node: &Self::Node, direction: Direction, probe: &mut Self::Probe);

    /// Step 2: starts loading table entries. It is short, so that the CPU overlaps many of them.
    #[inline(always)]
    fn fetch(&self, _probe: &mut Self::Probe) {}

    /// Step 3: the estimate after the move.
    fn resolve(&self, node: &Self::Node, probe: &mut Self::Probe) -> u32;

    /// Step 4: makes a resolved move, on a copy of the node that was probed.
    fn apply(&self, node: &mut Self::Node, probe: &Self::Probe);

    /// All four steps.
    #[inline(always)]
    fn child(&self, node: &Self::Node, direction: Direction) -> Self::Node {
        let mut probe = Self::Probe::default();
        self.probe(node, direction, &mut probe);
        self.fetch(&mut probe);
        self.resolve(node, &mut probe);
        let mut child = node.clone();
        self.apply(&mut child, &probe);
        child
    }
}
