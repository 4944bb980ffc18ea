//! Random boards. A seed must give the same uniform boards in every release, so everything above the
//! ChaCha8 key stream is written here and not left to a crate that may change its sampling.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use smallvec::SmallVec;

use super::{Board, Direction, Metric, Puzzle, Shape, Target, Tiles, solvability};

/// A seeded source of numbers and boards, the same on every platform.
#[derive(Clone, Debug)]
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Uniform in `0..limit`, for a `limit` from 1 to `u32::MAX`.
    pub fn below(&mut self, limit: usize) -> usize {
        let limit = limit as u32;
        let whole_rounds = u32::MAX - u32::MAX % limit;
        loop {
            let draw = self.0.next_u32();
            if draw < whole_rounds {
                return (draw % limit) as usize;
            }
        }
    }

    /// Uniform over all arrangements, solvable or not.
    pub fn arrangement(&mut self, shape: Shape) -> Board {
        let mut tiles: Tiles = (0..shape.cells() as u16).collect();
        for last in (1..tiles.len()).rev() {
            tiles.swap(last, self.below(last + 1));
        }
        Board::from_permutation(shape, tiles)
    }

    /// Uniform over the boards that can reach `goal`.
    pub fn solvable_board(&mut self, goal: &Board) -> Board {
        let shape = goal.shape();
        if shape.is_line() {
            let mut sources: Vec<_> = (0..shape.cells()).filter(|&cell| cell != goal.blank()).collect();
            sources.insert(self.below(shape.cells()), goal.blank());
            return goal.rearranged(sources.into_iter());
        }
        let board = self.arrangement(shape);
        if solvability::can_reach(&board, goal) {
            return board;
        }
        // Swapping tiles 1 and 2 pairs each unsolvable board with one solvable board.
        let swapped = |&tile: &u16| if tile == 1 || tile == 2 { 3 - tile } else { tile };
        Board::from_permutation(shape, board.tiles().iter().map(swapped).collect())
    }

    /// The target's own board, with what stands in its free cells shuffled.
    pub fn matching_board(&mut self, target: &Target) -> Board {
        let mut sources: Vec<_> = (0..target.shape().cells()).collect();
        let free: Vec<_> = sources.iter().copied().filter(|&cell| target.is_free(cell)).collect();
        (1..free.len()).rev().for_each(|last| sources.swap(free[last], free[self.below(last + 1)]));
        target.board().rearranged(sources.into_iter())
    }

    /// Uniform over the boards that have the tiles of the target's own board, and can reach it.
    pub fn solvable_for(&mut self, target: &Target) -> Board {
        if target.is_plain() {
            return self.solvable_board(target.board());
        }
        if target.shape().is_line() {
            // Tiles keep their order, so it is drawn first, as that of a board that matches.
            let end = self.matching_board(target);
            return self.solvable_board(&end);
        }
        loop {
            let board = target
                .board()
                .rearranged(self.arrangement(target.shape()).tiles().iter().map(|&it| it.into()));
            if Puzzle::with_target(board.clone(), target.clone()).is_ok_and(|puzzle| puzzle.is_solvable()) {
                return board;
            }
        }
    }

    /// The board after `length` random moves of one tile, none of which undoes the last unless it must.
    #[cfg(any(test, feature = "internals"))]
    pub fn walk(&mut self, from: &Board, length: usize) -> Board {
        self.walk_in(Metric::SingleTile, from, length).0
    }

    /// The board after `length` random [onward moves](onward_moves), and their steps.
    pub fn walk_in(&mut self, metric: Metric, from: &Board, length: usize) -> (Board, Vec<Direction>) {
        let (mut board, mut steps) = (from.clone(), Vec::with_capacity(length));
        for _ in 0..length {
            let moves = onward_moves(&board, steps.last().copied(), metric);
            let (direction, count) = moves[self.below(moves.len())];
            board.make_slide(direction, count.into());
            steps.extend(std::iter::repeat_n(direction, count.into()));
        }
        (board, steps)
    }
}

/// The moves that neither undo nor only lengthen one toward `last`, or all if there are none such. Each is a direction,
/// and how many tiles slide.
pub(crate) fn onward_moves(
    board: &Board,
    last: Option<Direction>,
    metric: Metric,
) -> SmallVec<[(Direction, u8); 8]> {
    let (shape, mut moves) = (board.shape(), SmallVec::new());
    let is_barred =
        |way: Direction| last == Some(way.opposite()) || (metric == Metric::MultiTile && last == Some(way));
    for (direction, first) in shape.neighbours(board.blank()).filter(|&(way, _)| !is_barred(way)) {
        moves.push((direction, 1));
        if metric == Metric::MultiTile {
            let next = |&cell: &usize| shape.neighbour(cell, direction);
            moves.extend(
                std::iter::successors(next(&first), next).zip(2..).map(|(_, count)| (direction, count)),
            );
        }
    }
    if moves.is_empty() { onward_moves(board, None, metric) } else { moves }
}
