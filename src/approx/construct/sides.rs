//! The order in which the sides of a pattern are taken off, so that free cells cost next to nothing.

use super::{Line, Region, Spot};
use crate::puzzle::Direction::{self, Down, Left, Right, Up};

/// The lines that shrink `region` to a 2x2 square around `keep`, each with what it leaves.
pub(super) fn plan(
    region: Region,
    keep: Spot,
    mut blank: Spot,
    wants_tile: impl Fn(Spot) -> bool,
) -> Vec<(Line, Region)> {
    let mut sides = Sides { region, keep, in_row: [0; Spot::STRIDE], in_column: [0; Spot::STRIDE] };
    for spot in region.spots().filter(|&spot| wants_tile(spot)) {
        sides.in_row[spot.row()] += 1;
        sides.in_column[spot.column()] += 1;
    }
    let peel = || {
        let ranked =
            Direction::ALL.into_iter().filter_map(|inward| Some((sides.rank(inward, blank)?, inward)));
        let inward = ranked.min()?.1;
        let line = sides.region.take_side(inward, blank);
        for spot in line.spots().filter(|&spot| wants_tile(spot)) {
            sides.in_row[spot.row()] -= 1;
            sides.in_column[spot.column()] -= 1;
            blank = spot;
        }
        blank = sides.region.nearest_to(blank);
        Some((line, sides.region))
    };
    std::iter::from_fn(peel).collect()
}

/// The rectangle that is not yet taken off, and where in it tiles are wanted.
struct Sides {
    region: Region,
    /// A cell in which the blank may end. It is never taken off.
    keep: Spot,
    /// How many of the region's cells want a tile, by row.
    in_row: [u8; Spot::STRIDE],
    in_column: [u8; Spot::STRIDE],
}

impl Sides {
    /// First comes the side that is nearest to a wanted cell, then that with fewer free cells, since a needed tile in
    /// one must be moved out. Then the shorter, then that nearer to the blank. `None` if it must stay.
    fn rank(&self, inward: Direction, blank: Spot) -> Option<[usize; 4]> {
        let Region { top, bottom, left, right } = self.region;
        let (edge, counts, across): (_, _, fn(Spot) -> usize) = match inward {
            Down => (top, &self.in_row[top..=bottom], Spot::row),
            Up => (bottom, &self.in_row[top..=bottom], Spot::row),
            Right => (left, &self.in_column[left..=right], Spot::column),
            Left => (right, &self.in_column[left..=right], Spot::column),
        };
        let length = self.region.cells() / counts.len();
        let wanted_at = |depth: usize| {
            usize::from(counts[if matches!(inward, Down | Right) { depth } else { counts.len() - 1 - depth }])
        };
        let gap = (0..counts.len()).take_while(|&depth| wanted_at(depth) == 0).count();
        let free_quarters = 4 * (length - wanted_at(0)) / length;
        let rank = [gap, free_quarters, length, across(blank).abs_diff(edge)];
        (counts.len() > 2 && across(self.keep) != edge).then_some(rank)
    }
}
