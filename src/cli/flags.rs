//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::solver::{Solver, SolverBuilder};

/// How the solver in this process is set up.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct SolverFlags {
    /// How many threads to use [default: all]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,

    /// The folder of table files [default: the user's cache folder]
    #[arg(long, value_name = "DIR", env = "TILEPATH_TABLE_DIR", value_hint = clap::ValueHint::DirPath)]
    pub table_dir: Option<PathBuf>,
}

impl SolverFlags {
    pub fn builder(&self) -> SolverBuilder {
        let builder = Solver::builder().table_dir_or_default(self.table_dir.clone());
        match self.threads {
            Some(threads) => builder.threads(threads.get()),
            None => builder,
        }
    }
}
