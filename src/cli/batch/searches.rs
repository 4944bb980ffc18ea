//! Lets the attempts at one puzzle share one search. No thread waits for it: its rows are answered when it ends.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::file::Block;
use super::grading::Best;
use crate::heuristic::NamedHeuristic;
use crate::puzzle::{Metric, Puzzle};
use crate::request::Query;
use crate::solver::{Algorithm, Options};

/// Results are forgotten when their boards have this many cells in all, so that memory stays flat.
const MOST_CELLS_KEPT: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Searches(Mutex<Shared>);

#[derive(Default)]
struct Shared {
    /// With the other rows that wait for each.
    running: HashMap<Key, Vec<(Arc<Block>, u64)>>,
    ended: HashMap<Key, Best>,
    cells_kept: usize,
}

/// A row of JSON Lines may have its own options.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    puzzle: Puzzle,
    limits: (Option<Duration>, bool),
    search: (Algorithm, Option<NamedHeuristic>, Option<u64>, Metric),
}

impl Key {
    fn of(query: &Query) -> Self {
        let Options { time_limit, algorithm, heuristic, weight, metric, require_optimal, stop: _ } =
            query.settings.options;
        let search = (algorithm, heuristic, weight.map(f64::to_bits), metric);
        Self { puzzle: query.puzzle.clone(), limits: (time_limit, require_optimal), search }
    }
}

/// A row's part in the search of its puzzle.
pub(super) enum Role {
    /// The caller must search, and then call [`Searches::end`].
    First,
    Waiting,
    Known(Best),
}

impl Searches {
    pub fn join(&self, query: &Query, block: &Arc<Block>, index: u64) -> Role {
        let (key, mut state) = (Key::of(query), self.0.lock());
        if let Some(&best) = state.ended.get(&key) {
            return Role::Known(best);
        }
        match state.running.entry(key) {
            Entry::Occupied(mut rows) => {
                rows.get_mut().push((Arc::clone(block), index));
                Role::Waiting
            }
            Entry::Vacant(rows) => {
                rows.insert(Vec::new());
                Role::First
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
