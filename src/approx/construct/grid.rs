//! A board laid out for long walks of the blank: no division, and walls instead of range tests.

use crate::puzzle::{Direction, Problem, Shape};

/// A cell of a [`WorkingBoard`], or the tile whose home is there. Rows and columns count from 1, inside a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::approx) struct Spot(u16);

impl Spot {
    /// The difference in [`index`](Self::index) between one row and the next.
    pub const STRIDE: usize = 128;

    #[inline]
    pub fn new(row: usize, column: usize) -> Self {
        Self((row * Self::STRIDE + column) as u16)
    }

    #[inline]
    pub fn of_cell(shape: Shape, cell: usize) -> Self {
        let (row, column) = shape.row_and_column(cell);
        Self::new(row + 1, column + 1)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn row(self) -> usize {
        self.index() / Self::STRIDE
    }

    #[inline]
    pub fn column(self) -> usize {
        self.index() % Self::STRIDE
    }

    #[inline]
    pub fn step(self, direction: Direction) -> Self {
        self.step_by_index(direction.index())
    }

    /// A step in the direction of the two lowest bits of `index`.
    #[inline]
    pub fn step_by_index(self, index: usize) -> Self {
        static OFFSETS: [i16; 4] = [Spot::STRIDE as i16, -1, 1, -(Spot::STRIDE as i16)];
        Self(self.0.wrapping_add_signed(OFFSETS[index & 3]))
    }

    /// So many rows and columns away. Past the wall it wraps around.
    #[inline]
    pub fn offset(self, (rows, columns): (i32, i32)) -> Self {
        Self(self.0.wrapping_add_signed((rows * Self::STRIDE as i32 + columns) as i16))
    }

    #[inline]
    pub fn distance(self, other: Self) -> usize {
        self.row().abs_diff(other.row()) + self.column().abs_diff(other.column())
    }

    /// The vertical and the horizontal step that lead nearer to `target`.
    #[inline]
    pub fn ways_to(self, target: Self) -> [Option<Direction>; 2] {
        let vertical = if target.row() < self.row() { Direction::Up } else { Direction::Down };
        let horizontal = if target.column() < self.column() { Direction::Left } else { Direction::Right };
        [
            (target.row() != self.row()).then_some(vertical),
            (target.column() != self.column()).then_some(horizontal),
        ]
    }
}

/// A board being solved, and the moves made on it so far.
#[derive(Clone, Debug)]
pub(in crate::approx) struct WorkingBoard {
    tiles: Vec<Spot>,
    /// Where each tile is. The blank's entry is stale.
    places: Vec<Spot>,
    /// False for the wall, and for cells whose tiles must stay.
    open: Vec<bool>,
    blank: Spot,
    blank_home: Spot,
    moves: Vec<Direction>,
}

impl WorkingBoard {
    pub fn new(problem: &Problem) -> Self {
        let shape = problem.shape();
        let spot = |cell| Spot::of_cell(shape, cell);
        let size = (shape.height() + 2) * Spot::STRIDE;
        let mut grid = Self {
            tiles: vec![Spot::default(); size],
            places: vec![Spot::default(); size],
            open: vec![false; size],
            blank: spot(problem.blank()),
            blank_home: spot(problem.layout().blank_home),
            moves: Vec::with_capacity(shape.cells() * (shape.width() + shape.height())),
        };
        for (cell, &home) in problem.homes().iter().enumerate() {
            let (place, tile) = (spot(cell), spot(home.into()));
            grid.tiles[place.index()] = tile;
            grid.places[tile.index()] = place;
            grid.open[place.index()] = true;
        }
        grid
    }

    #[inline]
    pub fn blank(&self) -> Spot {
        self.blank
    }

    pub fn blank_home(&self) -> Spot {
        self.blank_home
    }

    /// The tile at `place`, which is not the blank's.
    #[inline]
    pub fn tile_at(&self, place: Spot) -> Spot {
        self.tiles[place.index()]
    }

    #[inline]
    pub fn place_of(&self, tile: Spot) -> Spot {
        self.places[tile.index()]
    }

    #[inline]
    pub fn is_home(&self, tile: Spot) -> bool {
        self.place_of(tile) == tile
    }

    #[inline]
    pub fn is_open(&self, place: Spot) -> bool {
        self.open[place.index()]
    }

    pub fn set_open(&mut self, place: Spot, open: bool) {
        self.open[place.index()] = open;
    }

    /// Moves the blank. A move that undoes the last one takes it off the record.
    #[inline(always)]
    pub fn slide(&mut self, direction: Direction) {
        let next = self.blank.step(direction);
        let tile = self.tiles[next.index()];
        self.tiles[self.blank.index()] = tile;
        self.places[tile.index()] = self.blank;
        self.blank = next;
        if self.moves.last() == Some(&direction.opposite()) {
            self.moves.pop();
        } else {
            self.moves.push(direction);
        }
    }

    pub fn moves(&self) -> &[Direction] {
        &self.moves
    }

    pub fn into_moves(self) -> Vec<Direction> {
        self.moves
    }
}
