//! Follows many partitions of a catalog at once.
//!
//! That takes dozens of lookups a move, so a search does it only far from its bound, where nodes are few. Nearer
//! the bound it drops the partitions that lag at that place in the tree, and at last goes on with two.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::member::{Member, MoveTable};
use super::{Bytes, Cells};
use crate::puzzle::{Direction, Problem, Shape};
use crate::sys::{Below, with_best_instructions};
use crate::table::{Entry, Group, Lookup, MAX_PARTITIONS, Placement, is_direct, place_groups};

/// What one move of a sum is worth in novelty, when the first partition to follow is chosen, and the second.
const SUM_WEIGHTS: [u32; 2] = [200, 12];
/// Near the bound, so many partitions that are at most one conflict behind cut nearly all that the others would.
const MAX_LEADERS: usize = 32;
const MAX_LAG: u32 = 2;

type ByPartition<T> = [T; MAX_PARTITIONS];

/// A heuristic that has more partitions than its own nodes `N` follow.
pub(crate) trait Catalog<N>: Sync {
    fn wide_root(&self, problem: &Problem) -> WideNode;

    fn wide_child(&self, node: &WideNode, direction: Direction) -> WideNode;

    /// The same board, with the partitions that lead there.
    fn focus(&self, node: &WideNode) -> N;
}

/// A board, with the sums of many partitions.
#[derive(Clone)]
pub(crate) struct WideNode {
    cells: Bytes<32>,
    blank: u8,
    /// By group. Only those of the partitions in `sums` are up to date.
    placements: Box<[Placement]>,
    sums: Vec<PartitionSum>,
}

#[derive(Clone, Copy)]
pub(super) struct PartitionSum {
    pub partition: Below<MAX_PARTITIONS>,
    pub sum: u16,
}

impl WideNode {
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    pub fn estimate(&self) -> u32 {
        self.sums.iter().map(|it| it.sum).fold(0, u16::max).into()
    }

    /// Goes on with only a few of the leading partitions. The estimate stays.
    pub fn drop_laggards(&mut self) {
        let estimate = self.estimate();
        // The first two are the best on the whole, and on the deepest boards they catch up.
        let is_usual = |it: &PartitionSum| it.partition.get() < 2;
        self.sums.retain(|it| u32::from(it.sum) + MAX_LAG >= estimate || is_usual(it));
        if self.sums.len() > MAX_LEADERS {
            self.sums.sort_by_key(|it| Reverse((is_usual(it), it.sum)));
            self.sums.truncate(MAX_LEADERS);
        }
    }

    pub(super) fn cells<const CELLS: usize>(&self) -> Bytes<CELLS> {
        std::array::from_fn(|cell| Below::new(self.cells[cell].get()))
    }
}

pub(super) struct Survey<const CELLS: usize> {
    groups: Vec<Group>,
    /// By partition, the numbers of its groups.
    partitions: Vec<SmallVec<[u16; 8]>>,
    by_tile: Vec<Memberships<CELLS>>,
    /// By partition, how much each of the others may notice that it does not.
    novelty: Vec<ByPartition<u16>>,
}

/// The groups that hold one tile. Each is in some partition, so they are no more than those.
struct Memberships<const CELLS: usize> {
    members: Vec<Member<CELLS>>,
    /// For each, its group's number.
    groups: Vec<u16>,
    /// Which of them each partition has.
    chosen: ByPartition<Below<MAX_PARTITIONS>>,
}

impl<const CELLS: usize> Survey<CELLS> {
    pub fn new(shape: Shape, partitions: &[Vec<Group>]) -> Self {
        let (mut groups, novelty) = (Vec::<Group>::new(), novelty(shape, partitions));
        let mut number = |group: &Group| {
            groups.iter().position(|known| known.is_same(group)).unwrap_or_else(|| {
                groups.push(group.clone());
                groups.len() - 1
            }) as u16
        };
        let partitions: Vec<SmallVec<_>> =
            partitions.iter().map(|it| it.iter().map(&mut number).collect()).collect();
        let memberships = |tile| {
            let holding = (0..).zip(&groups).filter(|(_, group)| group.ordinal(shape, tile).is_some());
            let (groups, members): (Vec<u16>, _) =
                holding.map(|(number, group)| (number, Member::new(shape, group, tile, 0))).unzip();
            let chosen = |partition: &SmallVec<_>| groups.iter().position(|group| partition.contains(group));
            let chosen =
                std::array::from_fn(|it| Below::new(partitions.get(it).and_then(chosen).unwrap_or(0)));
            Memberships { members, groups, chosen }
        };
        Self { by_tile: (0..shape.cells()).map(memberships).collect(), groups, partitions, novelty }
    }

