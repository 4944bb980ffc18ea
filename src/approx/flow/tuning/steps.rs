//! The constants of the single-tile metric.

use super::{Region, Steering, Tuning, Weights};

pub(super) const TUNING: Tuning = Tuning {
    sweep_spread: 3.2,
    tiles_per_move_between_surveys: 5,
    descent_weights: Weights { power: 2.2, linear: -0.4, arrival: 0.3, conflict: 2.9 },
    sweep_weights: Weights { power: 1.93, linear: -0.15, arrival: 0.3, conflict: 2.3 },
    urgency: [0.66, 0.34, 0.18, 0.09],
    patience: 27.0,
    descent_steering,
    toll,
    sweep_steering,
};

/// Narrow beams, and those on large or thin boards, need a stronger push to leave where they have worked.
fn descent_steering(width: usize, region: Region, spread: f32) -> Steering {
    let (width, side) = (width as f32 / 32.0, region.longer_side() as f32);
    let thinness = side * side / region.cells() as f32;
    Steering {
        pressure: 1.0,
        drift: spread * (side + 20.0) * thinness.powf(0.3) * (0.0005 + 0.0007 * width.powf(-0.6)),
        crowding: 0.85 * spread * width.powf(0.1),
        ..Steering::default()
    }
}

fn toll(width: usize, region: Region, spread: f32) -> f32 {
    0.002 * spread * (region.cells() as f32).sqrt() * (width as f32 / 32.0).powf(-0.33)
}

/// Wider beams find their way with less guidance.
fn sweep_steering(width: usize, region: Region) -> Steering {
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
