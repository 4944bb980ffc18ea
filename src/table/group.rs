use super::Pattern;
use crate::puzzle::{Shape, Symmetry};

/// Some tiles of a board, and the table that knows them once the board is turned by `symmetry`.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub pattern: Pattern,
    pub symmetry: Symmetry,
}

/// Every partition that a catalog's tables make.
pub(crate) struct Covers {
    pub groups: Vec<Group>,
    /// For each, the numbers of its groups.
    pub covers: Vec<Vec<usize>>,
}

impl Group {
    /// The number within this group of the tile whose home is `home`, on a board of `shape`.
    pub fn ordinal(&self, shape: Shape, home: usize) -> Option<usize> {
        self.pattern.ordinal((home < shape.cells()).then(|| self.symmetry.cell(shape, home))?)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.pattern.bytes(), self.symmetry) == (other.pattern.bytes(), other.symmetry)
    }
}
