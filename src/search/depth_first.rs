//! The depth-first loop of IDA*: the only one, for every size, metric and heuristic.
//!
//! It takes several nodes off the stack at once and works on them in passes. The table lookups of a whole batch
//! are then in flight together, and each pass filters by arithmetic, not by branches that cannot be predicted.
//! Survivors are kept as bits, not as a list: the place of an item in a list would depend on the lookups before it,
//! and many cloud hosts let no load overtake a store whose place is unknown.

use super::frame::{ALL_OPEN, Frame, Rules};
use super::leads::Leads;
use super::legal::free_steps;
use super::paths::{PathId, PathTree};
use crate::heuristic::Heuristic;
use crate::puzzle::{Direction, Metric};
use crate::sys::with_best_instructions;
use crate::table::Pruning;

const MAX_BATCH: usize = 16;
const MAX_MOVES: usize = 4 * MAX_BATCH;

/// Moves from the nodes of a batch: a bit for each, at `4 * node + direction`.
#[derive(Clone, Copy)]
struct MoveSet(u64);

impl MoveSet {
    #[inline(always)]
    fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    fn indices(self) -> impl Iterator<Item = usize> {
        let mut bits = self.0;
        (0..self.len()).map(move |_| {
            let index = bits.trailing_zeros() as usize % MAX_MOVES;
            bits &= bits.wrapping_sub(1);
            index
        })
    }

    /// How many of the moves come before that of `index`.
    #[inline(always)]
    fn place_of(self, index: usize) -> usize {
        Self(self.0 & !(u64::MAX << index)).len() % MAX_MOVES
    }
}

/// Expands about `quota` nodes from `stack`, or until it is empty, and adds their number to `expanded`.
/// Returns the path of a solution, if it meets one. The stack then still holds all that is left to search.
pub(super) fn expand<H: Heuristic>(
    rules: &Rules<H>,
    stack: &mut Vec<Frame<H::Node>>,
    paths: &mut PathTree,
    leads: &mut Leads<H::Node>,
    quota: u64,
    expanded: &mut u64,
) -> Option<PathId> {
    with_best_instructions(
        #[inline(always)]
        || {
            let (mut batch, mut parents) = (Batch::<H>::new(), Vec::with_capacity(H::BATCH));
            let end = *expanded + quota;
            while !stack.is_empty() && *expanded < end {
                parents.clear();
                parents.extend(stack.drain(stack.len().saturating_sub(H::BATCH)..));
                *expanded += parents.len() as u64;
                let (listed, mut moves) = batch.list_moves(rules, &mut parents);
                if H::PARTS > 0 {
                    moves = batch.keep_within_bound::<0>(rules, &parents, moves);
                }
                if H::PARTS > 1 {
                    moves = batch.keep_within_bound::<1>(rules, &parents, moves);
                }
                note_leads(&parents, MoveSet(listed.0 & !moves.0), leads);
                if let Some(solution) = batch.push_children(rules, &parents, moves, stack, paths) {
                    return Some(solution);
                }
            }
            None
        },
    )
}

struct Batch<H: Heuristic> {
    /// By node, and then by direction.
    pruning_states: [[u16; 4]; MAX_BATCH],
    /// By node, the moves that the bound leaves it.
    moves_left: [u32; MAX_BATCH],
    /// In the multi-tile metric, the steps that cost nothing, and those after which one can. Each allows a move more.
    discounts: [u64; 2],
    /// By part of the estimate, the moves that are looked up, and a probe for each.
    moves: [MoveSet; 2],
    probes: [[H::Probe; MAX_MOVES]; 2],
}

impl<H: Heuristic> Batch<H> {
    #[inline(always)]
    fn new() -> Self {
        const { assert!(H::BATCH <= MAX_BATCH) };
        Self {
            pruning_states: [[0; 4]; MAX_BATCH],
            moves_left: [0; MAX_BATCH],
            discounts: [0; 2],
            moves: [MoveSet(0); 2],
            probes: [[H::Probe::default(); MAX_MOVES]; 2],
        }
    }

