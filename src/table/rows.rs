//! Numbers the rows of a pattern table. A row is a set of occupied cells, with one of the regions into which
//! they split the free cells: the one that holds the blank (Clausecker and Reinefeld, 2019).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::puzzle::Shape;
use crate::sys::prefetch;

/// Cells as bits, cell 0 lowest.
pub(super) type CellSet = u32;

pub(super) fn cells_of(mut set: CellSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        cell
    })
}

/// Steps between whole sets of cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    width: usize,
    all: CellSet,
    left_column: CellSet,
}

impl Grid {
    pub fn new(shape: Shape) -> Self {
        let left_column = (0..shape.height()).fold(0, |column, row| column | 1 << (row * shape.width()));
        Self { width: shape.width(), all: (1 << shape.cells()) - 1, left_column }
    }

    /// Every other cell, as on a chessboard.
    pub fn dark(self) -> CellSet {
        let odd_rows = cells_of(self.left_column)
            .skip(1)
            .step_by(2)
            .fold(0, |rows, cell| rows | ((1 << self.width) - 1) << cell);
        let odd_columns =
            (1..self.width).step_by(2).fold(0, |columns, column| columns | self.left_column << column);
        odd_rows ^ odd_columns
    }

    /// The cells next to any of `set`.
    #[inline(always)]
    pub fn around(self, set: CellSet) -> CellSet {
        let sideways = (set << 1 & !self.left_column) | (set & !self.left_column) >> 1;
        (sideways | set << self.width | set >> self.width) & self.all
    }

