//! Random boards. A seed must give the same uniform boards in every release, so everything above the
//! ChaCha8 key stream is written here and not left to a crate that may change its sampling.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Board, Direction, Puzzle, Shape, Target, Tiles, solvability};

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

    /// The board after `length` random moves, none of which undoes the last unless it must.
    pub fn walk(&mut self, from: &Board, length: usize) -> Board {
        let mut board = from.clone();
        let mut back = None;
        for _ in 0..length {
            let legal = board.shape().neighbours(board.blank()).map(|(direction, _)| direction);
            let onward: smallvec::SmallVec<[Direction; 4]> = legal.filter(|&d| Some(d) != back).collect();
            let choice = if onward.is_empty() { back } else { Some(onward[self.below(onward.len())]) };
            if let Some(direction) = choice {
                board.slide(direction);
                back = Some(direction.opposite());
            }
        }
        board
    }
}
