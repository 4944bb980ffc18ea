//! Lower bounds on the moves that are left. None ever overestimates.

mod additive;
mod any;
mod cells;
mod conflict;
mod exact;

pub(crate) use any::{AnyHeuristic, WithHeuristic};
pub(crate) use cells::Cells;

use crate::puzzle::{Direction, Problem};

/// An admissible estimate, with the board that it is kept up to date on.
///
/// An estimate is 0 only at the goal, and has the parity of the true distance. A move is made in four steps, so
/// that a search can start many table lookups before it needs the first, and copies only the boards it keeps.
pub(crate) trait Heuristic: Send + Sync + 'static {
    /// The board itself, which identifies a node.
    type Cells: Cells;
    /// A board, and whatever makes its neighbours' estimates cheap.
    type Node: Clone + Send + Sync + 'static;
    /// One part of a move under way.
    type Probe: Copy + Default;

    /// How many nodes are best expanded together.
    const BATCH: usize;
    /// The estimate is the greater of this many parts, 1 or 2. A move that the first rules out needs no second.
    const PARTS: usize = 1;

    fn root(&self, problem: &Problem) -> Self::Node;

    fn cells(node: &Self::Node) -> &Self::Cells;

    fn blank(node: &Self::Node) -> usize;

    fn estimate(node: &Self::Node) -> u32;

    /// Step 1: works out what a legal move changes, for one part of the estimate.
    fn probe(&self, node: &Self::Node, direction: Direction, part: usize, probe: &mut Self::Probe);

    /// Step 2: starts the loads that had to wait for those of step 1.
    #[inline(always)]
    fn fetch(&self, _probe: &mut Self::Probe) {}

    /// Step 3: this part of the estimate after the move.
    fn resolve(&self, probe: &mut Self::Probe) -> u32;

    /// Step 4: makes a move on a copy of the node that was probed, given its first and last parts, resolved.
    /// Returns the new estimate.
    fn apply(&self, node: &mut Self::Node, probes: [&Self::Probe; 2]) -> u32;

    /// Steps 1 to 3.
    #[inline(always)]
    fn look_up(&self, node: &Self::Node, direction: Direction) -> [Self::Probe; 2] {
        let mut probes = [Self::Probe::default(); 2];
        for (part, probe) in probes[..Self::PARTS].iter_mut().enumerate() {
            self.probe(node, direction, part, probe);
            self.fetch(probe);
            self.resolve(probe);
        }
        probes
    }

    /// All four steps, in place.
    #[inline(always)]
    fn advance(&self, node: &mut Self::Node, direction: Direction) {
        let probes = self.look_up(node, direction);
        self.apply(node, [&probes[0], &probes[Self::PARTS - 1]]);
    }

    /// All four steps, on a copy.
    #[inline(always)]
    fn child(&self, node: &Self::Node, direction: Direction) -> Self::Node {
        let (probes, mut child) = (self.look_up(node, direction), node.clone());
        self.apply(&mut child, [&probes[0], &probes[Self::PARTS - 1]]);
        child
    }
}
