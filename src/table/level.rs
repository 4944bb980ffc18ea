//! The boards in a range of distances from the goal, picked out of an exact table by number.

use std::ops::RangeInclusive;

use super::exact::board_at;
use super::{TableSet, UNSEEN};
use crate::puzzle::{Layout, Tiles};

/// Few enough entries for a byte to count them, which lets the count run in the widest vectors.
const BLOCK: usize = 224;

/// Every board that is so many moves from the goal, in a fixed order.
pub(crate) struct Level<'a> {
    layout: Layout,
    distances: &'a [u8],
    wanted: RangeInclusive<u8>,
    /// How many of the boards come before each block of entries, and then how many there are.
    before: Vec<u32>,
}

impl<'a> Level<'a> {
    /// `None` unless the tables are exact.
    pub fn new(tables: &'a TableSet, range: &RangeInclusive<usize>) -> Option<Self> {
        let (header, distances) = (tables.header(), tables.distances()?);
        let (least, most) =
            (u8::try_from(*range.start()).ok()?, (*range.end()).min(usize::from(UNSEEN) - 1) as u8);
        let matches = |block: &[u8]| {
            block
                .iter()
                .fold(0u8, |count, &entry| count.wrapping_add(u8::from((least <= entry) & (entry <= most))))
        };
        let (blocks, rest) = distances.as_chunks::<BLOCK>();
        let (mut before, mut count) = (Vec::with_capacity(blocks.len() + 2), 0);
        for block in blocks {
            before.push(count);
            count += u32::from(matches(block));
        }
        before.extend([count, count + u32::from(matches(rest))]);
        Some(Self { layout: header.id.layout(), distances, wanted: least..=most, before })
    }

    pub fn boards(&self) -> usize {
        self.before.last().map_or(0, |&count| count as usize)
    }

    /// For each cell of the board with this number, the goal cell of what stands there.
    pub fn homes(&self, number: usize) -> Option<Tiles> {
        let block = self.before.partition_point(|&before| before as usize <= number) - 1;
        let mut entries = (block * BLOCK..self.distances.len())
            .filter(|&entry| self.wanted.contains(&self.distances[entry]));
        let entry = entries.nth(number - self.before[block] as usize)?;

        let Layout { shape, blank_home } = self.layout;
        let (_, order, blank) = board_at(self.layout, entry as u32);
        let home = |place| order.tile(place) + usize::from(order.tile(place) >= blank_home);
        let mut homes: Tiles = (0..shape.cells() - 1).map(|place| home(place) as u16).collect();
        homes.insert(blank, blank_home as u16);
        Some(homes)
    }
}
