//! A state of the flow's beam is only its latest moves. Each metric has its own record of them.

use super::field::Field;
use crate::approx::construct::{Spot, WorkingBoard};
use crate::puzzle::{Direction, Metric};

pub(in crate::approx) trait Trail: Copy + Default {
    const METRIC: Metric;
    /// The states of a beam may differ in this many moves. Older ones are settled.
    const UNSETTLED: u32;

    /// The trail before any move.
    fn starting_at(blank: Spot) -> Self;

    /// The code of the move that `age` others have followed.
    fn code(self, age: u32) -> u8;

    fn then(self, code: u8) -> Self;

    /// The bits of the newest moves.
    fn newest(self) -> u64;

    /// Makes on `grid` the move that `age` others have followed.
    fn play(self, age: u32, grid: &mut WorkingBoard);

    /// Leads a board from the end of this trail to that of another of the same length, by way of their common
    /// ancestor, and returns the blank's new cell. `places` is left stale unless it is `TRACKED`.
    fn lead<const TRACKED: bool>(
        self,
        to: Self,
        tiles: &mut Field<Spot>,
        places: &mut Field<Spot>,
        blank: Spot,
    ) -> Spot;

    /// A small number that looks random, to break ties.
    #[inline(always)]
    fn jitter(self) -> f32 {
        f32::from((self.newest().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16) / (1 << 18) as f32
    }
}

/// The latest 32 single-tile moves, the newest lowest. A code is the two bits of a direction.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::approx) struct Steps(u64);

impl Trail for Steps {
    const METRIC: Metric = Metric::SingleTile;
    const UNSETTLED: u32 = 30;

    fn starting_at(_: Spot) -> Self {
        Self(0)
    }

    #[inline(always)]
    fn code(self, age: u32) -> u8 {
        (self.0 >> (2 * age)) as u8 & 3
    }

    #[inline(always)]
    fn then(self, code: u8) -> Self {
        Self(self.0 << 2 | u64::from(code))
    }

    #[inline(always)]
    fn newest(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn play(self, age: u32, grid: &mut WorkingBoard) {
        grid.slide(Direction::from_index(self.code(age).into()));
    }

    #[inline(always)]
    fn lead<const TRACKED: bool>(
        self,
        to: Self,
        tiles: &mut Field<Spot>,
        places: &mut Field<Spot>,
        mut blank: Spot,
    ) -> Spot {
        let parted = (u64::BITS - (self.0 ^ to.0).leading_zeros()).div_ceil(2);
        let mut slide = |direction: u64| {
            let next = blank.step_by_index(direction as usize);
            pull::<TRACKED>(tiles, places, next, blank);
            blank = next;
        };
        // Inverting a move's bits gives its opposite.
        let mut back = !self.0;
        for _ in 0..parted {
            slide(back);
            back >>= 2;
        }
        let mut forth = to.0.rotate_right(2 * parted);
        for _ in 0..parted {
            forth = forth.rotate_left(2);
            slide(forth);
        }
        blank
    }
}

/// The latest 16 multi-tile moves, the newest first. A code is the column at which the blank stops, or the
/// row with [`ROW`](Self::ROW) added. Rows and columns alternate, so the code two moves older undoes a move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slides(u128);

impl Slides {
    const ROW: u8 = Spot::STRIDE as u8;

    #[inline(always)]
    pub fn is_next_vertical(self) -> bool {
        self.code(0) < Self::ROW
    }

    /// This trail, then the slide that ends at `blank`.
    #[inline(always)]
    pub fn ending_at(self, blank: Spot) -> Self {
        self.then(if self.is_next_vertical() { Self::ROW + blank.row() as u8 } else { blank.column() as u8 })
    }

    /// The direction and the length of the slide with this code.
    #[inline(always)]
    fn way(blank: Spot, code: u8) -> (Direction, usize) {
        let (from, to) =
            (if code < Self::ROW { blank.column() } else { blank.row() }, usize::from(code % Self::ROW));
        let ways = [[Direction::Down, Direction::Up], [Direction::Right, Direction::Left]];
        (ways[usize::from(code < Self::ROW)][usize::from(to < from)], from.abs_diff(to))
    }
}

impl Trail for Slides {
    const METRIC: Metric = Metric::MultiTile;
    const UNSETTLED: u32 = 13;

    fn starting_at(blank: Spot) -> Self {
        Self(0).ending_at(blank).ending_at(blank)
    }

    #[inline(always)]
    fn code(self, age: u32) -> u8 {
        self.0.to_le_bytes()[age as usize % 16]
    }

    #[inline(always)]
    fn then(self, code: u8) -> Self {
        Self(self.0 << 8 | u128::from(code))
    }

    #[inline(always)]
    fn newest(self) -> u64 {
        self.0 as u64
    }

    #[inline(always)]
    fn play(self, age: u32, grid: &mut WorkingBoard) {
        let (direction, length) = Self::way(grid.blank(), self.code(age));
        (0..length).for_each(|_| grid.slide(direction));
    }

    #[inline(always)]
    fn lead<const TRACKED: bool>(
        self,
        to: Self,
        tiles: &mut Field<Spot>,
        places: &mut Field<Spot>,
        mut blank: Spot,
    ) -> Spot {
        let parted = (u128::BITS - (self.0 ^ to.0).leading_zeros()).div_ceil(8);
        let mut slide = |code: u8| {
            let (direction, length) = Self::way(blank, code);
            for _ in 0..length {
                let next = blank.step(direction);
                pull::<TRACKED>(tiles, places, next, blank);
                blank = next;
            }
        };
        // The slides in which the two trails part are along one line, so one slide leads from end to end.
        (1..parted).for_each(|age| slide(self.code(age + 1)));
        (0..parted).rev().for_each(|age| slide(to.code(age)));
        blank
    }
}

#[inline(always)]
pub(in crate::approx) fn pull<const TRACKED: bool>(
    tiles: &mut Field<Spot>,
    places: &mut Field<Spot>,
    from: Spot,
    to: Spot,
) {
    let tile = tiles[from];
    tiles[to] = tile;
    if TRACKED {
        places[tile] = to;
    }
}
