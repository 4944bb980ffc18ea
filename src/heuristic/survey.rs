//! Follows every partition of a catalog at once.
//!
//! That takes dozens of lookups a move, so a search does it only far from its bound, where nodes are few. Nearer
//! the bound it goes on with the partitions that lead at that place in the tree.

use smallvec::SmallVec;

use super::Cells;
use super::member::Member;
use crate::puzzle::{Direction, Problem, Shape};
use crate::sys::with_best_instructions;
use crate::table::{Entry, Group, MAX_PARTITIONS, Placement, place_groups};

/// What one move of a sum is worth in novelty, when the first partition to follow is chosen, and the others.
const SUM_WEIGHTS: [u32; 2] = [200, 12];

type ByPartition<T> = [T; MAX_PARTITIONS];

/// A heuristic that has more partitions than its own nodes `N` follow.
pub(crate) trait Surveyor<N>: Sync {
    fn wide_root(&self, problem: &Problem) -> WideNode;

    fn wide_child(&self, node: &WideNode, direction: Direction) -> WideNode;

    /// The same board, with the partitions that lead there.
    fn focus(&self, node: &WideNode) -> N;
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

pub(super) struct Survey {
    shape: Shape,
    groups: Vec<Group>,
    /// By partition, the numbers of its groups.
    partitions: Vec<SmallVec<[u8; 8]>>,
    by_tile: Vec<Memberships>,
    /// By partition, how much each of the others may notice that it does not.
    novelty: Vec<ByPartition<u16>>,
}

/// The groups that hold one tile.
struct Memberships {
    members: Vec<Member>,
    /// For each, 2 for the partitions that have it, and otherwise 0.
    partitions: Vec<ByPartition<u8>>,
}

impl Survey {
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
            let has = |member: &Member, number: usize| {
                partitions.get(number).is_some_and(|it| it.contains(&member.slot))
            };
            let partitions =
                members.iter().map(|member| std::array::from_fn(|number| 2 * u8::from(has(member, number))));
            Memberships { partitions: partitions.collect(), members }
        };
        Self { shape, by_tile: (0..shape.cells()).map(memberships).collect(), groups, partitions, novelty }
    }

    pub fn root(&self, image: &[u8], problem: &Problem) -> WideNode {
        let placements = place_groups(&self.groups, image, problem);
        let sum =
            |numbers: &SmallVec<_>| numbers.iter().map(|&it: &u8| placements[usize::from(it)].distance).sum();
        let sums = std::array::from_fn(|partition| self.partitions.get(partition).map_or(0, sum));
        WideNode { cells: Cells::new(problem.homes()), blank: problem.blank() as u8, placements, sums }
    }

    pub fn child(&self, image: &[u8], node: &WideNode, direction: Direction) -> WideNode {
        with_best_instructions(
            #[inline(always)]
            || {
                let (mut child, from) = (node.clone(), self.shape.step(node.blank(), direction));
                let Memberships { members, partitions } = &self.by_tile[node.cells.home(from)];
                // Three passes, so that the loads of each overlap.
                let (mut rows, mut entries) = ([(0, 0); MAX_PARTITIONS], [Entry::default(); MAX_PARTITIONS]);
                for (member, row) in members.iter().zip(&mut rows) {
                    let placement = &mut child.placements[usize::from(member.slot)];
                    let blank = member.slide(placement, direction);
                    *row = (member.pattern.set_number(*placement), blank);
                }
                for ((member, &(set_number, blank)), entry) in members.iter().zip(&rows).zip(&mut entries) {
                    let rank = child.placements[usize::from(member.slot)].rank;
                    *entry = member.pattern.entry(image, set_number, rank, blank.into());
                }
                // Each sum falls by 1, and those whose group has gone farther from home then rise by 2.
                let mut sums = node.sums;
                for ((member, entry), partitions) in members.iter().zip(&entries).zip(partitions) {
                    let distance = &mut child.placements[usize::from(member.slot)].distance;
                    let old = std::mem::replace(distance, entry.distance(image, *distance));
                    let rose = if *distance > old { u8::MAX } else { 0 };
                    sums.iter_mut().zip(partitions).for_each(|(sum, rise)| *sum += rise & rose);
                }
                child.sums = sums.map(|sum| sum.saturating_sub(1));
                Cells::swap(&mut child.cells, node.blank(), from);
                child.blank = from as u8;
                child
            },
        )
    }

    /// The partitions to follow from `node`: those with great sums that may notice most that the ones before do not.
    #[inline(always)]
    pub fn best<const COUNT: usize>(&self, node: &WideNode) -> [usize; COUNT] {
        let mut novelty = self.novelty[self.partitions.len()];
        let mut sums = node.sums.map(|sum| u32::from(sum) + 1);
        sums[self.partitions.len()..].fill(0);
        std::array::from_fn(|place| {
            let weight = SUM_WEIGHTS[place.min(1)];
            let worth = |it: usize| {
                (sums[it] * weight + u32::from(novelty[it])) << 8 | (MAX_PARTITIONS - 1 - it) as u32
            };
            let best = MAX_PARTITIONS
                - 1
                - (0..MAX_PARTITIONS).map(worth).fold(0, u32::max) as usize % MAX_PARTITIONS;
            novelty
                .iter_mut()
                .zip(&self.novelty[best])
                .for_each(|(least, &novelty)| *least = novelty.min(*least));
            sums[best] = 0;
            best
        })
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
    let together: Vec<_> = partitions.iter().chain([&Vec::new()]).map(together).collect();
    let beyond = |known: &[u16], new: &Vec<u16>| {
        new.iter().zip(known).map(|(new, known)| new.saturating_sub(*known)).sum()
    };
    let mut rows: Vec<ByPartition<u16>> = together
        .iter()
        .map(|known| {
            std::array::from_fn(|it| together[..partitions.len()].get(it).map_or(0, |new| beyond(known, new)))
        })
        .collect();
    rows[partitions.len()] =
        std::array::from_fn(|it| together[..partitions.len()].get(it).map_or(0, |new| new.iter().sum()));
    rows
}
