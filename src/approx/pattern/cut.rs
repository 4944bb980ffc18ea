//! Ends a path where the pattern is first met.

use crate::puzzle::{Direction, PatternProblem};

/// Drops the legal `moves` that follow the first board that matches.
pub(in crate::approx) fn cut_where_met(
    pattern: &PatternProblem,
    mut moves: Vec<Direction>,
) -> Vec<Direction> {
    let (shape, wanted) = (pattern.shape(), pattern.colouring().wanted());
    let is_wrong = |cell: usize, colour: u16| usize::from(wanted[cell].is_some_and(|it| it != colour));
    let (mut colours, mut blank) = (pattern.colours().to_vec(), pattern.blank());
    let mut wrong: usize = colours.iter().enumerate().map(|(cell, &colour)| is_wrong(cell, colour)).sum();
    let needed = moves.iter().take_while(|&&direction| {
        if wrong == 0 {
            return false;
        }
        let next = shape.step(blank, direction);
        let colour = colours[next];
        wrong += is_wrong(blank, colour) + is_wrong(next, 0);
        wrong -= is_wrong(blank, 0) + is_wrong(next, colour);
        (colours[blank], blank) = (colour, next);
        true
    });
    let length = needed.count();
    moves.truncate(length);
    moves
}
