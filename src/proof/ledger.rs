//! The account of a planned proof: what its records show, and how much is left.

use std::fmt;

use super::{Forecast, Plan};
use crate::puzzle::{Direction, Instance, Puzzle};

/// In the estimate, the plan's guesses count for as much as this many finished units.
const WEIGHT_IN_UNITS: f64 = 30.0;
/// And the plan's speed for as much as this many seconds of search.
const WEIGHT_IN_SECONDS: f64 = 1.0;
/// A plan whose solution was too long by more steps than this is of a board far out of reach, and its guesses were capped.
const MOST_STEPS_DOWN: usize = 6;

/// How far one unit has been searched. A record depends on no other, so the loss of one costs only its own work.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    /// The unit's place in the plan.
    pub unit: usize,
    /// The lowest bound that any of it was searched under.
    pub bound: usize,
    pub nodes: u64,
    pub core_seconds: f64,
    pub heuristic: String,
    /// The solution that allows a lower bound than the plan's.
    pub solution: Option<Vec<Direction>>,
    /// What is still to search, each as moves that follow the unit's own.
    pub left: Vec<Vec<Direction>>,
}

impl Record {
    pub fn is_finished(&self) -> bool {
        self.left.is_empty()
    }
}

/// Why a plan or a record is not believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("its solution does not reach the goal")]
    WrongSolution,
    #[error("its solution is shorter than the plan's lower bound")]
    BelowLowerBound,
    #[error("its bound is too low")]
    LowBound,
    #[error("it has a move that leaves the board")]
    IllegalMove,
    #[error("the plan has no such unit")]
    NoSuchUnit,
}

/// Every `count`th unit of a plan, from `index` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    index: usize,
    count: usize,
}

