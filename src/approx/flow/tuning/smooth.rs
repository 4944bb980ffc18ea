//! Written by the tuner, `tools/tune.rs`.

use super::{Descent, EnergyWeights, LaneWeights, Law, Sweep, Tuning};

pub(super) const TUNING: Tuning = Tuning {
    tiles_per_move_between_surveys: Law { square: 30.000, thin: 30.000, by_width: 0.700, by_side: 0.000 },
    descent: Descent {
        weights: EnergyWeights { power: 2.129, linear: -0.181, arrival: -0.159, conflict: 2.481 },
        lanes: LaneWeights { pull: 3.114, reach: 1.289, straying: 0.128, contrast: 1.270 },
        pressure: 1.016,
        drift: Law { square: 0.059, thin: 0.140, by_width: -0.250, by_side: 0.609 },
        crowding: Law { square: 0.693, thin: 1.290, by_width: 0.070, by_side: 0.163 },
        toll: Law { square: 0.086, thin: 0.028, by_width: -0.355, by_side: 0.561 },
        reach: 0.000,
    },
    sweep: Sweep {
        spread: 2.778,
        weights: EnergyWeights { power: 1.772, linear: 0.300, arrival: 0.971, conflict: 2.564 },
        urgency: [0.761, 0.309, -0.060, -0.015],
        patience: 21.558,
        pressure: 0.766,
        crowding: Law { square: 2.602, thin: 2.721, by_width: 0.114, by_side: 0.107 },
        guidance: Law { square: 1.446, thin: 1.390, by_width: -0.096, by_side: 0.148 },
        reward: 2.698,
        forgiveness: 0.576,
        reach: 0.000,
        friction: 0.000,
    },
};
