//! Which boards can reach each other (Johnson and Story, 1879).

use super::{Board, Goal, Puzzle};

pub(super) fn can_reach(start: &Board, goal: &Board) -> bool {
    if start.shape().is_line() {
        return without_blank(start).eq(without_blank(goal));
    }
    parity(start) == parity(goal)
}

impl Board {
    /// How far its tiles are from their cells in `goal`, in all. Both have distinct tiles and one size.
    pub(crate) fn displacement(&self, goal: &Self) -> usize {
        let homes = goal.cells_by_tile();
        let tiles = self.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        tiles.map(|(cell, &tile)| self.shape().distance(cell, homes[usize::from(tile)].into())).sum()
    }
}

fn without_blank(board: &Board) -> impl Iterator<Item = &u16> {
    board.tiles().iter().filter(|&&tile| tile != 0)
}

/// A move swaps two cells and takes the blank one step, so the sum of those parities never changes.
fn parity(board: &Board) -> bool {
    (permutation_parity(board.tiles()) + board.shape().distance(board.blank(), 0)) % 2 == 1
}

fn permutation_parity(tiles: &[u16]) -> usize {
    if tiles.len() <= 16 {
        // Counting inversions has no branch to mispredict, which matters at this size.
        let (mut inversions, mut seen) = (0, 0u32);
        for &tile in tiles {
            inversions ^= seen >> tile;
            seen |= 1 << tile;
        }
        return inversions.count_ones() as usize % 2;
    }
    let (mut tiles, mut swaps) = (tiles.to_vec(), 0);
    for cell in 0..tiles.len() {
        while usize::from(tiles[cell]) != cell {
            let home = usize::from(tiles[cell]);
            tiles.swap(cell, home);
            swaps += 1;
        }
    }
    swaps % 2
}

pub(super) fn explain(puzzle: &Puzzle) -> String {
    if let Some(lacking) = puzzle.lacking_tile() {
        return format!("No sequence of moves reaches the goal: {lacking}.");
    }
    let (start, shape) = (puzzle.start(), puzzle.shape());
    let reason = if shape.cells() == 4 && !shape.is_line() && !puzzle.is_plain() {
        "On 2x2 the tiles can only go round, and the goal has them in another order"
    } else if shape.is_line() {
        "Tiles in a single row or column can never pass each other, and the goal has them in another order"
    } else {
        "No sequence of moves reaches the goal: the boards differ in parity, as if two tiles had been \
         lifted out and swapped"
    };
    let reachable =
        Goal::WHOLE.into_iter().filter(|goal| !start.has_twins() && can_reach(start, &goal.board(shape)));
    let distance = |goal: Goal| start.displacement(&goal.board(shape));
    // The names are in order of how common they are, so a later one must be far nearer.
    match reachable.reduce(|first, later| if 2 * distance(later) < distance(first) { later } else { first }) {
        Some(goal) => format!("{reason}; this start can reach the {} goal.", goal.name()),
        None => format!("{reason}."),
    }
}
