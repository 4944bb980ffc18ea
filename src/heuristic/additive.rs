//! The sum of disjoint pattern tables (Korf and Felner, 2002). A node follows two partitions, and its estimate
//! is the greater of their sums.
//!
//! A move touches one group in each partition, and changes its sum by 1. So the partition with the greater sum is
//! looked up first: it rules out nearly all the moves that either would.

use std::sync::Arc;

use super::member::{Member, MoveTable};
use super::survey::{Survey, Surveyor, WideNode};
use super::{Cells, Heuristic};
use crate::puzzle::{Direction, Layout, Problem};
use crate::table::{Entry, Group, Placement, TableSet};

/// For boards of up to `CELLS` cells, a power of two, and partitions of up to `GROUPS` groups.
pub(crate) struct Additive<const CELLS: usize, const GROUPS: usize> {
    pub(super) tables: Arc<TableSet>,
    /// By partition, and then by tile.
    members: Vec<[Member<CELLS>; CELLS]>,
    moves: MoveTable<CELLS>,
    survey: Survey<CELLS>,
    blank_home: u8,
}

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Node<const CELLS: usize, const GROUPS: usize> {
    cells: [u8; CELLS],
    placements: [[Placement; GROUPS]; 2],
    /// The greater first.
    sums: [Sum; 2],
    blank: u8,
}

/// A partition's sum, its number, and its place in a node's placements. They compare by the sum.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Sum(u32);

impl Sum {
    fn new(value: u8, partition: usize, place: usize) -> Self {
        Self(u32::from(value) << 24 | (partition as u32) << 8 | place as u32)
    }

    #[inline(always)]
    fn value(self) -> u32 {
        self.0 >> 24
    }

    #[inline(always)]
    fn partition(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    #[inline(always)]
    fn place(self) -> usize {
        self.0 as usize % 2
    }

    /// After a move that lowers it by 1, and then adds `rise`.
    #[inline(always)]
    fn changed(self, rise: u8) -> Self {
        Self(self.0.wrapping_add(u32::from(rise).wrapping_sub(1) << 24))
    }
}

/// A move under way in one partition.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Probe {
    /// Until it is resolved, these two have the parent's distance.
    placement: Placement,
    sum: Sum,
    entry: Entry,
    /// Among all of a node's placements.
    slot: u8,
    tile: u8,
    from: u8,
}

impl<const CELLS: usize, const GROUPS: usize> Additive<CELLS, GROUPS> {
    /// On larger boards the index of rows is out of cache too, and its loads get a pass of their own.
    const FETCHES_LATER: bool = CELLS > 16;

    pub(super) fn new(tables: Arc<TableSet>, layout: Layout, partitions: &[Vec<Group>]) -> Self {
        let shape = layout.shape;
        // The blank, and cells beyond the board, are in no group and never move.
        let member = |groups: &[Group], tile| {
            let slot = groups.iter().position(|group| group.ordinal(shape, tile).is_some()).unwrap_or(0);
            Member::new(shape, &groups[slot], tile, slot)
        };
        let members: Vec<_> =
            partitions.iter().map(|groups| std::array::from_fn(|tile| member(groups, tile))).collect();
        Self {
            tables,
            members,
            moves: MoveTable::new(shape, partitions),
            survey: Survey::new(shape, partitions),
            blank_home: layout.blank_home as u8,
        }
    }

    fn node(&self, wide: &WideNode, partitions: [usize; 2]) -> Node<CELLS, GROUPS> {
        let placements = partitions.map(|partition| {
            let mut placements = self.survey.placements(wide, partition);
            std::array::from_fn(|_| placements.next().unwrap_or_default())
        });
        let [a, b] = [0, 1].map(|place| Sum::new(wide.sum(partitions[place]), partitions[place], place));
        Node { cells: wide.cells(), placements, sums: [a.max(b), a.min(b)], blank: wide.blank() as u8 }
    }
}

impl<const CELLS: usize, const GROUPS: usize> Surveyor<Node<CELLS, GROUPS>> for Additive<CELLS, GROUPS> {
    fn wide_root(&self, problem: &Problem) -> WideNode {
        self.survey.root(self.tables.lookup(), problem, self.members.len())
    }

    fn wide_child(&self, node: &WideNode, direction: Direction) -> WideNode {
        self.survey.child(self.tables.lookup(), &self.moves, node, direction)
    }

    fn focus(&self, wide: &WideNode) -> Node<CELLS, GROUPS> {
        self.node(wide, self.survey.best_two(wide))
    }

    fn min_wide_slack(&self) -> u32 {
        // With two groups, no partitions share a lookup.
        if GROUPS == 2 { 6 } else { 4 }
    }
}

impl<const CELLS: usize, const GROUPS: usize> Heuristic for Additive<CELLS, GROUPS> {
    type Cells = [u8; CELLS];
    type Node = Node<CELLS, GROUPS>;
    type Probe = Probe;

    const BATCH: usize = 16;
    const PARTS: usize = 2;

    fn root(&self, problem: &Problem) -> Self::Node {
        self.node(&self.survey.root(self.tables.lookup(), problem, 2), [0, 1.min(self.members.len() - 1)])
    }

    fn surveyor(&self) -> Option<&dyn Surveyor<Self::Node>> {
        (self.members.len() > 2).then_some(self)
    }

    fn cells(node: &Self::Node) -> &[u8; CELLS] {
        &node.cells
    }

    fn blank(node: &Self::Node) -> usize {
        node.blank.into()
    }

    fn estimate(node: &Self::Node) -> u32 {
        node.sums[0].value()
    }

    #[inline(always)]
    fn probe(&self, node: &Self::Node, direction: Direction, part: usize, probe: &mut Probe) {
        let (sum, from) = (node.sums[part % 2], self.moves.from(node.blank, direction));
        let tile = node.cells.home(from.into());
        let member = &self.members[sum.partition()][tile];
        let slot = sum.place() * GROUPS + usize::from(member.slot);
        (probe.placement, probe.sum, probe.slot) = (node.placements.as_flattened()[slot], sum, slot as u8);
        let blank = self.moves.slide(&node.cells, node.blank, direction, member, &mut probe.placement);
        (probe.tile, probe.from) = (tile as u8, from);
        probe.entry = self.tables.lookup().begin(&member.pattern, probe.placement, blank);
        if !Self::FETCHES_LATER {
            self.tables.lookup().fetch(&mut probe.entry);
        }
    }

    #[inline(always)]
    fn fetch(&self, probe: &mut Probe) {
        if Self::FETCHES_LATER {
            self.tables.lookup().fetch(&mut probe.entry);
        }
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Probe) -> u32 {
        let rise = self.tables.lookup().rise(probe.entry, probe.placement.distance);
        probe.placement.distance = probe.placement.distance + rise - 1;
        probe.sum = probe.sum.changed(rise);
        probe.sum.value()
    }

    #[inline(always)]
    fn apply(&self, node: &mut Self::Node, [first, second]: [&Probe; 2]) -> u32 {
        let (to, from) = (usize::from(node.blank), usize::from(first.from));
        (node.cells[to % CELLS], node.cells[from % CELLS]) = (first.tile, self.blank_home);
        let placements = node.placements.as_flattened_mut();
        placements[usize::from(first.slot)] = first.placement;
        placements[usize::from(second.slot)] = second.placement;
        let (a, b) = (first.sum.0, second.sum.0);
        (node.sums, node.blank) = ([Sum(a.max(b)), Sum(a.min(b))], first.from);
        node.sums[0].value()
    }
}
