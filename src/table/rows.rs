//! Numbers the rows of a pattern table. A row is a set of occupied cells, with one of the regions into which
//! they split the free cells: the one that holds the blank (Clausecker and Reinefeld, 2019).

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

    /// The cells next to any of `set`.
    pub fn around(self, set: CellSet) -> CellSet {
        let sideways = (set << 1 & !self.left_column) | (set & !self.left_column) >> 1;
        (sideways | set << self.width | set >> self.width) & self.all
    }

    /// The cells that a blank at `cell` reaches without moving a tile of `occupied`.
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

    /// Every set of `count` cells, in numerical order.
    pub fn sets(self, count: usize) -> impl Iterator<Item = CellSet> {
        let next = |&set: &CellSet| {
            let carried = set + (set & set.wrapping_neg());
            Some(carried | (set ^ carried) >> (set.trailing_zeros() + 2))
        };
        std::iter::successors(Some((1 << count) - 1), next).take_while(move |&set| set <= self.all)
    }
}

/// The rows of one set of occupied cells, in a quarter of a cache line: four bits a cell for its region,
/// and in the top 24 bits the first row.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Regions([u32; 4]);

/// How many values half of a set's bits can have.
const HALF: usize = 1 << 13;

/// The row numbers for all patterns of so many tiles on one shape.
#[derive(Debug)]
pub(super) struct Rows {
    /// A set's number is `first_with_high[its high bits] + among_low[its low bits]`.
    first_with_high: Box<[u32; HALF]>,
    among_low: Box<[u16; HALF]>,
    /// Half of the cells, so that both tables stay in the nearest cache.
    low_bits: usize,
    regions: Vec<Regions>,
    count: usize,
}

impl Rows {
    pub fn new(shape: Shape, tiles: usize) -> Self {
        let grid = Grid::new(shape);
        let mut rows = Self {
            first_with_high: Box::new([0; HALF]),
            among_low: Box::new([0; HALF]),
            low_bits: shape.cells().div_ceil(2),
            regions: Vec::new(),
            count: 0,
        };
        let mut last_high = 0;
        for (number, occupied) in grid.sets(tiles).enumerate() {
            let (high, low) = rows.halves(occupied);
            if std::mem::replace(&mut last_high, high) != high {
                rows.first_with_high[high] = number as u32;
            }
            rows.among_low[low] = (number as u32 - rows.first_with_high[high]) as u16;
            let mut packed = (rows.count as u128) << 104;
            for (label, region) in grid.regions(occupied).enumerate() {
                if label > 0 {
                    cells_of(region).for_each(|cell| packed |= (label as u128) << (4 * cell));
                }
                rows.count += 1;
            }
            rows.regions.push(Regions([0, 32, 64, 96].map(|shift| (packed >> shift) as u32)));
        }
        rows
    }

    #[inline(always)]
    fn halves(&self, set: CellSet) -> (usize, usize) {
        ((set >> self.low_bits) as usize % HALF, (set & ((1 << self.low_bits) - 1)) as usize % HALF)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.first_with_high) + size_of_val(&*self.among_low) + size_of_val(&*self.regions)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn row(&self, occupied: CellSet, blank: usize) -> usize {
        self.row_of_set(self.set_number(occupied), blank)
    }

    /// The first half of [`row`](Self::row). It starts the load that the second half needs.
    #[inline(always)]
    pub fn set_number(&self, occupied: CellSet) -> u32 {
        let (high, low) = self.halves(occupied);
        let number = self.first_with_high[high] + u32::from(self.among_low[low]);
        prefetch(&self.regions, number as usize);
        number
    }

    #[inline(always)]
    pub fn row_of_set(&self, set_number: u32, blank: usize) -> usize {
        let Regions(words) = &self.regions[set_number as usize];
        ((words[3] >> 8) + (words[blank / 8 % 4] >> (blank % 8 * 4) & 15)) as usize
    }
}
