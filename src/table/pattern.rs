//! One pattern table: the fewest moves of a group of tiles that bring them home, other tiles moving free.
//!
//! Because an entry knows the blank's region, neighbouring entries differ by exactly 1. So one bit is enough:
//! bit 1 of the distance, which tells `d + 1` from `d - 1`.

use std::ops::Range;

use smallvec::SmallVec;

use super::order::{self, Order};
use super::rows::{CellSet, Grid, Rows, cells_of};
use crate::puzzle::{Layout, Problem};
use crate::sys::prefetch;

/// How to read one table in a set's image.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(super) layout: Layout,
    /// The group, as its tiles' homes.
    pub(super) tiles: CellSet,
    pub(super) rows: Rows,
    first_byte: usize,
    /// The entries of one order lie together, a bit a row, padded to whole 64-bit words. Half of all moves keep
    /// the order, and so stay on the page, which spares the TLB.
    order_bytes: usize,
}

/// Where a group's tiles stand, and their distance from home.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(8))]
pub(crate) struct Placement {
    pub occupied: u32,
    pub rank: u16,
    pub distance: u8,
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
        Self { layout, tiles, order_bytes: rows.count().div_ceil(64) * 8, rows, first_byte }
    }

    pub(super) fn size(&self) -> usize {
        self.tiles.count_ones() as usize
    }

    pub(super) fn bytes(&self) -> Range<usize> {
        self.first_byte..self.first_byte + order::factorial(self.size()) * self.order_bytes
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
        let bit = (self.first_byte + usize::from(rank) * self.order_bytes) * 8 + row;
        prefetch(image, bit / 8);
        Entry(bit)
    }

    fn find(&self, image: &[u8], placement: Placement, blank: usize) -> Entry {
        self.entry(image, self.set_number(placement), placement.rank, blank)
    }

    /// Where this group stands in `problem`. Its distance is found by walking downhill to the goal.
    pub fn place(&self, image: &[u8], problem: &Problem) -> Placement {
        let shape = self.layout.shape;
        let standing =
            || problem.homes().iter().enumerate().filter(|&(_, &home)| self.tiles >> home & 1 == 1);
        let occupied = standing().fold(0, |set, (cell, _)| set | 1 << cell);
        let rank = order::rank(standing().map(|(_, &home)| cells_before(self.tiles, home.into()))) as u16;
        let parity = standing().map(|(cell, &home)| shape.distance(cell, home.into())).sum::<usize>() % 2;

        // Until the walk ends, distances are right only modulo 4, which is all that it needs.
        let mut start = Placement { occupied, rank, distance: 0 };
        start.distance = self.find(image, start, problem.blank()).distance(image, 1 - parity as u8);
        let grid = Grid::new(shape);
        let is_home = |&(at, blank): &(Placement, usize)| {
            at.occupied == self.tiles
                && at.rank == 0
                && grid.region(self.tiles, blank) >> self.layout.blank_home & 1 == 1
        };
        let mut walk = std::iter::successors(Some((start, problem.blank())), |&(at, blank)| {
            self.downhill(image, grid, at, blank)
        });
        let steps = walk.by_ref().take(u8::MAX.into()).position(|step| is_home(&step));
        Placement { distance: steps.expect("a table that passed its checksum leads home") as u8, ..start }
    }

    /// A placement one move nearer home, with its blank.
    fn downhill(&self, image: &[u8], grid: Grid, at: Placement, blank: usize) -> Option<(Placement, usize)> {
        let order = Order::unrank(at.rank.into(), self.size()).0;
        let mut neighbours = SmallVec::<[_; 32]>::new();
        for slide in slides(grid, at.occupied, grid.region(at.occupied, blank)) {
            let rank = (i32::from(at.rank) + order.rank_change(slide.old_place, slide.new_place)) as u16;
            let next = Placement { occupied: slide.occupied, rank, distance: at.distance.wrapping_sub(1) };
            neighbours.push((next, slide.blank, self.find(image, next, slide.blank)));
        }
        let nearer = |&(next, _, entry): &(Placement, usize, Entry)| {
            entry.distance(image, at.distance) == next.distance
        };
        neighbours.into_iter().find(nearer).map(|(next, blank, _)| (next, blank))
    }
}

/// A tile of the group slides into the blank's region.
pub(super) struct GroupSlide {
    pub occupied: CellSet,
    pub blank: usize,
    /// The tile's places in the group's reading order.
    pub old_place: usize,
    pub new_place: usize,
}

pub(super) fn slides(grid: Grid, occupied: CellSet, region: CellSet) -> impl Iterator<Item = GroupSlide> {
    cells_of(grid.around(region) & occupied).flat_map(move |from| {
        cells_of(grid.around(1 << from) & region).map(move |to| {
            let moved = occupied ^ 1 << from ^ 1 << to;
            GroupSlide {
                occupied: moved,
                blank: from,
                old_place: cells_before(occupied, from),
                new_place: cells_before(moved, to),
            }
        })
    })
}

fn cells_before(set: CellSet, cell: usize) -> usize {
    (set & ((1 << cell) - 1)).count_ones() as usize
}
