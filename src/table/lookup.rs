//! Reads an entry in three steps, so that a search can start the loads of many before it needs the first.

use super::rows::RowIndex;
use super::{Address, Placement};
use crate::sys::{Pages, prefetch};

/// The image of a file of pattern tables, and the index of their rows.
#[derive(Debug)]
pub(crate) struct Lookup {
    pub(super) image: Pages,
    pub(super) index: RowIndex,
}

/// A lookup under way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Entry {
    /// In the image. Until it is fetched, the word of its order's first row.
    word: u32,
    /// Until it is fetched, the number of its set of cells.
    row: u32,
    blank: u8,
}

impl Lookup {
    /// See [`is_direct`](super::is_direct).
    #[inline(always)]
    pub fn begin(&self, is_direct: bool, address: Address, placement: Placement, blank: u8) -> Entry {
        let row = self.index.set_number(is_direct, address.rows, placement.occupied());
        Entry { word: address.first_word_of(placement.rank()), row, blank }
    }

    #[inline(always)]
    pub fn fetch(&self, is_direct: bool, entry: &mut Entry) {
        entry.row = self.index.row_of_set(is_direct, entry.row, entry.blank.into());
        entry.word += entry.row / 64;
        prefetch(self.words(), entry.word as usize);
    }

    /// 2 if the entry's distance is one more than that of its `neighbour`, and 0 if it is one less.
    #[inline(always)]
    pub fn rise(&self, entry: &Entry, neighbour: u8) -> u8 {
        let bit_one = u64::from_le_bytes(self.words()[entry.word as usize]).wrapping_shr(entry.row) << 1;
        (neighbour.wrapping_sub(1) ^ bit_one as u8) & 2
    }

    #[inline(always)]
    fn words(&self) -> &[[u8; 8]] {
        self.image.as_chunks().0
    }
}
