//! The puzzle between two points of a path.
//!
//! Its start is the board that the moves before the first point make. Its goal is the board from which the moves
//! after the second would solve the problem. Either point moves in constant time.

use super::shift::{Shift, Shifts};
use crate::approx::construct::Spot;
use crate::approx::flow::Field;
use crate::puzzle::{Direction, Problem, Shape};

/// A bit for each cell, by rows.
type Cells = [u128; Spot::STRIDE];

/// How far a board is from solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Debt {
    /// The tiles that are not home.
    pub strays: i32,
    /// About their steps after the first.
    pub excess: i32,
}

impl Debt {
    /// What is added when a tile's shift changes.
    #[inline(always)]
    pub fn of_change(before: Shift, after: Shift) -> Self {
        Self {
            strays: i32::from(after.strays) - i32::from(before.strays),
            excess: i32::from(after.excess) - i32::from(before.excess),
        }
    }

    pub fn since(self, before: Self) -> Self {
        Self { strays: self.strays - before.strays, excess: self.excess - before.excess }
    }
}

pub(super) struct Gap<'a> {
    pub shape: Shape,
    /// The home of each cell's tile. The blank's cell and those off the board hold themselves.
    pub tiles: Box<Field<Spot>>,
    /// Where the tile for each home is.
    pub places: Box<Field<Spot>>,
    pub blank: Spot,
    pub blank_home: Spot,
    pub debt: Debt,
    strays: Cells,
    shifts: &'a Shifts,
}

impl<'a> Gap<'a> {
    /// A search can mend the strays that are this close to its way.
    pub const REACH: usize = 2;
    pub const BYTES: usize = 2 * size_of::<Field<Spot>>();

    pub fn new(problem: &Problem, shifts: &'a Shifts) -> Self {
        let (shape, (mut tiles, places)) = (problem.shape(), (Field::new(), Field::new()));
        let spot = |cell| Spot::of_cell(shape, cell);
        (0..).zip(tiles.as_mut_slice()).for_each(|(index, tile)| *tile = Spot::new(0, index));
        let (blank, blank_home) = (spot(problem.blank()), spot(problem.layout().blank_home));
        let (debt, strays) = (Debt::default(), [0; Spot::STRIDE]);
        let mut gap = Self { shape, tiles, places, blank, blank_home, debt, strays, shifts };
        for (cell, &home) in problem.homes().iter().enumerate().filter(|&(cell, _)| cell != problem.blank()) {
            gap.put(spot(cell), spot(home.into()));
        }
        gap
    }

    #[inline(always)]
    pub fn is_on_board(&self, place: Spot) -> bool {
        (place.row().wrapping_sub(1) < self.shape.height())
            & (place.column().wrapping_sub(1) < self.shape.width())
    }

    pub fn shift_at(&self, place: Spot) -> Shift {
        self.shifts.between(place, self.tiles[place])
    }

    fn hold(&mut self, place: Spot, home: Spot) {
        let change = Debt::of_change(self.shift_at(place), self.shifts.between(place, home));
        self.debt.strays += change.strays;
        self.debt.excess += change.excess;
        self.strays[place.row()] ^= u128::from(change.strays != 0) << place.column();
        self.tiles[place] = home;
    }

    fn put(&mut self, place: Spot, home: Spot) {
        self.hold(place, home);
        self.places[home] = place;
    }

    /// Makes a move on the start.
    pub fn slide(&mut self, direction: Direction) {
        let next = self.blank.step(direction);
        self.put(self.blank, self.tiles[next]);
        self.hold(next, next);
        self.blank = next;
    }

    /// Makes a move on the goal.
    pub fn slide_goal(&mut self, direction: Direction) {
        let next = self.blank_home.step(direction);
        self.put(self.places[next], self.blank_home);
        self.blank_home = next;
    }

    /// Shows `look` the gap that `moves` would leave.
    pub fn after<T>(&mut self, moves: &[Direction], look: impl FnOnce(&Self) -> T) -> T {
        moves.iter().for_each(|&direction| self.slide(direction));
        let seen = look(self);
        moves.iter().rev().for_each(|direction| self.slide(direction.opposite()));
        seen
    }

    /// Exchanges the start and the goal, once the blank is home.
    pub fn reverse(&mut self) {
        let strays: Vec<_> = self.strays().map(|place| (self.tiles[place], place)).collect();
        strays.into_iter().for_each(|(place, home)| self.put(place, home));
    }

    /// The cells whose tiles are not home.
    pub fn strays(&self) -> impl Iterator<Item = Spot> {
        (1..=self.shape.height()).flat_map(|row| {
            let mut columns = self.strays[row];
            std::iter::from_fn(move || {
                let column = (columns != 0).then(|| columns.trailing_zeros())?;
                columns &= columns - 1;
                Some(Spot::new(row, column as usize))
            })
        })
    }

    /// Whether a stray is within [`REACH`](Self::REACH) of `place`.
    pub fn has_stray_near(&self, place: Spot) -> bool {
        let rows = (place.row() + Spot::STRIDE - 2..).zip([0b00100, 0b01110, 0b11111, 0b01110, 0b00100]);
        rows.into_iter()
            .any(|(row, columns)| self.strays[row % Spot::STRIDE] << 2 >> place.column() & columns != 0)
    }

    /// Once the blank is home, shows `look` the length of each cycle of strays, and the sums of their rows and columns.
    pub fn for_each_cycle(&self, mut look: impl FnMut(usize, (usize, usize))) {
        let mut unseen = self.strays;
        for mut place in self.strays() {
            let (mut length, mut rows, mut columns) = (0, 0, 0);
            while unseen[place.row()] >> place.column() & 1 == 1 {
                unseen[place.row()] ^= 1 << place.column();
                (length, rows, columns) = (length + 1, rows + place.row(), columns + place.column());
                place = self.tiles[place];
            }
            if length > 0 {
                look(length, (rows, columns));
            }
        }
    }
}
