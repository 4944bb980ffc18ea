//! The flow's constants. The tuner can fit each set of them together, on boards that it makes itself.

mod slides;
mod smooth;
mod steps;
mod thin;

use super::beam::Steering;
use super::cursor::Disorder;
use super::energy::EnergyWeights;
use super::lanes::LaneWeights;
use crate::approx::construct::Region;
use crate::approx::smooth::is_smooth;
use crate::puzzle::{Metric, Problem};

const THIN_SIDE: usize = 6;
/// A waypoint is where the farthest from home of this many random tiles is.
pub(super) const WAYPOINT_DRAWS: usize = 11;

/// A number that depends on the beam's width and the unsolved region.
#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Law {
    /// Its value for a width of 32 and a square of side 20.
    pub square: f32,
    /// What that comes to as the region narrows to a line.
    pub thin: f32,
    /// The power of the width that it grows by.
    pub by_width: f32,
    /// The power of the longer side that it grows by.
    pub by_side: f32,
}

impl Law {
    fn at(self, width: usize, region: Region) -> f32 {
        let side = region.longer_side() as f32;
        let thinness = 1.0 - region.cells() as f32 / (side * side);
        (self.square + (self.thin - self.square) * thinness)
            * (width as f32 / 32.0).powf(self.by_width)
            * (side / 20.0).powf(self.by_side)
    }
}

/// Fields with no comment are explained in [`Steering`].
#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Tuning {
    /// The pressure is brought up to date after one move for this many tiles.
    pub tiles_per_move_between_surveys: Law,
    pub descent: Descent,
    pub sweep: Sweep,
}

/// Drift, crowding and toll are for each unit of the board's spread.
#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Descent {
    pub weights: EnergyWeights,
    pub lanes: LaneWeights,
    pub pressure: f32,
    pub drift: Law,
    pub crowding: Law,
    /// What a visit adds to a cell's toll. Tolls halve at each survey.
    pub toll: Law,
    /// For each unit of spread.
    pub reach: f32,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Sweep {
    /// It begins when the root mean square of the tiles' distances falls below this.
    pub spread: f32,
    pub weights: EnergyWeights,
    /// The extra weight of the tiles of the line in hand, and of those that follow it.
    pub urgency: [f32; 4],
    /// A stage that has taken this many moves has twice the guidance.
    pub patience: f32,
    pub pressure: f32,
    pub crowding: Law,
    pub guidance: Law,
    pub reward: f32,
    pub forgiveness: f32,
    pub reach: f32,
    pub friction: f32,
}

impl Tuning {
    pub fn of(problem: &Problem, metric: Metric) -> &'static Self {
        match metric {
            Metric::SingleTile if is_smooth(problem) => &smooth::TUNING,
            Metric::SingleTile if problem.shape().width().min(problem.shape().height()) <= THIN_SIDE => {
                &thin::TUNING
            }
            Metric::SingleTile => &steps::TUNING,
            Metric::MultiTile => &slides::TUNING,
        }
    }

    /// These constants, with a longer descent if it `hands_over` to splicing.
    pub fn handing_over(self, hands_over: bool) -> Self {
        let spread = if hands_over { super::HANDOVER_SPREAD } else { self.sweep.spread };
        Self { sweep: Sweep { spread, ..self.sweep }, ..self }
    }

    pub(super) fn moves_between_surveys(&self, width: usize, region: Region) -> usize {
        ((region.cells() as f32 / self.tiles_per_move_between_surveys.at(width, region)) as usize).max(8)
    }
}

impl Descent {
    /// The steering, and the toll for a visit.
    pub(super) fn steering(&self, width: usize, region: Region, disorder: Disorder) -> (Steering, f32) {
        let [drift, crowding, toll] =
            [self.drift, self.crowding, self.toll].map(|law| disorder.spread * law.at(width, region));
        let reach = ((self.reach * disorder.spread) as usize).max(4);
        (Steering { pressure: self.pressure, drift, crowding, reach, ..Steering::default() }, toll)
    }
}

impl Sweep {
    pub(super) fn steering(&self, width: usize, region: Region) -> Steering {
        let Self { pressure, reward, forgiveness, friction, .. } = *self;
        let [crowding, guidance] = [self.crowding, self.guidance].map(|law| law.at(width, region));
        let reach = self.reach as usize;
        Steering { pressure, crowding, guidance, reward, forgiveness, reach, friction, ..Steering::default() }
    }
}
