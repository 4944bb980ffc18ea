//! The constants of the single-tile metric on thin boards, where the blank must drift further to keep its way.

use super::{Descent, EnergyWeights, LaneWeights, Law, Sweep, Tuning};

pub(super) const TUNING: Tuning = Tuning {
    tiles_per_move_between_surveys: Law { square: 20.0, thin: 20.0, by_width: 0.7, by_side: 0.0 },
    descent: Descent {
        weights: EnergyWeights { power: 2.2, linear: -0.4, arrival: 0.3, conflict: 2.9 },
        lanes: LaneWeights { pull: 3.5, reach: 1.3, straying: 0.1, contrast: 1.5 },
        pressure: 1.0,
        drift: Law { square: 0.048, thin: 0.1, by_width: -0.35, by_side: 0.68 },
        crowding: Law { square: 0.85, thin: 0.85, by_width: 0.1, by_side: 0.0 },
        toll: Law { square: 0.08, thin: 0.03, by_width: -0.33, by_side: 1.0 },
        reach: 0.0,
    },
    sweep: Sweep {
        spread: 3.2,
        weights: EnergyWeights { power: 1.93, linear: -0.15, arrival: 0.3, conflict: 2.3 },
        urgency: [0.66, 0.34, 0.18, 0.09],
        patience: 27.0,
        pressure: 0.55,
        crowding: Law { square: 2.4, thin: 2.4, by_width: 0.1, by_side: 0.0 },
        guidance: Law { square: 1.7, thin: 1.7, by_width: -0.14, by_side: 0.22 },
        reward: 4.0,
        forgiveness: 0.68,
        reach: 0.0,
        friction: 0.0,
    },
};
