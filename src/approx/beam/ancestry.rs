//! How every board of a beam was reached, in four bits a board.

use crate::puzzle::Direction;

/// A move from a board of one level: that board's index times four, plus the direction.
pub(in crate::approx) type Branch = u32;

/// For each level, a bit for each branch that was kept. A level's boards are in the order of their
/// branches, so board `k` came from the `k`th set bit of the level before.
#[derive(Debug, Default)]
pub(super) struct Ancestry {
    words: Vec<u64>,
    level_starts: Vec<usize>,
    open_start: usize,
}

impl Ancestry {
    pub fn depth(&self) -> usize {
        self.level_starts.len()
    }

    pub fn bytes(&self) -> usize {
        size_of::<u64>() * self.words.capacity() + size_of::<usize>() * self.level_starts.capacity()
    }

    /// Starts the record of the branches from a level of `boards`. Says whether that took more memory.
    pub fn open_level(&mut self, boards: usize) -> bool {
        let bytes = self.bytes();
        self.open_start = self.words.len();
        self.words.resize(self.words.len() + boards.div_ceil(16), 0);
        self.bytes() > bytes
    }

    #[inline]
    pub fn keep(&mut self, branch: Branch) {
        self.words[self.open_start + branch as usize / 64] |= 1 << (branch % 64);
    }

    /// Until this is called, the level before is still the newest.
    pub fn close_level(&mut self) {
        self.level_starts.push(self.open_start);
    }

    /// The moves from the start to a board of the newest level.
    pub fn path(&self, mut board: usize) -> Vec<Direction> {
        let mut moves = Vec::with_capacity(self.depth() + 1);
        for &start in self.level_starts.iter().rev() {
            let branch = nth_set_bit(&self.words[start..], board);
            moves.push(Direction::from_index(branch));
            board = branch / 4;
        }
        moves.reverse();
        moves
    }
}

fn nth_set_bit(words: &[u64], mut n: usize) -> usize {
    let mut index = 0;
    while n >= words[index].count_ones() as usize {
        n -= words[index].count_ones() as usize;
        index += 1;
    }
    let word = (0..n).fold(words[index], |word, _| word & (word - 1));
    64 * index + word.trailing_zeros() as usize
}
