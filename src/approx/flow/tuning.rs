//! The flow's constants, fitted together on seeded uniform boards of several sizes and beam widths.

use super::beam::Steering;
use super::energy::Weights;
use crate::approx::construct::Region;

/// The descent ends when the root mean square of the tiles' distances falls below this.
pub(super) const SWEEP_SPREAD: f32 = 3.2;
/// The pressure is brought up to date after one move for this many tiles.
pub(super) const TILES_PER_MOVE_BETWEEN_SURVEYS: usize = 5;

pub(super) const DESCENT_WEIGHTS: Weights = Weights { power: 2.2, linear: -0.4, arrival: 0.3, conflict: 2.9 };
pub(super) const SWEEP_WEIGHTS: Weights = Weights { power: 1.93, linear: -0.15, arrival: 0.3, conflict: 2.3 };

/// A waypoint is where the farthest from home of this many random tiles is.
pub(super) const WAYPOINT_DRAWS: usize = 11;
/// The extra weight of the tiles of the line in hand, and of those that follow it.
pub(super) const URGENCY: [f32; 4] = [0.66, 0.34, 0.18, 0.09];
/// A stage that has taken this many moves has twice the guidance.
pub(super) const PATIENCE: f32 = 27.0;

/// Narrow beams, and those on large or thin boards, need a stronger push to leave where they have worked.
pub(super) fn descent_steering(width: usize, region: Region, spread: f32) -> Steering {
    let (width, side) = (width as f32 / 32.0, region.longer_side() as f32);
    let thinness = side * side / region.cells() as f32;
    Steering {
        pressure: 1.0,
        drift: spread * (side + 20.0) * thinness.powf(0.3) * (0.0005 + 0.0007 * width.powf(-0.6)),
        crowding: 0.85 * spread * width.powf(0.1),
        ..Steering::default()
    }
}

/// What a visit adds to a cell's toll. Tolls halve at each survey.
pub(super) fn toll(width: usize, region: Region, spread: f32) -> f32 {
    0.002 * spread * (region.cells() as f32).sqrt() * (width as f32 / 32.0).powf(-0.33)
}

/// Wider beams find their way with less guidance.
pub(super) fn sweep_steering(width: usize, region: Region) -> Steering {
    let width = width as f32 / 32.0;
    Steering {
        pressure: 0.55,
        crowding: 2.4 * width.powf(0.1),
        guidance: 1.7 * width.powf(-0.14) * (region.longer_side() as f32 / 20.0).powf(0.22),
        reward: 4.0,
        forgiveness: 0.68,
        ..Steering::default()
    }
}
