//! The deepest places where an iteration of IDA* was cut off. They are the nearest to the goal, so the next
//! iteration tries them first, and if it is the last it mostly ends there.
//!
//! Leads only find solutions sooner. A bound is raised by nothing but a search of the whole tree.

use super::frame::Frame;
use super::paths::PathId;

/// Leads are not counted against the memory limit, so they take no more than this.
const MAX_BYTES: usize = 1 << 18;

/// Frames whose only open moves are those that went past the bound.
pub(super) struct Leads<N> {
    frames: Vec<Frame<N>>,
    capacity: usize,
    min_depth: u32,
}

impl<N> Leads<N> {
    /// Takes no leads.
    pub fn none() -> Self {
        Self { frames: Vec::new(), capacity: 0, min_depth: u32::MAX }
    }

    /// Takes up to `count` leads, of nodes that hold `heap_bytes` each.
    pub fn up_to(count: usize, heap_bytes: usize) -> Self {
        let capacity = count.min(MAX_BYTES / (size_of::<Frame<N>>() + heap_bytes));
        Self { frames: Vec::with_capacity(capacity), capacity, min_depth: 0 }
    }

    /// An empty list with the same limits, for another thread.
    pub fn twin(&self) -> Self {
        Self { frames: Vec::new(), ..*self }
    }

    /// Shallower frames are not wanted.
    #[inline(always)]
    pub fn min_depth(&self) -> u32 {
        self.min_depth
    }

    #[inline(always)]
    pub fn add(&mut self, frame: Frame<N>) {
        if self.frames.len() >= self.capacity {
            self.drop_shallowest();
        }
        self.frames.push(frame);
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathId> {
        self.frames.iter_mut().map(|frame| &mut frame.path)
    }

    pub fn merge(&mut self, other: Self) {
        other.frames.into_iter().for_each(|frame| self.add(frame));
    }

    /// Frees a third or more.
    #[cold]
    fn drop_shallowest(&mut self) {
        let mut depths: Vec<u32> = self.frames.iter().map(|frame| frame.depth).collect();
        if !depths.is_empty() {
            let min_depth = *depths.select_nth_unstable(self.frames.len() / 3).1 + 1;
            self.frames.retain(|frame| frame.depth >= min_depth);
            self.min_depth = min_depth;
        }
    }

    /// A stack with the deepest on top.
    pub fn into_stack(mut self) -> Vec<Frame<N>> {
        self.frames.sort_by_cached_key(|frame| frame.depth);
        self.frames
    }
}
