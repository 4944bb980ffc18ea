use smallvec::smallvec;

use super::{Board, BoardError, Shape, Tiles};

/// What a puzzle is to reach: a board, some of whose cells may be free.
///
/// ```
/// use tilepath::{Board, Shape, Target};
///
/// let shape = Shape::new(2, 2)?;
/// let target = Target::new(shape, &[Some(1), None, None, None])?;
/// assert!(target.matches(&Board::new(shape, &[1, 0, 3, 2])?));
/// # Ok::<(), tilepath::BoardError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Target {
    board: Board,
    /// By cell. Empty if none is free.
    free: Box<[bool]>,
}

impl Target {
    /// A target with these cells in reading order. `Some(0)` is the blank, and `None` a cell whose content does not
    /// matter. Tiles may repeat. If no cell is the blank, it may end in any free one.
    pub fn new(shape: Shape, cells: &[Option<u16>]) -> Result<Self, BoardError> {
        if cells.len() != shape.cells() {
            return Err(BoardError::CellCount { shape, found: cells.len() });
        }
        let mut is_shown = vec![false; cells.len()];
        for &tile in cells.iter().flatten() {
            *is_shown.get_mut(usize::from(tile)).ok_or(BoardError::TileTooHigh { shape, tile })? = true;
        }
        let spare = (1..cells.len() as u16).filter(|&tile| !is_shown[usize::from(tile)]);
        Self::filled(shape, cells, spare)
    }

    /// Puts `spare` tiles in the free cells, and the blank in the last of them unless it is shown.
    fn filled(
        shape: Shape,
        cells: &[Option<u16>],
        mut spare: impl Iterator<Item = u16>,
    ) -> Result<Self, BoardError> {
        let last_free = cells.iter().rposition(Option::is_none);
        let blank = last_free.filter(|_| !cells.contains(&Some(0)));
        let fill = |(cell, tile): (usize, &Option<u16>)| {
            tile.or_else(|| if Some(cell) == blank { None } else { spare.next() }).unwrap_or(0)
        };
        let board = Board::with_twins(shape, &cells.iter().enumerate().map(fill).collect::<Tiles>())?;
        Ok(Self {
            board,
            free: last_free.map_or_else(Box::default, |_| cells.iter().map(Option::is_none).collect()),
        })
    }

    /// The same target, whose [`board`](Self::board) has the tiles of `start`.
    pub(super) fn with_tiles_of(self, start: &Board) -> Result<Self, BoardError> {
        if !start.has_twins() && !self.board.has_twins() {
            return Ok(self);
        }
        let count = |tiles: &mut dyn Iterator<Item = u16>| {
            let mut counts: Tiles = smallvec![0; start.tiles().len()];
            tiles.for_each(|tile| counts[usize::from(tile)] += 1);
            counts
        };
        let (held, shown) = (count(&mut start.tiles().iter().copied()), count(&mut self.cells().flatten()));
        if let Some(tile) = (0..held.len()).find(|&tile| shown[tile] > held[tile]) {
            let (in_start, in_goal) = (held[tile].into(), shown[tile].into());
            return Err(BoardError::TileLacking { tile: tile as u16, in_start, in_goal });
        }
        let spare = (1..held.len())
            .flat_map(|tile| std::iter::repeat_n(tile as u16, (held[tile] - shown[tile]).into()));
        Self::filled(start.shape(), &self.cells().collect::<Vec<_>>(), spare)
    }

    /// The size.
    pub fn shape(&self) -> Shape {
        self.board.shape()
    }

    /// The cells in reading order, as [`new`](Self::new) takes them.
    pub fn cells(&self) -> impl Iterator<Item = Option<u16>> {
        self.board.tiles().iter().enumerate().map(|(cell, &tile)| (!self.is_free(cell)).then_some(tile))
    }

    /// Whether `board` has every tile that the target shows in its cell.
    pub fn matches(&self, board: &Board) -> bool {
        if !self.has_free_cells() {
            return *board == self.board;
        }
        let mut cells = self.cells().zip(board.tiles());
        board.shape() == self.shape()
            && cells.all(|(wanted, &tile)| wanted.is_none_or(|wanted| wanted == tile))
    }

    /// One board that matches. With no free cell, it is the only one.
    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn has_free_cells(&self) -> bool {
        !self.free.is_empty()
    }

    /// Whether it is one board of distinct tiles.
    pub(crate) fn is_plain(&self) -> bool {
        !self.has_free_cells() && !self.board.has_twins()
    }

    pub(crate) fn is_free(&self, cell: usize) -> bool {
        self.free.get(cell) == Some(&true)
    }
}

impl From<Board> for Target {
    fn from(board: Board) -> Self {
        Self { board, free: Box::default() }
    }
}

/// What fills the free cells is no part of a target.
impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.shape() == other.shape() && self.cells().eq(other.cells())
    }
}

impl Eq for Target {}

impl std::hash::Hash for Target {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.shape().hash(state);
        self.cells().for_each(|cell| cell.hash(state));
    }
}
