//! How every board of a beam was reached, in a bit for each move that a board may have.

use crate::puzzle::{Direction, Metric, Shape};

/// A move from a board of one level: that board's index times four, plus the direction. In the multi-tile
/// metric, further bits below those say how many more tiles than one slide.
pub(in crate::approx) type Branch = u32;

/// What a [`Branch`] stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub board: usize,
    pub direction: Direction,
    pub tiles: usize,
}

/// The most tiles that one move slides.
pub(in crate::approx) fn longest_slide(shape: Shape, metric: Metric) -> usize {
    metric.reach().min(shape.width().max(shape.height()) - 1)
}

/// For each level, a bit for each branch that was kept. A level's boards are in the order of their
/// branches, so board `k` came from the `k`th set bit of the level before.
#[derive(Debug)]
pub(super) struct Ancestry {
    /// The bits of a branch that count tiles.
    length_bits: u32,
    words: Vec<u64>,
    level_starts: Vec<usize>,
    open_start: usize,
}

impl Ancestry {
    pub fn new(shape: Shape, metric: Metric) -> Self {
        let length_bits = longest_slide(shape, metric).next_power_of_two().ilog2();
        Self { length_bits, words: Vec::new(), level_starts: Vec::new(), open_start: 0 }
    }

    /// The most that a board of a level takes, since the record grows by doubling.
    pub fn bytes_per_board(&self) -> usize {
        1 << self.length_bits
    }

    /// The branch that slides one tile. Those that slide more follow it.
    #[inline]
    pub fn branch(&self, board: usize, direction: Direction) -> Branch {
        ((4 * board + direction.index()) << self.length_bits) as Branch
    }

    #[inline]
    pub fn slide(&self, branch: Branch) -> Run {
        let step = (branch >> self.length_bits) as usize;
        let tiles = 1 + branch as usize - (step << self.length_bits);
        Run { board: step / 4, direction: Direction::from_index(step), tiles }
    }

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
        self.words.resize(self.words.len() + (boards << self.length_bits).div_ceil(16), 0);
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

    /// The steps of the first `moves` on the way from the start to a board of the newest level.
    pub fn path(&self, mut board: usize, moves: usize) -> Vec<Direction> {
        let mut steps = Vec::with_capacity(self.depth() + 1);
        for (depth, &start) in self.level_starts.iter().enumerate().rev() {
            let slide = self.slide(nth_set_bit(&self.words[start..], board) as Branch);
            if depth < moves {
                steps.extend(std::iter::repeat_n(slide.direction, slide.tiles));
            }
            board = slide.board;
        }
        steps.reverse();
        steps
    }

    /// The steps from the start to the end of a branch from the newest level.
    pub fn path_through(&self, branch: Branch) -> Vec<Direction> {
        let Run { board, direction, tiles } = self.slide(branch);
        let mut steps = self.path(board, self.depth());
        steps.extend(std::iter::repeat_n(direction, tiles));
        steps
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
