//! Reads an entry in three steps, so that a search can start the loads of many before it needs the first.

use super::rows::RowIndex;
use super::{Pattern, Placement};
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
    /// Until it is fetched, that of its order's first row.
    bit: usize,
    set: u32,
    blank: u8,
}

impl Lookup {
    #[inline(always)]
    pub fn begin(&self, pattern: &Pattern, placement: Placement, blank: u8) -> Entry {
        let set = self.index.set_number(pattern.rows, placement.occupied);
        Entry { bit: pattern.first_bit_of(placement.rank), set, blank }
    }

    #[inline(always)]
    pub fn fetch(&self, entry: &mut Entry) {
        entry.bit += self.index.row_of_set(entry.set, entry.blank.into());
        prefetch(&self.image, entry.bit / 8);
    }

    /// 2 if the entry's distance is one more than that of its `neighbour`, and 0 if it is one less.
    #[inline(always)]
    pub fn rise(&self, entry: Entry, neighbour: u8) -> u8 {
        let bit_one = (u32::from(self.image[entry.bit / 8]) << 1 >> (entry.bit % 8)) as u8;
        (neighbour.wrapping_sub(1) ^ bit_one) & 2
    }
}
