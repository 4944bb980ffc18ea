//! Runs the beam on colours: a few quick passes of growing width, then the widest that the time allows.

use std::time::Duration;

use super::beam::ColourBeam;
use super::pace::{Effort, MIN_WIDTH, Pace, time_to_construct};
use super::pull::Pull;
use super::{pass, tuning};
use crate::budget::Budget;
use crate::puzzle::{Direction, Metric, PatternProblem, Problem};

/// Wider beams gain no more than other seeds do, and one level would take longer than a stop may.
const MAX_CHILDREN: usize = 50_000;
/// A quick pass is this many times wider than the last, and takes at most one such part of the time left.
const GROWTH: usize = 12;

/// It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(super) struct Passes {
    /// Names the tiles, and says where those of rare colours are to go.
    numbering: Problem,
    metric: Metric,
    effort: Effort,
    /// The width of the widest pass so far.
    widest: usize,
    /// How many passes have begun. Each is seeded with its number.
    begun: u32,
    pub states_expanded: u64,
}

impl Passes {
    /// For a pattern whose wanted tiles have this `distance` to go in `numbering`.
    pub fn new(numbering: &Problem, metric: Metric, distance: usize) -> Self {
        let effort = Effort {
            levels: 20 + 2 * distance / tuning::steps_per_move(metric),
            seconds_per_state: 1e-9 * (200 + 40 * children(numbering, metric)) as f64,
        };
        Self { numbering: numbering.clone(), metric, effort, widest: 0, begun: 0, states_expanded: 0 }
    }

    /// The width of a pass that would take `time`.
    pub fn affordable_width(&self, time: Duration) -> usize {
        self.effort.width(time)
    }

    /// Passes the solution of each pass to `on_solution`; a later one may be longer. Returns when the budget, which
    /// has a deadline, ends, or when it has too little time or memory for a pass.
    pub fn run(
        &mut self,
        pattern: &PatternProblem,
        budget: Budget,
        on_solution: &mut dyn FnMut(Vec<Direction>),
    ) {
        let (shape, children) = (pattern.shape(), children(&self.numbering, self.metric));
        let path_bytes = 16 * self.effort.levels * tuning::steps_per_move(self.metric);
        let Ok(_memory) = budget.memory().reserve(Pull::BYTES + (1 << 20) + path_bytes) else { return };
        let Ok(pull) = Pull::new(pattern.colouring(), &mut budget.meter(20_000)) else { return };
        let bytes_per_state = ColourBeam::bytes_per_state(children);
        let least_time = time_to_construct(shape.cells(), self.effort.levels / 2);
        while budget.check().is_ok() {
            let time = budget.remaining().unwrap_or(Duration::MAX);
            let affordable = self.affordable_width(time);
            // What is left after the last pass would only make a worse one.
            if time < least_time || affordable < self.widest.div_ceil(GROWTH) {
                return;
            }
            let quick = (GROWTH * self.widest).max(2 * MIN_WIDTH);
            let width =
                if quick <= affordable / GROWTH { quick } else { affordable.saturating_mul(2).max(quick) };
            let width =
                width.min(MAX_CHILDREN / children).min(budget.memory().available() / 2 / bytes_per_state);
            let memory = budget.memory().reserve(width * bytes_per_state);
            if width < MIN_WIDTH || memory.is_err() {
                return;
            }
            let mut pace = Pace::new(budget, width, self.effort);
            let moves = pass::solve(pattern, &self.numbering, self.metric, &pull, &mut pace, self.begun);
            self.begun = self.begun.wrapping_add(1);
            self.widest = self.widest.max(width.min(affordable)).max(MIN_WIDTH);
            self.states_expanded += pace.states_expanded;
            self.effort = pace.effort();
            if let Some(moves) = moves {
                // Construction may have made most of them.
                self.effort.levels = self.effort.levels.max(self.metric.length(&moves));
                on_solution(moves);
            }
        }
    }
}

/// The most children that a state has, but for the first.
fn children(numbering: &Problem, metric: Metric) -> usize {
    let shape = numbering.shape();
    if metric == Metric::SingleTile { 3 } else { shape.width().max(shape.height()) }
}
