use super::{Direction, Shape};

/// What counts as one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Metric {
    /// One tile slides into the blank.
    #[default]
    SingleTile,
    /// Any number of tiles of one row or column slide toward the blank together.
    MultiTile,
}

impl Metric {
    pub(crate) const ALL: [Self; 2] = [Self::SingleTile, Self::MultiTile];

    /// The moves that the blank's `steps` make: each a direction, and how many tiles slide.
    pub(crate) fn moves(self, steps: &[Direction]) -> impl Iterator<Item = (Direction, usize)> {
        steps.chunk_by(move |a, b| self == Self::MultiTile && a == b).map(|run| (run[0], run.len()))
    }

    /// How many moves the blank's `steps` make.
    #[inline]
    pub(crate) fn length(self, steps: &[Direction]) -> usize {
        match self {
            Self::SingleTile => steps.len(),
            Self::MultiTile => steps.len() - steps.windows(2).filter(|pair| pair[0] == pair[1]).count(),
        }
    }

    /// The most moves that a board of `shape` can have.
    #[inline(always)]
    pub(crate) fn most_moves(self, shape: Shape) -> usize {
        match self {
            Self::SingleTile => Direction::ALL.len(),
            Self::MultiTile => shape.width() + shape.height() - 2,
        }
    }

    /// The most tiles that one move slides.
    #[inline(always)]
    pub(crate) const fn reach(self) -> usize {
        match self {
            Self::SingleTile => 1,
            Self::MultiTile => Shape::MAX_SIDE - 1,
        }
    }
}

/// The lengths that the solutions of one puzzle can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lengths {
    Any(Metric),
    /// A single tile's move changes the colour of the blank's cell, as on a chessboard.
    Even,
    Odd,
}

impl Lengths {
    pub fn with_parity_of(length: usize) -> Self {
        if length.is_multiple_of(2) { Self::Even } else { Self::Odd }
    }

    pub fn metric(self) -> Metric {
        if let Self::Any(metric) = self { metric } else { Metric::SingleTile }
    }

    /// How far apart they lie.
    #[inline]
    pub fn step(self) -> usize {
        if let Self::Any(_) = self { 1 } else { 2 }
    }

    /// The first that is not below `bound`.
    #[inline]
    pub fn at_least(self, bound: usize) -> usize {
        bound + usize::from(self.step() == 2 && self != Self::with_parity_of(bound))
    }
}