    /// The open moves, and those of them that the nodes themselves do not rule out.
    #[inline(always)]
    fn list_moves(&mut self, rules: &Rules<H>, parents: &mut [Frame<H::Node>]) -> (MoveSet, MoveSet) {
        let (mut listed, mut kept, legal) = (0, 0, rules.legal.by_cell());
        let mut discounts = [0; 2];
        for (parent, (frame, states)) in parents.iter_mut().zip(&mut self.pruning_states).enumerate() {
            let moves_left = rules.bound.saturating_sub(frame.depth);
            self.moves_left[parent % MAX_BATCH] = moves_left;
            *states = rules.pruning.after(frame.pruning_state);
            let open = Pruning::uncut(*states) & frame.open & legal[H::blank(&frame.node)];
            listed |= u64::from(open) << (4 * parent);
            let open = open & rules.affordable(frame.depth, H::estimate(&frame.node), frame.free);
            kept |=
                u64::from(open & rules.heuristic.moves_within(&mut frame.node, moves_left)) << (4 * parent);
            if H::METRIC == Metric::MultiTile {
                discounts[0] |= u64::from(frame.free) << (4 * parent);
                discounts[1] |= u64::from(legal[H::blank(&frame.node)] >> 4) << (4 * parent);
            }
        }
        self.discounts = discounts;
        (MoveSet(listed), MoveSet(kept))
    }

    /// Looks up one part of the estimate, and returns the moves that it does not rule out.
    #[inline(always)]
    fn keep_within_bound<const PART: usize>(
        &mut self,
        rules: &Rules<H>,
        parents: &[Frame<H::Node>],
        moves: MoveSet,
    ) -> MoveSet {
        let (heuristic, probes) = (rules.heuristic, &mut self.probes[PART][..moves.len()]);
        for (probe, index) in probes.iter_mut().zip(moves.indices()) {
            heuristic.probe(&parents[index / 4].node, Direction::from_index(index), PART, probe);
        }
        for probe in &mut *probes {
            heuristic.fetch(probe);
        }
        let mut kept = 0;
        for (probe, index) in probes.iter_mut().zip(moves.indices()) {
            let discount = match H::METRIC {
                Metric::SingleTile => 0,
                Metric::MultiTile => (self.discounts[0] >> index & 1) + (self.discounts[1] >> index & 1),
            };
            kept |=
                u64::from(heuristic.resolve(probe) < self.moves_left[index / 4] + discount as u32) << index;
        }
        self.moves[PART] = moves;
        MoveSet(kept)
    }

    #[inline(always)]
    fn push_children(
        &self,
        rules: &Rules<H>,
        parents: &[Frame<H::Node>],
        moves: MoveSet,
        stack: &mut Vec<Frame<H::Node>>,
        paths: &mut PathTree,
    ) -> Option<PathId> {
        let Rules { heuristic, pruning, .. } = *rules;
        let (first_child, paths) = (stack.len(), paths.add(parents.iter().map(|frame| frame.path)));
        for index in moves.indices() {
            // A `push` would copy the frame twice.
            stack.extend_from_slice(&parents[index / 4..=index / 4]);
        }
        let (children, mut has_solution) = (&mut stack[first_child..], false);
        for (child, index) in children.iter_mut().zip(moves.indices()) {
            (child.path, child.pruning_state) =
                (paths.child(index), self.pruning_states.as_flattened()[index]);
            let free = free_steps(Some(Direction::from_index(index)), H::METRIC);
            (child.depth, child.open) = (child.depth + u32::from(free & child.free == 0), ALL_OPEN);
            if H::METRIC == Metric::MultiTile {
                child.free = free;
            }
            pruning.prefetch(child.pruning_state);
            let probe = |part: usize| &self.probes[part][self.moves[part].place_of(index)];
            has_solution |=
                heuristic.apply(&mut child.node, Direction::from_index(index), [probe(0), probe(1)]) == 0;
        }
        // Back to back, since each one that misses the TLB holds up the instructions behind it.
        children.iter().for_each(|child| heuristic.prefetch(&child.node));
        if has_solution { shortest_solution::<H>(children) } else { None }
    }
}

#[inline(always)]
fn note_leads<N: Clone>(parents: &[Frame<N>], cut: MoveSet, leads: &mut Leads<N>) {
    let (mut deep, min_depth) = (0, leads.min_depth());
    for (parent, frame) in parents.iter().enumerate() {
        deep |= (u64::from(frame.depth >= min_depth) * u64::from(ALL_OPEN)) << (4 * parent);
    }
    let mut wanted = cut.0 & deep;
    while wanted != 0 {
        let parent = wanted.trailing_zeros() as usize / 4;
        let (frame, open) = (&parents[parent], (wanted >> (4 * parent)) as u8 & ALL_OPEN);
        leads.add(Frame { open, ..frame.clone() });
        wanted ^= u64::from(open) << (4 * parent);
    }
}

#[cold]
fn shortest_solution<H: Heuristic>(frames: &[Frame<H::Node>]) -> Option<PathId> {
    let solved = frames.iter().filter(|frame| H::estimate(&frame.node) == 0);
    solved.min_by_key(|frame| frame.depth).map(|frame| frame.path)
}
