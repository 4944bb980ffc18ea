//! The method for the largest boards: every move of the blank serves whichever tile gains most by it.
//!
//! A beam search lowers an energy that is cheap to keep up to date. All its states share one board, so a
//! move costs the same at any size. Its width follows the clock, and construction finishes what time leaves.

mod beam;
mod crop;
mod cursor;
mod cutoff;
mod energy;
mod field;
mod lanes;
mod pace;
mod pass;
mod pressure;
mod stage;
#[cfg(test)]
mod tests;
mod trail;
mod tuning;
mod window;

pub(super) use cutoff::Cutoff;
pub(super) use field::Field;
pub(super) use pass::Passage;
pub(super) use pressure::Pressure;
pub(super) use trail::{Steps, Trail, pull};
pub(super) use tuning::Tuning;
#[cfg(any(test, feature = "internals"))]
pub(super) use {energy::EnergyWeights, lanes::LaneWeights, tuning::Law};

use beam::TrailBeam;
use crop::disordered_part;
use cursor::Disorder;
use pace::{Cost, MIN_WIDTH, Pace, Speed};
use parking_lot::Mutex;
use trail::Slides;

use crate::budget::{Budget, Helper, Reservation};
use crate::puzzle::{Metric, Problem};

/// A descent that hands over goes on until the root mean square of the tiles' distances is this.
pub(super) const HANDOVER_SPREAD: f32 = 2.0;
/// Wider beams gain no more than other seeds do.
const MAX_WIDTH: usize = 4096;
/// A quick pass is this many times wider than the last, and takes at most one such part of the time left.
/// So a stop finds a good answer, and the last pass still has most of the time.
const GROWTH: usize = 16;
/// Each thread runs a pass of its own, and the best of many is hardly better than the best of these.
const MAX_HELPERS: usize = 7;

/// Looks for ever shorter solutions of one problem. It remembers what it has tried from one run to the next.
#[derive(Debug)]
pub(crate) struct Flow {
    problem: Problem,
    metric: Metric,
    tuning: Tuning,
    cost: Cost,
    speed: Speed,
    /// The width of the widest pass so far.
    widest: usize,
    /// How many passes have begun. Each is seeded with its number.
    passes: u64,
    states_expanded: u64,
}

/// How a pass went.
struct PassReport {
    passage: Option<Passage>,
    speed: Speed,
    states_expanded: u64,
}

impl Flow {
    /// `None` for a single line or 2x2, where construction is optimal.
    pub fn new(problem: &Problem, metric: Metric) -> Option<Self> {
        (!problem.shape().is_line() && problem.shape().cells() > 4).then(|| {
            let problem = disordered_part(problem);
            let tuning = *Tuning::of(&problem, metric);
            let cost = Cost::new(metric, problem.shape(), &tuning);
            Self {
                problem,
                metric,
                tuning,
                cost,
                speed: pace::FIRST_GUESS,
                widest: 0,
                passes: 0,
                states_expanded: 0,
            }
        })
    }

    /// The part of the board that it solves.
    pub fn part(&self) -> &Problem {
        &self.problem
    }

    /// Sets whether the caller will solve again what each descent leaves. That then goes further, and the sweep is hasty.
    pub fn hand_over(&mut self, hands_over: bool) {
        self.tuning = Tuning::of(&self.problem, self.metric).handing_over(hands_over);
        self.cost = Cost::new(self.metric, self.problem.shape(), &self.tuning);
        self.cost.hands_over = hands_over;
    }

    pub fn nodes_expanded(&self) -> u64 {
        self.states_expanded
    }

