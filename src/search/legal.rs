use smallvec::{SmallVec, smallvec};

use crate::puzzle::{Direction, Metric, Shape};

/// For each cell, the blank's legal moves as bits by direction. In the multi-tile metric, four more bits tell
/// those after which it can go on the same way.
pub(super) struct LegalMoves(SmallVec<[u8; 32]>);

impl LegalMoves {
    pub fn new(shape: Shape, metric: Metric) -> Self {
        let bit = |direction: Direction| 1 << direction.index();
        let (width, cells) = (shape.width(), shape.cells());
        let mut legal = Self(smallvec![0b1111; cells]);
        let moves = legal.0.as_mut_slice();
        for column in 0..width {
            moves[column] ^= bit(Direction::Up);
            moves[cells - 1 - column] ^= bit(Direction::Down);
        }
        for row in 0..shape.height() {
            moves[row * width] ^= bit(Direction::Left);
            moves[row * width + width - 1] ^= bit(Direction::Right);
        }
        if metric == Metric::MultiTile {
            for cell in 0..cells {
                for direction in directions(moves[cell]) {
                    moves[cell] |= (moves[shape.step(cell, direction)] & bit(direction)) << 4;
                }
            }
        }
        legal
    }

    #[inline(always)]
    pub fn by_cell(&self) -> &[u8] {
        &self.0
    }

    pub fn allows(&self, cell: usize, direction: Direction) -> bool {
        self.0[cell] >> direction.index() & 1 == 1
    }

    /// As bits, the legal ways to begin a move after one toward `last`: not back, and not where that could have gone.
    #[inline(always)]
    pub fn onward(&self, cell: usize, last: Option<Direction>, metric: Metric) -> u8 {
        self.0[cell] & !last.map_or(0, |last| 1 << last.opposite().index()) & !free_steps(last, metric)
    }

    /// How many nodes a search may expand between looks at the clock. Big boards are slower to copy.
    pub fn clock_stride(&self) -> u64 {
        (65_536 / self.0.len() as u32).clamp(16, 1024).into()
    }

    /// The same, for a search whose nodes have a child for each whole move.
    pub fn best_first_stride(&self, shape: Shape, metric: Metric) -> u64 {
        self.clock_stride().div_ceil(metric.most_moves(shape).div_ceil(4) as u64)
    }
}

/// As a bit, the step that costs nothing after one toward `last`, since it only makes that move longer.
#[inline(always)]
pub(super) fn free_steps(last: Option<Direction>, metric: Metric) -> u8 {
    last.filter(|_| metric == Metric::MultiTile).map_or(0, |last| 1 << last.index())
}

/// The directions that have a bit in `moves`.
pub(super) fn directions(moves: u8) -> impl Iterator<Item = Direction> {
    in_order(Direction::ALL, moves)
}

/// The same, in `order`.
#[inline(always)]
pub(super) fn in_order(order: [Direction; 4], moves: u8) -> impl Iterator<Item = Direction> {
    order.into_iter().filter(move |direction| moves >> direction.index() & 1 == 1)
}
