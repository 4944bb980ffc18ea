//! The one place that turns a heuristic chosen at run time into a type, so that searches are compiled for each.

use std::sync::Arc;

use super::Heuristic;
use super::additive::Additive;
use super::conflict::LinearConflict;
use super::exact::Exact;
use crate::puzzle::Layout;
use crate::table::{Contents, MAX_GROUPS, Pruning, TableSet, Tier};

/// Work that is generic over its heuristic.
pub(crate) trait WithHeuristic {
    type Output;

    fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output;
}

/// A heuristic for one layout.
pub(crate) enum AnyHeuristic {
    LinearConflict(Layout),
    Exact(Arc<Exact>),
    UpTo16(Arc<Additive<16, 6>>),
    UpTo25(Arc<Additive<32, { 2 * MAX_GROUPS }>>),
}

impl AnyHeuristic {
    pub fn of_tables(tables: TableSet) -> Self {
        match (tables.header().contents, tables.header().id.layout().shape.cells()) {
            (Contents::Exact, _) => Self::Exact(Arc::new(Exact::new(tables))),
            (Contents::Additive(_), ..=16) => Self::UpTo16(Arc::new(Additive::new(tables))),
            (Contents::Additive(_), _) => Self::UpTo25(Arc::new(Additive::new(tables))),
        }
    }

    pub fn run<W: WithHeuristic>(&self, work: W) -> W::Output {
        match self {
            &Self::LinearConflict(layout) => match layout.shape.cells() {
                ..=16 => work.run(&Arc::new(LinearConflict::<[u8; 16]>::new(layout))),
                17..=64 => work.run(&Arc::new(LinearConflict::<[u8; 64]>::new(layout))),
                _ => work.run(&Arc::new(LinearConflict::<Box<[u16]>>::new(layout))),
            },
            Self::Exact(heuristic) => work.run(heuristic),
            Self::UpTo16(heuristic) => work.run(heuristic),
            Self::UpTo25(heuristic) => work.run(heuristic),
        }
    }

    pub fn tables(&self) -> Option<&TableSet> {
        match self {
            Self::LinearConflict(_) => None,
            Self::Exact(heuristic) => Some(&heuristic.tables),
            Self::UpTo16(heuristic) => Some(&heuristic.tables),
            Self::UpTo25(heuristic) => Some(&heuristic.tables),
        }
    }

    /// The best duplicate pruning that comes with it.
    pub fn pruning(&self) -> Pruning {
        self.tables().map_or_else(Pruning::reversals_only, |tables| tables.pruning().clone())
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }

    pub fn name(&self) -> &'static str {
        match self.tables().map(|tables| tables.header().id.tier()) {
            None => "Manhattan distance with linear conflict",
            _ if self.is_exact() => "exact table",
            Some(Tier::Small) => "small pattern tables",
            Some(Tier::Large) => "large pattern tables",
        }
    }
}
