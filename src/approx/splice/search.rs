//! Looks for other ways across a gap than the one that the path takes.

use super::beam::{GapBeam, State};
use super::gap::Gap;
use super::prices::Prices;
use super::route::Route;
use crate::approx::Check;
use crate::budget::Limit;
use crate::puzzle::Direction;

/// So many of the ways that arrive are priced exactly.
const FINALISTS: usize = 3;
/// The beam knows nothing of parity. So a way stays in the running if it seems dearer by less than so many steps of that.
const PARITY_SLACK: f32 = 0.4;
/// About what a step costs that goes straight home, whatever tile it moves.
const BLIND_STEP: f32 = 4.0;

/// Ways across `gap` that may cost less than `own`. They may be far longer, if they mend much.
pub(super) fn rivals(
    gap: &mut Gap,
    beam: &mut GapBeam,
    own: &[Direction],
    prices: &Prices,
    patience: u16,
    salt: u32,
    check: Check,
) -> Result<Vec<Vec<Direction>>, Limit> {
    let (owed, left, home) = (gap.debt, gap.after(own, |gap| gap.debt), gap.blank_home);
    let mut to_beat = own.len() as f32 + prices.roughly(left.since(owed));
    let slack = 0.01 + if left.strays > 0 { PARITY_SLACK * prices.parity } else { 0.0 };
    let (mut arrivals, mut furthest) = (Vec::<State>::new(), beam.begin(gap, salt));
    let ending = loop {
        let leader = beam.deepen(gap, prices);
        for state in beam.states().iter().filter(|state| state.blank == home) {
            if state.cost < to_beat + slack && arrivals.iter().all(|known| known.hash != state.hash) {
                to_beat = to_beat.min(state.cost);
                arrivals.push(*state);
            }
        }
        if leader.cost < furthest.cost {
            furthest = leader;
        }
        let is_hopeless = f32::from(leader.depth) - prices.roughly(owed) >= to_beat;
        let is_stalled = leader.depth - furthest.depth > patience || leader.depth == u16::MAX;
        let ending = check();
        if ending.is_err() || is_hopeless || is_stalled {
            break ending;
        }
    };
    beam.end(gap);
    ending?;
    arrivals.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let is_promising = furthest.cost + BLIND_STEP * (furthest.blank.distance(home) as f32) < to_beat;
    let finished = |state: &State| {
        let mut route = Route::new(state.blank, beam.path_to(state));
        route.go_to(home);
        route.moves
    };
    Ok(arrivals.iter().take(FINALISTS).chain(is_promising.then_some(&furthest)).map(finished).collect())
}
