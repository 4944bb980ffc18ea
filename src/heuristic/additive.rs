//! The sum of disjoint pattern tables (Korf and Felner, 2002). A node follows two partitions, and its estimate
//! is the greater of their sums.
//!
//! A move touches one group in each partition, and changes its sum by 1. So the partition with the greater sum is
//! looked up first: it rules out nearly all the moves that either would.

use std::sync::Arc;

use super::member::{Member, MoveTable};
use super::survey::{Catalog, PartitionSum, Survey, WideNode};
use super::{Bytes, Heuristic, tailor};
use crate::budget::Budget;
use crate::puzzle::{Direction, Instance, Layout, Problem};
use crate::sys::Below;
use crate::table::{Entry, Group, Placement, TableSet, is_direct};

/// For boards of up to `CELLS` cells, and partitions of up to `GROUPS` groups.
pub(crate) struct Additive<const CELLS: usize, const GROUPS: usize> {
    pub(super) tables: Arc<TableSet>,
    /// By partition, and then by tile.
    members: Vec<[Member<CELLS, GROUPS>; CELLS]>,
    moves: MoveTable<CELLS>,
    survey: Survey<CELLS>,
}

#[derive(Clone, Copy)]
pub(crate) struct Node<const CELLS: usize, const GROUPS: usize> {
    cells: Bytes<CELLS>,
    /// By group, and then by the place of its partition.
    placements: [[Placement; 2]; GROUPS],
    /// The greater first.
    sums: [Sum; 2],
    blank: Below<CELLS>,
}

/// A partition's sum, its number, and its place in a node's placements. They compare by the sum.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Sum(u32);

impl Sum {
    /// There a place is already the offset of its placement in bytes.
    const PLACE_AT: u32 = size_of::<Placement>().ilog2();

    fn new(PartitionSum { partition, sum }: PartitionSum, place: usize) -> Self {
        Self(u32::from(sum) << 16 | (partition.get() as u32) << 8 | (place as u32) << Self::PLACE_AT)
    }

    #[inline(always)]
    fn value(self) -> u32 {
        self.0 >> 16
    }

    #[inline(always)]
    fn partition(self) -> usize {
        usize::from((self.0 >> 8) as u8)
    }

    #[inline(always)]
    fn place(self) -> usize {
        (self.0 >> Self::PLACE_AT) as usize % 2
    }

    /// After a move that lowers it by 1, and then adds `rise`.
    #[inline(always)]
    fn changed(self, rise: u8) -> Self {
        Self(self.0.wrapping_add(u32::from(rise).wrapping_sub(1) << 16))
    }
}

/// A move under way in one partition.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Probe<const CELLS: usize, const GROUPS: usize> {
    /// These two have the parent's distance.
    placement: Placement,
    sum: Sum,
    entry: Entry,
    rise: u8,
    slot: Below<GROUPS>,
    from: Below<CELLS>,
}

impl<const CELLS: usize, const GROUPS: usize> Additive<CELLS, GROUPS> {
    /// The tables of three groups on a small board mostly stay in cache, so their loads need no pass of their own.
    const FETCHES_AT_ONCE: bool = CELLS <= 16 && GROUPS > 2;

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
        }
    }

    fn node(&self, wide: &WideNode) -> Node<CELLS, GROUPS> {
        let sums = self.survey.best_two(wide);
        let placements =
            std::array::from_fn(|slot| sums.map(|it| self.survey.placement(wide, it.partition.get(), slot)));
        let [a, b] = [0, 1].map(|place| Sum::new(sums[place], place));
        Node { cells: wide.cells(), placements, sums: [a.max(b), a.min(b)], blank: Below::new(wide.blank()) }
    }
}

impl<const CELLS: usize, const GROUPS: usize> Catalog<Node<CELLS, GROUPS>> for Additive<CELLS, GROUPS> {
    fn wide_root(&self, problem: &Problem) -> WideNode {
        self.survey.root(self.tables.lookup(), problem, self.members.len())
    }

    fn wide_child(&self, node: &WideNode, direction: Direction) -> WideNode {
        self.survey.child(self.tables.lookup(), &self.moves, node, direction)
    }

    fn focus(&self, wide: &WideNode) -> Node<CELLS, GROUPS> {
        self.node(wide)
    }
}

impl<const CELLS: usize, const GROUPS: usize> Heuristic for Additive<CELLS, GROUPS> {
    type Cells = Bytes<CELLS>;
    type Node = Node<CELLS, GROUPS>;
    type Probe = Probe<CELLS, GROUPS>;

    const BATCH: usize = 16;
    const PARTS: usize = 2;

    fn root(&self, instance: &Instance) -> Self::Node {
        let problem = instance.expect_numbered();
        self.node(&self.survey.root(self.tables.lookup(), problem, 2))
    }

    fn catalog(&self) -> Option<&dyn Catalog<Self::Node>> {
        (self.members.len() > 2).then_some(self)
    }

    fn tailored(&self, problem: &Problem, paths: &[Vec<Direction>], budget: Budget) -> Option<Self> {
        let (lookup, covers) = (self.tables.lookup(), self.tables.covers(problem.layout()));
        let partitions = tailor::partitions::<CELLS>(lookup, &covers, problem, paths, budget).ok()?;
        Some(Self::new(Arc::clone(&self.tables), problem.layout(), &partitions))
    }

    fn cells(node: &Self::Node) -> &Bytes<CELLS> {
        &node.cells
    }

    fn blank(node: &Self::Node) -> usize {
        node.blank.get()
    }

    fn estimate(node: &Self::Node) -> u32 {
        node.sums[0].value()
    }

    #[inline(always)]
    fn probe(&self, node: &Self::Node, direction: Direction, part: usize, probe: &mut Self::Probe) {
        let (sum, from) = (node.sums[part % 2], self.moves.from(node.blank, direction));
        let member = &self.members[sum.partition()][node.cells[from.get()].get()];
        let placement = node.placements[member.slot.get()][sum.place()];
        (probe.sum, probe.slot, probe.from) = (sum, member.slot, from);
        (probe.placement, probe.entry) =
            self.moves.slide(self.tables.lookup(), &node.cells, (node.blank, direction), member, placement);
        if Self::FETCHES_AT_ONCE {
            self.tables.lookup().fetch(is_direct(CELLS), &mut probe.entry);
        }
    }

    #[inline(always)]
    fn fetch(&self, probe: &mut Self::Probe) {
        if !Self::FETCHES_AT_ONCE {
            self.tables.lookup().fetch(is_direct(CELLS), &mut probe.entry);
        }
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Self::Probe) -> u32 {
        probe.rise = self.tables.lookup().rise(&probe.entry, probe.placement.distance());
        probe.sum.value() + u32::from(probe.rise) - 1
    }

    #[inline(always)]
    fn apply(&self, node: &mut Self::Node, _: Direction, probes: [&Self::Probe; 2]) -> u32 {
        let [a, b] = probes.map(|probe| {
            node.placements[probe.slot.get()][probe.sum.place()] = probe.placement.settled(probe.rise);
            probe.sum.changed(probe.rise).0
        });
        node.cells.swap(node.blank.get(), probes[0].from.get());
        (node.sums, node.blank) = ([Sum(a.max(b)), Sum(a.min(b))], probes[0].from);
        node.sums[0].value()
    }
}
