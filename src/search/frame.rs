//! A node of the depth-first tree, and the rules that define that tree.
//!
//! A branch of the tree is one step of the blank in either metric. In the multi-tile one, a step costs nothing if it
//! goes on the same way as the last. So a node may lie one move past the bound, if only that step is open to it.

use super::legal::{LegalMoves, directions, free_steps};
use super::paths::PathId;
use crate::heuristic::{Heuristic, WideNode};
use crate::puzzle::{Direction, Metric};
use crate::table::Pruning;

pub(super) const ALL_OPEN: u8 = 0b1111;
/// Nodes with less slack than this are over 99 in 100, and follow only two partitions.
const MIN_WIDE_SLACK: u32 = 4;

/// A node to expand.
#[derive(Clone, Copy)]
pub(super) struct Frame<N> {
    pub node: N,
    pub path: PathId,
    pub depth: u32,
    pub pruning_state: u16,
    /// A bit for each direction that is still to be tried.
    pub open: u8,
    /// A bit for the step that costs nothing, if there is one.
    pub free: u8,
}

/// A node of either kind. It is wide from the root down to where it comes near the bound.
#[derive(Clone)]
pub(super) enum Scope<N> {
    Wide(WideNode),
    Focused(N),
}

/// A place in the tree, for all that goes a move at a time.
#[derive(Clone)]
pub(super) struct Place<N> {
    pub scope: Scope<N>,
    pub depth: u32,
    pub pruning_state: u16,
    pub free: u8,
}

impl<N> Place<N> {
    pub fn at(scope: Scope<N>) -> Self {
        Self { scope, depth: 0, pruning_state: Pruning::START, free: 0 }
    }

    pub fn blank<H: Heuristic<Node = N>>(&self) -> usize {
        match &self.scope {
            Scope::Wide(node) => node.blank(),
            Scope::Focused(node) => H::blank(node),
        }
    }

    pub fn estimate<H: Heuristic<Node = N>>(&self) -> u32 {
        match &self.scope {
            Scope::Wide(node) => node.estimate(),
            Scope::Focused(node) => H::estimate(node),
        }
    }
}

/// What stays the same while a tree is searched.
pub(super) struct Rules<'a, H: Heuristic> {
    pub heuristic: &'a H,
    pub pruning: &'a Pruning,
    pub legal: &'a LegalMoves,
    pub root: &'a Place<H::Node>,
    /// The most moves that a solution may have.
    pub bound: u32,
}

impl<H: Heuristic> Rules<'_, H> {
    /// The place after `moves`, unless it is cut off.
    pub fn place_after(&self, moves: &[Direction]) -> Option<Place<H::Node>> {
        let root = self.within_bound(self.root.clone());
        moves.iter().fold(root, |place, &direction| self.child(&place?, direction))
    }

    pub fn children(&self, place: &Place<H::Node>) -> impl Iterator<Item = (Direction, Place<H::Node>)> {
        directions(self.open_moves(place))
            .filter_map(|direction| Some((direction, self.child(place, direction)?)))
    }

    /// The moves from `place` that are legal and not redundant, as bits.
    pub fn open_moves(&self, place: &Place<H::Node>) -> u8 {
        let legal = self.legal.by_cell()[place.blank::<H>()];
        Pruning::uncut(self.pruning.after(place.pruning_state))
            & legal
            & self.affordable(place.depth, place.estimate::<H>(), place.free)
    }

    /// As bits, the steps that a node can afford by its own estimate.
    #[inline(always)]
    pub fn affordable(&self, depth: u32, estimate: u32, free: u8) -> u8 {
        match H::METRIC == Metric::SingleTile || depth + estimate.max(1) <= self.bound {
            true => ALL_OPEN,
            false => free * u8::from(depth <= self.bound),
        }
    }

    /// How many moves a solution through `place` may waste.
    pub fn slack(&self, place: &Place<H::Node>) -> Option<u32> {
        let can_go_on = place.free & self.legal.by_cell()[place.blank::<H>()] != 0;
        self.bound.checked_sub(place.depth + place.estimate::<H>().saturating_sub(can_go_on.into()))
    }

    fn child(&self, place: &Place<H::Node>, direction: Direction) -> Option<Place<H::Node>> {
        if self.open_moves(place) >> direction.index() & 1 == 0 {
            return None;
        }
        let scope = match &place.scope {
            Scope::Wide(node) => Scope::Wide(self.heuristic.catalog()?.wide_child(node, direction)),
            Scope::Focused(node) => Scope::Focused(self.heuristic.child(node, direction)),
        };
        let pruning_state = self.pruning.after(place.pruning_state)[direction.index()];
        let free = free_steps(Some(direction), H::METRIC);
        self.within_bound(Place {
            scope,
            depth: place.depth + u32::from(free & place.free == 0),
            pruning_state,
            free,
        })
    }

    fn within_bound(&self, mut place: Place<H::Node>) -> Option<Place<H::Node>> {
        let slack = self.slack(&place)?;
        if let (Scope::Wide(node), Some(catalog)) = (&mut place.scope, self.heuristic.catalog()) {
            if slack < MIN_WIDE_SLACK {
                place.scope = Scope::Focused(catalog.focus(node));
            } else if slack == MIN_WIDE_SLACK {
                node.drop_laggards();
            }
        }
        Some(place)
    }
}
