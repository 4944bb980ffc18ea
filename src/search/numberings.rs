//! A puzzle with few twins, searched as each of its numberings in turn. That way it has the tables of distinct tiles.
//!
//! Its bound is the least of theirs, and an iteration ends only when it has ended for all of them.

use super::interface::{Ending, NodeCount, Quota, Search, Subtree};
use super::paths::Backlog;
use crate::budget::Budget;
use crate::puzzle::{Direction, Instance, Lengths};

/// `searches` are of all the numberings that can be solved, and `whole` is any search of `instance` itself.
pub(crate) fn every_numbering(
    instance: &Instance,
    whole: Box<dyn Search>,
    mut searches: Vec<Box<dyn Search>>,
) -> Box<dyn Search> {
    // The likeliest to hold a solution go first.
    searches.sort_by_key(|search| search.estimate());
    Box::new(Numberings { instance: instance.clone(), whole, searches, turn: None })
}

struct Numberings {
    instance: Instance,
    whole: Box<dyn Search>,
    searches: Vec<Box<dyn Search>>,
    turn: Option<Turn>,
}

/// A subtree under way: the moves to it, which numbering's turn it is, and what that has left.
struct Turn {
    moves: Vec<Direction>,
    search: usize,
    backlog: Backlog,
}

impl Search for Numberings {
    fn estimate(&self) -> usize {
        self.searches.iter().map(|search| search.estimate()).min().unwrap_or(0)
    }

    fn lengths(&self) -> Lengths {
        self.instance.lengths()
    }

    fn run(&mut self, bound: usize, backlog: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        loop {
            let turn = match &mut self.turn {
                Some(turn) => turn,
                None => {
                    let Some(moves) = backlog.pop() else { return Ok(None) };
                    if self.instance.metric.length(&moves) <= bound && self.instance.after(&moves).is_solved()
                    {
                        return Ok(Some(moves));
                    }
                    self.turn.insert(Turn { backlog: Backlog::below(&moves), moves, search: 0 })
                }
            };
            if let Some(solution) = self.searches[turn.search].run(bound, &mut turn.backlog, quota, nodes)? {
                return Ok(Some(solution));
            }
            (turn.search, turn.backlog) = (turn.search + 1, Backlog::below(&turn.moves));
            if turn.search == self.searches.len() {
                self.turn = None;
            } else {
                quota.budget.check()?;
            }
        }
    }

    fn tree_size(&self, bound: usize, width: usize, budget: Budget) -> Option<f64> {
        self.searches.iter().map(|search| search.tree_size(bound, width, budget)).sum()
    }

    fn split(&self, bound: usize, count: usize) -> Vec<Subtree> {
        self.whole.split(bound, count)
    }

    /// A unit cannot say whose turn it is. So the subtree goes back whole, but in smaller parts, which end sooner.
    fn set_aside(&mut self, backlog: &mut Backlog) {
        let Some(Turn { moves, search, .. }) = self.turn.take() else { return };
        self.searches[search].set_aside(&mut Backlog::default());
        let (shape, back) = (self.instance.shape(), moves.last().map(|last| last.opposite()));
        let blank = moves.iter().fold(self.instance.blank(), |cell, &direction| shape.step(cell, direction));
        for (direction, _) in shape.neighbours(blank).filter(|&(direction, _)| Some(direction) != back) {
            backlog.push(&[&moves[..], &[direction]].concat());
        }
    }

    fn free(self: Box<Self>) {
        self.searches.into_iter().for_each(Search::free);
    }
}
