//! A finite automaton over moves that cuts paths which an earlier one makes redundant (Taylor and Korf, 1993).

use std::sync::Arc;

use crate::puzzle::Direction;

/// It accepts at least one shortest path between any two boards.
#[derive(Clone, Debug)]
pub(crate) struct Pruning {
    /// For each state and direction, the next state.
    pub(super) next: Arc<[[u16; 4]]>,
}

impl Pruning {
    /// The state before any move.
    pub const START: u16 = 0;
    /// In place of a next state: this move is redundant.
    pub const CUT: u16 = u16::MAX;
    pub(super) const STATE_BYTES: usize = 8;

    /// Cuts only a move that undoes the last, so it keeps every shortest path.
    pub fn reversals_only() -> Self {
        let after = |last: Option<Direction>| {
            Direction::ALL
                .map(|next| if last == Some(next.opposite()) { Self::CUT } else { next.index() as u16 + 1 })
        };
        Self { next: [None].into_iter().chain(Direction::ALL.map(Some)).map(after).collect() }
    }

    /// The next states, by direction.
    #[inline(always)]
    pub fn after(&self, state: u16) -> [u16; 4] {
        self.next[usize::from(state)]
    }

    /// The directions in which `states` are not cut, as bits.
    #[inline(always)]
    pub fn uncut(states: [u16; 4]) -> u8 {
        const TOPS: u64 = 0x8000_8000_8000_8000;
        const GATHER_INTO_TOP_FOUR: u64 = 0x0000_2000_4000_8001;
        let zero_if_cut = !u64::from_le_bytes(bytemuck::cast(states.map(u16::to_le_bytes)));
        let tops = (((zero_if_cut & !TOPS) + !TOPS) | zero_if_cut) & TOPS;
        (tops.wrapping_mul(GATHER_INTO_TOP_FOUR) >> 60) as u8
    }

    #[inline(always)]
    pub fn prefetch(&self, state: u16) {
        crate::sys::prefetch(&self.next, state.into());
    }

    pub(super) fn states(&self) -> usize {
        self.next.len()
    }

    pub(super) fn write(&self, bytes: &mut [u8]) {
        for (bytes, state) in bytes.as_chunks_mut().0.iter_mut().zip(self.next.as_flattened()) {
            *bytes = state.to_le_bytes();
        }
    }

    pub(super) fn read(bytes: &[u8]) -> Option<Self> {
        let states: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        let next = Arc::<[_]>::from(states.as_chunks().0);
        let valid = |&state: &u16| state == Self::CUT || usize::from(state) < next.len();
        (!next.is_empty() && states.iter().all(valid)).then_some(Self { next })
    }
}
