//! How typical a board can be, and still be proven in its share of the time.

use super::ScrambleOptions;
use crate::puzzle::Target;

#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Up to this distance any board is quick to prove.
    pub easy_distance: usize,
    /// Beyond it, how far a board's distance may be above the bound that takes no search.
    pub gap: usize,
}

impl Effort {
    pub fn of(goal: &Target, options: &ScrambleOptions, distance: usize) -> Self {
        let get = |name| std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(0); // EXPERIMENT
        let _ = (options, distance, options.time_asked);
        Self {
            easy_distance: if goal.shape().is_line() {
                0
            } else if goal.shape().is_small() {
                62
            } else {
                get("EASY")
            },
            gap: get("GAP"),
        }
    }
}
