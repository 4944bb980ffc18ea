//! Chooses, among all the partitions that a catalog's tables make, the few that suit one board.
//!
//! Tiles that are in each other's way at the start stay so in much of the tree. A sample of the tree's nodes shows
//! which partitions notice that.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::member::{Member, MoveTable};
use super::{Bytes, Cells};
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Problem};
use crate::sys::{Below, with_best_instructions};
use crate::table::{Covers, Group, Lookup, Placement, is_direct, place_groups};

/// More would cut no more nodes, and slow the wide ones.
const PARTITIONS: usize = 16;

/// The partitions that together give the greatest estimates after `paths`, the best first.
pub(super) fn partitions<const CELLS: usize>(
    lookup: &Lookup,
    Covers { groups, covers }: &Covers,
    problem: &Problem,
    paths: &[Vec<Direction>],
    budget: Budget,
) -> Result<Vec<Vec<Group>>, Limit> {
    let replay = Replay::<CELLS>::new(lookup, groups, problem);
    // By group, and then by path.
    let mut distances = vec![Vec::with_capacity(paths.len()); groups.len()];
    for path in paths {
        budget.check()?;
        distances.iter_mut().zip(replay.after(path)).for_each(|(row, at)| row.push(at.distance()));
    }
    let sums = |cover: &Vec<usize>| {
        let mut sums = vec![0u8; paths.len()];
        for &group in cover {
            sums.iter_mut().zip(&distances[group]).for_each(|(sum, &more)| *sum = sum.saturating_add(more));
        }
        sums
    };
    let sums = Vec::from_iter(covers.iter().map(sums));
    let chosen = greatest_together(&sums, PARTITIONS);
    Ok(Vec::from_iter(chosen.map(|cover| covers[cover].iter().map(|&it| groups[it].clone()).collect())))
}

/// The numbers of up to `count` rows. Each adds most to the columns' maxima over those before it.
fn greatest_together(rows: &[Vec<u8>], count: usize) -> impl Iterator<Item = usize> {
    let mut maxima = vec![0; rows.first().map_or(0, Vec::len)];
    let excess = |row: &[u8], maxima: &[u8]| -> u32 {
        row.iter().zip(maxima).map(|(value, &most)| u32::from(value.saturating_sub(most))).sum()
    };
    // A row's gain only falls, so one that stays on top once it is brought up to date is the best.
    let mut open: BinaryHeap<_> = (rows.iter().enumerate())
        .map(|(number, row)| (u32::MAX, excess(row, &maxima), Reverse(number)))
        .collect();
    let next = move || {
        loop {
            let (known, total, Reverse(number)) = open.pop()?;
            let gain = excess(&rows[number], &maxima);
            if gain == known {
                maxima.iter_mut().zip(&rows[number]).for_each(|(most, &value)| *most = value.max(*most));
                return Some(number);
            }
            open.push((gain, total, Reverse(number)));
        }
    };
    std::iter::from_fn(next).take(count)
}

/// Follows every group along a path. That is many times quicker than placing them at its end.
struct Replay<'a, const CELLS: usize> {
    lookup: &'a Lookup,
    problem: &'a Problem,
    moves: MoveTable<CELLS>,
    /// By tile, the groups that hold it.
    holders: Vec<Vec<(usize, Member<CELLS>)>>,
    start: Box<[Placement]>,
}

impl<'a, const CELLS: usize> Replay<'a, CELLS> {
    fn new(lookup: &'a Lookup, groups: &[Group], problem: &'a Problem) -> Self {
        let shape = problem.shape();
        let holders = |tile| {
            let holding = groups.iter().enumerate().filter(|(_, group)| group.ordinal(shape, tile).is_some());
            holding.map(|(number, group)| (number, Member::new(shape, group, tile, 0))).collect()
        };
        Self {
            lookup,
            problem,
            moves: MoveTable::new(shape, &[groups.to_vec()]),
            holders: (0..shape.cells()).map(holders).collect(),
            start: place_groups(groups, lookup, problem),
        }
    }

    fn after(&self, path: &[Direction]) -> Box<[Placement]> {
        let (Self { lookup, problem, moves, .. }, mut placements) = (self, self.start.clone());
        let (mut cells, mut blank) = (<Bytes<CELLS>>::new(problem.homes()), Below::new(problem.blank()));
        let mut slides = Vec::new();
        with_best_instructions(
            #[inline(always)]
            || {
                for &direction in path {
                    let from = moves.from(blank, direction);
                    let holders = &self.holders[cells.home(from.get())];
                    // Three passes, so that the loads of each overlap.
                    for (group, member) in holders {
                        slides.push(moves.slide(
                            lookup,
                            &cells,
                            (blank, direction),
                            member,
                            placements[*group],
                        ));
                    }
                    slides.iter_mut().for_each(|(_, entry)| lookup.fetch(is_direct(CELLS), entry));
                    for ((group, _), (moved, entry)) in holders.iter().zip(slides.drain(..)) {
                        placements[*group] = moved.settled(lookup.rise(&entry, moved.distance()));
                    }
                    Cells::swap(&mut cells, std::mem::replace(&mut blank, from).get(), from.get());
                }
            },
        );
        placements
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Board, Puzzle, Random, Shape};
    use crate::table::TableSet;

    #[test]
    fn a_row_is_chosen_for_what_it_adds_and_then_for_its_own_total() {
        let rows = [vec![5, 5, 0], vec![6, 6, 0], vec![0, 0, 3], vec![1, 1, 1], vec![4, 4, 1]];
        assert_eq!(Vec::from_iter(greatest_together(&rows, 9)), [1, 2, 0, 4, 3]);
        assert_eq!(Vec::from_iter(greatest_together(&rows, 2)), [1, 2]);
    }

    #[test]
    fn a_replay_gives_the_distances_of_the_board_at_its_end() {
        let (shape, mut random) = (Shape::new(3, 6).unwrap(), Random::new(1));
        let goal = Board::new(shape, &Vec::from_iter(0..18)).unwrap();
        let problem = Problem::renumber(&Puzzle::new(random.solvable_board(&goal), goal).unwrap()).unwrap();
        let tables = TableSet::small_catalog(shape, 5);
        let groups = tables.covers(problem.layout()).groups;
        let (replay, mut path) = (Replay::<25>::new(tables.lookup(), &groups, &problem), Vec::new());
        let distances =
            |placements: Box<[Placement]>| Vec::from_iter(placements.iter().map(|it| it.distance()));
        for _ in 0..60 {
            let board = problem.after(&path);
            assert_eq!(
                distances(replay.after(&path)),
                distances(place_groups(&groups, tables.lookup(), &board))
            );
            let legal = Vec::from_iter(
                Direction::ALL.into_iter().filter(|&it| shape.neighbour(board.blank(), it).is_some()),
            );
            path.push(legal[random.below(legal.len())]);
        }
    }
}
