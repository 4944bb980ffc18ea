//! Numbers the rows of a pattern table. A row is a set of occupied cells, with one of the regions into which
//! they split the free cells: the one that holds the blank (Clausecker and Reinefeld, 2019).

use std::collections::BTreeMap;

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

/// The rows of all patterns of so many tiles on one shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows {
    /// Where their part of `RowIndex::direct` or `RowIndex::first_with_high` begins.
    first: u32,
    /// How many 64-bit words hold a bit for each.
    pub words: u32,
}

/// How the sets of occupied cells follow one another in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SetOrder {
    Numerical,
    /// Sets with the same number of cells in each row of the board lie together. So a sideways move, which keeps the
    /// tiles' order too, mostly stays on its page of memory, and often in its cache line.
    BySpread,
}

/// The rows of one set of occupied cells, in a quarter of a cache line: four bits a cell for its region,
/// and in the top 24 bits the first row.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
struct Regions([u32; 4]);

/// The lower half of a set's bits. With two halves, the tables that number sets stay in the nearest cache.
const LOW_BITS: u32 = 13;
const LOWS: usize = 1 << LOW_BITS;

/// Whether a set of cells is its own number on a board of so many. A hot loop passes this as a constant.
pub(crate) const fn is_direct(cells: usize) -> bool {
    cells <= 16
}

/// Finds rows for patterns of any size, on boards of one number of cells.
#[derive(Debug)]
pub(super) struct RowIndex {
    /// Up to 16 cells, a set is its own number. For each: three bits a cell for its region, and in the top 16
    /// bits the first row. Patterns of all sizes on a shape share it, and so its cache lines.
    direct: Vec<u64>,
    /// Above, a set's number is `first_with_high[its high bits] + among_low[its low bits]`.
    first_with_high: Vec<u32>,
    among_low: Box<[u16; LOWS]>,
    regions: Vec<Regions>,
    /// For slope tables, by set: the first byte of its entry among those of one order.
    first_bytes: Vec<u16>,
    known: BTreeMap<(Shape, usize), Rows>,
    order: SetOrder,
}

impl RowIndex {
    pub fn new(order: SetOrder) -> Self {
        Self {
            direct: Vec::new(),
            first_with_high: Vec::new(),
            among_low: Box::new([0; LOWS]),
            regions: Vec::new(),
            first_bytes: Vec::new(),
            known: BTreeMap::new(),
            order,
        }
    }

    /// Every set of `size` cells, as they follow one another in a table.
    pub fn sets(&self, shape: Shape, size: usize) -> Vec<CellSet> {
        let (mut sets, width): (Vec<_>, _) = (Grid::new(shape).sets(size).collect(), shape.width());
        if self.order == SetOrder::BySpread {
            let in_row = |set: CellSet, row: usize| {
                u64::from((set >> (row * width) & ((1 << width) - 1)).count_ones())
            };
            sets.sort_by_cached_key(|&set| {
                (0..shape.height()).map(|row| in_row(set, row) << (4 * row)).sum::<u64>()
            });
        }
        sets
    }

    /// The rows for slope tables of `size` tiles, which have `entry_bytes` for each set.
    pub fn slope_rows(&mut self, shape: Shape, size: usize, entry_bytes: usize) -> Rows {
        let sets = self.sets(shape, size);
        self.first_bytes.resize(1 << shape.cells(), 0);
        for (place, &set) in sets.iter().enumerate() {
            self.first_bytes[set as usize] = (entry_bytes * place) as u16;
        }
        Rows { first: 0, words: (entry_bytes * sets.len()).div_ceil(8) as u32 }
    }

    #[inline(always)]
    pub fn first_byte(&self, occupied: u16) -> u32 {
        self.first_bytes[usize::from(occupied)].into()
    }

    /// The rows for patterns of `size` tiles, which are added if they are new.
    pub fn rows(&mut self, shape: Shape, size: usize) -> Rows {
        if let Some(&rows) = self.known.get(&(shape, size)) {
            return rows;
        }
        let (first, count) = if is_direct(shape.cells()) {
            self.add_direct(shape, size)
        } else {
            self.add_numbered(shape, size)
        };
        *self
            .known
            .entry((shape, size))
            .or_insert(Rows { first: first as u32, words: count.div_ceil(64) as u32 })
    }

    /// Returns where the rows' part begins, and their number.
    fn add_direct(&mut self, shape: Shape, size: usize) -> (usize, usize) {
        let shared =
            self.known.iter().find(|((known, _), _)| *known == shape).map(|(_, rows)| rows.first as usize);
        let (grid, first, mut count) = (Grid::new(shape), shared.unwrap_or(self.direct.len()), 0);
        self.direct.resize(self.direct.len().max(first + (1 << shape.cells())), 0);
        for occupied in self.sets(shape, size) {
            self.direct[first + occupied as usize] =
                (count as u64) << 48 | grid.labels(occupied, 3, &mut count) as u64;
        }
        (first, count)
    }

    fn add_numbered(&mut self, shape: Shape, size: usize) -> (usize, usize) {
        let (grid, first, mut count) = (Grid::new(shape), self.first_with_high.len(), 0);
        for occupied in grid.sets(size) {
            let (high, number) = (first + (occupied >> LOW_BITS) as usize, self.regions.len() as u32);
            self.first_with_high.resize(high + 1, number);
            self.among_low[occupied as usize % LOWS] = (number - self.first_with_high[high]) as u16;
            self.regions.push(Regions([0; 4]));
        }
        for occupied in self.sets(shape, size) {
            let packed = (count as u128) << 104 | grid.labels(occupied, 4, &mut count);
            let number = self.set_number(false, Rows { first: first as u32, words: 0 }, occupied);
            self.regions[number as usize] = Regions([0, 32, 64, 96].map(|shift| (packed >> shift) as u32));
        }
        self.regions.shrink_to_fit();
        (first, count)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.direct)
            + size_of_val(&*self.first_with_high)
            + size_of_val(&*self.among_low)
            + size_of_val(&*self.regions)
            + size_of_val(&*self.first_bytes)
    }

    pub fn row(&self, rows: Rows, occupied: CellSet, blank: usize) -> usize {
        let is_direct = self.regions.is_empty();
        self.row_of_set(is_direct, self.set_number(is_direct, rows, occupied), blank) as usize
    }

    /// The first half of [`row`](Self::row). It starts the load that the second half needs.
    #[inline(always)]
    pub fn set_number(&self, is_direct: bool, rows: Rows, occupied: CellSet) -> u32 {
        if is_direct {
            return rows.first + occupied;
        }
        let first = self.first_with_high[(rows.first + (occupied >> LOW_BITS)) as usize];
        let number = first + u32::from(self.among_low[occupied as usize % LOWS]);
        prefetch(&self.regions, number as usize);
        number
    }

    #[inline(always)]
    pub fn row_of_set(&self, is_direct: bool, set_number: u32, blank: usize) -> u32 {
        if is_direct {
            let word = self.direct[set_number as usize];
            return ((word >> 48) + (word >> (3 * blank) & 7)) as u32;
        }
        let Regions(words) = &self.regions[set_number as usize];
        (words[3] >> 8) + (words[blank / 8 % 4].wrapping_shr(4 * blank as u32) & 15)
    }
}
