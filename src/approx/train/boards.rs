//! The unsolved boards that the trainer and the tuner learn from.

use crate::puzzle::{Board, Layout, Problem, Puzzle, Random, Shape};

/// Most goals have the blank in a corner, but a search from the goal back has it anywhere.
pub(in crate::approx) fn layout(shape: Shape, random: &mut Random) -> Layout {
    Layout { shape, blank_home: if random.below(2) == 0 { 0 } else { random.below(shape.cells()) } }
}

pub(in crate::approx) fn uniform(layout: Layout, random: &mut Random) -> Problem {
    unsolved(layout, |goal| random.solvable_board(goal))
}

/// Uniform, or one time in three at the end of a random walk.
pub(in crate::approx) fn scramble(layout: Layout, random: &mut Random) -> Problem {
    let cells = layout.shape.cells();
    unsolved(layout, |goal| {
        let length = cells * (2 + random.below(cells));
        if random.below(3) == 0 { random.walk(goal, length) } else { random.solvable_board(goal) }
    })
}

/// The goal mirrored, turned or transposed, with a few swaps of neighbours so that no two are alike.
pub(in crate::approx) fn patterned(layout: Layout, random: &mut Random) -> Problem {
    let (shape, width) = (layout.shape, layout.shape.width());
    // Mirrored boards are the hardest, and make up half of the squares.
    let symmetry = [1, 3, 2, 1, 3, 4, 5, 6][random.below(if width == shape.height() { 8 } else { 3 })];
    unsolved(layout, |goal| {
        let mut tiles = goal.tiles().to_vec();
        if symmetry & 1 != 0 {
            tiles.chunks_mut(width).for_each(<[u16]>::reverse);
        }
        if symmetry & 2 != 0 {
            tiles.reverse();
        }
        if symmetry & 4 != 0 {
            tiles = (0..tiles.len()).map(|cell| tiles[cell % width * width + cell / width]).collect();
        }
        for _ in 0..random.below(4) {
            let cell = random.below(tiles.len() - width);
            tiles.swap(cell, cell + width);
        }
        Board::new(shape, &tiles).expect("the tiles are a permutation")
    })
}

/// The first board made from the goal that can reach it, and is not the goal itself.
fn unsolved(layout: Layout, mut make: impl FnMut(&Board) -> Board) -> Problem {
    let mut tiles: Vec<u16> = (0..layout.shape.cells() as u16).collect();
    tiles.swap(0, layout.blank_home);
    let goal = Board::new(layout.shape, &tiles).expect("the tiles are a permutation");
    loop {
        let problem = Puzzle::new(make(&goal), goal.clone()).ok().as_ref().and_then(Problem::renumber);
        if let Some(problem) = problem.filter(|problem| !problem.is_solved()) {
            return problem;
        }
    }
}
