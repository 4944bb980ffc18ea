//! The flow's constants, fitted together for each metric on seeded uniform boards of several sizes and beam widths.

mod slides;
mod steps;

use super::beam::Steering;
use super::cursor::Disorder;
use super::energy::Weights;
use crate::approx::construct::Region;
use crate::puzzle::Metric;

/// A waypoint is where the farthest from home of this many random tiles is.
pub(super) const WAYPOINT_DRAWS: usize = 11;

/// Its functions take the beam's width, the unsolved region, and the root mean square of the tiles' distances.
pub(super) struct Tuning {
    /// The descent ends when the root mean square of the tiles' distances falls below this.
    pub sweep_spread: f32,
    /// The pressure is brought up to date after one move for this many tiles.
    pub tiles_per_move_between_surveys: usize,
    pub descent_weights: Weights,
    pub sweep_weights: Weights,
    /// The extra weight of the tiles of the line in hand, and of those that follow it.
    pub urgency: [f32; 4],
    /// A stage that has taken this many moves has twice the guidance.
    pub patience: f32,
    pub descent_steering: fn(usize, Region, f32) -> Steering,
    /// What a visit adds to a cell's toll. Tolls halve at each survey.
    pub toll: fn(usize, Region, f32) -> f32,
    pub sweep_steering: fn(usize, Region) -> Steering,
}

impl Tuning {
    pub fn of(metric: Metric) -> &'static Self {
        match metric {
            Metric::SingleTile => &steps::TUNING,
            Metric::MultiTile => &slides::TUNING,
        }
    }

    pub fn moves_between_surveys(&self, disorder: Disorder) -> usize {
        (disorder.tiles / self.tiles_per_move_between_surveys).max(16)
    }
}
