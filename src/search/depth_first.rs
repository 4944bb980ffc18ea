//! The depth-first loop of IDA*: the only one, for every size and heuristic.
//!
//! It takes several nodes off the stack at once and works on them in passes. The table lookups of a whole batch
//! are then in flight together, and each pass filters by arithmetic, not by branches that cannot be predicted.

use super::LegalMoves;
use crate::heuristic::Heuristic;
use crate::puzzle::Direction;
use crate::sys::with_best_instructions;
use crate::table::Pruning;

const MAX_BATCH: usize = 32;
const MAX_CHILDREN: usize = 4 * MAX_BATCH;

/// A node to expand. It stands alone, so that any thread can take it.
pub(super) struct Frame<N> {
    pub node: N,
    pub trail: Trail,
    pruning_state: u16,
}

impl<N> Frame<N> {
    pub fn root(node: N) -> Self {
        Self { node, trail: Trail { first_moves: 0, depth: 0 }, pruning_state: Pruning::START }
    }
}

/// A path's length and its first 32 moves. The rest is found again by a search from there, which costs little,
/// and keeps frames small at any depth.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Trail {
    first_moves: u64,
    depth: u32,
}

impl Trail {
    const KEPT: u32 = 32;

    #[inline(always)]
    fn then(self, direction: Direction) -> Self {
        let longer = self.first_moves << 2 | direction.index() as u64;
        Self {
            first_moves: if self.depth < Self::KEPT { longer } else { self.first_moves },
            depth: self.depth + 1,
        }
    }

    pub fn first_moves(self) -> impl Iterator<Item = Direction> {
        let places = (0..self.depth.min(Self::KEPT)).rev();
        places.map(move |place| Direction::from_index((self.first_moves >> (2 * place)) as usize))
    }
}

/// What stays the same while a tree is searched.
pub(super) struct Rules<'a, H> {
    pub heuristic: &'a H,
    pub pruning: &'a Pruning,
    pub legal: &'a LegalMoves,
    /// The most moves that a solution may have.
    pub bound: u32,
}

#[derive(Clone, Copy)]
#[repr(align(4))]
struct Candidate {
    parent: u8,
    direction: Direction,
    pruning_state: u16,
}

/// Expands about `quota` nodes from `stack`, or until it is empty, and adds their number to `expanded`.
/// Returns the trail of a solution, if it meets one.
pub(super) fn expand<H: Heuristic>(
    rules: &Rules<H>,
    stack: &mut Vec<Frame<H::Node>>,
    quota: u64,
    expanded: &mut u64,
) -> Option<Trail> {
    with_best_instructions(
        #[inline(always)]
        || {
            let mut batch = Batch::<H>::new();
            let end = *expanded + quota;
            while !stack.is_empty() && *expanded < end {
                *expanded += batch.take_parents(stack) as u64;
                let candidates = batch.list_moves(rules);
                batch.start_lookups(rules, candidates);
                let kept = batch.keep_within_bound(rules, candidates);
                if let Some(solution) = batch.push_children(rules, kept, stack) {
                    return Some(solution);
                }
            }
            None
        },
    )
}

struct Batch<H: Heuristic> {
    parents: Vec<Frame<H::Node>>,
    candidates: [Candidate; MAX_CHILDREN],
    probes: [H::Probe; MAX_CHILDREN],
    /// Indices of the candidates that are within the bound.
    kept: [u8; MAX_CHILDREN],
}

impl<H: Heuristic> Batch<H> {
    #[inline(always)]
    fn new() -> Self {
        const { assert!(H::BATCH <= MAX_BATCH) };
        Self {
            parents: Vec::with_capacity(H::BATCH),
            candidates: [Candidate { parent: 0, direction: Direction::Down, pruning_state: 0 }; MAX_CHILDREN],
            probes: [H::Probe::default(); MAX_CHILDREN],
            kept: [0; MAX_CHILDREN],
        }
    }

    #[inline(always)]
    fn take_parents(&mut self, stack: &mut Vec<Frame<H::Node>>) -> usize {
        self.parents.clear();
        self.parents.extend(stack.drain(stack.len().saturating_sub(H::BATCH)..));
        self.parents.len()
    }

    #[inline(always)]
    fn list_moves(&mut self, rules: &Rules<H>) -> usize {
        let mut count = 0;
        for (parent, frame) in self.parents.iter().enumerate() {
            let states = rules.pruning.after(frame.pruning_state);
            let uncut = (0..4).map(|index| u8::from(states[index] != Pruning::CUT) << index).sum::<u8>();
            let allowed = uncut & rules.legal.bits(H::blank(&frame.node));
            for direction in Direction::ALL {
                let pruning_state = states[direction.index()];
                self.candidates[count % MAX_CHILDREN] =
                    Candidate { parent: parent as u8, direction, pruning_state };
                count += usize::from(allowed >> direction.index() & 1);
            }
        }
        count
    }

    #[inline(always)]
    fn start_lookups(&mut self, rules: &Rules<H>, count: usize) {
        for (candidate, probe) in self.candidates[..count].iter().zip(&mut self.probes) {
            rules.heuristic.probe(
                &self.parents[usize::from(candidate.parent)].node,
                candidate.direction,
                probe,
            );
        }
        for probe in &mut self.probes[..count] {
            rules.heuristic.fetch(probe);
        }
    }

    #[inline(always)]
    fn keep_within_bound(&mut self, rules: &Rules<H>, count: usize) -> usize {
        let mut kept = 0;
        for (index, (candidate, probe)) in self.candidates[..count].iter().zip(&mut self.probes).enumerate() {
            let parent = &self.parents[usize::from(candidate.parent)];
            self.kept[kept % MAX_CHILDREN] = index as u8;
            kept +=
                usize::from(parent.trail.depth + rules.heuristic.resolve(&parent.node, probe) < rules.bound);
        }
        kept
    }

    #[inline(always)]
    fn push_children(&self, rules: &Rules<H>, kept: usize, stack: &mut Vec<Frame<H::Node>>) -> Option<Trail> {
        let kept = self.kept[..kept].iter().map(|&index| usize::from(index) % MAX_CHILDREN);
        let first_child = stack.len();
        stack.extend(kept.clone().map(|index| {
            let Candidate { parent, direction, pruning_state } = self.candidates[index];
            let parent = &self.parents[usize::from(parent)];
            rules.pruning.prefetch(pruning_state);
            Frame { node: parent.node.clone(), trail: parent.trail.then(direction), pruning_state }
        }));
        for (child, index) in stack[first_child..].iter_mut().zip(kept) {
            rules.heuristic.apply(&mut child.node, &self.probes[index]);
            if H::estimate(&child.node) == 0 {
                return Some(child.trail);
            }
        }
        None
    }
}
