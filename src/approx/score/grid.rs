//! Boards as a score reads them, and every move on them worked out in advance.

use super::model::SHORT_SIDE;
use crate::puzzle::{Direction, Layout, Problem, Random};

/// What stands in a cell: a byte for the columns, then one for the rows. Each is the tile's home on
/// that axis, plus the cell's own place on it times the length of the axis. On a board too large for
/// that, the place is left to the cell's [`offsets`](Encoding::offsets).
pub(in crate::approx) type Code = u16;

/// One move of the blank from one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::approx) struct EncodedMove {
    /// Times a tile's home, this is the change in the board's hash.
    pub key: u32,
    /// The cell of the tile that slides, and so of the blank afterwards.
    pub tile_cell: u16,
    pub blank_cell: u16,
    /// The code in the tile's cell, less the home of what stands there.
    pub tile_origin: Code,
    /// The same for the blank's cell.
    pub blank_origin: Code,
    /// The tile's place on the axis of the move.
    pub place: u8,
    /// The [`Direction::index`] of the blank's move.
    pub direction: u8,
    /// A bit for each direction in which the blank can go on without turning back.
    pub onward: u8,
    /// 0 for a move along a row, 1 along a column.
    pub axis: u8,
    /// Whether the tile goes to a higher place.
    pub rising: bool,
}

impl EncodedMove {
    /// The home of the tile that slides: its column in the low byte and its row in the high one.
    #[inline]
    pub fn home(&self, board: &[Code]) -> u16 {
        board[usize::from(self.tile_cell)] - self.tile_origin
    }

    /// Whether a tile with this home gets nearer to it.
    #[inline]
    pub fn approaches(&self, home: u16) -> bool {
        let target = (home >> (8 * self.axis)) as u8;
        (target != self.place) & ((target > self.place) == self.rising)
    }

    /// Turns `child`, a copy of `parent`, into the board after this move.
    #[inline]
    pub fn make(&self, parent: &[Code], child: &mut [Code]) {
        let (tile, blank) = (usize::from(self.tile_cell), usize::from(self.blank_cell));
        child[blank] = parent[tile] - self.tile_origin + self.blank_origin;
        child[tile] = parent[blank] - self.blank_origin + self.tile_origin;
    }

    #[inline]
    pub fn make_in_place(&self, board: &mut [Code]) {
        let (tile, blank) = (usize::from(self.tile_cell), usize::from(self.blank_cell));
        let homes = (board[tile] - self.tile_origin, board[blank] - self.blank_origin);
        (board[blank], board[tile]) = (homes.0 + self.blank_origin, homes.1 + self.tile_origin);
    }
}

/// The moves and codes of one layout.
#[derive(Debug)]
pub(in crate::approx) struct Encoding {
    pub layout: Layout,
    /// By the blank's cell times four, plus the direction. Moves off the board are left empty.
    steps: Vec<EncodedMove>,
    /// By cell, what the two bytes of its code lack. Empty if that is nothing.
    pub offsets: Vec<[u16; 2]>,
    pub goal: Vec<Code>,
}

impl Encoding {
    pub fn new(layout: Layout) -> Self {
        let shape = layout.shape;
        let mut grid = Self {
            layout,
            steps: vec![EncodedMove::default(); 4 * shape.cells()],
            offsets: Vec::new(),
            goal: Vec::new(),
        };
        if shape.width().max(shape.height()) > SHORT_SIDE {
            grid.offsets =
                (0..shape.cells()).map(|cell| grid.place_terms(cell).map(|term| term as u16)).collect();
        }
        grid.goal = grid.encode(&Problem::solved(layout));
        let mut random = Random::new(0);
        let keys: Vec<u32> = (0..shape.cells()).map(|_| random.below(u32::MAX as usize) as u32).collect();
        for blank in 0..shape.cells() {
            for (direction, tile) in shape.neighbours(blank) {
                let axis = usize::from(direction.is_vertical());
                grid.steps[4 * blank + direction.index()] = EncodedMove {
                    key: keys[blank].wrapping_sub(keys[tile]),
                    tile_cell: tile as u16,
                    blank_cell: blank as u16,
                    tile_origin: grid.origin(tile),
                    blank_origin: grid.origin(blank),
                    place: grid.places(tile)[axis] as u8,
                    direction: direction.index() as u8,
                    onward: grid.directions(tile) & !(1 << direction.opposite().index()),
                    axis: axis as u8,
                    rising: matches!(direction, Direction::Left | Direction::Up),
                };
            }
        }
        grid
    }

    #[inline]
    pub fn step(&self, blank: usize, direction: usize) -> &EncodedMove {
        &self.steps[4 * blank + direction]
    }

    #[inline]
    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> {
        let steps = self.steps[4 * cell..][..4].iter().filter(|step| step.tile_cell != step.blank_cell);
        steps.map(|step| step.tile_cell.into())
    }

    /// A bit for each direction in which a blank at `cell` can go.
    pub fn directions(&self, cell: usize) -> u8 {
        self.layout.shape.neighbours(cell).map(|(direction, _)| 1 << direction.index()).sum()
    }

    /// The column and row of `cell`.
    pub fn places(&self, cell: usize) -> [usize; 2] {
        let (row, column) = self.layout.shape.row_and_column(cell);
        [column, row]
    }

    pub fn encode(&self, problem: &Problem) -> Vec<Code> {
        let code = |(cell, &home): (usize, &u16)| self.origin(cell) + pack(self.places(home.into()));
        problem.homes().iter().enumerate().map(code).collect()
    }

    /// What stands in `cell`: for each axis, its place times the length of the axis, plus its home.
    #[inline]
    pub fn piece(&self, board: &[Code], cell: usize) -> [usize; 2] {
        let (bytes, offsets) =
            (board[cell].to_le_bytes(), self.offsets.get(cell).copied().unwrap_or_default());
        [0, 1].map(|axis| usize::from(bytes[axis]) + usize::from(offsets[axis]))
    }

    fn origin(&self, cell: usize) -> Code {
        if self.offsets.is_empty() { pack(self.place_terms(cell)) } else { 0 }
    }

    fn place_terms(&self, cell: usize) -> [usize; 2] {
        let [column, row] = self.places(cell);
        [column * self.layout.shape.width(), row * self.layout.shape.height()]
    }
}

fn pack(bytes: [usize; 2]) -> Code {
    Code::from_le_bytes(bytes.map(|byte| byte as u8))
}
