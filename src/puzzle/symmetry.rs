use super::{Direction, Shape};

/// One of the eight ways to mirror and turn a rectangle: the flips first, then the transposition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Symmetry {
    pub flip_rows: bool,
    pub flip_columns: bool,
    pub transpose: bool,
}

impl Symmetry {
    pub const IDENTITY: Self = Self { flip_rows: false, flip_columns: false, transpose: false };
    pub const TRANSPOSE: Self = Self { flip_rows: false, flip_columns: false, transpose: true };

    /// The symmetry that makes `shape` no wider than tall, and gives `cell` the lowest number it can have.
    pub fn canonical(shape: Shape, cell: usize) -> Self {
        let (row, column) = shape.row_and_column(cell);
        let (rows_below, columns_right) = (shape.height() - 1 - row, shape.width() - 1 - column);
        let below_diagonal = row.min(rows_below) > column.min(columns_right);
        Self {
            flip_rows: rows_below < row,
            flip_columns: columns_right < column,
            transpose: shape.width() > shape.height() || (shape.width() == shape.height() && below_diagonal),
        }
    }

    pub fn shape(self, shape: Shape) -> Shape {
        if self.transpose { shape.transposed() } else { shape }
    }

    /// Where `cell` of a board of `shape` lands.
    #[inline]
    pub fn cell(self, shape: Shape, cell: usize) -> usize {
        let (row, column) = shape.row_and_column(cell);
        let row = if self.flip_rows { shape.height() - 1 - row } else { row };
        let column = if self.flip_columns { shape.width() - 1 - column } else { column };
        if self.transpose { column * shape.height() + row } else { row * shape.width() + column }
    }

    /// The move that `direction` becomes.
    #[inline]
    pub fn direction(self, direction: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};
        let flipped = if direction.is_vertical() { self.flip_rows } else { self.flip_columns };
        let direction = if flipped { direction.opposite() } else { direction };
        if self.transpose { [Right, Up, Down, Left][direction.index()] } else { direction }
    }

    /// The symmetry that undoes this one.
    pub fn inverse(self) -> Self {
        if self.transpose {
            Self { flip_rows: self.flip_columns, flip_columns: self.flip_rows, transpose: true }
        } else {
            self
        }
    }

    /// Turns every move in place.
    pub fn turn_moves(self, moves: &mut [Direction]) {
        let turned = Direction::ALL.map(|direction| self.direction(direction));
        moves.iter_mut().for_each(|direction| *direction = turned[direction.index()]);
    }
}
