//! The options that cannot work together, or on a puzzle.

use super::recipe::Recipe;
use super::{Algorithm, Options};
use crate::heuristic::NamedHeuristic::{LinearConflict, Manhattan, MisplacedTiles, PatternTables};
use crate::puzzle::{Instance, Metric, Puzzle};
use crate::search::Weight;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Clash {
    #[error("{0} is out of range; give a number from 1 to {max}", max = Weight::MAX)]
    WeightOutOfRange(f64),
    #[error("a weight above 1 gives no proof, and this call needs one; leave out the weight")]
    WeightWithProof,
    #[error("breadth-first search has no heuristic to weigh; leave out the weight, or name A* or IDA*")]
    WeightWithBfs,
    #[error("breadth-first search uses no heuristic; leave it out, or name A* or IDA*")]
    HeuristicWithBfs,
    #[error("it counts single tiles, so it overestimates in the multi-tile metric; name the tables, or none")]
    Overestimates,
    #[error(
        "linear conflict needs one home for each tile, so no twins or free cells; name Manhattan distance"
    )]
    ConflictWithPattern,
    #[error("there are no tables for a puzzle of this size; name another heuristic, or none")]
    NoTables,
}

impl Clash {
    /// The option to change.
    pub fn option(self) -> &'static str {
        match self {
            Self::WeightOutOfRange(_) | Self::WeightWithProof | Self::WeightWithBfs => "weight",
            _ => "heuristic",
        }
    }
}

impl Options {
    /// Why these options can solve no puzzle at all, if so.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Clash> {
        let is_bfs = self.algorithm == Algorithm::Bfs;
        match (self.weight, self.heuristic) {
            (Some(weight), _) if Weight::new(weight).is_none() => Err(Clash::WeightOutOfRange(weight)),
            (Some(weight), _) if weight > 1.0 && self.require_optimal => Err(Clash::WeightWithProof),
            (Some(_), _) if is_bfs => Err(Clash::WeightWithBfs),
            (_, Some(_)) if is_bfs => Err(Clash::HeuristicWithBfs),
            (_, Some(MisplacedTiles | Manhattan | LinearConflict)) if self.metric == Metric::MultiTile => {
                Err(Clash::Overestimates)
            }
            _ => Ok(()),
        }
    }

    /// The same, for one puzzle.
    #[inline]
    pub(crate) fn check_for(&self, puzzle: &Puzzle) -> Result<(), Clash> {
        self.check()?;
        let lacks_tables = || {
            let instance = Instance::normalise(puzzle, self.metric);
            instance.is_some_and(|(instance, _)| Recipe::small_for(&instance).is_none())
        };
        match self.heuristic {
            Some(LinearConflict) if !puzzle.is_plain() => Err(Clash::ConflictWithPattern),
            Some(PatternTables) if lacks_tables() => Err(Clash::NoTables),
            _ => Ok(()),
        }
    }
}
