//! One thread's part of a depth-first search.

use super::depth_first::expand;
use super::frame::{ALL_OPEN, Frame, Place, Rules, Scope};
use super::interface::Ending;
use super::leads::Leads;
use super::paths::{Backlog, PathId, PathTree};
use crate::budget::{Budget, Reservation};
use crate::heuristic::{Cells, Heuristic};
use crate::puzzle::Direction;

/// Only on big boards does a stack grow past this.
const UNCOUNTED_BYTES: usize = 1 << 18;
/// Paths that lead to no frame are dropped once there are about this many.
const SPARE_PATHS: usize = 1 << 15;
/// Wide nodes are expanded until they have left this many frames, so that batches are full.
const REFILL: usize = 48;
/// How many frames go to a thread that asks for work.
const FRAMES_TO_GIVE: usize = 16;

pub(super) struct Stack<H: Heuristic> {
    frames: Vec<Frame<H::Node>>,
    /// They are expanded when `frames` runs out, and refill it.
    wide: Vec<(Place<H::Node>, PathId)>,
    pub leads: Leads<H::Node>,
    paths: PathTree,
    /// How many paths were in use at the last clean-up.
    live_paths: usize,
    reservation: Option<Reservation>,
}

impl<H: Heuristic> Stack<H> {
    pub fn new(leads: Leads<H::Node>) -> Self {
        let frames = Vec::with_capacity(8 * H::BATCH);
        Self { frames, wide: Vec::new(), leads, paths: PathTree::default(), live_paths: 0, reservation: None }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty() && self.wide.is_empty()
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }

    /// Puts the node after `moves` on the stack, unless the rules cut it off. Returns the moves if they solve.
    pub fn push(&mut self, rules: &Rules<H>, moves: Vec<Direction>) -> Option<Vec<Direction>> {
        let place = rules.place_after(&moves)?;
        let path = moves.iter().fold(PathId::EMPTY, |path, &direction| self.paths.then(path, direction));
        self.push_place(place, path).then_some(moves)
    }

    /// Returns whether `place` is the goal.
    fn push_place(&mut self, place: Place<H::Node>, path: PathId) -> bool {
        let is_goal = place.estimate::<H>() == 0;
        match place {
            Place { scope: Scope::Focused(node), depth, pruning_state, free } => {
                self.frames.push(Frame { node, path, depth, pruning_state, open: ALL_OPEN, free });
            }
            wide => self.wide.push((wide, path)),
        }
        is_goal
    }

    /// Expands wide nodes until there are enough frames. Returns the path of a solution, if it meets one.
    fn refill(&mut self, rules: &Rules<H>, end: u64, expanded: &mut u64) -> Option<PathId> {
        let mut solution = None;
        while solution.is_none() && self.frames.len() < REFILL && *expanded < end {
            let (place, path) = self.wide.pop()?;
            *expanded += 1;
            for (direction, child) in rules.children(&place) {
                let path = self.paths.then(path, direction);
                solution = solution.or(self.push_place(child, path).then_some(path));
            }
        }
        solution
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
        let end = *expanded + quota;
        while *expanded < end && !self.is_empty() {
            let solution = match self.frames.is_empty() {
                true => self.refill(rules, end, expanded),
                false => expand(
                    rules,
                    &mut self.frames,
                    &mut self.paths,
                    &mut self.leads,
                    end - *expanded,
                    expanded,
                ),
            };
            if let Some(solution) = solution {
                return Ok(Some(self.paths.moves(solution)));
            }
        }
        let Self { frames, wide, leads, paths, .. } = self;
        if paths.len() > SPARE_PATHS + 4 * self.live_paths {
            let (all, wide) = (std::mem::take(paths), wide.iter_mut().map(|(_, path)| path));
            paths.copy(&all, frames.iter_mut().map(|frame| &mut frame.path).chain(wide).chain(leads.paths()));
            self.live_paths = paths.len();
        }
        let heap_bytes = frames.first().map_or(0, |frame| H::cells(&frame.node).heap_bytes());
        let bytes = frames.len() * (size_of::<Frame<H::Node>>() + heap_bytes);
        if bytes > UNCOUNTED_BYTES || self.reservation.is_some() {
            budget.memory().resize(&mut self.reservation, bytes)?;
        }
        Ok(None)
    }

    /// Gives up the shallowest frames, which have the most work below them, and keeps at least half.
    pub fn give_some(&mut self, backlog: &mut Backlog) {
        if self.wide.is_empty() {
            let count = FRAMES_TO_GIVE.min(self.frames.len() / 2);
            backlog.extend(&self.paths, self.frames.drain(..count).map(|frame| frame.path));
        } else {
            let count = FRAMES_TO_GIVE.min(self.wide.len() / 2);
            backlog.extend(&self.paths, self.wide.drain(..count).map(|(_, path)| path));
        }
    }

    pub fn give_all(&mut self, backlog: &mut Backlog) {
        let wide = self.wide.drain(..).map(|(_, path)| path);
        backlog.extend(&self.paths, wide.chain(self.frames.drain(..).map(|frame| frame.path)));
        self.reservation = None;
    }
}
