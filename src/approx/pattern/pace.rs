//! Sets the width of one pass from the clock.

use std::time::{Duration, Instant};

use super::tuning::Disorder;
use crate::budget::{Budget, Limit, Meter};

pub(super) const MIN_WIDTH: usize = 4;
/// A pass aims to end when this much of its time has gone.
const SAFE_SHARE: f64 = 0.92;
/// About 100 µs, in children listed.
const WORK_BETWEEN_CHECKS: u64 = 1200;

/// What a pass is expected to take, as the last one measured it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    pub levels: usize,
    pub seconds_per_state: f64,
}

impl Effort {
    /// The width at which it takes `time`.
    pub fn width(self, time: Duration) -> usize {
        (SAFE_SHARE * time.as_secs_f64() / self.seconds_per_state / self.levels.max(1) as f64) as usize
    }
}

/// About what construction needs for tiles that have this far to go in all.
pub(super) fn time_to_construct(cells: usize, distance: usize) -> Duration {
    Duration::from_nanos(300 * cells as u64 + 120 * distance as u64)
}

pub(super) struct Pace<'a> {
    budget: Budget<'a>,
    pub meter: Meter<'a>,
    pub max_width: usize,
    expected: Effort,
    started: Instant,
    levels: usize,
    pub states_expanded: u64,
    /// The tiles' distance at the start.
    whole_distance: usize,
}

impl<'a> Pace<'a> {
    pub fn new(budget: Budget<'a>, max_width: usize, expected: Effort) -> Self {
        let (meter, started) = (budget.meter(WORK_BETWEEN_CHECKS), budget.now());
        Self { budget, meter, max_width, expected, started, levels: 0, states_expanded: 0, whole_distance: 0 }
    }

    pub fn count_level(&mut self, states: usize) {
        self.levels += 1;
        self.states_expanded += states as u64;
    }

    pub fn is_stopped(&self) -> bool {
        self.budget.is_stopped()
    }

    /// What the pass has taken so far.
    pub fn effort(&self) -> Effort {
        // The first levels are mostly overhead.
        let seconds_per_state = match self.states_expanded {
            ..1000 => self.expected.seconds_per_state,
            states => (self.budget.now() - self.started).as_secs_f64() / states as f64,
        };
        Effort { levels: self.levels, seconds_per_state }
    }

    /// The width for the next levels. It fails when only the time for construction is left.
    pub fn width(&mut self, disorder: Disorder) -> Result<usize, Limit> {
        self.budget.check()?;
        let Some(time) = self.budget.remaining() else { return Ok(self.max_width) };
        let time =
            time.checked_sub(time_to_construct(disorder.cells, disorder.distance)).ok_or(Limit::Time)?;
        self.whole_distance = self.whole_distance.max(disorder.distance);
        // The last of the distance takes the most moves.
        let share_left = (disorder.distance as f64 / self.whole_distance.max(1) as f64).powf(0.7);
        let whole = self.expected.levels.max(self.levels);
        let levels = (whole - self.levels).max((share_left * whole as f64) as usize).max(whole / 16 + 4);
        Ok(Effort { levels, ..self.effort() }.width(time).min(self.max_width).max(MIN_WIDTH))
    }
}
