use super::Direction;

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

    /// The most tiles that one move slides.
    #[inline(always)]
    pub(crate) const fn reach(self) -> usize {
        match self {
            Self::SingleTile => 1,
            Self::MultiTile => super::Shape::MAX_SIDE - 1,
        }
    }
}

/// The lengths that the solutions of one puzzle can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lengths {
    Any,
    /// A single tile's move changes the colour of the blank's cell, as on a chessboard.
    Even,
    Odd,
}

impl Lengths {
    pub fn with_parity_of(length: usize) -> Self {
        if length.is_multiple_of(2) { Self::Even } else { Self::Odd }
    }

    /// How far apart they lie.
    #[inline]
    pub fn step(self) -> usize {
        if self == Self::Any { 1 } else { 2 }
    }

    /// The first that is not below `bound`.
    #[inline]
    pub fn at_least(self, bound: usize) -> usize {
        bound + usize::from(self != Self::Any && self != Self::with_parity_of(bound))
    }
}
