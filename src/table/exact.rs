//! The distance of every solvable board, a byte each.

use super::flood::{Column, Fresh, Graph};
use super::order::{Order, factorial};
use crate::puzzle::{Layout, Shape};

pub(super) fn entries(cells: usize) -> usize {
    factorial(cells) / 2
}

/// Of two ranks that differ only in their lowest bit, one is unsolvable, so they share an entry. The blank
/// varies fastest: a sideways move keeps the order, and so mostly the cache line.
#[inline(always)]
pub(crate) fn exact_index(rank: u32, blank: usize, cells: usize) -> usize {
    (rank / 2) as usize * cells + blank
}

/// The solvable board of an entry: the rank and the order of its tiles, and its blank's cell.
#[inline(always)]
pub(super) fn board_at(Layout { shape, blank_home }: Layout, entry: u32) -> (u32, Order, usize) {
    let cells = shape.cells() as u32;
    let (even_rank, blank) = (entry / cells * 2, (entry % cells) as usize);
    // Each vertical move takes a tile past `width - 1` others.
    let rows = shape.row_and_column(blank).0 + shape.row_and_column(blank_home).0;
    let must_be_odd = rows * (shape.width() - 1) % 2 == 1;
    match Order::unrank(even_rank, shape.cells() - 1) {
        (order, odd) if odd == must_be_odd => (even_rank, order, blank),
        _ => (even_rank + 1, Order::unrank(even_rank + 1, shape.cells() - 1).0, blank),
    }
}

/// The solvable boards of a layout, and the moves between them.
pub(super) struct AllBoards(pub Layout);

impl Graph for AllBoards {
    fn shape(&self) -> Shape {
        self.0.shape
    }

    fn for_each_goal(&self, visit: &mut dyn FnMut(u32)) {
        visit(exact_index(0, self.0.blank_home, self.0.shape.cells()) as u32);
    }

    fn expand(&self, boards: &[Fresh], column: &mut Column) {
        let cells = self.0.shape.cells();
        for &board in boards {
            let (rank, order, _) = board_at(self.0, board.order * cells as u32 + u32::from(board.blank));
            column.add(
                (board, rank),
                |from, to| order.rank_change(from, to),
                |rank, blank| exact_index(rank, blank, cells),
            );
        }
    }
}
