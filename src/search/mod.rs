//! Searches for shortest solutions. Each knows a `Heuristic`, not which one.

mod astar;
mod bfs;
mod counting;
mod depth_first;
mod ida;
mod leads;

mod parallel;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use astar::a_star;
pub(crate) use bfs::breadth_first;
pub(crate) use counting::SolutionGraph;
pub(crate) use ida::{IdaStar, Iteration};

use crate::puzzle::{Direction, Shape};

/// What the searches of one problem have shown so far. It stays true when one of them is cut short.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Proof {
    /// No solution is shorter. It has the parity of every solution's length.
    pub lower_bound: usize,
    pub nodes_expanded: u64,
}

impl Proof {
    /// With what one more search has shown.
    fn with(self, bound: u32, nodes: u64) -> Self {
        Self {
            lower_bound: self.lower_bound.max(bound as usize),
            nodes_expanded: self.nodes_expanded + nodes,
        }
    }
}

/// For each cell, the blank's legal moves as bits by direction.
struct LegalMoves(smallvec::SmallVec<[u8; 32]>);

impl LegalMoves {
    fn new(shape: Shape) -> Self {
        let bit = |direction: Direction| 1 << direction.index();
        let (width, cells) = (shape.width(), shape.cells());
        let mut legal = Self(smallvec::smallvec![0b1111; cells]);
        let moves = legal.0.as_mut_slice();
        for column in 0..width {
            moves[column] ^= bit(Direction::Up);
            moves[cells - 1 - column] ^= bit(Direction::Down);
        }
        for row in 0..shape.height() {
            moves[row * width] ^= bit(Direction::Left);
            moves[row * width + width - 1] ^= bit(Direction::Right);
        }
        legal
    }

    #[inline(always)]
    fn by_cell(&self) -> &[u8] {
        &self.0
    }

    /// The legal moves that do not undo `last`, as bits.
    #[inline(always)]
    fn onward_bits(&self, cell: usize, last: Option<Direction>) -> u8 {
        self.0[cell] & !last.map_or(0, |last| 1 << last.opposite().index())
    }
    #[inline(always)]
    fn onward(&self, cell: usize, last: Option<Direction>) -> impl Iterator<Item = Direction> + use<> {
        let mut bits = self.onward_bits(cell, last);
        std::iter::from_fn(move || {
            let direction = (bits != 0).then(|| Direction::from_index(bits.trailing_zeros() as usize));
            bits &= bits.wrapping_sub(1);
            direction
        })
    }
}

/// How many nodes a search may expand between looks at the clock. Big boards are slower to copy.
fn clock_stride(shape: Shape) -> u64 {
    (65_536 / shape.cells() as u64).clamp(16, 1024)
}
