//! What a driver can do besides solving.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::{Driver, Observer, Task};
use crate::budget::Limit;
use crate::proof::{Plan, Unit};
use crate::puzzle::Direction;
use crate::search::{self, Count};

/// A plan's sample is this wide, and takes no longer than this.
const SAMPLE_WIDTH: usize = 1600;
const SAMPLE_TIME: Duration = Duration::from_secs(2);
/// Units take about a second each, within these numbers.
const UNITS: (f64, f64) = (2048.0, 16_384.0);
/// The nodes of a plan's units may take this much memory while it is made, at about two bytes a cell.
const MAX_UNIT_CELLS: usize = 1 << 24;

impl Driver<'_> {
    /// The length of a shortest solution, clamped to `range`, whose ends are lengths that a solution can have. It skips
    /// the iterations below the range, and the one at its upper end.
    pub fn distance_within(mut self, range: RangeInclusive<usize>) -> Result<usize, Limit> {
        self.take_up(Task::Length(range.clone()));
        self.run(&mut |_| {})?;
        Ok(self.lower_bound().clamp(*range.start(), *range.end()))
    }

    /// Counts the solutions of the proven `length`. That takes several times the search of the proof, so better
    /// tables may pay here that did not there.
    pub fn count(&mut self, length: usize, order: [Direction; 4]) -> (&dyn Count, Result<(), Limit>) {
        self.take_up(Task::Count(search::count(self.setup.tables.heuristic(), self.instance, length, order)));
        let ending = self.run(&mut |_| {});
        let Task::Count(count) = &self.task else { unreachable!("the task was just set") };
        (&**count, ending)
    }

    /// Solves until all that is left is one long iteration, and splits that up. The plan's solution is of the
    /// problem, and not yet turned back to the puzzle.
    pub fn plan(&mut self, observer: Observer) -> Result<Plan, Limit> {
        (self.state.is_planning, self.state.may_shorten, self.state.may_sample) = (true, true, true);
        self.run(observer)?;
        let (best, _) = self.best.clone().expect("the policy hands over only a proof that has a solution");
        // While this thread searched, the others helped if they were idle.
        let seconds_a_node = self.seconds_a_node() * (1 + self.budget.cores().idle().max(0)) as f64;
        let length = self.metric().length(&best);
        let (mut units, bound) = (Vec::new(), length.saturating_sub(self.proof.length_step()));
        if self.lower_bound() < length && self.state.tailored != Some(bound) {
            // The estimate is of the search that the parts will make, and from a sample of its own.
            self.state.sampled = None;
            self.tailor(bound, self.state.limit);
        }
        if self.lower_bound() < length {
            let nodes = self.proof.tree_size(
                bound,
                self.sample_width(SAMPLE_WIDTH),
                self.budget.at_most(SAMPLE_TIME),
            );
            let nodes =
                nodes.unwrap_or_else(|| self.state.forecast.iteration(bound).as_secs_f64() / seconds_a_node);
            let count = (nodes * seconds_a_node).clamp(UNITS.0, UNITS.1) as usize;
            units = self.proof.split(bound, count.min(MAX_UNIT_CELLS / self.instance.shape().cells()), nodes);
        }
        let nodes_per_second = (seconds_a_node.recip() as u64).max(1);
        Ok(Plan {
            metric: self.metric(),
            end: self.setup.end,
            best,
            lower_bound: self.lower_bound(),
            units,
            nodes_per_second,
        })
    }

    /// Makes ready for units that should take `expected` in all.
    pub fn expect_units(&mut self, expected: Duration) {
        self.take_up(Task::Units(Vec::new()));
        self.state.expected = Some(expected);
    }

    /// Searches `unit` for about `time`, or until it gives a solution. Returns what is left of it.
    pub fn search_unit(&mut self, unit: &Unit, time: Duration) -> (Vec<Unit>, Result<(), Limit>) {
        self.take_up(Task::Units(vec![unit.clone()]));
        self.state.unit_bound = Some(unit.bound);
        let ending = self.run_until(self.state.now.saturating_add(time), &mut |_| {});
        let Task::Units(left) = &mut self.task else { unreachable!("the task was just set") };
        (std::mem::take(left), ending)
    }

    fn take_up(&mut self, task: Task) {
        (self.task, self.state.now) = (task, self.elapsed());
        (self.state.may_shorten, self.state.may_sample) = (false, false);
    }
}
