//! The true distance, from a table of every board.

use std::sync::Arc;

use super::cells::Nibbles;
use super::{Cells, Heuristic};
use crate::puzzle::{Direction, Instance, Metric, Shape};
use crate::sys::prefetch;
use crate::table::{HEADER_BYTES, TableSet, exact_index, order};

/// It is aligned so that the count of its users, which every call changes, has a cache line to itself.
#[repr(align(64))]
pub(crate) struct Exact<const MULTI_TILE: bool> {
    pub(super) tables: Arc<TableSet>,
    shape: Shape,
    blank_home: usize,
    is_out_of_cache: bool,
    /// The change in rank when one tile passes another, by their homes.
    passing: [[i32; 16]; 16],
}

#[derive(Clone)]
pub(crate) struct Node {
    cells: Nibbles,
    at: Probe,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    rank: u32,
    blank: u8,
    distance: u8,
}

fn ordinal(home: usize, blank_home: usize) -> usize {
    home - usize::from(home > blank_home)
}

impl<const MULTI_TILE: bool> Exact<MULTI_TILE> {
    pub(super) fn new(tables: Arc<TableSet>) -> Self {
        let layout = tables.header().id.layout();
        let mut passing = [[0; 16]; 16];
        let tiles = || (0..layout.shape.cells()).filter(|&home| home != layout.blank_home);
        for (tile, other) in tiles().flat_map(|tile| tiles().map(move |other| (tile, other))) {
            passing[tile][other] =
                order::passing(ordinal(tile, layout.blank_home), ordinal(other, layout.blank_home));
        }
        let is_out_of_cache = !tables.header().id.is_tiny();
        Self { tables, is_out_of_cache, shape: layout.shape, blank_home: layout.blank_home, passing }
    }

    #[inline(always)]
    fn address(&self, probe: &Probe) -> usize {
        HEADER_BYTES + exact_index(probe.rank, probe.blank.into(), self.shape.cells())
    }

    #[inline(always)]
    fn step(&self, cells: &Nibbles, at: Probe, direction: Direction) -> Probe {
        let to = usize::from(at.blank);
        let from = self.shape.step(to, direction);
        let passing = &self.passing[cells.home(from)];
        // Summed for sideways moves too, and then times 0, since a branch here could not be predicted.
        // A board is at most 3 wide here. At 2, the second cell is the tile's or the blank's, and adds nothing.
        let passed = passing[cells.home(from.min(to) + 1)] + passing[cells.home(from.min(to) + 2)];
        let rank = at.rank.wrapping_add_signed(passed * [-1, 0, 0, 1][direction.index()]);
        Probe { rank, blank: from as u8, distance: 0 }
    }

    /// Starts loading the entries one vertical move past a child, so that two moves share one wait for memory.
    /// Sideways moves stay in a cache line.
    #[inline(never)]
    fn prefetch_beyond(&self, parent: &Node, child: Probe, direction: Direction) {
        let (mut cells, blank, width) = (parent.cells, usize::from(child.blank), self.shape.width());
        Cells::swap(&mut cells, parent.at.blank.into(), blank);
        for (onward, is_legal) in
            [(Direction::Up, blank >= width), (Direction::Down, blank + width < self.shape.cells())]
        {
            if is_legal && onward != direction.opposite() {
                prefetch(self.tables.image(), self.address(&self.step(&cells, child, onward)));
            }
        }
    }
}

impl<const MULTI_TILE: bool> Heuristic for Exact<MULTI_TILE> {
    type Cells = Nibbles;
    type Node = Node;
    type Probe = Probe;

    const METRIC: Metric = super::metric_of(MULTI_TILE);
    // Every node that is kept lies on a shortest path, so one at a time is enough.
    const BATCH: usize = 1;

    fn root(&self, instance: &Instance) -> Node {
        let problem = instance.expect_numbered();
        let tiles =
            problem.homes().iter().map(|&home| usize::from(home)).filter(|&home| home != self.blank_home);
        let rank = order::rank(tiles.map(|home| ordinal(home, self.blank_home))) as u32;
        let mut at = Probe { rank, blank: problem.blank() as u8, distance: 0 };
        at.distance = self.tables.image()[self.address(&at)];
        Node { cells: Cells::new(problem.homes()), at }
    }

    fn cells(node: &Node) -> &Nibbles {
        &node.cells
    }

    fn blank(node: &Node) -> usize {
        node.at.blank.into()
    }

    fn estimate(node: &Node) -> u32 {
        node.at.distance.into()
    }

    #[inline(always)]
    fn probe(&self, node: &Node, direction: Direction, _part: usize, probe: &mut Probe) {
        *probe = self.step(&node.cells, node.at, direction);
        if self.is_out_of_cache {
            self.prefetch_beyond(node, *probe, direction);
        }
    }

    #[inline(always)]
    fn fetch(&self, probe: &mut Probe) {
        prefetch(self.tables.image(), self.address(probe));
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Probe) -> u32 {
        probe.distance = self.tables.image()[self.address(probe)];
        probe.distance.into()
    }

    #[inline(always)]
    fn apply(&self, node: &mut Node, _: Direction, [probe, _]: [&Probe; 2]) -> u32 {
        Cells::swap(&mut node.cells, node.at.blank.into(), probe.blank.into());
        node.at = *probe;
        probe.distance.into()
    }
}
