use smallvec::smallvec;

use super::{Board, Direction, Shape, Target, Tiles};

/// The named goals. Any other board can be a goal too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// Tiles in reading order, and the blank last.
    #[default]
    Standard,
    /// The blank first, then the tiles in reading order.
    BlankFirst,
    /// Tiles in a clockwise spiral from the top left, and the blank at its end.
    Snail,
    /// The top row as in the standard goal, and the rest free.
    TopRow,
    /// The left column as in the standard goal, and the rest free.
    LeftColumn,
    /// The top row and the left column as in the standard goal, and the rest free.
    Fringe,
}

impl Goal {
    /// Those that leave no cell free.
    pub(crate) const WHOLE: [Self; 3] = [Self::Standard, Self::BlankFirst, Self::Snail];
    pub(crate) const ALL: [Self; 6] =
        [Self::Standard, Self::BlankFirst, Self::Snail, Self::TopRow, Self::LeftColumn, Self::Fringe];

    /// `standard`, `blank-first`, `snail`, `top-row`, `left-column` or `fringe`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::BlankFirst => "blank-first",
            Self::Snail => "snail",
            Self::TopRow => "top-row",
            Self::LeftColumn => "left-column",
            Self::Fringe => "fringe",
        }
    }

    /// This goal at a size, with its free cells.
    pub fn target(self, shape: Shape) -> Target {
        let board = self.board(shape);
        let is_shown: fn((usize, usize)) -> bool = match self {
            Self::Standard | Self::BlankFirst | Self::Snail => return board.into(),
            Self::TopRow => |(row, _)| row == 0,
            Self::LeftColumn => |(_, column)| column == 0,
            Self::Fringe => |(row, column)| row == 0 || column == 0,
        };
        let shown = |(cell, &tile): (usize, &u16)| is_shown(shape.row_and_column(cell)).then_some(tile);
        let cells: Vec<_> = board.tiles().iter().enumerate().map(shown).collect();
        Target::new(shape, &cells).expect("these are cells of a board")
    }

    /// This goal at a size. For one with free cells, it is the standard board, which matches.
    pub fn board(self, shape: Shape) -> Board {
        let cells = shape.cells() as u16;
        let tiles = match self {
            Self::Standard | Self::TopRow | Self::LeftColumn | Self::Fringe => {
                (1..cells).chain([0]).collect()
            }
            Self::BlankFirst => (0..cells).collect(),
            Self::Snail => spiral(shape),
        };
        Board::from_permutation(shape, tiles)
    }
}

fn spiral(shape: Shape) -> Tiles {
    const CLOCKWISE: [Direction; 4] = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    let mut tiles: Tiles = smallvec![0; shape.cells()];
    let (mut cell, mut turns) = (0, 0);
    for tile in 1..shape.cells() as u16 {
        tiles[cell] = tile;
        // A cell is still free, so the spiral goes on straight ahead or after one turn.
        let free = |turns: usize| shape.neighbour(cell, CLOCKWISE[turns % 4]).filter(|&c| tiles[c] == 0);
        turns += usize::from(free(turns).is_none());
        cell = shape.step(cell, CLOCKWISE[turns % 4]);
    }
    tiles
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_snail_winds_clockwise() {
        let snail = |width, height| Goal::Snail.board(Shape::new(width, height).unwrap()).tiles().to_vec();
        assert_eq!(snail(3, 3), [1, 2, 3, 8, 0, 4, 7, 6, 5]);
        assert_eq!(snail(4, 3), [1, 2, 3, 4, 10, 11, 0, 5, 9, 8, 7, 6]);
        assert_eq!(snail(2, 3), [1, 2, 0, 3, 5, 4]);
        assert_eq!(snail(1, 3), [1, 2, 0]);
        assert_eq!(snail(3, 1), [1, 2, 0]);
    }
}
