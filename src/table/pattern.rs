//! One pattern table: the fewest moves of a group of tiles that bring them home, other tiles moving free.
//!
//! Because an entry knows the blank's region, neighbouring entries differ by exactly 1. So one bit is enough:
//! bit 1 of the distance, which tells `d + 1` from `d - 1`.

use std::ops::Range;

use super::order;
use super::rows::{CellSet, Rows};
use crate::puzzle::Shape;

/// What a table is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PatternKey {
    pub tiles: CellSet,
    /// A cell of the region in which the blank ends.
    pub blank: usize,
}

impl PatternKey {
    pub fn size(self) -> usize {
        self.tiles.count_ones() as usize
    }
}

/// How to read one table in a set's image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    /// The group, as its tiles' homes.
    pub(super) tiles: CellSet,
    pub address: Address,
    pub(super) shape: Shape,
    pub(super) blank_home: u8,
}

/// Where a table lies in its image, in 64-bit words. The entries of one order lie together, a bit a row. Half of
/// all moves keep the order, and so stay near.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    start: u32,
    pub(super) rows: Rows,
}

impl Address {
    #[inline(always)]
    pub(super) fn first_word_of(self, rank: u16) -> u32 {
        self.start + u32::from(rank) * self.rows.words
    }
}

impl Pattern {
    pub(super) fn new(shape: Shape, key: PatternKey, rows: Rows, first_byte: usize) -> Self {
        let PatternKey { tiles, blank } = key;
        Self {
            shape,
            blank_home: blank as u8,
            tiles,
            address: Address { start: (first_byte / 8) as u32, rows },
        }
    }

    pub(super) fn key(&self) -> PatternKey {
        PatternKey { tiles: self.tiles, blank: self.blank_home.into() }
    }

    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        self.tiles.count_ones() as usize
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        let Address { start, rows } = self.address;
        8 * start as usize..8 * (start as usize + order::factorial(self.size()) * rows.words as usize)
    }

    /// The number within this group of the tile whose home is `home`.
    pub fn ordinal(&self, home: usize) -> Option<usize> {
        (self.tiles >> home & 1 == 1).then(|| cells_before(self.tiles, home))
    }
}

pub(super) fn cells_before(set: CellSet, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}
