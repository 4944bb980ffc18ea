//! The weights of the learned score, and their file format.
//!
//! A board's score is a sum of terms. Each term looks up one row of weights for how two pieces stand
//! along the columns, and one for how they stand along the rows, and multiplies the two. A linear
//! conflict is such a product: "all in one row" times "in the wrong order".

use std::ops::Range;

use super::pattern::{Arrangement, Detail, Pattern};
use crate::sys::simd::{LANES, Vector};

/// The longest side that the learned score serves. Its tables grow with the fourth power of the side.
pub(in crate::approx) const MAX_SIDE: usize = 24;
/// The longest side on which a place and a home fit one byte. Every pattern occurs on it.
pub(in crate::approx) const SHORT_SIDE: usize = 16;

const MAGIC: &[u8; 4] = b"TPW1";

/// The sums that make up a score, beside the tiles' distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::approx) enum Term {
    /// Every two tiles.
    Pair,
    /// The blank and every tile.
    Blank,
    /// The blank's home and every tile.
    Home,
}

impl Term {
    pub const ALL: [Self; 3] = [Self::Pair, Self::Blank, Self::Home];

    /// The lanes of a row that this term uses. The first two share a row, so one pass sums both.
    pub const fn lanes(self) -> Range<usize> {
        match self {
            Self::Pair => 0..LANES / 4 * 3,
            Self::Blank => LANES / 4 * 3..LANES,
            Self::Home => 0..LANES,
        }
    }
}

/// Lanes are multiplied crosswise, each with its neighbour, so that turning a board keeps its score.
pub(in crate::approx) fn crossed<T: Copy>(lanes: [T; LANES]) -> [T; LANES] {
    std::array::from_fn(|lane| lanes[lane ^ 1])
}

/// The rows of one term.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::approx) struct Rows {
    /// In rising order.
    pub patterns: Vec<Pattern>,
    pub rows: Vec<Vector>,
}

impl Rows {
    pub fn get(&self, arrangement: Arrangement) -> Vector {
        let found = self.patterns.binary_search(&arrangement.pattern(Detail::FULL));
        found.map_or_else(|_| Vector::default(), |index| self.rows[index])
    }
}

/// One set of weights. It scores boards of any shape up to [`MAX_SIDE`], with any goal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::approx) struct Model {
    /// The score of a tile, by how many rows and columns it is from home.
    pub distances: [[i32; SHORT_SIDE]; SHORT_SIDE],
    /// In the order of [`Term::ALL`].
    pub terms: [Rows; 3],
}

impl Model {
    /// The distance term. Past the end of its table, it goes on by the table's last steps.
    pub fn distance(&self, rows: usize, columns: usize) -> i32 {
        let (table, last) = (&self.distances, SHORT_SIDE - 1);
        let (row, column) = (rows.min(last), columns.min(last));
        let beyond = |cells: usize, step: i32| (cells as i32).wrapping_mul(step);
        table[row][column]
            .wrapping_add(beyond(rows - row, table[last][column].wrapping_sub(table[last - 1][column])))
            .wrapping_add(beyond(columns - column, table[row][last].wrapping_sub(table[row][last - 1])))
    }

    pub fn rows(&self, term: Term) -> &Rows {
        &self.terms[term as usize]
    }

    /// Reads a weights file. `None` if it is not one.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
            bytes.split_off(..N)?.try_into().ok()
        }
        let bytes = &mut bytes.strip_prefix(MAGIC)?;
        let mut model = Self::default();
        for distance in model.distances.as_flattened_mut() {
            *distance = i32::from_le_bytes(take(bytes)?);
        }
        for (term, Rows { patterns, rows }) in Term::ALL.into_iter().zip(&mut model.terms) {
            rows.resize(u16::from_le_bytes(take(bytes)?).into(), Vector::default());
            for row in rows {
                patterns.push(Pattern::from_le_bytes(take(bytes)?));
                for weight in &mut row.0[term.lanes()] {
                    *weight = i16::from_le_bytes(take(bytes)?);
                }
            }
        }
        bytes.is_empty().then_some(model)
    }

    #[cfg(any(test, feature = "internals"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(self.distances.as_flattened().iter().flat_map(|distance| distance.to_le_bytes()));
        for (term, Rows { patterns, rows }) in Term::ALL.into_iter().zip(&self.terms) {
            bytes.extend((rows.len() as u16).to_le_bytes());
            for (pattern, row) in patterns.iter().zip(rows) {
                bytes.extend(pattern.to_le_bytes());
                bytes.extend(row.0[term.lanes()].iter().flat_map(|weight| weight.to_le_bytes()));
            }
        }
        bytes
    }
}
