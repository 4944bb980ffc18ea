//! The one place that turns a heuristic chosen at run time into a type, so that searches are compiled for each.

use std::sync::Arc;

use super::additive::Additive;
use super::conflict::LinearConflict;
use super::crossings::Crossings;
use super::exact::Exact;
use super::projected::{Projected, Source, Views};
use super::slopes::Slopes;
use super::{Bytes, Halfwords, Heuristic};
use crate::puzzle::{Colouring, Instance, Layout, Metric};
use crate::table::{Contents, MAX_GROUPS, OnDemandTables, Pruning, TableSet, Tier, UNSEEN};

/// Work that is generic over its heuristic.
pub(crate) trait WithHeuristic {
    type Output;

    fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output;
}

/// A heuristic for one goal and metric.
pub(crate) enum AnyHeuristic {
    LinearConflict(Layout),
    Crossings(Arc<Colouring>, Metric),
    Exact(Arc<Exact<false>>),
    ExactMultiTile(Arc<Exact<true>>),
    Projected(Arc<Views>),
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
        match (tables.header().contents, tables.header().id.metric()) {
            (Contents::Exact, Metric::SingleTile) => return Self::Exact(Arc::new(Exact::new(tables))),
            (Contents::Exact, Metric::MultiTile) => {
                return Self::ExactMultiTile(Arc::new(Exact::new(tables)));
            }
            (Contents::Projections(_), _) => {
                return Self::Projected(Arc::new(Views::new(Source::Stored(tables))));
            }
            _ => {}
        }
        let partitions = &tables.partitions(layout);
        match (layout.shape.cells(), partitions.iter().map(Vec::len).max()) {
            _ if tables.header().contents.has_slopes() => {
                Self::Slopes(Arc::new(Slopes::new(tables, layout, partitions)))
            }
            (..=16, Some(..=2)) => Self::Patterns16x2(Arc::new(Additive::new(tables, layout, partitions))),
            (..=16, _) => Self::Patterns16x3(Arc::new(Additive::new(tables, layout, partitions))),
            (_, Some(..=4)) => Self::Patterns25x4(Arc::new(Additive::new(tables, layout, partitions))),
            (_, _) => Self::Patterns25x5(Arc::new(Additive::new(tables, layout, partitions))),
        }
    }

    pub fn without_tables(instance: &Instance) -> Self {
        match instance.numbered() {
            Some(problem) if instance.metric == Metric::SingleTile => Self::LinearConflict(problem.layout()),
            _ => Self::Crossings(instance.colouring(), instance.metric),
        }
    }

    pub fn on_demand(tables: OnDemandTables) -> Self {
        Self::Projected(Arc::new(Views::new(Source::OnDemand(Box::new(tables)))))
    }

    pub fn run<W: WithHeuristic>(&self, work: W) -> W::Output {
        match self {
            &Self::LinearConflict(layout) => match layout.shape.cells() {
                ..=16 => work.run(&Arc::new(LinearConflict::<Bytes<16>>::new(layout))),
                17..=64 => work.run(&Arc::new(LinearConflict::<Bytes<64>>::new(layout))),
                _ => work.run(&Arc::new(LinearConflict::<Halfwords>::new(layout))),
            },
            Self::Crossings(colouring, Metric::SingleTile) => {
                work.run(&Arc::new(Crossings::<false>::new(colouring)))
            }
            Self::Crossings(colouring, Metric::MultiTile) => {
                work.run(&Arc::new(Crossings::<true>::new(colouring)))
            }
            Self::Projected(views) => match (views.colouring.shape().cells(), views.metric) {
                (..=16, Metric::SingleTile) => work.run(&Arc::new(Projected::<Bytes<16>, false>::new(views))),
                (..=16, Metric::MultiTile) => work.run(&Arc::new(Projected::<Bytes<16>, true>::new(views))),
                (_, Metric::SingleTile) => work.run(&Arc::new(Projected::<Halfwords, false>::new(views))),
                (_, Metric::MultiTile) => work.run(&Arc::new(Projected::<Halfwords, true>::new(views))),
            },
            Self::Exact(heuristic) => work.run(heuristic),
            Self::ExactMultiTile(heuristic) => work.run(heuristic),
            Self::Patterns16x3(heuristic) => work.run(heuristic),
            Self::Patterns25x5(heuristic) => work.run(heuristic),
            Self::Patterns16x2(heuristic) => work.run(heuristic),
            Self::Patterns25x4(heuristic) => work.run(heuristic),
            Self::Slopes(heuristic) => work.run(heuristic),
        }
    }

    /// Its tables, if they are of a kind that has files.
    pub fn tables(&self) -> Option<&Arc<TableSet>> {
        match self {
            Self::LinearConflict(_) | Self::Crossings(..) => None,
            Self::Projected(views) => match &views.source {
                Source::Stored(tables) => Some(tables),
                Source::OnDemand(_) => None,
            },
            Self::ExactMultiTile(heuristic) => Some(&heuristic.tables),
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
        match self {
            Self::Projected(views) => views.source.pruning().clone(),
            _ => self.tables().map_or_else(Pruning::reversals_only, |tables| tables.pruning().clone()),
        }
    }

    pub fn is_exact(&self) -> bool {
        match self {
            Self::Projected(views) => views.is_exact,
            _ => matches!(self, Self::Exact(_) | Self::ExactMultiTile(_)),
        }
    }

    /// If it is exact, the greatest distance that any board has.
    pub fn farthest(&self) -> Option<usize> {
        let distances = match self {
            Self::Projected(views) => views.is_exact.then(|| views.source.distances()),
            _ => self.tables()?.distances(),
        };
        distances?.iter().copied().filter(|&distance| distance != UNSEEN).max().map(usize::from)
    }

    pub fn name(&self) -> &'static str {
        let by_tier = |tier: Tier, names: [&'static str; 4]| names[tier as usize];
        match (self, self.tables()) {
            _ if self.is_exact() => "exact table",
            (Self::Projected(views), _) => by_tier(
                views.tier,
                [
                    "small projection tables",
                    "large projection tables",
                    "extra projection tables",
                    "huge projection tables",
                ],
            ),
            (_, Some(tables)) => by_tier(
                tables.header().id.tier(),
                [
                    "small pattern tables",
                    "large pattern tables",
                    "extra pattern tables",
                    "huge pattern tables",
                ],
            ),
            (Self::Crossings(..), _) => "line crossings",
            _ => "Manhattan distance with linear conflict",
        }
    }
}