    /// The cells that a blank at `cell` reaches without moving a tile of `occupied`.
    #[inline(always)]
    pub fn region(self, occupied: CellSet, cell: usize) -> CellSet {
        let mut region = 1 << cell;
        loop {
            let grown = region | self.around(region) & !occupied;
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// Every region, in the order of their lowest cells.
    pub fn regions(self, occupied: CellSet) -> impl Iterator<Item = CellSet> {
        let mut free = self.all & !occupied;
        std::iter::from_fn(move || {
            let region = self.region(occupied, cells_of(free).next()?);
            free &= !region;
            Some(region)
        })
    }

    /// The number of each free cell's region, in `bits` bits a cell. Adds the regions to `count`.
    fn labels(self, occupied: CellSet, bits: usize, count: &mut usize) -> u128 {
        let mut labels = 0;
        for (label, region) in self.regions(occupied).enumerate() {
            if label > 0 {
                cells_of(region).for_each(|cell| labels |= (label as u128) << (bits * cell));
            }
            *count += 1;
        }
        labels
    }

    /// Every set of `count` cells, in numerical order.
    pub fn sets(self, count: usize) -> impl Iterator<Item = CellSet> {
        let next = |&set: &CellSet| {
            let carried = set + (set & set.wrapping_neg());
            Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
        };
        std::iter::successors(Some((1 << count) - 1), next).take_while(move |&set| set <= self.all)
    }
}

/// The row numbers for all patterns of so many tiles on one shape.
#[derive(Clone, Debug)]
pub(super) struct Rows {
    index: Index,
    count: u32,
}

#[derive(Clone, Debug)]
enum Index {
    /// Up to 16 cells, a set is its own number. For each: three bits a cell for its region, and in the top 16
    /// bits the first row. Patterns of all sizes share it, and so its cache lines.
    Direct(Arc<[u64]>),
    Numbered(Arc<NumberedSets>),
}

impl Rows {
    /// The rows for patterns of each of these sizes.
    pub fn of_sizes(shape: Shape, sizes: &BTreeSet<usize>) -> BTreeMap<usize, Self> {
        let grid = Grid::new(shape);
        if shape.cells() > 16 {
            return sizes.iter().map(|&size| (size, NumberedSets::rows(shape, size))).collect();
        }
        let mut words = vec![0; 1 << shape.cells()];
        let mut fill = |size| {
            let mut count = 0;
            for occupied in grid.sets(size) {
                words[occupied as usize] = (count as u64) << 48 | grid.labels(occupied, 3, &mut count) as u64;
            }
            count
        };
        let counts: Vec<_> = sizes.iter().map(|&size| (size, fill(size))).collect();
        let index = Index::Direct(words.into());
        counts
            .into_iter()
            .map(|(size, count)| (size, Self { index: index.clone(), count: count as u32 }))
            .collect()
    }

    /// Where the index is in memory, which tells whether it is shared, and its bytes.
    pub fn allocation(&self) -> (usize, usize) {
        match &self.index {
            Index::Direct(words) => (words.as_ptr().addr(), size_of_val(&**words)),
            Index::Numbered(sets) => {
                (Arc::as_ptr(sets).addr(), size_of_val(&**sets) + size_of_val(&*sets.regions))
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count as usize
    }

    pub fn row(&self, occupied: CellSet, blank: usize) -> usize {
        self.row_of_set(self.set_number(occupied), blank)
    }

    /// The first half of [`row`](Self::row). It starts the load that the second half needs.
    #[inline(always)]
    pub fn set_number(&self, occupied: CellSet) -> u32 {
        match &self.index {
            Index::Direct(words) => {
                prefetch(words, occupied as usize);
                occupied
            }
            Index::Numbered(sets) => {
                let (high, low) = sets.halves(occupied);
                let number = sets.first_with_high[high] + u32::from(sets.among_low[low]);
                prefetch(&sets.regions, number as usize);
                number
            }
        }
    }

    #[inline(always)]
    pub fn row_of_set(&self, set_number: u32, blank: usize) -> usize {
        match &self.index {
            Index::Direct(words) => {
                let word = words[set_number as usize];
                ((word >> 48) + (word >> (3 * blank) & 7)) as usize
            }
            Index::Numbered(sets) => {
                let Regions(words) = &sets.regions[set_number as usize];
                ((words[3] >> 8) + (words[blank / 8 % 4] >> (blank % 8 * 4) & 15)) as usize
            }
        }
    }
}

/// The rows of one set of occupied cells, in a quarter of a cache line: four bits a cell for its region,
/// and in the top 24 bits the first row.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Regions([u32; 4]);

/// How many values half of a set's bits can have.
const HALF: usize = 1 << 13;

/// The sets of one size, where there are too many sets in all to list.
#[derive(Debug)]
struct NumberedSets {
    /// A set's number is `first_with_high[its high bits] + among_low[its low bits]`.
    first_with_high: [u32; HALF],
    among_low: [u16; HALF],
    /// Half of the cells, so that both tables stay in the nearest cache.
    low_bits: usize,
    regions: Vec<Regions>,
}

impl NumberedSets {
    fn rows(shape: Shape, size: usize) -> Rows {
        let (grid, low_bits) = (Grid::new(shape), shape.cells().div_ceil(2));
        let mut sets =
            Self { first_with_high: [0; HALF], among_low: [0; HALF], low_bits, regions: Vec::new() };
        let (mut last_high, mut count) = (0, 0);
        for (number, occupied) in grid.sets(size).enumerate() {
            let (high, low) = sets.halves(occupied);
            if std::mem::replace(&mut last_high, high) != high {
                sets.first_with_high[high] = number as u32;
            }
            sets.among_low[low] = (number as u32 - sets.first_with_high[high]) as u16;
            let packed = (count as u128) << 104 | grid.labels(occupied, 4, &mut count);
            sets.regions.push(Regions([0, 32, 64, 96].map(|shift| (packed >> shift) as u32)));
        }
        Rows { index: Index::Numbered(Arc::new(sets)), count: count as u32 }
    }

    #[inline(always)]
    fn halves(&self, set: CellSet) -> (usize, usize) {
        ((set >> self.low_bits) as usize % HALF, (set & ((1 << self.low_bits) - 1)) as usize % HALF)
    }
}
