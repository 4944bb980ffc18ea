use super::Shape;

/// Why a size, a board or a puzzle is not valid. The message names the fault and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message explains its fields")]
pub enum BoardError {
    /// A side is out of range, or there is only one cell.
    #[error("{width}x{height} is not a board size; each side is 1 to 100, with at least 2 cells in all")]
    #[non_exhaustive]
    Size { width: usize, height: usize },
    /// The number of tiles does not fit the size.
    #[error("a {shape} board has {} cells, not {found}; give every cell, the blank included", shape.cells())]
    #[non_exhaustive]
    CellCount { shape: Shape, found: usize },
    /// A tile's number is too high for the size.
    #[error("tile {tile} is too high for a {shape} board; use 1 to {} and one blank", shape.cells() - 1)]
    #[non_exhaustive]
    TileTooHigh { shape: Shape, tile: u16 },
    /// A tile stands twice, so another is missing. 0 is the blank.
    #[error("there is {} twice and no {}; give each tile once", name(*repeated, "the blank"), name(*missing, "blank"))]
    #[non_exhaustive]
    Repeated { repeated: u16, missing: u16 },
    /// The start and the goal have different sizes.
    #[error("the start is {start} and the goal {goal}; give both the same size")]
    #[non_exhaustive]
    SizesDiffer { start: Shape, goal: Shape },
    /// A board with twins has no blank, or several.
    #[error("there are {found} blanks; give exactly one")]
    #[non_exhaustive]
    Blanks { found: usize },
    /// The goal shows a tile more often than the start has it.
    #[error(
        "the goal has {in_goal} of tile {tile}, and the start has {in_start}; make the goal from the start's tiles"
    )]
    #[non_exhaustive]
    TileLacking { tile: u16, in_start: usize, in_goal: usize },
    /// Moves that were given as a solution are none.
    #[error("the moves leave the board, or do not end at the goal; give a solution of this puzzle")]
    NotASolution,
}

fn name(tile: u16, blank: &str) -> String {
    if tile == 0 { blank.to_owned() } else { tile.to_string() }
}
