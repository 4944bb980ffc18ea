use smallvec::{SmallVec, smallvec};

use super::{BoardError, Direction, Shape};

/// One number a cell. Boards up to 4x4 stay off the heap, as they are solved in microseconds.
pub(crate) type Tiles = SmallVec<[u16; 16]>;

/// An arrangement of tiles: one blank, and each of `1..cells` once unless it was made [with twins](Self::with_twins).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    shape: Shape,
    blank: u16,
    has_twins: bool,
    tiles: Tiles,
}

/// One move on a board: a tile slides toward the blank, and pushes any tiles between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slide {
    direction: Direction,
    tile: u16,
    from: usize,
    to: usize,
    count: usize,
}

impl Slide {
    /// Where the blank goes. The tile goes the opposite way.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// The number on the tile to touch.
    pub fn tile(&self) -> u16 {
        self.tile
    }

    /// The cell that the tile leaves, in reading order from 0.
    pub fn from_cell(&self) -> usize {
        self.from
    }

    /// The cell that the tile reaches.
    pub fn to_cell(&self) -> usize {
        self.to
    }

    /// How many tiles slide: 1, or in the multi-tile metric perhaps more.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl Board {
    /// A board with these tiles in reading order; 0 is the blank.
    ///
    /// ```
    /// use tilepath::{Board, Shape};
    ///
    /// let board = Board::new(Shape::new(3, 2)?, &[4, 1, 2, 5, 0, 3])?;
    /// assert_eq!(board.blank(), 4);
    /// # Ok::<(), tilepath::BoardError>(())
    /// ```
    pub fn new(shape: Shape, tiles: &[u16]) -> Result<Self, BoardError> {
        if tiles.len() != shape.cells() {
            return Err(BoardError::CellCount { shape, found: tiles.len() });
        }
        // Small boards are read in every call, and are nearly always right.
        if tiles.len() < 32
            && tiles.iter().fold(0u32, |seen, &tile| seen | 1 << tile.min(31)) == (1 << tiles.len()) - 1
        {
            return Ok(Self::from_permutation(shape, Tiles::from_slice(tiles)));
        }
        let mut present: SmallVec<[bool; 32]> = smallvec![false; tiles.len()];
        let mut repeated = None;
        for &tile in tiles {
            let seen = present.get_mut(usize::from(tile)).ok_or(BoardError::TileTooHigh { shape, tile })?;
            if std::mem::replace(seen, true) {
                repeated.get_or_insert(tile);
            }
        }
        match repeated.zip(present.iter().position(|&seen| !seen)) {
            Some((repeated, missing)) => Err(BoardError::Repeated { repeated, missing: missing as u16 }),
            None => Ok(Self::from_permutation(shape, Tiles::from_slice(tiles))),
        }
    }

    /// Like [`new`](Self::new), but tiles may repeat. Equal tiles are interchangeable.
    pub fn with_twins(shape: Shape, tiles: &[u16]) -> Result<Self, BoardError> {
        match (Self::new(shape, tiles), tiles.iter().filter(|&&tile| tile == 0).count()) {
            (Err(BoardError::Repeated { .. }), 1) => {
                Ok(Self { has_twins: true, ..Self::from_permutation(shape, Tiles::from_slice(tiles)) })
            }
            (Err(BoardError::Repeated { .. }), found) => Err(BoardError::Blanks { found }),
            (board, _) => board,
        }
    }

    /// The same tiles in other cells: for each cell, the cell that its tile comes from.
    pub(crate) fn rearranged(&self, sources: impl Iterator<Item = usize>) -> Self {
        let tiles = sources.map(|cell| self.tiles[cell]).collect();
        Self { has_twins: self.has_twins, ..Self::from_permutation(self.shape, tiles) }
    }

    pub(crate) fn has_twins(&self) -> bool {
        self.has_twins
    }

    /// For tiles that are a permutation of `0..cells` by construction.
    pub(super) fn from_permutation(shape: Shape, tiles: Tiles) -> Self {
        let blank = tiles.iter().take_while(|&&tile| tile != 0).count() as u16;
        Self { shape, blank, has_twins: false, tiles }
    }

    /// The board's size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles in reading order; 0 is the blank.
    pub fn tiles(&self) -> &[u16] {
        &self.tiles
    }

    /// The blank's cell, in reading order from 0.
    pub fn blank(&self) -> usize {
        self.blank.into()
    }

    /// Moves the blank, and returns the tile that slid. A move off the board changes nothing.
    pub fn slide(&mut self, direction: Direction) -> Option<u16> {
        self.make_move(direction).map(|slide| slide.tile)
    }

    #[inline]
    pub(crate) fn make_move(&mut self, direction: Direction) -> Option<Slide> {
        let to = self.blank();
        let from = self.shape.neighbour(to, direction)?;
        let tiles = self.tiles.as_mut_slice();
        let tile = std::mem::take(&mut tiles[from]);
        tiles[to] = tile;
        self.blank = from as u16;
        Some(Slide { direction, tile, from, to, count: 1 })
    }

    /// Slides `count` tiles at once. If there are not so many, nothing changes.
    pub(crate) fn make_slide(&mut self, direction: Direction, count: usize) -> Option<Slide> {
        (0..count).try_fold(self.blank(), |cell, _| self.shape.neighbour(cell, direction))?;
        let last = (0..count).fold(None, |_, _| self.make_move(direction))?;
        Some(Slide { count, ..last })
    }

    /// Makes the moves in turn. At a move off the board it stops, and returns that move's index.
    pub(crate) fn play(&mut self, moves: &[Direction]) -> Result<(), usize> {
        let (shape, tiles) = (self.shape, self.tiles.as_mut_slice());
        let mut blank = usize::from(self.blank);
        let mut column = shape.row_and_column(blank).1;
        let mut result = Ok(());
        for (index, &direction) in moves.iter().enumerate() {
            // Off the board, one of these wraps around or passes its end.
            let next = shape.step(blank, direction);
            column = column.wrapping_add_signed([0, -1, 1, 0][direction.index()]);
            if next >= tiles.len() || column >= shape.width() {
                result = Err(index);
                break;
            }
            tiles[blank] = tiles[next];
            blank = next;
        }
        tiles[blank] = 0;
        self.blank = blank as u16;
        result
    }

    /// The cell of each tile, indexed by tile.
    pub(super) fn cells_by_tile(&self) -> Tiles {
        let mut cells: Tiles = smallvec![0; self.tiles.len()];
        let slots = cells.as_mut_slice();
        for (cell, &tile) in self.tiles.iter().enumerate() {
            slots[usize::from(tile)] = cell as u16;
        }
        cells
    }
}