impl Part {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn new(index: usize, count: usize) -> Option<Self> {
        (index < count).then_some(Self { index, count })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// How far a part is. The share and the time left are estimates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub units: usize,
    pub units_done: usize,
    pub nodes: u64,
    pub core_seconds: f64,
    pub share_done: f64,
    pub core_seconds_left: f64,
}

pub(crate) struct Ledger {
    puzzle: Puzzle,
    instance: Instance,
    plan: Plan,
    best: Vec<Direction>,
    /// For each unit, the record that has come furthest. All hold under the present bound, which only falls.
    records: Vec<Option<Record>>,
}

impl Ledger {
    pub fn new(puzzle: Puzzle, plan: Plan) -> Result<Self, Flaw> {
        let instance = plan.end.instance(&puzzle, plan.metric).ok_or(Flaw::WrongSolution)?;
        let (best, records) = (plan.best.clone(), vec![None; plan.units.len()]);
        let ledger = Self { puzzle, instance, plan, best, records };
        ledger.check_solution(&ledger.best)?;
        ledger.plan.units.iter().try_for_each(|(moves, _)| ledger.check_moves(moves.iter()))?;
        Ok(ledger)
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The shortest solution known. It has been replayed.
    pub fn best(&self) -> &[Direction] {
        &self.best
    }

    /// The bound that is left to search under.
    pub fn bound(&self) -> usize {
        self.bound_below(&self.best)
    }

    /// The greatest length that a solution shorter than this one can have.
    pub fn bound_below(&self, solution: &[Direction]) -> usize {
        self.length(solution).saturating_sub(self.instance.lengths().step())
    }

    fn length(&self, solution: &[Direction]) -> usize {
        self.plan.metric.length(solution)
    }

    /// No solution is shorter.
    pub fn lower_bound(&self) -> usize {
        let is_covered = !self.records.is_empty() && self.unfinished(Part::WHOLE).next().is_none();
        if is_covered { self.length(&self.best) } else { self.plan.lower_bound }
    }

    /// Counts `record`, unless it has a flaw. The order of records does not matter to the bounds.
    pub fn add(&mut self, record: Record) -> Result<(), Flaw> {
        let (start, _) = self.plan.units.get(record.unit).ok_or(Flaw::NoSuchUnit)?;
        record.left.iter().try_for_each(|moves| self.check_moves(start.iter().chain(moves)))?;
        let solution = record.solution.as_ref().unwrap_or(&self.plan.best);
        if record.bound < self.bound_below(solution) {
            return Err(Flaw::LowBound);
        }
        if self.length(solution) < self.length(&self.best) {
            self.check_solution(solution)?;
            self.best.clone_from(solution);
        }
        let kept = &mut self.records[record.unit];
        let is_further =
            |kept: &Record| !kept.is_finished() && (record.is_finished() || record.nodes >= kept.nodes);
        if kept.as_ref().is_none_or(is_further) {
            *kept = Some(record);
        }
        Ok(())
    }

    /// The record from which to go on with `unit`, under the present bound. `None` if it needs no more search.
    pub fn resume(&self, unit: usize) -> Option<Record> {
        let untouched = || Record { unit, left: vec![Vec::new()], ..Record::default() };
        let solution = (self.length(&self.best) < self.length(&self.plan.best)).then(|| self.best.clone());
        let record = self.is_open(unit).then(|| self.records[unit].clone().unwrap_or_else(untouched))?;
        Some(Record { bound: self.bound(), solution, ..record })
    }

    /// The units of `part` that still need a search.
    pub fn unfinished(&self, part: Part) -> impl Iterator<Item = usize> {
        self.units(part).filter(|&unit| self.is_open(unit))
    }

    /// The heuristic that has searched the largest unit.
    pub fn heuristic(&self) -> Option<&str> {
        self.records.iter().flatten().max_by_key(|record| record.nodes).map(|record| &*record.heuristic)
    }

    pub fn tally(&self, part: Part) -> Tally {
        let (scale, mut tally, mut nodes_left) = (self.nodes_per_guess(), Tally::default(), 0.0);
        for unit in self.units(part) {
            let (nodes, seconds) =
                self.records[unit].as_ref().map_or((0, 0.0), |record| (record.nodes, record.core_seconds));
            tally.units += 1;
            tally.nodes = tally.nodes.saturating_add(nodes);
            tally.core_seconds += seconds;
            if self.is_open(unit) {
                // A unit that has outgrown its guess is taken to be half done.
                let expected = scale * self.guess(unit);
                nodes_left += if expected > nodes as f64 { expected - nodes as f64 } else { nodes as f64 };
            } else {
                tally.units_done += 1;
            }
        }
        let share_left = if nodes_left > 0.0 { nodes_left / (nodes_left + tally.nodes as f64) } else { 0.0 };
        Tally {
            share_done: 1.0 - share_left,
            core_seconds_left: nodes_left / self.nodes_per_second(),
            ..tally
        }
    }

    /// How the units that were finished under the present bound compare with their guesses.
    fn nodes_per_guess(&self) -> f64 {
        let all_guesses: f64 = self.units(Part::WHOLE).map(|unit| self.guess(unit)).sum();
        let step = self.instance.lengths().step();
        let steps_down = (self.length(&self.plan.best) - self.length(&self.best)) / step;
        let mut guesses = WEIGHT_IN_UNITS * all_guesses / self.records.len() as f64;
        let mut nodes = guesses / Forecast::usual_growth(step).powf(steps_down.min(MOST_STEPS_DOWN) as f64);
        for record in self.records.iter().flatten() {
            if record.is_finished() && record.bound == self.bound() {
                nodes += record.nodes as f64;
                guesses += self.guess(record.unit);
            }
        }
        nodes / guesses
    }

    fn nodes_per_second(&self) -> f64 {
        let planned = (self.plan.nodes_per_second.max(1) as f64 * WEIGHT_IN_SECONDS, WEIGHT_IN_SECONDS);
        let (nodes, seconds) = self.records.iter().flatten().fold(planned, |(nodes, seconds), record| {
            (nodes + record.nodes as f64, seconds + record.core_seconds)
        });
        nodes / seconds
    }

    fn guess(&self, unit: usize) -> f64 {
        self.plan.units[unit].1.max(1) as f64
    }

    fn units(&self, part: Part) -> impl Iterator<Item = usize> + use<> {
        (part.index..self.records.len()).step_by(part.count)
    }

    /// A solution as short as the plan's lower bound closes every unit.
    fn is_open(&self, unit: usize) -> bool {
        self.length(&self.best) > self.plan.lower_bound
            && !self.records[unit].as_ref().is_some_and(Record::is_finished)
    }

    fn check_solution(&self, moves: &[Direction]) -> Result<(), Flaw> {
        if !self.puzzle.is_solved_by(moves) {
            Err(Flaw::WrongSolution)
        } else if self.length(moves) < self.plan.lower_bound {
            Err(Flaw::BelowLowerBound)
        } else {
            Ok(())
        }
    }

    fn check_moves<'a>(&self, mut moves: impl Iterator<Item = &'a Direction>) -> Result<(), Flaw> {
        let shape = self.instance.shape();
        let end =
            moves.try_fold(self.instance.blank(), |blank, &direction| shape.neighbour(blank, direction));
        end.map(drop).ok_or(Flaw::IllegalMove)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::End;
    use crate::puzzle::Moves;

    fn moves(letters: &str) -> Vec<Direction> {
        letters.parse::<Moves>().unwrap().to_vec()
    }

    /// The shortest solution is `ULUL`. The plan's is 4 longer.
    fn ledger(lower_bound: usize) -> Ledger {
        let mut board = crate::Goal::BlankFirst.board(crate::Shape::new(3, 3).unwrap());
        board.play(&moves("RDRD")).unwrap();
        let units = ["L", "U"].map(|letters| (moves(letters), 700)).into();
        let plan = Plan {
            metric: Default::default(),
            end: End::Start,
            best: moves("ULULRLRL"),
            lower_bound,
            units,
            nodes_per_second: 100,
        };
        Ledger::new(Puzzle::with_goal(board, crate::Goal::BlankFirst), plan).unwrap()
    }

    fn finished(unit: usize, bound: usize, solution: Option<&str>) -> Record {
        Record { unit, bound, solution: solution.map(moves), ..Record::default() }
    }

    #[test]
    fn the_bound_rises_only_when_every_unit_is_finished() {
        let mut ledger = ledger(2);
        let paused = Record { left: vec![moves("L")], nodes: 9, ..finished(1, 2, Some("ULUL")) };
        for record in [finished(0, 6, None), finished(0, 6, None), paused.clone()] {
            ledger.add(record).unwrap();
            assert_eq!(ledger.lower_bound(), 2);
        }
        ledger.add(Record { left: vec![moves("")], nodes: 8, ..finished(1, 6, None) }).unwrap();
        assert_eq!((ledger.resume(0), ledger.resume(1)), (None, Some(paused.clone())));
        for record in [finished(1, 2, Some("ULUL")), paused] {
            ledger.add(record).unwrap();
            assert_eq!((ledger.lower_bound(), ledger.best().len()), (4, 4));
        }
    }

    #[test]
    fn a_solution_at_the_lower_bound_ends_the_proof() {
        let mut ledger = ledger(4);
        ledger.add(finished(1, 2, Some("ULUL"))).unwrap();
        assert_eq!((ledger.unfinished(Part::WHOLE).count(), ledger.tally(Part::WHOLE).share_done), (0, 1.0));
    }

    #[test]
    fn a_record_with_a_flaw_counts_for_nothing() {
        for (record, flaw) in [
            (finished(2, 6, None), Flaw::NoSuchUnit),
            (finished(0, 4, None), Flaw::LowBound),
            (finished(0, 2, Some("ULULRL")), Flaw::LowBound),
            (finished(0, 4, Some("LULURL")), Flaw::WrongSolution),
            (finished(0, 2, Some("ULUL")), Flaw::BelowLowerBound),
            (Record { left: vec![moves("LL")], ..finished(0, 6, None) }, Flaw::IllegalMove),
        ] {
            let mut ledger = ledger(6);
            assert_eq!(ledger.add(record), Err(flaw));
            assert_eq!((ledger.best().len(), ledger.unfinished(Part::WHOLE).count()), (8, 2));
        }
    }

    #[test]
    fn the_estimate_follows_the_records() {
        let seconds_left = |record: Option<Record>| {
            let mut ledger = ledger(2);
            record.into_iter().for_each(|record| ledger.add(record).unwrap());
            ledger.tally(Part::new(1, 2).unwrap()).core_seconds_left.round()
        };
        let took = |nodes, core_seconds| Some(Record { nodes, core_seconds, ..finished(0, 6, None) });
        assert_eq!(seconds_left(None), 7.0);
        assert_eq!(seconds_left(took(700, 7.0)), 7.0);
        assert_eq!(seconds_left(took(700, 15.0)), 14.0);
        assert_eq!(seconds_left(took(22_400, 224.0)), 14.0);
        assert_eq!(seconds_left(Some(finished(0, 4, Some("ULULRL")))), 1.0);
    }
}
