//! Written by the tuner, `tools/tune.rs`.

use super::{Descent, EnergyWeights, LaneWeights, Law, Sweep, Tuning};

pub(super) const TUNING: Tuning = Tuning {
    tiles_per_move_between_surveys: Law { square: 40.000, thin: 40.000, by_width: 0.000, by_side: 0.000 },
    descent: Descent {
        weights: EnergyWeights { power: 2.307, linear: 0.889, arrival: 0.068, conflict: -0.329 },
        lanes: LaneWeights { pull: 0.000, reach: 0.000, straying: 0.000, contrast: 0.000 },
        pressure: 0.931,
        drift: Law { square: 0.000, thin: 0.043, by_width: 0.003, by_side: 0.166 },
        crowding: Law { square: 0.559, thin: 0.556, by_width: 0.004, by_side: 0.487 },
        toll: Law { square: 0.000, thin: 0.793, by_width: -0.097, by_side: -0.038 },
        reach: 6.479,
    },
    sweep: Sweep {
        spread: 2.697,
        weights: EnergyWeights { power: 2.020, linear: 1.431, arrival: 1.349, conflict: 4.363 },
        urgency: [0.470, 0.566, 0.566, 0.523],
        patience: 12.037,
        pressure: 0.958,
        crowding: Law { square: 3.326, thin: 1.990, by_width: 0.133, by_side: 0.224 },
        guidance: Law { square: 4.412, thin: 4.828, by_width: 0.003, by_side: 0.066 },
        reward: 4.606,
        forgiveness: 0.526,
        reach: 8.000,
        friction: -0.306,
    },
};
