//! The one place that turns a heuristic chosen at run time into a type, so that searches are compiled for each.

use std::sync::LazyLock;

use super::Heuristic;
use super::additive::Additive;
use super::conflict::LinearConflict;
use super::exact::Exact;
use crate::puzzle::Layout;
use crate::table::{Contents, MAX_GROUPS, Pruning, TableSet, Tier};

/// Work that is generic over its heuristic.
pub(crate) trait Guided {
    type Output;

    fn run<H: Heuristic>(self, heuristic: &H) -> Self::Output;
}

/// A set of tables, ready for searches.
pub(crate) enum TableGuide {
    Exact(Box<Exact>),
    UpTo16(Box<Additive<16, 6>>),
    UpTo25(Box<Additive<32, { 2 * MAX_GROUPS }>>),
}

impl TableGuide {
    pub fn new(tables: TableSet) -> Self {
        match (tables.header().contents, tables.header().id.layout().shape.cells()) {
            (Contents::Exact, _) => Self::Exact(Box::new(Exact::new(tables))),
            (Contents::Additive(_), ..=16) => Self::UpTo16(Box::new(Additive::new(tables))),
            (Contents::Additive(_), _) => Self::UpTo25(Box::new(Additive::new(tables))),
        }
    }

    pub fn tables(&self) -> &TableSet {
        match self {
            Self::Exact(heuristic) => &heuristic.tables,
            Self::UpTo16(heuristic) => &heuristic.tables,
            Self::UpTo25(heuristic) => &heuristic.tables,
        }
    }
}

/// A heuristic for one layout.
#[derive(Clone, Copy)]
pub(crate) enum Guide<'a> {
    LinearConflict(Layout),
    Tables(&'a TableGuide),
}

impl<'a> Guide<'a> {
    pub fn run<G: Guided>(self, work: G) -> G::Output {
        match self {
            Self::LinearConflict(layout) => match layout.shape.cells() {
                ..=16 => work.run(&LinearConflict::<[u8; 16]>::new(layout)),
                17..=64 => work.run(&LinearConflict::<[u8; 64]>::new(layout)),
                _ => work.run(&LinearConflict::<Box<[u16]>>::new(layout)),
            },
            Self::Tables(TableGuide::Exact(heuristic)) => work.run(&**heuristic),
            Self::Tables(TableGuide::UpTo16(heuristic)) => work.run(&**heuristic),
            Self::Tables(TableGuide::UpTo25(heuristic)) => work.run(&**heuristic),
        }
    }

    /// The best duplicate pruning that comes with it.
    pub fn pruning(self) -> &'a Pruning {
        static REVERSALS_ONLY: LazyLock<Pruning> = LazyLock::new(Pruning::reversals_only);
        match self {
            Self::LinearConflict(_) => &REVERSALS_ONLY,
            Self::Tables(guide) => guide.tables().pruning(),
        }
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Tables(TableGuide::Exact(_)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::LinearConflict(_) => "Manhattan distance with linear conflict",
            Self::Tables(TableGuide::Exact(_)) => "exact table",
            Self::Tables(guide) => match guide.tables().header().id.tier() {
                Tier::Small => "small pattern tables",
                Tier::Large => "large pattern tables",
            },
        }
    }
}
