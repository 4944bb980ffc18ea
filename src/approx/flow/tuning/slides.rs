//! The constants of the multi-tile metric.

use super::{Descent, LaneWeights, Law, Sweep, Tuning, Weights};

pub(super) const TUNING: Tuning = Tuning {
    tiles_per_move_between_surveys: Law { square: 40.0, thin: 40.0, by_width: 0.0, by_side: 0.0 },
    descent: Descent {
        weights: Weights { power: 2.3, linear: 1.0, arrival: 0.0, conflict: 0.0 },
        lanes: LaneWeights { pull: 0.0, reach: 0.0, straying: 0.0, contrast: 0.0 },
        pressure: 0.97,
        drift: Law { square: 0.0, thin: 0.1, by_width: 0.0, by_side: 0.0 },
        crowding: Law { square: 0.7, thin: 0.7, by_width: 0.0, by_side: 0.0 },
        toll: Law { square: 0.0, thin: 0.8, by_width: 0.0, by_side: 0.0 },
        reach: 5.0,
    },
    sweep: Sweep {
        spread: 2.7,
        weights: Weights { power: 2.05, linear: 1.0, arrival: 0.6, conflict: 4.6 },
        urgency: [0.47; 4],
        patience: 16.0,
        pressure: 1.0,
        crowding: Law { square: 3.0, thin: 3.0, by_width: 0.0, by_side: 0.0 },
        guidance: Law { square: 5.4, thin: 5.4, by_width: 0.0, by_side: 0.0 },
        reward: 4.0,
        forgiveness: 0.65,
        reach: 8.0,
        friction: -0.4,
    },
};
