use std::fmt;

use super::{BoardError, Direction};

/// The size of a board. Each side is 1 to 100, and there are at least 2 cells.
///
/// Cells are numbered in reading order, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    width: u8,
    height: u8,
}

impl Shape {
    pub(crate) const MAX_SIDE: usize = 100;

    /// A shape of `width` columns and `height` rows.
    pub fn new(width: usize, height: usize) -> Result<Self, BoardError> {
        let sides = 1..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) && width * height >= 2 {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(BoardError::Size { width, height })
        }
    }

    /// The number of columns.
    #[inline]
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// The number of rows.
    #[inline]
    pub fn height(self) -> usize {
        self.height.into()
    }

    /// The number of cells, the blank's included.
    #[inline]
    pub fn cells(self) -> usize {
        self.width() * self.height()
    }

    /// Whether this is a single row or column, where tiles can never pass each other.
    pub(crate) fn is_line(self) -> bool {
        self.width == 1 || self.height == 1
    }

    /// Whether a proof nearly always succeeds within seconds.
    pub(crate) fn is_small(self) -> bool {
        self.cells() <= 16
    }

    pub(crate) fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    #[inline]
    pub(crate) fn row_and_column(self, cell: usize) -> (usize, usize) {
        let (cell, width) = (cell as u32, u32::from(self.width));
        ((cell / width) as usize, (cell % width) as usize)
    }

    /// The Manhattan distance between two cells.
    #[inline]
    pub(crate) fn distance(self, a: usize, b: usize) -> usize {
        let (a, b) = (self.row_and_column(a), self.row_and_column(b));
        a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
    }

    /// For each cell, the nearest that `is_source` by Manhattan distance. `None` if no cell is one.
    pub(crate) fn nearest_sources(self, is_source: impl Fn(usize) -> bool) -> Option<Vec<u16>> {
        const FAR: u16 = u16::MAX / 2;
        let (width, cells) = (self.width(), self.cells());
        let own = |cell: usize| (if is_source(cell) { 0 } else { FAR }, cell as u16);
        let mut nearest: Vec<_> = (0..cells).map(own).collect();
        let mut offer = |from: usize, to: usize| {
            nearest[to] = nearest[to].min((nearest[from].0 + 1, nearest[from].1));
        };
        for row in (0..cells).step_by(width) {
            (row + 1..row + width).for_each(|cell| offer(cell - 1, cell));
            (row + 1..row + width).rev().for_each(|cell| offer(cell, cell - 1));
        }
        (width..cells).for_each(|cell| offer(cell - width, cell));
        (width..cells).rev().for_each(|cell| offer(cell, cell - width));
        nearest.into_iter().map(|(distance, source)| (distance < FAR).then_some(source)).collect()
    }

    /// The cell next to `cell`, unless that is off the board.
    #[inline]
    pub(crate) fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        let (row, column) = self.row_and_column(cell);
        let inside = [row + 1 < self.height(), column > 0, column + 1 < self.width(), row > 0];
        inside[direction.index()].then(|| self.step(cell, direction))
    }

    /// The cell next to `cell`, for a move that is known to stay on the board.
    #[inline]
    pub(crate) fn step(self, cell: usize, direction: Direction) -> usize {
        let width = isize::from(self.width);
        cell.wrapping_add_signed([width, -1, 1, -width][direction.index()])
    }

    /// The moves of a blank at `cell`, in alphabetical order, each with the cell that it reaches.
    pub(crate) fn neighbours(self, cell: usize) -> impl Iterator<Item = (Direction, usize)> {
        Direction::ALL.into_iter().filter_map(move |d| Some((d, self.neighbour(cell, d)?)))
    }
}

/// Prints `WIDTHxHEIGHT`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
