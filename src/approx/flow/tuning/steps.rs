//! Written by the tuner, `tools/tune.rs`.

use super::{Descent, EnergyWeights, LaneWeights, Law, Sweep, Tuning};

pub(super) const TUNING: Tuning = Tuning {
    tiles_per_move_between_surveys: Law { square: 20.000, thin: 20.000, by_width: 0.700, by_side: 0.000 },
    descent: Descent {
        weights: EnergyWeights { power: 2.140, linear: -0.313, arrival: 0.170, conflict: 2.334 },
        lanes: LaneWeights { pull: 2.384, reach: 1.674, straying: 0.119, contrast: 1.159 },
        pressure: 0.964,
        drift: Law { square: 0.035, thin: 0.064, by_width: -0.179, by_side: -0.005 },
        crowding: Law { square: 1.666, thin: 0.347, by_width: 0.059, by_side: 0.139 },
        toll: Law { square: 0.036, thin: 0.022, by_width: -0.612, by_side: 1.171 },
        reach: 0.000,
    },
    sweep: Sweep {
        spread: 3.019,
        weights: EnergyWeights { power: 1.886, linear: 0.176, arrival: 0.581, conflict: 3.088 },
        urgency: [0.838, 0.555, 0.236, 0.203],
        patience: 11.493,
        pressure: 0.492,
        crowding: Law { square: 1.659, thin: 1.654, by_width: 0.045, by_side: -0.028 },
        guidance: Law { square: 1.748, thin: 1.237, by_width: -0.141, by_side: 0.123 },
        reward: 4.302,
        forgiveness: 0.373,
        reach: 0.000,
        friction: 0.000,
    },
};
