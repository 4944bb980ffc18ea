//! Chooses the beam's width so that a pass ends with its time.

use std::time::{Duration, Instant};

use super::cursor::Disorder;
use super::tuning::Tuning;
use crate::budget::{Budget, Helper, Limit};
use crate::puzzle::{Metric, Shape};

/// Narrower beams gain less in the same time, even if construction has to finish for them.
pub(super) const MIN_WIDTH: usize = 2;
/// Work is counted in the time that a state takes to expand in the single-tile metric.
const WORK_PER_CLOCK_READING: usize = 2000;
/// Assumed until a pass has measured its own speed.
pub(super) const FIRST_GUESS: Speed = Speed { work: 1.0, seconds: 60e-9 };

/// What the moves of one metric cost on one board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    metric: Metric,
    work_per_state: usize,
    /// What a move costs apart from its states, counted in states.
    overhead: usize,
    sweep_spread: f32,
    /// Whether the sweep is only there in case another method fails, so that the descent may have its time.
    pub hands_over: bool,
}

impl Cost {
    pub fn new(metric: Metric, shape: Shape, tuning: &Tuning) -> Self {
        let (work_per_state, overhead) = match metric {
            Metric::SingleTile => (1, 3),
            Metric::MultiTile => (8 + (shape.width() + shape.height()) / 20, 1),
        };
        Self { metric, work_per_state, overhead, sweep_spread: tuning.sweep.spread, hands_over: false }
    }
}

impl Disorder {
    /// About how many moves the flow needs. Width gains more in the sweep, so before it begins its moves
    /// count two or three times.
    fn moves(self, cost: Cost) -> f64 {
        let (manhattan, tiles) = (self.manhattan as f64, self.tiles as f64);
        let is_sweeping = self.spread < cost.sweep_spread;
        match cost.metric {
            Metric::SingleTile if cost.hands_over && !is_sweeping => {
                (1.4 * manhattan - tiles).max(tiles / 2.0)
            }
            Metric::SingleTile => 1.4 * manhattan + if is_sweeping { 3.0 } else { 16.0 } * tiles + 20.0,
            Metric::MultiTile => {
                // Tiles that are far from home gain from longer slides.
                let descent = (1.9 * (manhattan * tiles).sqrt() - 2.9 * tiles).max(0.0);
                let sweep = 1.7 * manhattan.min(2.3 * tiles) + tiles / 4.0;
                descent + if is_sweeping { sweep } else { 2.0 * sweep } + 20.0
            }
        }
    }

    /// The work that a descent which hands over keeps back, for a sweep that is about ten wide.
    fn spare_sweep(self, cost: Cost) -> f64 {
        if cost.hands_over && self.spread >= cost.sweep_spread { 90.0 * self.tiles as f64 } else { 0.0 }
    }

    /// About how much work construction needs.
    fn construction(self) -> f64 {
        0.8 * self.manhattan as f64 + 5.0 * self.tiles as f64
    }
}

/// Recent work, and the time it took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Speed {
    work: f64,
    seconds: f64,
}

impl Speed {
    /// The width at which the flow clears `disorder` in `time`, if `made` of its moves are made already.
    /// `None` if construction alone needs all the time.
    pub fn width(self, cost: Cost, disorder: Disorder, made: usize, time: Duration) -> Option<usize> {
        let work = time.as_secs_f64() * self.work / self.seconds
            - disorder.construction()
            - disorder.spare_sweep(cost);
        let moves = disorder.moves(cost);
        let states = work / (moves - made as f64).max(moves / 2.0) / cost.work_per_state as f64;
        (work > 0.0).then(|| (states as usize).saturating_sub(cost.overhead).max(MIN_WIDTH))
    }
}

pub(super) struct Pace<'a> {
    budget: Budget<'a>,
    helper: Option<Helper<'a>>,
    cost: Cost,
    max_width: usize,
    width: usize,
    disorder: Disorder,
    /// The moves made since the disorder was measured.
    moves: usize,
    /// The work done since the clock was read.
    work: usize,
    clock_read: Instant,
    pub speed: Speed,
    pub states_expanded: u64,
}

impl<'a> Pace<'a> {
    /// Without a deadline, the width is always `max_width`. A helper's pass stops when that is recalled.
    pub fn new(
        budget: Budget<'a>,
        helper: Option<Helper<'a>>,
        cost: Cost,
        max_width: usize,
        speed: Speed,
    ) -> Self {
        // What is known of the speed must outweigh the setting up, and a pause in the first moments.
        let seconds = budget.remaining().unwrap_or_default().as_secs_f64() / 10.0 + 0.001;
        let speed = Speed { work: speed.work / speed.seconds * seconds, seconds };
        Self {
            budget,
            helper,
            cost,
            max_width,
            width: max_width,
            disorder: Disorder::default(),
            moves: 0,
            work: 0,
            clock_read: budget.now(),
            speed,
            states_expanded: 0,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn is_stopped(&self) -> bool {
        self.budget.check() == Err(Limit::Stopped) || self.helper.as_ref().is_some_and(Helper::is_recalled)
    }

    pub fn set_disorder(&mut self, disorder: Disorder) -> Result<(), Limit> {
        (self.disorder, self.moves) = (disorder, 0);
        self.adjust()
    }

    /// Counts a move. [`Limit::Time`] means that construction must finish the pass now.
    #[inline]
    pub fn count_move(&mut self, states: usize) -> Result<(), Limit> {
        self.moves += 1;
        self.work += (states + self.cost.overhead) * self.cost.work_per_state;
        self.states_expanded += states as u64;
        if self.work < WORK_PER_CLOCK_READING { Ok(()) } else { self.adjust() }
    }

    fn adjust(&mut self) -> Result<(), Limit> {
        if self.is_stopped() {
            return Err(Limit::Stopped);
        }
        let work = std::mem::take(&mut self.work) as f64;
        let Some(remaining) = self.budget.remaining() else { return Ok(()) };
        let now = self.budget.now();
        let seconds = (now - std::mem::replace(&mut self.clock_read, now)).as_secs_f64();
        // Older readings fade, so that the speed follows the machine's load.
        let fade = 1.0 / (1.0 + 8.0 * seconds / remaining.as_secs_f64().max(0.05));
        self.speed =
            Speed { work: self.speed.work * fade + work, seconds: self.speed.seconds * fade + seconds };
        self.width = self
            .speed
            .width(self.cost, self.disorder, self.moves, remaining)
            .ok_or(Limit::Time)?
            .min(self.max_width);
        Ok(())
    }
}