    /// Passes the solution of each pass to `on_solution`, on this thread; a later one may be longer. Returns
    /// when the budget ends, or at once if it has too little time or memory for a pass.
    pub(in crate::approx) fn run(&mut self, budget: Budget, on_solution: &mut dyn FnMut(Passage)) {
        let (manhattan, tiles) = (self.problem.manhattan(), self.problem.shape().cells());
        let disorder = Disorder { manhattan, tiles, ..Disorder::default() };
        while budget.check().is_ok() {
            let affordable = budget
                .remaining()
                .map_or(Some(usize::MAX), |time| self.speed.width(self.cost, disorder, 0, time));
            // What is left after the last pass would only make a worse one.
            let Some(affordable) = affordable.filter(|&width| width >= self.widest / GROWTH) else { return };
            let quick = (GROWTH * self.widest).clamp(MIN_WIDTH, MAX_WIDTH);
            let is_quick = quick < MAX_WIDTH && quick <= affordable / GROWTH;
            let (max_width, helpers) = if is_quick { (quick, 0) } else { (MAX_WIDTH, MAX_HELPERS) };
            let Some((max_width, _memory)) = self.reserve(budget, max_width) else { return };
            self.widest = self.widest.max(max_width.min(affordable));
            let reports = self.race(budget, max_width, helpers);
            self.speed = reports[0].speed;
            self.states_expanded += reports.iter().map(|report| report.states_expanded).sum::<u64>();
            let length = |passage: &Passage| match self.cost.hands_over {
                true => passage.descent,
                false => self.metric.length(&passage.moves),
            };
            match reports.into_iter().filter_map(|report| report.passage).min_by_key(length) {
                Some(passage) if affordable > MIN_WIDTH => on_solution(passage),
                Some(passage) => return on_solution(passage),
                None => {}
            }
        }
    }

    /// One pass under other constants, which keeps its `width` if the budget has no deadline.
    #[cfg(any(test, feature = "internals"))]
    pub(super) fn pass_under(self, tuning: Tuning, budget: Budget, width: usize) -> Option<Passage> {
        Self { tuning, ..self }.pass(budget, None, width, 0).passage
    }

    /// The memory for one pass, and the width, at most `width`, that it allows.
    fn reserve(&self, budget: Budget, width: usize) -> Option<(usize, Reservation)> {
        let fixed = pass::fixed_bytes(self.problem.shape());
        let bytes = match self.metric {
            Metric::SingleTile => TrailBeam::<Steps>::BYTES_PER_STATE,
            Metric::MultiTile => TrailBeam::<Slides>::BYTES_PER_STATE,
        };
        let width = width.min(budget.memory().available().checked_sub(fixed)? / bytes);
        let memory = budget.memory().reserve(fixed + width * bytes).ok()?;
        (width >= MIN_WIDTH).then_some((width, memory))
    }

    /// Runs a pass on this thread, and others on at most `helpers` idle cores. This thread's report is first.
    fn race(&mut self, budget: Budget, max_width: usize, helpers: usize) -> Vec<PassReport> {
        let (this, helped) = (&*self, &Mutex::new(Vec::new()));
        let (own, passes) = budget.cores().with_crew(|crew| {
            let recruit = |&number: &u64| {
                this.reserve(budget, max_width).is_some_and(|(width, memory)| {
                    crew.recruit(move |helper| {
                        let report = this.pass(budget, Some(helper), width, this.passes + number);
                        helped.lock().push(report);
                        drop(memory);
                    })
                })
            };
            let passes = 1 + (1..).take(helpers).take_while(recruit).count();
            (this.pass(budget, None, max_width, this.passes), passes)
        });
        self.passes += passes as u64;
        std::iter::once(own).chain(helped.lock().drain(..)).collect()
    }

    fn pass<'a>(
        &self,
        budget: Budget<'a>,
        helper: Option<Helper<'a>>,
        max_width: usize,
        seed: u64,
    ) -> PassReport {
        let mut pace = Pace::new(budget, helper, self.cost, max_width, self.speed);
        let passage = match self.metric {
            Metric::SingleTile => pass::solve::<Steps>(&self.problem, &self.tuning, &mut pace, seed),
            Metric::MultiTile => pass::solve::<Slides>(&self.problem, &self.tuning, &mut pace, seed),
        };
        PassReport { passage, speed: pace.speed, states_expanded: pace.states_expanded }
    }
}
