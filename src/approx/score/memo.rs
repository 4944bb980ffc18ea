//! Remembers the last board on which each move was scored. The boards of a beam differ in few cells, so
//! mending that score is quicker than summing over all cells again.

use super::{Code, EncodedMove, Score};
use crate::budget::{Budget, Reservation};

const MAX_SLOTS: usize = 2048;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// The tile, its cell and the direction. Zero for an empty slot.
    key: u32,
    change: i32,
}

#[derive(Debug)]
pub(in crate::approx) struct Memo {
    slots: Vec<Slot>,
    /// A board for each slot.
    boards: Vec<Code>,
    _memory: Reservation,
}

impl Memo {
    /// For a beam of `width` boards, which have at least 16 cells. It is smaller if memory is short.
    pub fn new(cells: usize, width: usize, budget: Budget) -> Option<Self> {
        let bytes = size_of::<Slot>() + cells * size_of::<Code>();
        let slots = (4 * width).min(MAX_SLOTS).min(budget.memory().available() / 4 / bytes);
        let _memory = budget.memory().reserve(slots * bytes).ok().filter(|_| slots > 0)?;
        Some(Self { slots: vec![Slot::default(); slots], boards: vec![0; slots * cells], _memory })
    }

    /// The same as [`Score::change`].
    #[inline]
    pub fn change(&mut self, score: &Score, board: &[Code], step: &EncodedMove) -> i32 {
        let key = u32::from(step.home(board)) << 16
            | u32::from(step.tile_cell) << 3
            | u32::from(step.direction) << 1
            | 1;
        let index = ((key.wrapping_mul(0x9E37_79B9) >> 16) as usize * self.slots.len()) >> 16;
        let (slot, last) = (&mut self.slots[index], &mut self.boards[index * board.len()..][..board.len()]);
        let change = if slot.key == key {
            slot.change.wrapping_add(score.mend_change(last, board, step))
        } else {
            last.copy_from_slice(board);
            score.change(board, step)
        };
        *slot = Slot { key, change };
        change
    }
}
