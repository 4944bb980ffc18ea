//! The greater of two sums of pattern tables, as in [`additive`](super::additive), but read from slope tables.
//!
//! A node's four entries tell what each of its moves does to both sums. So only the children that are kept are looked
//! up, and their entries are not needed until they are expanded in turn.

use std::sync::Arc;

use wide::u32x4;

use super::member::{Member, MoveTable};
use super::{Bytes, Cells, Heuristic};
use crate::puzzle::{Direction, Instance, Layout};
use crate::sys::Below;
use crate::table::{Descent, Group, MAX_SLOPE_CELLS as CELLS, Standing, TableSet};

/// Two partitions of two groups each.
const GROUPS: usize = 4;

pub(crate) struct Slopes {
    pub(super) tables: Arc<TableSet>,
    groups: [Group; GROUPS],
    /// By partition, and then by tile.
    members: [[Member<CELLS, GROUPS>; CELLS]; 2],
    moves: MoveTable<CELLS>,
    /// By the blank's cell, group and direction: that move's bit in the group's entries.
    bits: [[u32x4; GROUPS]; CELLS],
    descent: Descent,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    cells: Bytes<CELLS>,
    standings: [Standing; GROUPS],
    sums: [u8; 2],
    blank: Below<CELLS>,
    /// Once the entries are read: for each partition, four bits for the moves that lower its sum.
    falls: u8,
}

impl Slopes {
    pub(super) fn new(
        tables: Arc<TableSet>,
        Layout { shape, .. }: Layout,
        partitions: &[Vec<Group>],
    ) -> Self {
        let groups: [_; GROUPS] =
            std::array::from_fn(|it| partitions[it / 2 % partitions.len()][it % 2].clone());
        // The blank, and cells beyond the board, are in no group and never move.
        let member = |partition: usize, tile| {
            let slot = 2 * partition + usize::from(groups[2 * partition].ordinal(shape, tile).is_none());
            Member::new(shape, &groups[slot], tile, slot)
        };
        let bit = |blank: usize, group: &Group, direction| {
            let from = (blank < shape.cells()).then(|| shape.neighbour(blank, direction)).flatten();
            from.map_or(0, |from| group.border_bit(shape, [blank, from]))
        };
        Self {
            members: [0, 1].map(|partition| std::array::from_fn(|tile| member(partition, tile))),
            bits: std::array::from_fn(|blank| {
                groups.each_ref().map(|group| u32x4::from(Direction::ALL.map(|it| bit(blank, group, it))))
            }),
            moves: MoveTable::new(shape, partitions),
            descent: Descent::new(shape),
            tables,
            groups,
        }
    }
}

impl Heuristic for Slopes {
    type Cells = Bytes<CELLS>;
    type Node = Node;
    type Probe = ();

    const BATCH: usize = 16;
    const PARTS: usize = 0;

    fn root(&self, instance: &Instance) -> Node {
        let problem = instance.expect_numbered();
        let placed = self.descent.place(&self.groups, self.tables.lookup(), problem);
        Node {
            cells: Cells::new(problem.homes()),
            standings: placed.map(|(standing, _)| standing),
            sums: [0, 2].map(|first| placed[first].1 + placed[first + 1].1),
            blank: Below::new(problem.blank()),
            falls: 0,
        }
    }

    fn cells(node: &Node) -> &Bytes<CELLS> {
        &node.cells
    }

    #[inline(always)]
    fn blank(node: &Node) -> usize {
        node.blank.get()
    }

    #[inline(always)]
    fn estimate(node: &Node) -> u32 {
        node.sums[0].max(node.sums[1]).into()
    }

    #[inline(always)]
    fn prefetch(&self, node: &Node) {
        node.standings.iter().for_each(|standing| self.tables.lookup().fetch_slopes(standing.entry));
    }

    #[inline(always)]
    fn moves_within(&self, node: &mut Node, moves_left: u32) -> u8 {
        let (lookup, bits) = (self.tables.lookup(), &self.bits[node.blank.get()]);
        let downhill = |group: usize| u32x4::splat(lookup.slopes(node.standings[group].entry)) & bits[group];
        let rises = |first| (downhill(first) | downhill(first + 1)).simd_eq(u32x4::ZERO).to_bitmask();
        node.falls = !(rises(0) | rises(2) << 4) as u8;
        let all_if = |condition: bool| u8::from(condition).wrapping_neg();
        let may_rise = |partition: usize| all_if(u32::from(node.sums[partition]) + 1 < moves_left);
        (node.falls | may_rise(0))
            & (node.falls >> 4 | may_rise(1))
            & all_if(Self::estimate(node) <= moves_left)
    }

    fn probe(&self, _: &Node, _: Direction, _: usize, _: &mut ()) {}

    fn resolve(&self, _: &mut ()) -> u32 {
        0
    }

    #[inline(always)]
    fn apply(&self, node: &mut Node, direction: Direction, _: [&(); 2]) -> u32 {
        let (lookup, blank, from) =
            (self.tables.lookup(), node.blank, self.moves.from(node.blank, direction));
        let tile = node.cells[from.get()];
        for (partition, sum) in node.sums.iter_mut().enumerate() {
            let member = &self.members[partition][tile.get()];
            let standing = &mut node.standings[member.slot.get()];
            *sum = *sum + 1 - 2 * (node.falls >> (4 * partition + direction.index()) & 1);
            let (cells, rank_change) = self.moves.change(&node.cells, (blank, direction), member);
            let (occupied, rank) =
                (standing.occupied ^ cells as u16, standing.rank.wrapping_add(rank_change as u16));
            *standing = lookup.standing(member.address, occupied, rank);
        }
        node.cells.swap(blank.get(), from.get());
        node.blank = from;
        Self::estimate(node)
    }
}
