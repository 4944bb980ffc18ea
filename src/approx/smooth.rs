//! Smooth boards, on which tiles are far from home but still beside their neighbours: mirrored, turned or transposed.
//!
//! The pull on their tiles has no curl, so no short loop of the blank gains anything until it has stirred them. The
//! learned beam and the flow both have numbers of their own for them.

use crate::puzzle::Problem;

/// Small and thin boards never count, since a beam stirs them in a few moves.
pub(super) fn is_smooth(problem: &Problem) -> bool {
    let (shape, homes) = (problem.shape(), problem.homes());
    let are_neighbours =
        |pair: &&[u16]| shape.neighbours(pair[0].into()).any(|(_, cell)| cell == usize::from(pair[1]));
    shape.width().min(shape.height()) >= 8
        && problem.manhattan() >= 3 * shape.cells()
        && 2 * homes.windows(2).filter(are_neighbours).count() > shape.cells()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::approx::train::boards::{layout, patterned, scramble};
    use crate::puzzle::{Random, Shape};

    #[test]
    fn patterns_are_smooth_and_scrambles_are_not() {
        let random = &mut Random::new(1);
        for (width, height) in [(8, 8), (20, 20), (9, 30)].repeat(20) {
            let layout = layout(Shape::new(width, height).unwrap(), random);
            assert!(is_smooth(&patterned(layout, random)));
            assert!(!is_smooth(&scramble(layout, random)) && !is_smooth(&Problem::solved(layout)));
        }
    }
}
