//! Moves of the blank with no board under it.

use crate::approx::construct::Spot;
use crate::puzzle::Direction;

#[derive(Debug)]
pub(super) struct Route {
    end: Spot,
    pub moves: Vec<Direction>,
}

impl Route {
    /// Goes on from `moves`, which lead to `end`.
    pub fn new(end: Spot, moves: Vec<Direction>) -> Self {
        Self { end, moves }
    }

    /// A move that undoes the last takes that off the route.
    pub fn go(&mut self, direction: Direction) {
        self.end = self.end.step(direction);
        if self.moves.pop_if(|last| *last == direction.opposite()).is_none() {
            self.moves.push(direction);
        }
    }

    /// Goes by a shortest way, on a diagonal where it can.
    pub fn go_to(&mut self, stop: Spot) {
        while self.end != stop {
            self.end.ways_to(stop).into_iter().flatten().for_each(|direction| self.go(direction));
        }
    }
}

/// The blank's cell before `moves`, and after each.
pub(super) fn places(start: Spot, moves: &[Direction]) -> impl Iterator<Item = Spot> {
    let later = moves.iter().scan(start, |place, &direction| {
        *place = place.step(direction);
        Some(*place)
    });
    std::iter::once(start).chain(later)
}
