//! The one place that turns a heuristic chosen at run time into a type, so that searches are compiled for each.

use std::sync::Arc;

use super::additive::Additive;
use super::conflict::LinearConflict;
use super::exact::Exact;
use super::slopes::Slopes;
use super::{Bytes, Heuristic};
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
    /// By the most cells and groups. The less room a node takes, the faster it is searched.
    Patterns16x2(Arc<Additive<16, 2>>),
    Patterns16x3(Arc<Additive<16, 3>>),
    Patterns25x4(Arc<Additive<25, 4>>),
    Patterns25x5(Arc<Additive<25, MAX_GROUPS>>),
    Slopes(Arc<Slopes>),
}

impl AnyHeuristic {
    /// `layout` is that of the tables, or for a catalog any of its shape.
    pub fn of_tables(tables: Arc<TableSet>, layout: Layout) -> Self {
        let partitions = &tables.partitions(layout);
        match (layout.shape.cells(), partitions.iter().map(Vec::len).max()) {
            _ if tables.header().contents == Contents::Exact => Self::Exact(Arc::new(Exact::new(tables))),
            _ if tables.header().contents.has_slopes() => {
                Self::Slopes(Arc::new(Slopes::new(tables, layout, partitions)))
            }
            (..=16, Some(..=2)) => Self::Patterns16x2(Arc::new(Additive::new(tables, layout, partitions))),
            (..=16, _) => Self::Patterns16x3(Arc::new(Additive::new(tables, layout, partitions))),
            (_, Some(..=4)) => Self::Patterns25x4(Arc::new(Additive::new(tables, layout, partitions))),
            (_, _) => Self::Patterns25x5(Arc::new(Additive::new(tables, layout, partitions))),
        }
    }

    pub fn run<W: WithHeuristic>(&self, work: W) -> W::Output {
        match self {
            &Self::LinearConflict(layout) => match layout.shape.cells() {
                ..=16 => work.run(&Arc::new(LinearConflict::<Bytes<16>>::new(layout))),
                17..=64 => work.run(&Arc::new(LinearConflict::<Bytes<64>>::new(layout))),
                _ => work.run(&Arc::new(LinearConflict::<Box<[u16]>>::new(layout))),
            },
            Self::Exact(heuristic) => work.run(heuristic),
            Self::Patterns16x3(heuristic) => work.run(heuristic),
            Self::Patterns25x5(heuristic) => work.run(heuristic),
            Self::Patterns16x2(heuristic) => work.run(heuristic),
            Self::Patterns25x4(heuristic) => work.run(heuristic),
            Self::Slopes(heuristic) => work.run(heuristic),
        }
    }

    pub fn tables(&self) -> Option<&Arc<TableSet>> {
        match self {
            Self::LinearConflict(_) => None,
            Self::Exact(heuristic) => Some(&heuristic.tables),
            Self::Patterns16x3(heuristic) => Some(&heuristic.tables),
            Self::Patterns25x5(heuristic) => Some(&heuristic.tables),
            Self::Patterns16x2(heuristic) => Some(&heuristic.tables),
            Self::Patterns25x4(heuristic) => Some(&heuristic.tables),
            Self::Slopes(heuristic) => Some(&heuristic.tables),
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
            Some(Tier::Extra) => "extra pattern tables",
            Some(Tier::Huge) => "huge pattern tables",
        }
    }
}
