//! Pockets: a few misplaced tiles with only placed ones around them. The learned score cannot see that the blank
//! must come back for each, which on a large board takes hundreds of moves.

use crate::approx::score::model::MAX_SIDE;
use crate::approx::score::{Code, EncodedMove, Encoding};

/// A larger group of misplaced tiles is no pocket.
const MAX_TILES: usize = 20;
/// What a pocket adds to the score.
pub(super) const COST: i32 = 8 * 512 * 512;

/// How many more pockets there are after `step`. Only a tile that reaches or leaves its home closes or opens one.
#[inline]
pub(super) fn change(grid: &Encoding, board: &[Code], step: &EncodedMove) -> i32 {
    let (to, from) = (usize::from(step.blank_cell), usize::from(step.tile_cell));
    if step.home(board) + step.blank_origin == grid.goal[to] {
        count_beside(grid, board, to, from)
    } else if board[from] == grid.goal[from] {
        -count_beside(grid, board, from, to)
    } else {
        0
    }
}

/// The pockets next to `placed`, if its tile is there and the blank is at `blank`.
fn count_beside(grid: &Encoding, board: &[Code], placed: usize, blank: usize) -> i32 {
    let is_misplaced = |&cell: &usize| cell != placed && (cell == blank || board[cell] != grid.goal[cell]);
    let (mut pockets, mut seen) = (0, Cells::default());
    'groups: for first in grid.neighbours(placed).filter(is_misplaced) {
        let earlier = seen;
        if first == blank || !seen.insert(first) {
            continue;
        }
        let (mut group, mut size, mut visited) = ([first as u16; MAX_TILES], 1, 0);
        while visited < size {
            for cell in grid.neighbours(group[visited].into()).filter(is_misplaced) {
                // An earlier group that reaches this far was no pocket.
                if cell == blank || earlier.contains(cell) {
                    continue 'groups;
                }
                if seen.insert(cell) {
                    let Some(slot) = group.get_mut(size) else { continue 'groups };
                    (*slot, size) = (cell as u16, size + 1);
                }
            }
            visited += 1;
        }
        pockets += 1;
    }
    pockets
}

#[derive(Clone, Copy, Default)]
struct Cells([u64; MAX_SIDE.pow(2).div_ceil(64)]);

impl Cells {
    fn contains(&self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 != 0
    }

    /// Says whether the cell is new.
    fn insert(&mut self, cell: usize) -> bool {
        let is_new = !self.contains(cell);
        self.0[cell / 64] |= 1 << (cell % 64);
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Layout, Problem, Random, Shape};

    #[test]
    fn the_changes_add_up_to_the_pockets_of_the_board() {
        let (mut random, mut most) = (Random::new(1), 0);
        for (width, height) in [(9, 9), (18, 5)].repeat(20) {
            let layout = Layout { shape: Shape::new(width, height).unwrap(), blank_home: 40 };
            let (grid, mut problem, mut sum) = (Encoding::new(layout), Problem::solved(layout), 0);
            for _ in 0..100 {
                let ways: Vec<_> = layout.shape.neighbours(problem.blank()).collect();
                let direction = ways[random.below(ways.len())].0;
                sum += change(&grid, &grid.encode(&problem), grid.step(problem.blank(), direction.index()));
                problem.slide(direction);
                assert_eq!(sum as usize, pockets(&problem), "{problem:?}");
                most = most.max(sum);
            }
        }
        assert!(most >= 2);
    }

    fn pockets(problem: &Problem) -> usize {
        let is_loose = |&cell: &usize| cell == problem.blank() || usize::from(problem.homes()[cell]) != cell;
        let mut loose: Vec<usize> = (0..problem.shape().cells()).filter(is_loose).collect();
        let groups = std::iter::from_fn(|| {
            let (mut group, mut visited) = (vec![loose.pop()?], 0);
            while let Some(&cell) = group.get(visited) {
                let is_beside =
                    |other: &mut usize| problem.shape().neighbours(cell).any(|way| way.1 == *other);
                group.extend(loose.extract_if(.., is_beside));
                visited += 1;
            }
            Some(group)
        });
        groups.filter(|group| group.len() <= MAX_TILES && !group.contains(&problem.blank())).count()
    }
}
