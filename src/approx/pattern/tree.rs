//! The latest levels of a beam, and one board that walks between their states by undoing and redoing moves.

use std::collections::VecDeque;

use crate::approx::construct::{Spot, WorkingBoard};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// Its index in the level before.
    pub parent: u32,
    pub blank: Spot,
}

/// A state to which the board can return, whatever the beam has done since.
#[derive(Debug, Default)]
pub(super) struct Bookmark {
    /// How many moves were settled.
    settled: usize,
    /// The blank's cell after each later move, the last first.
    stops: Vec<Spot>,
}

impl Bookmark {
    pub fn is_past_the_start(&self) -> bool {
        !self.stops.is_empty()
    }
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    /// Each is in the order of a walk round the tree. All states descend from one node of the first.
    levels: VecDeque<Vec<Node>>,
    /// How many moves lead to the first level.
    settled: usize,
    /// The blank's cell before each move that led to the board.
    history: Vec<Spot>,
    /// The board's index in its level.
    at: u32,
    descent: Vec<Spot>,
}

impl Tree {
    /// A move is settled when it is between one and two times this old.
    pub const HORIZON: usize = 32;

    /// Starts from the board as it is.
    pub fn restart(&mut self, grid: &WorkingBoard) {
        self.levels.clear();
        self.levels.push_back(vec![Node { parent: 0, blank: grid.blank() }]);
        self.history.clear();
        (self.settled, self.at) = (0, 0);
    }

    pub fn push_level(&mut self, nodes: impl Iterator<Item = Node>) {
        self.levels.push_back(nodes.collect());
    }

    /// Makes the board that of a state of the newest level.
    #[inline]
    pub fn visit(&mut self, grid: &mut WorkingBoard, state: usize) {
        let (mut depth, mut to) = (self.levels.len() - 1, state as u32);
        let mut from = std::mem::replace(&mut self.at, to);
        while self.settled + depth > self.history.len() {
            let node = self.levels[depth][to as usize];
            self.descent.push(node.blank);
            (depth, to) = (depth - 1, node.parent);
        }
        while from != to {
            let level = &self.levels[depth];
            self.descent.push(level[to as usize].blank);
            (depth, from, to) = (depth - 1, level[from as usize].parent, level[to as usize].parent);
            self.history.pop().into_iter().for_each(|stop| slide_to(grid, stop));
        }
        while let Some(stop) = self.descent.pop() {
            self.history.push(grid.blank());
            slide_to(grid, stop);
        }
    }

    pub fn is_due_to_settle(&self) -> bool {
        self.levels.len() > 2 * Self::HORIZON
    }

    /// The index of the ancestor of a newest state in the level that settling makes the first.
    pub fn ancestor(&self, state: usize) -> u32 {
        self.levels.iter().rev().take(Self::HORIZON).fold(state as u32, |at, level| level[at as usize].parent)
    }

    /// Forgets the older levels. Only states with the same [`ancestor`](Self::ancestor) as the board's are left.
    pub fn settle(&mut self) {
        let older = self.levels.len() - 1 - Self::HORIZON;
        self.levels.drain(..older);
        self.settled += older;
    }

    pub fn mark(&self, state: usize, bookmark: &mut Bookmark) {
        bookmark.settled = self.settled;
        bookmark.stops.clear();
        self.levels.iter().skip(1).rev().fold(state, |at, level| {
            bookmark.stops.push(level[at].blank);
            level[at].parent as usize
        });
    }

    /// Takes the board to `bookmark`. The tree must then restart.
    pub fn rewind(&mut self, grid: &mut WorkingBoard, bookmark: &Bookmark) {
        let back = self.history.drain(bookmark.settled..).rev();
        back.chain(bookmark.stops.iter().rev().copied()).for_each(|stop| slide_to(grid, stop));
    }
}

/// Moves the blank to `stop`, which is in its row or column.
#[inline(always)]
pub(super) fn slide_to(grid: &mut WorkingBoard, stop: Spot) {
    let [vertical, horizontal] = grid.blank().ways_to(stop);
    if let Some(way) = vertical.or(horizontal) {
        while grid.blank() != stop {
            grid.slide(way);
        }
    }
}
