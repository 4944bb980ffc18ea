//! Cuts out the parts of a path that come back to a board.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::stretch::crop;
use crate::budget::Budget;
use crate::puzzle::{Direction, Problem};

/// How many boards are remembered at once. Their table then fits in a cache.
const REMEMBERED: usize = 100_000;
const BYTES_PER_BOARD: usize = 48;

/// The path without its loops. What the budget leaves no time or memory for stays as it is.
pub(super) fn remove_loops(problem: &Problem, moves: &[Direction], budget: Budget) -> Vec<Direction> {
    let remembered = moves.len().min(REMEMBERED).min(budget.memory().available() / BYTES_PER_BOARD);
    let Ok(_memory) = budget.memory().reserve(remembered * BYTES_PER_BOARD) else { return moves.to_vec() };
    let mut kept = Vec::with_capacity(moves.len());
    // A board's fingerprint gives its index in `prints`, unless that part has been cut out since.
    let mut indices =
        HashMap::with_capacity_and_hasher(remembered, BuildHasherDefault::<Verbatim>::default());
    // The fingerprints of the boards on `kept`, from the one after `forgotten` moves.
    let (mut prints, mut forgotten) = (Vec::with_capacity(remembered), 0);
    let (mut board, mut print, mut meter) = (problem.clone(), 0, budget.meter(4096));

    for (done, &direction) in moves.iter().enumerate() {
        if meter.tick(1).is_err() {
            kept.extend_from_slice(&moves[done..]);
            break;
        }
        if indices.len() >= remembered.max(1) {
            indices.clear();
            prints.clear();
            forgotten = kept.len();
        }
        indices.insert(print, prints.len());
        prints.push(print);

        let to = board.blank();
        board.slide(direction);
        let tile = board.homes()[to];
        print ^= fingerprint(tile, to) ^ fingerprint(tile, board.blank());

        // A move that undoes the last needs no memory, so such loops may be of any length.
        if kept.pop_if(|last| *last == direction.opposite()).is_some() {
            forgotten = forgotten.min(kept.len());
            prints.truncate(kept.len() - forgotten);
            continue;
        }
        kept.push(direction);
        let earlier = indices.get(&print).copied().filter(|&index| prints.get(index) == Some(&print));
        if let Some(index) = earlier.filter(|index| is_loop(&board, &kept[forgotten + index..])) {
            kept.truncate(forgotten + index);
            prints.truncate(index);
        }
    }
    kept
}

/// Whether the moves that led to `board` changed nothing. Equal fingerprints only suggest it.
fn is_loop(board: &Problem, moves: &[Direction]) -> bool {
    let shape = board.shape();
    let start =
        moves.iter().rev().fold(board.blank(), |cell, direction| shape.step(cell, direction.opposite()));
    crop(shape, start, moves).is_solved()
}

fn fingerprint(tile: u16, cell: usize) -> u64 {
    let mixed = (u64::from(tile) << 16 | cell as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    mixed ^ mixed >> 32
}

/// For keys that are hashes already.
#[derive(Default)]
struct Verbatim(u64);

impl Hasher for Verbatim {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}
