//! The children of a state in the multi-tile metric.

use super::{Expand, State, Steering, TrailBeam};
use crate::approx::construct::{Region, Spot};
use crate::approx::flow::pace::Pace;
use crate::approx::flow::trail::Slides;
use crate::puzzle::Direction;

const STATES_PER_CHECK: usize = 128;

/// Where one slide ends.
#[derive(Clone, Copy, Debug, Default)]
struct Stop {
    score: f32,
    /// The score with the guidance.
    rank: f32,
    /// The rank with the pressure.
    outlook: f32,
    blank: Spot,
    stage: u16,
}

/// A state has so many slides that only those near the best so far become children.
pub(in crate::approx::flow) struct Sieve {
    /// The slides of one state.
    stops: [Stop; Spot::STRIDE],
    /// How far behind a child may be.
    margin: f32,
}

impl Default for Sieve {
    fn default() -> Self {
        Self { stops: [Stop::default(); Spot::STRIDE], margin: 100.0 }
    }
}

/// How many stops of a state are listed, and the lowest outlook of its level so far.
struct Listed {
    count: usize,
    lowest: f32,
}

impl Expand for Slides {
    type Scratch = Sieve;

    #[inline(always)]
    fn expand<const STAGED: bool>(beam: &mut TrailBeam<Self>, steering: &Steering, pace: &Pace) -> usize {
        let (wanted, room) = (2 * pace.width() + 4, 4 * pace.width() + Spot::STRIDE);
        beam.make_room(room);
        let (mut count, mut listed) = (0, Listed { count: 0, lowest: f32::INFINITY });
        // Backward, because the cursor is still at the last level's far end.
        for index in (0..beam.live).rev() {
            let state = beam.states[index];
            beam.cursor.visit::<STAGED>(state.trail);
            listed.count = 0;
            if state.trail.is_next_vertical() {
                beam.list_stops::<STAGED>(state, Direction::Down, steering, &mut listed);
                beam.list_stops::<STAGED>(state, Direction::Up, steering, &mut listed);
            } else {
                beam.list_stops::<STAGED>(state, Direction::Left, steering, &mut listed);
                beam.list_stops::<STAGED>(state, Direction::Right, steering, &mut listed);
            }
            let Sieve { stops, margin } = &beam.scratch;
            let limit = listed.lowest + margin;
            for stop in stops[..listed.count].iter().filter(|stop| stop.outlook <= limit).take(room - count) {
                let Stop { score, rank, blank, stage, .. } = *stop;
                let toll = if STAGED { 0.0 } else { beam.tolls[blank] };
                beam.children[count] =
                    State { trail: state.trail.ending_at(blank), score: score + toll, blank, stage };
                beam.ranks[count] = rank + toll;
                count += 1;
            }
            // Any children will do for a pass that is about to end.
            if (index + 1) % STATES_PER_CHECK == 0 && pace.is_stopped() {
                break;
            }
        }
        beam.cursor.advance();
        let shortfall = (wanted as f32 - count as f32) / (wanted + count) as f32;
        beam.scratch.margin = (beam.scratch.margin * (1.0 + 0.3 * shortfall)).clamp(0.1, 1e4);
        // Every open cell has an open neighbour on each axis, and the first state's best stop is within the limit.
        count
    }
}

impl TrailBeam<'_, Slides> {
    /// A step changes nothing that a later step of its slide reads, so the cursor's board serves them all.
    #[inline(always)]
    fn list_stops<const STAGED: bool>(
        &mut self,
        parent: State<Slides>,
        direction: Direction,
        steering: &Steering,
        listed: &mut Listed,
    ) {
        let (mut blank, mut score) = (parent.blank, parent.score);
        for _ in 0..steering.reach {
            let next = blank.step(direction);
            if parent.stage >= self.open_until[next] {
                return;
            }
            let Self { energy, cursor, .. } = &*self;
            score += steering.friction
                + if STAGED {
                    energy.change::<true>(&cursor.tiles, blank, direction)
                } else {
                    energy.pull(&cursor.tiles, blank, direction)
                };
            blank = next;
            let mut child = State { score, blank, ..parent };
            let slid = Region::between(parent.blank, blank);
            let moved =
                |place: Spot| if slid.contains(place) { place.step(direction.opposite()) } else { place };
            let rank = if STAGED {
                self.guide(
                    &mut child,
                    steering,
                    moved,
                    #[inline(always)]
                    |stage, places| stage.slides_left(places, blank, !direction.is_vertical()),
                ) + child.score
            } else {
                score
            };
            let outlook = rank + steering.pressure * self.pressure.at(blank);
            self.scratch.stops[listed.count % Spot::STRIDE] =
                Stop { score: child.score, rank, outlook, blank, stage: child.stage };
            listed.count += 1;
            listed.lowest = if outlook < listed.lowest { outlook } else { listed.lowest };
        }
    }
}
