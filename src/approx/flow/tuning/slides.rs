//! The constants of the multi-tile metric.

use super::{Region, Steering, Tuning, Weights};

pub(super) const TUNING: Tuning = Tuning {
    sweep_spread: 2.7,
    tiles_per_move_between_surveys: 40,
    // Long slides pass too many tiles to look at their neighbours.
    descent_weights: Weights { power: 2.3, linear: 1.0, arrival: 0.0, conflict: 0.0 },
    sweep_weights: Weights { power: 2.05, linear: 1.0, arrival: 0.6, conflict: 4.6 },
    urgency: [0.47; 4],
    patience: 16.0,
    descent_steering,
    toll,
    sweep_steering,
};

fn descent_steering(_: usize, region: Region, spread: f32) -> Steering {
    Steering {
        pressure: 0.97,
        drift: 0.1 * spread * thinness(region),
        crowding: 0.7 * spread,
        reach: ((5.0 * spread) as usize).max(4),
        ..Steering::default()
    }
}

fn toll(_: usize, region: Region, spread: f32) -> f32 {
    0.8 * spread * thinness(region)
}

fn sweep_steering(_: usize, _: Region) -> Steering {
    Steering {
        pressure: 1.0,
        crowding: 3.0,
        guidance: 5.4,
        reward: 4.0,
        forgiveness: 0.65,
        reach: 8,
        friction: -0.4,
        ..Steering::default()
    }
}

/// From 0 for a square to nearly 1. On a square, slides roam widely with no push to leave where they have worked.
fn thinness(region: Region) -> f32 {
    1.0 - region.cells() as f32 / region.longer_side().pow(2) as f32
}
