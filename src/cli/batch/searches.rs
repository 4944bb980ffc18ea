//! Lets the attempts at one puzzle share one search. No thread waits for it: its rows are answered when it ends.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;

use super::file::Block;
use super::grading::Best;
use crate::puzzle::Puzzle;
use crate::request::Query;

/// Results are forgotten when their boards have this many cells in all, so that memory stays flat.
const MOST_CELLS_KEPT: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Searches(Mutex<State>);

#[derive(Default)]
struct State {
    /// With the other rows that wait for each.
    running: HashMap<Key, Vec<(Arc<Block>, u64)>>,
    ended: HashMap<Key, Best>,
    cells_kept: usize,
}

/// A row of JSON Lines may have its own options.
#[derive(PartialEq, Eq, Hash)]
struct Key(Puzzle, String);

impl Key {
    fn of(query: &Query) -> Self {
        Self(query.puzzle.clone(), format!("{:?}", query.settings.options))
    }
}

pub(super) enum Turn {
    /// The caller must search, and then call [`Searches::end`].
    First,
    Waiting,
    Known(Best),
}

impl Searches {
    pub fn join(&self, query: &Query, block: &Arc<Block>, index: u64) -> Turn {
        let (key, mut state) = (Key::of(query), self.0.lock());
        if let Some(&best) = state.ended.get(&key) {
            return Turn::Known(best);
        }
        match state.running.entry(key) {
            Entry::Occupied(mut rows) => {
                rows.get_mut().push((Arc::clone(block), index));
                Turn::Waiting
            }
            Entry::Vacant(rows) => {
                rows.insert(Vec::new());
                Turn::First
            }
        }
    }

    /// Returns the rows that waited. A search that failed has no `best`, and a later row tries again.
    pub fn end(&self, query: &Query, best: Option<Best>) -> Vec<(Arc<Block>, u64)> {
        let (key, mut state) = (Key::of(query), self.0.lock());
        let rows = state.running.remove(&key).unwrap_or_default();
        if let Some(best) = best {
            if state.cells_kept > MOST_CELLS_KEPT {
                (state.ended, state.cells_kept) = Default::default();
            }
            state.cells_kept += query.puzzle.shape().cells();
            state.ended.insert(key, best);
        }
        rows
    }
}
