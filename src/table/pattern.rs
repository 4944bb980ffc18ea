//! One pattern table: the fewest moves of a group of tiles that bring them home, other tiles moving free.
//!
//! Because an entry knows the blank's region, neighbouring entries differ by exactly 1. So one bit is enough:
//! bit 1 of the distance, which tells `d + 1` from `d - 1`.

use std::ops::Range;

use super::order;
use super::rows::{CellSet, RowIndex, Rows};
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
    pub(super) rows: Rows,
    /// In 64-bit words.
    start: u32,
    pub(super) shape: Shape,
    pub(super) blank_home: u8,
}

/// Where a group's tiles stand, and their distance from home.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub(crate) struct Placement {
    pub occupied: u32,
    pub rank: u16,
    pub distance: u8,
}

impl Pattern {
    pub(super) fn new(shape: Shape, key: PatternKey, index: &mut RowIndex, first_byte: usize) -> Self {
        let (PatternKey { tiles, blank }, rows) = (key, index.rows(shape, key.size()));
        Self { shape, blank_home: blank as u8, tiles, rows, start: (first_byte / 8) as u32 }
    }

    pub(super) fn key(&self) -> PatternKey {
        PatternKey { tiles: self.tiles, blank: self.blank_home.into() }
    }

    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        self.tiles.count_ones() as usize
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.first_bit_of(0) / 8..self.first_bit_of(order::factorial(self.size()) as u16) / 8
    }

    /// The number within this group of the tile whose home is `home`.
    pub fn ordinal(&self, home: usize) -> Option<usize> {
        (self.tiles >> home & 1 == 1).then(|| cells_before(self.tiles, home))
    }

    /// The entries of one order lie together, a bit a row. Half of all moves keep the order, and so stay near.
    #[inline(always)]
    pub(super) fn first_bit_of(&self, rank: u16) -> usize {
        64 * self.start as usize + usize::from(rank) * self.rows.count as usize
    }
}

pub(super) fn cells_before(set: CellSet, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}
