use std::{fmt, ops::Deref};

use super::Metric;

/// Where the blank goes in one move.
// The order is alphabetical, which is the order in which solutions are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(u8)]
pub enum Direction {
    /// `D`: one row down.
    Down,
    /// `L`: one column to the left.
    Left,
    /// `R`: one column to the right.
    Right,
    /// `U`: one row up.
    Up,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];

    /// The move that undoes this one.
    #[inline]
    pub fn opposite(self) -> Self {
        Self::from_index(3 - self.index())
    }

    /// `D`, `L`, `R` or `U`.
    #[inline]
    pub fn letter(self) -> char {
        b"DLRU"[self.index()].into()
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self as usize
    }

    /// The direction with the two lowest bits of `index`.
    #[inline]
    pub(crate) fn from_index(index: usize) -> Self {
        match index & 3 {
            0 => Self::Down,
            1 => Self::Left,
            2 => Self::Right,
            _ => Self::Up,
        }
    }

    /// The rows down and the columns to the right that it goes.
    #[inline]
    pub(crate) fn offset(self) -> (isize, isize) {
        [(1, 0), (0, -1), (0, 1), (-1, 0)][self.index()]
    }

    #[inline]
    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Down | Self::Up)
    }
}

/// The steps that take `steps` back.
pub(crate) fn undone(steps: &[Direction]) -> Vec<Direction> {
    steps.iter().rev().map(|step| step.opposite()).collect()
}

/// What the letters of a solution follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Convention {
    /// Letters name where the blank goes.
    #[default]
    Blank,
    /// Letters name where the tile goes, so each is reversed.
    Tile,
}

impl Convention {
    /// Turns a move of the blank into this convention, or back.
    #[inline]
    pub(crate) fn convert(self, direction: Direction) -> Direction {
        match self {
            Self::Blank => direction,
            Self::Tile => direction.opposite(),
        }
    }
}

/// A sequence of moves of the blank. It prints as letters, and dereferences to a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Moves(Vec<Direction>);

impl Moves {
    /// How many moves these are in `metric`. In the multi-tile one, each run of equal directions is a move.
    pub fn length(&self, metric: Metric) -> usize {
        metric.length(self)
    }

    /// One letter a move, in the given convention.
    pub fn letters(&self, convention: Convention) -> String {
        let ascii = self.iter().map(|&direction| convention.convert(direction).letter() as u8).collect();
        String::from_utf8(ascii).unwrap_or_default()
    }
}

impl From<Vec<Direction>> for Moves {
    fn from(directions: Vec<Direction>) -> Self {
        Self(directions)
    }
}

impl Deref for Moves {
    type Target = [Direction];

    fn deref(&self) -> &[Direction] {
        &self.0
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.letters(Convention::Blank))
    }
}
