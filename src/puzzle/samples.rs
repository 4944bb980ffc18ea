//! Seeded patterns for tests.

use std::collections::HashSet;

use super::{Board, PatternProblem, Puzzle, Random, Shape, Target};

/// A uniform start for the target whose cells want these tiles, by row and column. The last is the blank's unless free.
pub(crate) fn painted(
    random: &mut Random,
    shape: Shape,
    tile_at: impl Fn(usize, usize) -> Option<usize>,
) -> PatternProblem {
    let wanted = |cell| {
        let (row, column) = shape.row_and_column(cell);
        tile_at(row, column).map(|tile| if cell + 1 == shape.cells() { 0 } else { tile as u16 })
    };
    let target = Target::new(shape, &Vec::from_iter((0..shape.cells()).map(wanted))).unwrap();
    PatternProblem::normalise(&Puzzle::with_target(random.solvable_for(&target), target).unwrap()).unwrap().0
}

/// A solvable pattern of up to this many `colours`, with any share of free cells. Those may hide twins and the blank.
pub(crate) fn random_pattern(random: &mut Random, shape: Shape, colours: usize) -> PatternProblem {
    loop {
        let (colours, free_quarters) = (1 + random.below(colours), random.below(4));
        let paint = |&tile: &u16| if tile == 0 { 0 } else { 1 + (tile - 1) % colours as u16 };
        let tiles = Vec::from_iter(random.arrangement(shape).tiles().iter().map(paint));
        let cells =
            Vec::from_iter(tiles.iter().map(|&tile| (random.below(4) >= free_quarters).then_some(tile)));
        let mut start = Board::with_twins(shape, &tiles).unwrap();
        let steps = 10 * shape.cells() + random.below(2);
        start = match shape.is_line() || random.below(4) == 0 {
            true => random.walk(&start, steps / 7),
            false => start.rearranged(random.arrangement(shape).tiles().iter().map(|&it| it.into())),
        };
        let puzzle = Puzzle::with_target(start, Target::new(shape, &cells).unwrap()).unwrap();
        if let Some((pattern, _)) = PatternProblem::normalise(&puzzle) {
            return pattern;
        }
    }
}

/// In the single-tile metric, by a plain breadth-first search.
pub(crate) fn shortest_length(pattern: &PatternProblem) -> usize {
    let (mut level, mut seen, mut length) = (vec![pattern.clone()], HashSet::new(), 0);
    while !level.iter().any(PatternProblem::is_solved) {
        for parent in std::mem::take(&mut level) {
            for (direction, _) in parent.shape().neighbours(parent.blank()) {
                let mut child = parent.clone();
                child.slide(direction);
                level.extend(seen.insert(child.colours().to_vec()).then_some(child));
            }
        }
        length += 1;
    }
    length
}
