//! Follows every partition of a catalog at once.
//!
//! That takes dozens of lookups a move, so a search does it only far from its bound, where nodes are few. Nearer
//! the bound it goes on with the partitions that lead at that place in the tree.

use smallvec::SmallVec;

use super::Cells;
use super::member::{Member, MoveTable};
use crate::puzzle::{Direction, Problem, Shape};
use crate::sys::with_best_instructions;
use crate::table::{Entry, Group, Lookup, MAX_PARTITIONS, Placement, place_groups};

/// What one move of a sum is worth in novelty, when the first partition to follow is chosen, and the second.
const SUM_WEIGHTS: [u32; 2] = [200, 12];

type ByPartition<T> = [T; MAX_PARTITIONS];

/// A heuristic that has more partitions than its own nodes `N` follow.
pub(crate) trait Surveyor<N>: Sync {
    fn wide_root(&self, problem: &Problem) -> WideNode;

    fn wide_child(&self, node: &WideNode, direction: Direction) -> WideNode;

    /// The same board, with the partitions that lead there.
    fn focus(&self, node: &WideNode) -> N;

    /// Nodes with less slack than this are about 97 in 100, and follow only two partitions.
    fn min_wide_slack(&self) -> u32;
}

/// A board, with the placement of every group and the sum of every partition.
#[derive(Clone)]
pub(crate) struct WideNode {
    cells: [u8; 32],
    blank: u8,
    placements: Box<[Placement]>,
    sums: ByPartition<u8>,
}

impl WideNode {
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    pub fn estimate(&self) -> u32 {
        self.sums.iter().copied().fold(0, u8::max).into()
    }

    pub(super) fn cells<const CELLS: usize>(&self) -> [u8; CELLS] {
        std::array::from_fn(|cell| self.cells[cell])
    }

    pub(super) fn sum(&self, partition: usize) -> u8 {
        self.sums[partition]
    }
}

pub(super) struct Survey<const CELLS: usize> {
    groups: Vec<Group>,
    /// By partition, the numbers of its groups.
    partitions: Vec<SmallVec<[u8; 8]>>,
    by_tile: Vec<Memberships<CELLS>>,
    /// By partition, how much each of the others may notice that it does not.
    novelty: Vec<ByPartition<u16>>,
}

/// The groups that hold one tile.
struct Memberships<const CELLS: usize> {
    members: Vec<Member<CELLS>>,
    /// For each, 2 for the partitions that have it, and otherwise 0.
    partitions: Vec<ByPartition<u8>>,
}

impl<const CELLS: usize> Survey<CELLS> {
    pub fn new(shape: Shape, partitions: &[Vec<Group>]) -> Self {
        let (mut groups, novelty) = (Vec::<Group>::new(), novelty(shape, partitions));
        let mut number = |group: &Group| {
            groups.iter().position(|known| known.is_same(group)).unwrap_or_else(|| {
                groups.push(group.clone());
                groups.len() - 1
            }) as u8
        };
        let partitions: Vec<SmallVec<_>> =
            partitions.iter().map(|it| it.iter().map(&mut number).collect()).collect();
        let memberships = |tile| {
            let holding = groups.iter().enumerate().filter(|(_, group)| group.ordinal(shape, tile).is_some());
            let members: Vec<_> =
                holding.map(|(slot, group)| Member::new(shape, group, tile, slot)).collect();
            let has = |member: &Member<CELLS>, number: usize| {
                partitions.get(number).is_some_and(|it| it.contains(&member.slot))
            };
            let partitions =
                members.iter().map(|member| std::array::from_fn(|number| 2 * u8::from(has(member, number))));
            Memberships { partitions: partitions.collect(), members }
        };
        Self { by_tile: (0..shape.cells()).map(memberships).collect(), groups, partitions, novelty }
    }

    /// It follows only the first `count` partitions.
    pub fn root(&self, lookup: &Lookup, problem: &Problem, count: usize) -> WideNode {
        let partitions = || self.partitions.iter().take(count);
        let groups = partitions().flatten().max().map_or(0, |&last| usize::from(last) + 1);
        let (placements, mut sums) =
            (place_groups(&self.groups[..groups], lookup, problem), [0; MAX_PARTITIONS]);
        for (sum, groups) in sums.iter_mut().zip(partitions()) {
            *sum = groups.iter().map(|&group| placements[usize::from(group)].distance).sum();
        }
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
                let (mut child, cells, from) =
                    (node.clone(), node.cells(), moves.from(node.blank, direction));
                let Memberships { members, partitions } = &self.by_tile[node.cells.home(from.into())];
                // Three passes, so that the loads of each overlap.
                let mut entries = [Entry::default(); MAX_PARTITIONS];
                for (member, entry) in members.iter().zip(&mut entries) {
                    let placement = &mut child.placements[usize::from(member.slot)];
                    let blank = moves.slide(&cells, node.blank, direction, member, placement);
                    *entry = lookup.begin(&member.pattern, *placement, blank);
                }
                entries[..members.len()].iter_mut().for_each(|entry| lookup.fetch(entry));
                // Each sum falls by 1, and those whose group has gone farther from home then rise by 2.
                let mut sums = node.sums;
                for ((member, &entry), partitions) in members.iter().zip(&entries).zip(partitions) {
                    let distance = &mut child.placements[usize::from(member.slot)].distance;
                    let rose = lookup.rise(entry, *distance);
                    *distance = *distance + rose - 1;
                    sums.iter_mut().zip(partitions).for_each(|(sum, rise)| *sum += rise & rose);
                }
                child.sums = sums.map(|sum| sum.saturating_sub(1));
                Cells::swap(&mut child.cells, node.blank(), from.into());
                child.blank = from;
                child
            },
        )
    }

    /// The partitions to follow from `node`: one that leads, and one with a great sum that may notice much besides.
    pub fn best_two(&self, node: &WideNode) -> [usize; 2] {
        let count = self.partitions.len();
        let best = |known: usize, weight: u32| {
            let (novelty, last) = (&self.novelty[known], MAX_PARTITIONS as u32 - 1);
            let worth = |it: usize| {
                (u32::from(node.sums[it]) * weight + u32::from(novelty[it])) << 8 | (last - it as u32)
            };
            let worths = (0..MAX_PARTITIONS).map(|it| if it < count && it != known { worth(it) } else { 0 });
            (last - (worths.fold(0, u32::max) & last)) as usize
        };
        with_best_instructions(
            #[inline(always)]
            || {
                let first = best(count, SUM_WEIGHTS[0]);
                [first, best(first, SUM_WEIGHTS[1])]
            },
        )
    }

    pub fn placements(&self, node: &WideNode, partition: usize) -> impl Iterator<Item = Placement> {
        self.partitions[partition].iter().map(|&group| node.placements[usize::from(group)])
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
