use std::sync::Arc;

use super::Solver;
use super::cache::{TableCache, TableStore};
use crate::budget::Resources;

const DEFAULT_MAX_MEMORY: usize = 2 << 30;

/// Sets up a [`Solver`].
///
/// ```
/// let solver = tilepath::Solver::builder().threads(1).max_memory(256 << 20).build();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SolverBuilder {
    threads: Option<usize>,
    max_memory: Option<usize>,
    store: Option<Arc<dyn TableStore>>,
    long_lived: bool,
}

impl SolverBuilder {
    /// How many threads all searches together may keep busy. The default is what the process can use.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// How many bytes searches, and the tables that they build, may hold together. The default is 2 GiB.
    pub fn max_memory(self, bytes: usize) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    pub(crate) fn store(self, store: Arc<dyn TableStore>) -> Self {
        Self { store: Some(store), ..self }
    }

    /// Many boards will come, so the best stored tables are loaded at first need.
    pub(crate) fn long_lived(self) -> Self {
        Self { long_lived: true, ..self }
    }

    /// The solver. This is instant: tables come when they are needed.
    pub fn build(self) -> Solver {
        let threads =
            self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let resources = Arc::new(Resources::new(threads, self.max_memory.unwrap_or(DEFAULT_MAX_MEMORY)));
        Solver { cache: TableCache::new(Arc::clone(&resources), self.store, self.long_lived), resources }
    }
}
