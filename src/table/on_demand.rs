//! The tables of a goal with twins or free cells. There are too many such goals to keep files for.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use super::projection::{Merging, Projection, design};
use super::{Pruning, Tier, flood, pruning_build};
use crate::budget::Cores;
use crate::puzzle::{Colouring, Metric};
use crate::sys::Pages;

const PRUNING_DEPTH: usize = 10;
/// Above this, a table that is not exact leaves a proof out of reach.
const MAX_INEXACT_CELLS: usize = 64;

/// Names such tables. Only those that are worth having have a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct OnDemandId {
    pub tier: Tier,
    pub colouring: Arc<Colouring>,
    pub metric: Metric,
    mergings: Vec<Merging>,
    entries: usize,
}

#[derive(Debug)]
pub(crate) struct OnDemandTables {
    pub id: OnDemandId,
    pub projections: Vec<Projection>,
    pub image: Pages,
    pub pruning: Pruning,
}

impl OnDemandId {
    pub const MAX_ENTRIES: usize = 36_000_000;

    /// From the weakest to the strongest.
    pub fn all_of(colouring: &Arc<Colouring>, metric: Metric) -> Vec<Self> {
        let (shape, mut ids) = (colouring.shape(), Vec::<Self>::new());
        for (tier, room) in [(Tier::Small, 1_500_000), (Tier::Extra, Self::MAX_ENTRIES)] {
            let is_exact = colouring.boards() <= room as f64;
            if shape.is_line()
                || shape.width() > flood::MAX_WIDTH
                || !(is_exact || shape.cells() <= MAX_INEXACT_CELLS)
            {
                continue;
            }
            let mergings = design(colouring, room);
            let entries = mergings.iter().map(|merging| colouring.merged(merging).boards() as usize).sum();
            if entries > ids.last().map_or(0, |weaker| weaker.entries) {
                ids.push(Self { tier, colouring: Arc::clone(colouring), metric, mergings, entries });
            }
        }
        ids
    }

    pub fn build_time(&self) -> Duration {
        flood::build_time(self.entries)
    }

    pub fn build_bytes(&self) -> usize {
        flood::build_bytes(self.entries)
    }

    pub fn build(&self, cores: &Cores) -> io::Result<OnDemandTables> {
        let projections = Projection::all(&self.colouring, self.mergings.clone(), 0);
        let mut image = Pages::zeroed(self.entries)?;
        Projection::build_all(&projections, self.metric, &mut image, cores, &|_| {});
        let pruning = match projections[0].is_exact(&image) {
            true => Pruning::reversals_only(),
            false => pruning_build::build(self.colouring.shape(), self.metric, PRUNING_DEPTH),
        };
        Ok(OnDemandTables { id: self.clone(), projections, image, pruning })
    }
}

impl OnDemandTables {
    pub fn memory_bytes(&self) -> usize {
        /// With the page that the image ends in.
        const OVERHEAD: usize = 16 << 10;
        let rankings: usize = self.projections.iter().map(|projection| projection.ranking.bytes()).sum();
        let shape = self.id.colouring.shape();
        let passed_cells = 16 * shape.cells() * (shape.width() + 4);
        self.image.len() + rankings + self.pruning.states() * Pruning::STATE_BYTES + OVERHEAD + passed_cells
    }
}

impl fmt::Display for OnDemandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (tier, shape, metric) = (self.tier, self.colouring.shape(), super::spec::adjective(self.metric));
        write!(f, "{tier} {shape} {metric}tables for a goal with twins or free cells")
    }
}
