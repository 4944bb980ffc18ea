//! IDA* that prunes only the move back. Each threshold is the least cost that passed the one before.

use super::StateSpace;
use crate::budget::Reservation;
use crate::heuristic::{Cells, Heuristic};
use crate::puzzle::{Direction, Lengths};
use crate::search::interface::{Ending, NodeCount, Quota, Search};
use crate::search::paths::Backlog;

/// A board within the threshold, which is still to be expanded.
struct Pending<N> {
    node: N,
    depth: u32,
    /// The move that made it, and how many tiles that slides. The root has none.
    slide: Option<(Direction, u8)>,
}

pub(super) struct Deepening<H: Heuristic> {
    space: StateSpace<H>,
    threshold: f64,
    next_threshold: f64,
    /// The next is last.
    pending: Vec<Pending<H::Node>>,
    /// The moves to the board that was expanded last.
    path: Vec<(Direction, u8)>,
    reservation: Option<Reservation>,
}

impl<H: Heuristic> Deepening<H> {
    pub fn new(space: StateSpace<H>) -> Self {
        let (threshold, pending, path) = (space.cost(0, &space.root), Vec::new(), Vec::new());
        Self { space, threshold, next_threshold: threshold, pending, path, reservation: None }
    }

    /// Returns how many children it made.
    #[inline(always)]
    fn expand(&mut self, Pending { node, depth, slide }: Pending<H::Node>) -> u64 {
        let Self { space, threshold, next_threshold, pending, .. } = self;
        let (first, mut generated) = (pending.len(), 0);
        space.for_each_child(&node, slide.map(|(direction, _)| direction), |node, (direction, count)| {
            generated += 1;
            let cost = space.cost(depth + 1, &node);
            if cost <= *threshold {
                pending.push(Pending { node, depth: depth + 1, slide: Some((direction, count as u8)) });
            } else if cost < *next_threshold {
                *next_threshold = cost;
            }
        });
        pending[first..].reverse();
        generated
    }

    fn bytes(&self) -> usize {
        let bytes_a_node = size_of::<Pending<H::Node>>() + H::cells(&self.space.root).heap_bytes();
        self.pending.capacity() * bytes_a_node + self.path.capacity() * size_of::<(Direction, u8)>()
    }
}

impl<H: Heuristic> Search for Deepening<H> {
    fn estimate(&self) -> usize {
        H::estimate(&self.space.root) as usize
    }

    fn lengths(&self) -> Lengths {
        self.space.lengths
    }

    fn run(&mut self, bound: usize, _: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let (most, first) = (self.space.weight.most_cost(bound), nodes.in_tree);
        let stride = self.space.stride().next_power_of_two();
        nodes.count(0, 1);
        loop {
            let Some(next) = self.pending.pop() else {
                if self.next_threshold > most {
                    return Ok(None);
                }
                self.threshold = std::mem::replace(&mut self.next_threshold, f64::INFINITY);
                self.pending.push(Pending { node: self.space.root.clone(), depth: 0, slide: None });
                continue;
            };
            self.path.truncate(next.depth.saturating_sub(1) as usize);
            self.path.extend(next.slide);
            let on_path = u64::from(next.depth) + 1;
            if H::estimate(&next.node) == 0 {
                nodes.count(0, on_path);
                let steps = |&(direction, count): &(_, u8)| std::iter::repeat_n(direction, count.into());
                return Ok(Some(self.path.iter().flat_map(steps).collect()));
            }
            nodes.count(self.expand(next), on_path);
            nodes.in_tree += 1;
            if nodes.in_tree & (stride - 1) == 0 {
                let bytes = self.bytes();
                quota.budget.memory().resize(&mut self.reservation, bytes)?;
                quota.check(nodes.in_tree - first)?;
            }
        }
    }
}
