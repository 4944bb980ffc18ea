//! Leads a path to strays that it does not pass.

use super::gap::Gap;
use super::route::{Route, places};
use crate::approx::construct::Spot;
use crate::puzzle::{Direction, Random, undone};

/// Adds a way to a near stray that is out of the path's reach, and back. That changes nothing until a splice at its tip.
pub(super) fn add_spur(gap: &Gap, path: &mut Vec<Direction>, random: &mut Random) {
    let shape = gap.shape;
    let cell = |place: Spot| (place.row() - 1) * shape.width() + place.column() - 1;
    let mut times = vec![None; shape.cells()];
    (0u32..).zip(places(gap.blank, path)).for_each(|(time, place)| times[cell(place)] = Some(time));
    let Some(nearest) = shape.nearest_sources(|cell| times[cell].is_some()) else { return };
    let spurs = gap.strays().map(|tip| (Spot::of_cell(shape, nearest[cell(tip)].into()), tip));
    // Chance keeps one stubborn stray from holding up the rest.
    let length = |(root, tip): &(Spot, Spot)| root.distance(*tip) * (8 + random.below(8));
    let Some((root, tip)) = spurs.filter(|(root, tip)| root.distance(*tip) > Gap::REACH).min_by_key(length)
    else {
        return;
    };
    let mut spur = Route::new(root, Vec::new());
    spur.go_to(tip);
    spur.moves.pop();
    let time = times[cell(root)].unwrap_or_default() as usize;
    path.splice(time..time, [spur.moves.clone(), undone(&spur.moves)].concat());
}
