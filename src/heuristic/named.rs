//! The heuristics that a caller can ask for by name.

use std::sync::Arc;

use super::displacement::Displacement;
use super::{AnyHeuristic, Bytes, Cells, Halfwords, WithHeuristic};
use crate::puzzle::Instance;

/// An estimate of the moves that a board still needs. None of them ever overestimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NamedHeuristic {
    /// How many tiles are not at home. It serves the single-tile metric.
    MisplacedTiles,
    /// The sum of the tiles' distances from home. It serves the single-tile metric.
    Manhattan,
    /// That sum, and two moves for each tile that must leave its row or column to let others pass. It serves the
    /// single-tile metric, without twins or free cells.
    LinearConflict,
    /// The small tables of the board's size, which are built first if need be.
    PatternTables,
}

impl NamedHeuristic {
    /// Its name in statistics, unless an [`AnyHeuristic`] stands for it.
    pub(crate) fn own_name(self) -> Option<&'static str> {
        match self {
            Self::MisplacedTiles => Some("misplaced tiles"),
            Self::Manhattan => Some("Manhattan distance"),
            Self::LinearConflict | Self::PatternTables => None,
        }
    }

    /// Like [`AnyHeuristic::run`] on `at_hand`. The two weakest are not among its cases, as every search would
    /// then be compiled for them.
    pub(crate) fn run<W: WithHeuristic>(
        named: Option<Self>,
        at_hand: &AnyHeuristic,
        instance: &Instance,
        work: W,
    ) -> W::Output {
        fn displacement<C: Cells>(named: NamedHeuristic, instance: &Instance) -> Arc<Displacement<C>> {
            Arc::new(match named {
                NamedHeuristic::MisplacedTiles => Displacement::misplaced_tiles(instance.colouring()),
                _ => Displacement::manhattan(instance.colouring()),
            })
        }
        match (named.filter(|named| named.own_name().is_some()), instance.shape().cells()) {
            (None, _) => at_hand.run(work),
            (Some(named), ..=16) => work.run(&displacement::<Bytes<16>>(named, instance)),
            (Some(named), _) => work.run(&displacement::<Halfwords>(named, instance)),
        }
    }
}
