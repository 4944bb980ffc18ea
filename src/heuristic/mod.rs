//! Lower bounds on the moves that are left. None ever overestimates.

mod additive;
mod any;
mod cells;
mod conflict;
mod crossings;
mod displacement;
mod exact;
mod member;
mod named;
mod projected;
mod slopes;
mod survey;
mod tailor;
mod transport;

pub(crate) use any::{AnyHeuristic, WithHeuristic};
pub(crate) use cells::{Bytes, Cells, Halfwords};
pub use named::NamedHeuristic;
pub(crate) use survey::{Catalog, WideNode};
pub(crate) use transport::least_travel;

use crate::budget::Budget;
use crate::puzzle::{Direction, Instance, Metric, Problem};

/// For a heuristic that is generic over the metric.
const fn metric_of(is_multi_tile: bool) -> Metric {
    if is_multi_tile { Metric::MultiTile } else { Metric::SingleTile }
}

/// An admissible estimate, with the board that it is kept up to date on.
///
/// An estimate is 0 only at the goal. A move of the blank by one cell is made in steps, so
/// that a search can start many table lookups before it needs the first, and copies only the boards it keeps.
pub(crate) trait Heuristic: Sized + Send + Sync + 'static {
    /// The board itself, which identifies a node.
    type Cells: Cells;
    /// A board, and whatever makes its neighbours' estimates cheap.
    type Node: Clone + Send + Sync + 'static;
    /// One part of a move under way.
    type Probe: Copy + Default;

    /// The metric in which it never overestimates. Searches are compiled for it.
    const METRIC: Metric = Metric::SingleTile;
    /// How many nodes are best expanded together.
    const BATCH: usize;
    /// The estimate is the greater of this many parts, up to 2. A move that the first rules out needs no second.
    /// With none, step 0 rules out all that can be, and steps 1 to 3 are left out.
    const PARTS: usize = 1;

    fn root(&self, instance: &Instance) -> Self::Node;

    /// Set if it has more parts to choose from than a node follows.
    fn catalog(&self) -> Option<&dyn Catalog<Self::Node>> {
        None
    }

    /// The same catalog, with the partitions that do best at the ends of `paths`. `None` if `budget` ends first.
    fn tailored(&self, _problem: &Problem, _paths: &[Vec<Direction>], _budget: Budget) -> Option<Self> {
        None
    }

    fn cells(node: &Self::Node) -> &Self::Cells;

    fn blank(node: &Self::Node) -> usize;

    fn estimate(node: &Self::Node) -> u32;

    /// Starts the loads that step 0 will need.
    #[inline(always)]
    fn prefetch(&self, _node: &Self::Node) {}

    /// Step 0, once for all moves: as bits by direction, those that may lead home in `moves_left`.
    #[inline(always)]
    fn moves_within(&self, _node: &mut Self::Node, _moves_left: u32) -> u8 {
        u8::MAX
    }

    /// Step 1: works out what a legal move changes, for one part of the estimate.
    fn probe(&self, node: &Self::Node, direction: Direction, part: usize, probe: &mut Self::Probe);

    /// Step 2: starts the loads that had to wait for those of step 1.
    #[inline(always)]
    fn fetch(&self, _probe: &mut Self::Probe) {}

    /// Step 3: this part of the estimate after the move.
    fn resolve(&self, probe: &mut Self::Probe) -> u32;

    /// Step 4: makes a move on a copy of the node that was probed, given its parts, resolved.
    /// Returns the new estimate.
    fn apply(&self, node: &mut Self::Node, direction: Direction, probes: [&Self::Probe; 2]) -> u32;

    /// All the steps.
    #[inline(always)]
    fn child(&self, node: &Self::Node, direction: Direction) -> Self::Node {
        let mut probes = [Self::Probe::default(); 2];
        let parts = &mut probes[..Self::PARTS];
        parts.iter_mut().enumerate().for_each(|(part, probe)| self.probe(node, direction, part, probe));
        parts.iter_mut().for_each(|probe| self.fetch(probe));
        parts.iter_mut().for_each(|probe| _ = self.resolve(probe));
        let mut child = node.clone();
        self.moves_within(&mut child, u32::MAX);
        self.apply(&mut child, direction, probes.each_ref());
        child
    }
}