    /// It follows only the first `count` partitions.
    pub fn root(&self, lookup: &Lookup, problem: &Problem, count: usize) -> WideNode {
        let partitions = &self.partitions[..count.min(self.partitions.len())];
        let groups = partitions.iter().flatten().max().map_or(0, |&last| usize::from(last) + 1);
        let placements = place_groups(&self.groups[..groups], lookup, problem);
        let sum = |(partition, groups): (usize, &SmallVec<[u16; 8]>)| PartitionSum {
            partition: Below::new(partition),
            sum: groups.iter().map(|&group| u16::from(placements[usize::from(group)].distance())).sum(),
        };
        let sums = partitions.iter().enumerate().map(sum).collect();
        WideNode { cells: Cells::new(problem.homes()), blank: problem.blank() as u8, placements, sums }
    }

    pub fn child(
        &self,
        lookup: &Lookup,
        moves: &MoveTable<CELLS>,
        node: &WideNode,
        direction: Direction,
    ) -> WideNode {
        with_best_instructions(
            #[inline(always)]
            || {
                let (mut child, cells, blank) = (node.clone(), node.cells(), Below::new(node.blank()));
                let from = moves.from(blank, direction).get();
                let Memberships { members, groups, chosen } = &self.by_tile[node.cells.home(from)];
                let mut is_needed = [false; MAX_PARTITIONS];
                node.sums.iter().for_each(|it| is_needed[chosen[it.partition.get()].get()] = true);
                // Three passes, so that the loads of each overlap.
                let mut entries = SmallVec::<[(u8, Entry); 64]>::new();
                for number in (0..members.len()).filter(|&number| is_needed[number]) {
                    let placement = &mut child.placements[usize::from(groups[number])];
                    let (moved, entry) =
                        moves.slide(lookup, &cells, (blank, direction), &members[number], *placement);
                    *placement = moved;
                    entries.push((number as u8, entry));
                }
                entries.iter_mut().for_each(|(_, entry)| lookup.fetch(is_direct(CELLS), entry));
                let mut rises = [0; MAX_PARTITIONS];
                for (number, entry) in &entries {
                    let number = usize::from(*number);
                    let placement = &mut child.placements[usize::from(groups[number])];
                    rises[number] = lookup.rise(entry, placement.distance());
                    *placement = placement.settled(rises[number]);
                }
                child
                    .sums
                    .iter_mut()
                    .for_each(|it| it.sum = it.sum + u16::from(rises[chosen[it.partition.get()].get()]) - 1);
                Cells::swap(&mut child.cells, node.blank(), from);
                child.blank = from as u8;
                child
            },
        )
    }

    /// The partitions to follow from `node`: one that leads, and one with a great sum that may notice much besides.
    pub fn best_two(&self, node: &WideNode) -> [PartitionSum; 2] {
        let best = |known: usize, weight: u32| {
            let worth = |it: &PartitionSum| {
                let novelty = self.novelty[known][it.partition.get()];
                (it.partition.get() != known, u32::from(it.sum) * weight + u32::from(novelty))
            };
            node.sums.iter().copied().min_by_key(|it| Reverse(worth(it))).expect("a node follows a partition")
        };
        let first = best(self.partitions.len(), SUM_WEIGHTS[0]);
        [first, best(first.partition.get(), SUM_WEIGHTS[1])]
    }

    /// Of the group in this `slot` of a partition, if it has so many.
    pub fn placement(&self, node: &WideNode, partition: usize, slot: usize) -> Placement {
        self.partitions[partition]
            .get(slot)
            .map(|&group| node.placements[usize::from(group)])
            .unwrap_or_default()
    }
}

/// For each partition, and last for none, how many neighbours each of the others puts together that it parts.
fn novelty(shape: Shape, partitions: &[Vec<Group>]) -> Vec<ByPartition<u16>> {
    let pairs = (0..shape.cells()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let nearness = |(a, b)| {
        let ((row, column), (other_row, other_column)) = (shape.row_and_column(a), shape.row_and_column(b));
        match (row.abs_diff(other_row), column.abs_diff(other_column)) {
            (0, 1) | (1, 0) => 6,
            (1, 1) => 3,
            (0, _) | (_, 0) => 2,
            _ => 0,
        }
    };
    let together = |groups: &Vec<Group>| -> Vec<u16> {
        let group_of = |tile| groups.iter().position(|group| group.ordinal(shape, tile).is_some());
        let groups: Vec<_> = (0..shape.cells()).map(group_of).collect();
        pairs.clone().map(|(a, b)| if groups[a] == groups[b] { nearness((a, b)) } else { 0 }).collect()
    };
    let (together, none): (Vec<_>, _) =
        (partitions.iter().map(together).collect(), vec![0; pairs.clone().count()]);
    let beyond = |known: &[u16], new: &[u16]| {
        new.iter().zip(known).map(|(new, known)| new.saturating_sub(*known)).sum()
    };
    let row =
        |known: &Vec<u16>| std::array::from_fn(|it| together.get(it).map_or(0, |new| beyond(known, new)));
    together.iter().chain([&none]).map(row).collect()
}
