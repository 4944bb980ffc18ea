//! The children of a state in the single-tile metric.

use super::{Expand, State, Steering, TrailBeam};
use crate::approx::flow::pace::Pace;
use crate::approx::flow::trail::{Steps, Trail};
use crate::puzzle::Direction;

impl Expand for Steps {
    type Scratch = ();

    #[inline(always)]
    fn expand<const STAGED: bool>(beam: &mut TrailBeam<Self>, steering: &Steering, _: &Pace) -> usize {
        beam.make_room(3 * beam.live + 1);
        let mut count = 0;
        // Backward, because the cursor is still at the last level's far end.
        for index in (0..beam.live).rev() {
            let state = beam.states[index];
            beam.cursor.visit::<STAGED>(state.trail);
            beam.add_child::<STAGED>(state, Direction::Down, steering, &mut count);
            beam.add_child::<STAGED>(state, Direction::Left, steering, &mut count);
            beam.add_child::<STAGED>(state, Direction::Right, steering, &mut count);
            beam.add_child::<STAGED>(state, Direction::Up, steering, &mut count);
        }
        // Every open cell has two open neighbours, so the last state has a child.
        beam.cursor.advance(Direction::from_index(beam.children[count - 1].trail.code(0).into()));
        count
    }
}

impl TrailBeam<'_, Steps> {
    #[inline(always)]
    fn add_child<const STAGED: bool>(
        &mut self,
        parent: State<Steps>,
        direction: Direction,
        steering: &Steering,
        count: &mut usize,
    ) {
        let blank = parent.blank.step(direction);
        let goes_back = (self.unsettled > 0) & (parent.trail.code(0) == direction.opposite().index() as u8);
        let is_legal = !goes_back & (parent.stage < self.open_until[blank]);
        if STAGED && !is_legal {
            return;
        }
        let toll = if STAGED { 0.0 } else { self.tolls[blank] };
        let score =
            parent.score + self.energy.change::<STAGED>(&self.cursor.tiles, parent.blank, direction) + toll;
        let mut child =
            State { trail: parent.trail.then(direction.index() as u8), score, blank, stage: parent.stage };
        let moved = |place| if place == blank { parent.blank } else { place };
        let guidance = if STAGED {
            self.guide(
                &mut child,
                steering,
                moved,
                #[inline(always)]
                |stage, places| stage.moves_left(places, blank) as f32,
            )
        } else {
            0.0
        };
        // An illegal child is written too and then overwritten, which is faster than a branch.
        self.children[*count] = child;
        self.ranks[*count] = child.score + guidance;
        *count += usize::from(is_legal);
    }
}
