//! The way from a tile's cell to its home, and what is looked up for it.

use crate::approx::construct::Spot;
use crate::puzzle::Direction;

/// The score tells shifts apart up to this many rows and columns.
pub(super) const REACH: i32 = 3;
const SPOTS: usize = Spot::STRIDE * Spot::STRIDE;
/// Steps beyond this many count twice in a debt, so that far tiles are not left for last.
const NEAR: i32 = 3;

/// Rows and columns.
pub(super) type Offset = (i32, i32);

pub(super) fn offset_of(direction: Direction) -> Offset {
    let (rows, columns) = direction.offset();
    (rows as i32, columns as i32)
}

/// The number of `shift` among all those within `reach`, after it is cut to that.
pub(super) fn number((rows, columns): Offset, reach: i32) -> usize {
    let cut = |steps: i32| steps.clamp(-reach, reach) + reach;
    (cut(rows) * (2 * reach + 1) + cut(columns)) as usize
}

/// All shifts within `reach`, in the order of their numbers.
pub(super) fn within(reach: i32) -> impl Iterator<Item = Offset> {
    (-reach..=reach).flat_map(move |rows| (-reach..=reach).map(move |columns| (rows, columns)))
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shift {
    /// Its number within [`REACH`].
    pub kind: u8,
    /// Its number within one step more, which also tells its kind after a move.
    pub wide_kind: u8,
    /// 1 unless the tile is home.
    pub strays: u8,
    /// About its steps after the first.
    pub excess: u8,
}

pub(super) struct Shifts(Box<[Shift; SPOTS]>);

impl Shifts {
    pub fn new() -> Self {
        let mut shifts = Box::new([Shift::default(); SPOTS]);
        let half = Spot::STRIDE as i32 / 2;
        for (index, shift) in (0..).zip(shifts.iter_mut()) {
            // Shifts of over half a stride pass for others. That only misleads the search.
            let wrapped = |steps: i32| (steps + half) % (2 * half) - half;
            let (rows, columns) = (wrapped((index + half) / (2 * half)), wrapped(index));
            let steps = rows.abs() + columns.abs();
            *shift = Shift {
                kind: number((rows, columns), REACH) as u8,
                wide_kind: number((rows, columns), REACH + 1) as u8,
                strays: u8::from(steps > 0),
                excess: ((steps - 1).max(0) + (steps - NEAR).max(0)) as u8,
            };
        }
        Self(shifts)
    }

    #[inline(always)]
    pub fn between(&self, place: Spot, home: Spot) -> Shift {
        self.0[home.index().wrapping_sub(place.index()) % SPOTS]
    }
}
