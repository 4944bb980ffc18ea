//! Takes one tile across the board, with the blank circling it.

use super::{Spot, WorkingBoard};
use crate::puzzle::Direction::{self, Down, Left, Right, Up};

/// The eight cells around a tile are numbered clockwise from the one above it. This is the move from
/// each to the next.
const CLOCKWISE: [Direction; 8] = [Right, Down, Down, Left, Left, Up, Up, Right];

/// The number of the ring's cell on that side of the tile.
fn ring_side(direction: Direction) -> u32 {
    [4, 6, 2, 0][direction.index()]
}

/// The number of `spot` in the ring around `centre`, if it is there.
fn ring_number(centre: Spot, spot: Spot) -> Option<u32> {
    let row = (spot.row() + 1).wrapping_sub(centre.row());
    let column = (spot.column() + 1).wrapping_sub(centre.column());
    (row < 3 && column < 3).then(|| [[7, 0, 1], [6, 0, 2], [5, 4, 3]][row][column])
}

/// A walk round a tile, and then the step that the tile takes.
#[derive(Clone, Copy)]
struct Arc {
    length: u32,
    clockwise: bool,
    push: Direction,
}

impl WorkingBoard {
    /// Brings `tile` to `target` through open cells.
    pub(super) fn escort(&mut self, tile: Spot, target: Spot) {
        while self.place_of(tile) != target {
            self.push(tile, target);
        }
    }

    /// Moves `tile` one cell nearer to `target`, by the way that the blank reaches soonest.
    #[inline]
    pub(super) fn push(&mut self, tile: Spot, target: Spot) {
        let place = self.place_of(tile);
        let ways = place.ways_to(target).map(|way| way.filter(|&way| self.is_open(place.step(way))));
        let mut at = ring_number(place, self.blank()).unwrap_or_else(|| self.approach(place, ways));

        let open = self.open_ring(place).rotate_right(at);
        let (ahead, behind) = (open.trailing_ones() - 1, open.leading_ones());
        let mut best = Arc { length: u32::MAX, clockwise: true, push: Up };
        for push in ways.into_iter().flatten() {
            let length = ring_side(push).wrapping_sub(at) % 8;
            if length <= ahead && length < best.length {
                best = Arc { length, clockwise: true, push };
            }
            if 8 - length <= behind && 8 - length < best.length {
                best = Arc { length: 8 - length, clockwise: false, push };
            }
        }
        assert!(best.length < 8, "a region three cells deep leaves a way round every tile");

        for _ in 0..best.length {
            if best.clockwise {
                self.slide(CLOCKWISE[at as usize]);
                at = (at + 1) % 8;
            } else {
                at = (at + 7) % 8;
                self.slide(CLOCKWISE[at as usize].opposite());
            }
        }
        self.slide(best.push.opposite());
    }

    /// A bit for each open cell of the ring around `centre`.
    #[inline]
    fn open_ring(&self, centre: Spot) -> u8 {
        let (mut spot, mut open) = (centre.step(Up), 0);
        for (number, direction) in CLOCKWISE.into_iter().enumerate() {
            open |= u8::from(self.is_open(spot)) << number;
            spot = spot.step(direction);
        }
        open
    }

    /// Walks the blank into the ring around `place`, and returns its number there.
    fn approach(&mut self, place: Spot, ways: [Option<Direction>; 2]) -> u32 {
        let fronts = ways.into_iter().flatten().map(|way| place.step(way));
        let front = fronts.min_by_key(|front| front.distance(self.blank())).unwrap_or(place);
        loop {
            self.step_toward(front);
            if let Some(number) = ring_number(place, self.blank()) {
                return number;
            }
        }
    }

    /// Moves the blank one cell nearer to `target`. Of two ways, it takes the one that does more for
    /// the tile that it displaces.
    #[inline]
    pub(super) fn step_toward(&mut self, target: Spot) {
        let blank = self.blank();
        let gain = |way: Direction| {
            let home = self.tile_at(blank.step(way));
            let rows = home.row() as isize - blank.row() as isize;
            let columns = home.column() as isize - blank.column() as isize;
            [-rows, columns, -columns, rows][way.index()]
        };
        let way = match blank.ways_to(target).map(|way| way.filter(|&way| self.is_open(blank.step(way)))) {
            [Some(a), Some(b)] => Some(if gain(a) >= gain(b) { a } else { b }),
            [a, b] => a.or(b),
        };
        self.slide(way.expect("closed cells lie along the region's edge, so one way is open"));
    }
}
