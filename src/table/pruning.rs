//! A finite automaton over moves that cuts paths which an earlier one makes redundant (Taylor and Korf, 1993).

use std::sync::Arc;

use crate::puzzle::Direction;

/// It accepts at least one shortest path between any two boards.
#[derive(Clone, Debug)]
pub(crate) struct Pruning {
    /// For each state and direction, the next state.
    pub(super) next: Arc<[[u32; 4]]>,
}

impl Pruning {
    /// The state before any move.
    pub const START: u32 = 0;
    /// In place of a next state: this move is redundant.
    pub const CUT: u32 = u32::MAX;

    /// Cuts only a move that undoes the last, so it keeps every shortest path.
    pub fn reversals_only() -> Self {
        let after = |last: Option<Direction>| {
            Direction::ALL
                .map(|next| if last == Some(next.opposite()) { Self::CUT } else { next.index() as u32 + 1 })
        };
        Self { next: [None].into_iter().chain(Direction::ALL.map(Some)).map(after).collect() }
    }

    /// The next states, by direction.
    #[inline(always)]
    pub fn after(&self, state: u32) -> [u32; 4] {
        self.next[state as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, state: u32) {
        crate::sys::prefetch(&self.next, state as usize);
    }

    pub(super) fn states(&self) -> usize {
        self.next.len()
    }

    /// Writes each next state as its `width` lowest bytes.
    pub(super) fn write(&self, bytes: &mut [u8], width: usize) {
        for (bytes, state) in bytes.chunks_exact_mut(width).zip(self.next.as_flattened()) {
            bytes.copy_from_slice(&state.to_le_bytes()[..width]);
        }
    }

    pub(super) fn read(bytes: &[u8], width: usize) -> Option<Self> {
        let cut = Self::CUT >> (32 - 8 * width);
        let numbers = bytes
            .chunks_exact(width)
            .map(|bytes| bytes.iter().rfold(0, |high, &low| high << 8 | u32::from(low)));
        let states: Vec<u32> = numbers.map(|state| if state == cut { Self::CUT } else { state }).collect();
        let next = Arc::<[_]>::from(states.as_chunks().0);
        let valid = |&state: &u32| state == Self::CUT || (state as usize) < next.len();
        (!next.is_empty() && states.iter().all(valid)).then_some(Self { next })
    }
}
