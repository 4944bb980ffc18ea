//! One thread's part of a depth-first search.

use super::depth_first::expand;
use super::frame::{ALL_OPEN, Frame, Rules};
use super::interface::Ending;
use super::leads::Leads;
use super::paths::{Backlog, PathId, PathTree};
use crate::budget::{Budget, Reservation};
use crate::heuristic::{Cells, Heuristic};
use crate::puzzle::Direction;
use crate::table::Pruning;

/// Only on big boards does a stack grow past this.
const UNCOUNTED_BYTES: usize = 1 << 18;
/// Paths that lead to no frame are dropped once there are about this many.
const SPARE_PATHS: usize = 1 << 15;
/// How many frames go to a thread that asks for work.
const FRAMES_TO_GIVE: usize = 16;

pub(super) struct Stack<H: Heuristic> {
    frames: Vec<Frame<H::Node>>,
    pub leads: Leads<H::Node>,
    paths: PathTree,
    /// How many paths were in use at the last clean-up.
    live_paths: usize,
    reservation: Option<Reservation>,
}

impl<H: Heuristic> Stack<H> {
    pub fn new(leads: Leads<H::Node>) -> Self {
        let frames = Vec::with_capacity(8 * H::BATCH);
        Self { frames, leads, paths: PathTree::default(), live_paths: 0, reservation: None }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }

    /// Puts the node after `moves` on the stack, unless the rules cut it off. Returns the moves if they solve.
    pub fn push(&mut self, rules: &Rules<H>, moves: Vec<Direction>) -> Option<Vec<Direction>> {
        let (mut node, mut path, mut pruning_state) = (rules.root.clone(), PathId::EMPTY, Pruning::START);
        for &direction in &moves {
            pruning_state = Some(rules.pruning.after(pruning_state)[direction.index()])
                .filter(|&state| state != Pruning::CUT)?;
            rules.heuristic.advance(&mut node, direction);
            path = self.paths.then(path, direction);
        }
        let (depth, estimate) = (moves.len() as u32, H::estimate(&node));
        if depth + estimate > rules.bound {
            return None;
        }
        self.frames.push(Frame { node, path, depth, pruning_state, open: ALL_OPEN });
        (estimate == 0).then_some(moves)
    }

    /// Puts the leads on the stack, with the deepest on top.
    pub fn push_leads(&mut self) {
        self.frames.extend(std::mem::replace(&mut self.leads, Leads::none()).into_stack());
    }

    /// Takes over the leads of a thread that leaves.
    pub fn merge_leads(&mut self, mut other: Self) {
        self.paths.copy(&other.paths, other.leads.paths());
        self.leads.merge(other.leads);
    }

    /// Expands about `quota` nodes, or until the stack is empty, and adds their number to `expanded`.
    pub fn expand(&mut self, rules: &Rules<H>, quota: u64, budget: Budget, expanded: &mut u64) -> Ending {
        let Self { frames, leads, paths, .. } = self;
        if let Some(solution) = expand(rules, frames, paths, leads, quota, expanded) {
            return Ok(Some(paths.moves(solution)));
        }
        if paths.len() > SPARE_PATHS + 4 * self.live_paths {
            let all = std::mem::take(paths);
            paths.copy(&all, frames.iter_mut().map(|frame| &mut frame.path).chain(leads.paths()));
            self.live_paths = paths.len();
        }
        let bytes = frames.len() * (size_of::<Frame<H::Node>>() + H::cells(rules.root).heap_bytes());
        if bytes > UNCOUNTED_BYTES || self.reservation.is_some() {
            budget.memory().resize(&mut self.reservation, bytes)?;
        }
        Ok(None)
    }

    /// Gives up the shallowest frames, which have the most work below them, and keeps at least half.
    pub fn give_some(&mut self, backlog: &mut Backlog) {
        let count = FRAMES_TO_GIVE.min(self.frames.len() / 2);
        backlog.extend(&self.paths, self.frames.drain(..count).map(|frame| frame.path));
    }

    pub fn give_all(&mut self, backlog: &mut Backlog) {
        backlog.extend(&self.paths, self.frames.drain(..).map(|frame| frame.path));
        self.reservation = None;
    }
}
