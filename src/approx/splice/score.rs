//! The learned score: how unlikely it is that a random walk made a board.
//!
//! It is the Manhattan distance plus a weight for every two neighbours, by their shifts.

use std::sync::LazyLock;

use super::shift::{self, Offset, REACH, Shift, Shifts};
use crate::approx::construct::Spot;
use crate::approx::flow::Field;
use crate::puzzle::Direction;

pub(super) const NEIGHBOURS: [Offset; 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
/// The blank's kind follows those of the tiles.
pub(super) const BLANK: usize = ((2 * REACH + 1) * (2 * REACH + 1)) as usize;
pub(super) const KINDS: usize = BLANK + 1;
pub(super) const WEIGHTS: usize = KINDS * NEIGHBOURS.len() * KINDS;
/// A stored weight of this much stands for 1.
pub(super) const UNIT: f32 = 32.0;
/// A search counts this much of the square of a tile's steps beyond two, since far tiles are dear to fetch later.
const URGENCY: f32 = 0.06;
const PADDED_KINDS: usize = KINDS.next_power_of_two();
const WIDE_KINDS: usize = ((2 * REACH + 3) * (2 * REACH + 3)) as usize;

pub(super) static BUILT_IN: LazyLock<Score> =
    LazyLock::new(|| Score::new(include_bytes!("../score/weights/walks.bin"), URGENCY));

/// The index of the weight for a piece with a neighbour at `offset`. `None` if that is too far for a neighbour.
pub(super) fn pair(kind: usize, offset: Offset, other_kind: usize) -> Option<usize> {
    let neighbour = NEIGHBOURS.iter().position(|&known| known == offset)?;
    Some((kind * NEIGHBOURS.len() + neighbour) * KINDS + other_kind)
}

/// The cells beside a move of the blank, as offsets from the cell that it leaves.
#[inline(always)]
fn ring(direction: Direction) -> [Offset; 10] {
    let (rows, columns) = shift::offset_of(direction);
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 1), (2, -1), (2, 0), (2, 1)]
        .map(|(ahead, aside)| (ahead * rows + aside * columns, ahead * columns + aside * rows))
}

/// What one move of a tile with one shift adds to the score.
#[derive(Clone)]
struct Change {
    alone: f32,
    /// For each cell of the ring, by the kind of its tile.
    beside: [[f32; PADDED_KINDS]; 10],
}

pub(super) struct Score {
    pub shifts: Shifts,
    /// By direction, and then by the tile's wide kind.
    changes: Vec<Change>,
}

impl Score {
    /// Each byte is a signed weight, at the index that [`pair`] gives.
    pub fn new(weights: &[u8; WEIGHTS], urgency: f32) -> Self {
        let row = |kind, offset| pair(kind, offset, 0).map_or(&[0; KINDS][..], |at| &weights[at..][..KINDS]);
        let value = |weight: u8| f32::from(weight as i8) / UNIT;
        let far = |(rows, columns): Offset| {
            let steps = (rows.abs() + columns.abs()) as f32;
            let beyond = (steps - 2.0).max(0.0);
            steps + urgency * beyond * beyond
        };
        let mut changes = Vec::with_capacity(4 * WIDE_KINDS);
        for direction in Direction::ALL {
            let step @ (rows, columns) = shift::offset_of(direction);
            changes.extend(shift::within(REACH + 1).map(|before| {
                let after = (before.0 + rows, before.1 + columns);
                let (old, new) = (shift::number(before, REACH), shift::number(after, REACH));
                let steps = far(after) - far(before);
                let with_blank = value(row(new, step)[BLANK]) - value(row(BLANK, step)[old]);
                let mut change = Change { alone: steps + with_blank, beside: [[0.0; PADDED_KINDS]; 10] };
                for (sums, left) in change.beside.iter_mut().zip(ring(direction)) {
                    let entered = (left.0 - rows, left.1 - columns);
                    let terms =
                        [(new, left, 1.0), (BLANK, entered, 1.0), (BLANK, left, -1.0), (old, entered, -1.0)];
                    for (kind, offset, sign) in terms {
                        sums.iter_mut()
                            .zip(row(kind, offset))
                            .for_each(|(sum, &term)| *sum += sign * value(term));
                    }
                }
                change
            }));
        }
        Self { shifts: Shifts::new(), changes }
    }

    /// What a move of the blank adds to the score. `moved` is the shift that the tile in its way has now.
    #[inline(always)]
    pub fn change(&self, tiles: &Field<Spot>, blank: Spot, direction: Direction, moved: Shift) -> f32 {
        let change = &self.changes[direction.index() * WIDE_KINDS + usize::from(moved.wide_kind)];
        let mut sums = [change.alone, 0.0];
        for (index, offset) in ring(direction).into_iter().enumerate() {
            let place = blank.offset(offset);
            let kind = self.shifts.between(place, tiles[place]).kind;
            sums[index % 2] += change.beside[index][usize::from(kind) % PADDED_KINDS];
        }
        sums[0] + sums[1]
    }
}
