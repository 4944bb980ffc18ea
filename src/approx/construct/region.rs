//! The unsolved rectangle, and the order in which it shrinks.

use super::Spot;
use crate::puzzle::{Direction, Shape};

/// A rectangle of cells, its bounds included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::approx) struct Region {
    pub top: usize,
    pub bottom: usize,
    pub left: usize,
    pub right: usize,
}

/// One side of a region that is at least three cells deep.
#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Line {
    pub first: Spot,
    pub length: usize,
    pub along: Direction,
    pub inward: Direction,
}

impl Line {
    pub fn spots(self) -> impl Iterator<Item = Spot> {
        std::iter::successors(Some(self.first), move |spot| Some(spot.step(self.along))).take(self.length)
    }
}

impl Region {
    pub fn whole(shape: Shape) -> Self {
        Self { top: 1, bottom: shape.height(), left: 1, right: shape.width() }
    }

    /// The rectangle with these opposite corners.
    pub fn between(a: Spot, b: Spot) -> Self {
        Self {
            top: a.row().min(b.row()),
            bottom: a.row().max(b.row()),
            left: a.column().min(b.column()),
            right: a.column().max(b.column()),
        }
    }

    pub fn width(self) -> usize {
        self.right - self.left + 1
    }

    pub fn height(self) -> usize {
        self.bottom - self.top + 1
    }

    pub fn longer_side(self) -> usize {
        self.width().max(self.height())
    }

    pub fn cells(self) -> usize {
        self.width() * self.height()
    }

    pub fn spots(self) -> impl Iterator<Item = Spot> {
        (self.top..=self.bottom).flat_map(move |row| (self.left..=self.right).map(move |c| Spot::new(row, c)))
    }

    pub fn nearest_to(self, spot: Spot) -> Spot {
        Spot::new(spot.row().clamp(self.top, self.bottom), spot.column().clamp(self.left, self.right))
    }

    pub fn contains(self, spot: Spot) -> bool {
        self.nearest_to(spot) == spot
    }

    /// Takes off one of the shorter sides, never one that holds `keep`, until 2x2 is left. The line starts
    /// as near to `blank` as it can.
    pub fn peel(&mut self, keep: Spot, blank: Spot) -> Option<Line> {
        use Direction::{Down, Left, Right, Up};
        if self.longer_side() <= 2 {
            return None;
        }
        let inward = if self.height() >= self.width() {
            let at_top = keep.row() != self.top && (keep.row() == self.bottom || self.is_nearer_top(blank));
            if at_top { Down } else { Up }
        } else {
            let at_left =
                keep.column() != self.left && (keep.column() == self.right || self.is_nearer_left(blank));
            if at_left { Right } else { Left }
        };
        Some(self.take_side(inward, blank))
    }

    /// Takes off the side from which `inward` leads in. The line starts as near to `blank` as it can.
    pub fn take_side(&mut self, inward: Direction, blank: Spot) -> Line {
        use Direction::{Down, Left, Right, Up};
        let (at_top, at_left) = match inward {
            Down | Up => (inward == Down, self.is_nearer_left(blank)),
            Right | Left => (self.is_nearer_top(blank), inward == Right),
        };
        let (row, vertical) = if at_top { (self.top, Down) } else { (self.bottom, Up) };
        let (column, horizontal) = if at_left { (self.left, Right) } else { (self.right, Left) };
        let (length, along) =
            if inward.is_vertical() { (self.width(), horizontal) } else { (self.height(), vertical) };
        match inward {
            Down => self.top += 1,
            Up => self.bottom -= 1,
            Right => self.left += 1,
            Left => self.right -= 1,
        }
        Line { first: Spot::new(row, column), length, along, inward }
    }

    fn is_nearer_top(self, spot: Spot) -> bool {
        2 * spot.row() < self.top + self.bottom
    }

    fn is_nearer_left(self, spot: Spot) -> bool {
        2 * spot.column() < self.left + self.right
    }
}
