//! One pattern table: the fewest moves of a group of tiles that bring them home, other tiles moving free.
//!
//! Because an entry knows the blank's region, neighbouring entries differ by exactly 1. So one bit is enough:
//! bit 1 of the distance, which tells `d + 1` from `d - 1`.

use std::collections::BTreeMap;
use std::ops::Range;

use super::rows::{CellSet, Rows};
use super::{Placement, order};
use crate::puzzle::{Layout, Shape};
use crate::sys::prefetch;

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
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(super) shape: Shape,
    pub(super) blank_home: u8,
    /// The group, as its tiles' homes.
    pub(super) tiles: CellSet,
    pub(super) rows: Rows,
    first_byte: usize,
    /// The entries of one order lie together, a bit a row, padded to whole 64-bit words. Half of all moves keep
    /// the order, and so stay on the page, which spares the TLB.
    order_bytes: u32,
}

/// A bit of an image.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry(usize);

impl Entry {
    /// This entry's distance, given that of a neighbouring one.
    #[inline(always)]
    pub fn distance(self, image: &[u8], neighbour: u8) -> u8 {
        let farther = neighbour.wrapping_add(1);
        farther.wrapping_sub((farther ^ (image[self.0 / 8] >> (self.0 % 8) << 1)) & 2)
    }
}

impl Pattern {
    pub(super) fn new(layout: Layout, tiles: CellSet, rows: Rows, first_byte: usize) -> Self {
        let order_bytes = rows.count().div_ceil(64) as u32 * 8;
        Self {
            shape: layout.shape,
            blank_home: layout.blank_home as u8,
            tiles,
            rows,
            first_byte,
            order_bytes,
        }
    }

    pub(super) fn key(&self) -> PatternKey {
        PatternKey { tiles: self.tiles, blank: self.blank_home.into() }
    }

    /// The bytes of a table on `shape`, for each of these numbers of tiles but 0.
    pub(super) fn bytes_by_size(shape: Shape, sizes: &[usize]) -> BTreeMap<usize, usize> {
        let rows = Rows::of_sizes(shape, &sizes.iter().copied().filter(|&size| size > 0).collect());
        let bytes = |size: usize, rows| {
            Self::new(Layout { shape, blank_home: 0 }, (1 << size) - 1, rows, 0).bytes().len()
        };
        rows.into_iter().map(|(size, rows)| (size, bytes(size, rows))).collect()
    }

    #[inline(always)]
    pub(super) fn size(&self) -> usize {
        self.tiles.count_ones() as usize
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.first_byte..self.first_byte + order::factorial(self.size()) * self.order_bytes as usize
    }

    /// The number within this group of the tile whose home is `home`.
    pub fn ordinal(&self, home: usize) -> Option<usize> {
        (self.tiles >> home & 1 == 1).then(|| cells_before(self.tiles, home))
    }

    /// The first half of finding an entry.
    #[inline(always)]
    pub fn set_number(&self, placement: Placement) -> u32 {
        self.rows.set_number(placement.occupied)
    }

    /// The second half. It starts loading the entry.
    #[inline(always)]
    pub fn entry(&self, image: &[u8], set_number: u32, rank: u16, blank: usize) -> Entry {
        let row = self.rows.row_of_set(set_number, blank);
        let bit = (self.first_byte + usize::from(rank) * self.order_bytes as usize) * 8 + row;
        prefetch(image, bit / 8);
        Entry(bit)
    }
}

pub(super) fn cells_before(set: CellSet, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}
