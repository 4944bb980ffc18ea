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

    pub const COUNT: usize = 8;

    pub fn from_index(index: usize) -> Self {
        Self { flip_rows: index & 1 != 0, flip_columns: index & 2 != 0, transpose: index & 4 != 0 }
    }

    pub fn index(self) -> usize {
        usize::from(self.flip_rows) | usize::from(self.flip_columns) << 1 | usize::from(self.transpose) << 2
    }

    /// Those that leave `shape` as it is.
    pub fn all_keeping(shape: Shape) -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self::from_index).filter(move |symmetry| symmetry.shape(shape) == shape)
    }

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
