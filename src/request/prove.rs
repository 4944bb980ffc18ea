//! Work on a proof that is kept in a folder.

use std::time::{Duration, Instant};

use crate::budget::Limit;
use crate::proof::{Ledger, Part, Plan, Record, Unit};
use crate::puzzle::Moves;
use crate::solver::{Options, Solution, Solver, Stats, UnitSearch};
use crate::store::{ProofError, ProofFolder};

/// A kill loses about this much work.
const SAVE_EVERY: Duration = Duration::from_secs(10);
const REPORT_EVERY: Duration = Duration::from_millis(250);
/// How often to look for the shorter solutions of other parts, at most.
const REFRESH_EVERY: Duration = Duration::from_millis(500);
/// With many parts or a slow folder, a look is followed by this many times as long a search.
const SEARCH_PER_REFRESH: u32 = 100;

/// One call's work on a part of a proof.
pub(crate) struct ProofRun<'a> {
    pub solver: &'a Solver,
    /// The time limit counts from `started`.
    pub options: &'a Options,
    pub started: Instant,
    pub part: Part,
}

impl ProofRun<'_> {
    /// Records a solution of the caller's, if it is shorter than any in a proof that is not finished.
    pub fn record(folder: &mut ProofFolder, known: &Moves) -> Result<(), ProofError> {
        let ledger = folder.ledger();
        let bound = ledger.bound_below(known);
        let open = ledger.unfinished(Part::WHOLE).last().and_then(|unit| ledger.resume(unit));
        let Some(record) = open.filter(|record| bound < record.bound) else { return Ok(()) };
        let (mut recorder, unit) = (folder.recorder()?, record.unit);
        recorder.add(Record { bound, solution: Some(known.to_vec()), ..record })?;
        recorder.save(unit)
    }

    /// Searches what is left of the part, and returns the limit that came first, if any.
    pub fn search(
        &self,
        folder: &mut ProofFolder,
        mut report: impl FnMut(&Solution),
    ) -> Result<Option<Limit>, ProofError> {
        let ledger = folder.ledger();
        let units: Vec<_> = ledger.unfinished(self.part).collect();
        let Some(&last) = units.last() else { return Ok(None) };
        let (puzzle, &Plan { end, metric, .. }) = (ledger.puzzle().clone(), ledger.plan());
        let expected = saturating_duration(ledger.tally(self.part).core_seconds_left);
        let time_left = self.options.time_limit_for(puzzle.shape()).saturating_sub(self.started.elapsed());
        report(&self.best(ledger));
        let mut recorder = folder.recorder()?;

        let work = |search: &mut UnitSearch| {
            let now = Instant::now();
            let (mut next_save, mut next_refresh, mut next_report) = (now + SAVE_EVERY, now, now);
            for &unit in &units {
                loop {
                    let now = Instant::now();
                    if now >= next_save {
                        recorder.save(unit)?;
                        next_save = now + SAVE_EVERY;
                    }
                    if now >= next_refresh {
                        recorder.folder.refresh()?;
                        next_refresh = now + REFRESH_EVERY.max(now.elapsed() * SEARCH_PER_REFRESH);
                    }
                    let ledger = recorder.folder.ledger();
                    if now >= next_report {
                        report(&self.best(ledger));
                        next_report = now + REPORT_EVERY;
                    }
                    let Some(mut record) = ledger.resume(unit) else { break };
                    let limit = self.advance(search, ledger, &mut record, next_save - now);
                    recorder.add(record)?;
                    if limit.is_some() {
                        return recorder.save(unit).map(|()| limit);
                    }
                }
            }
            recorder.save(last).map(|()| None)
        };
        let options = self.options.clone().time_limit(time_left).metric(metric);
        let limit = self.solver.search_units(&puzzle, end, &options, expected, work).transpose()?.flatten();
        Ok(limit.filter(|_| folder.ledger().unfinished(self.part).next().is_some()))
    }

    /// Searches the last of the subtrees that `record` has left, for about `time` at most.
    fn advance(
        &self,
        search: &mut UnitSearch,
        ledger: &Ledger,
        record: &mut Record,
        time: Duration,
    ) -> Option<Limit> {
        let (start, _) = &ledger.plan().units[record.unit];
        let unit = Unit { moves: [&start[..], &record.left.pop()?].concat(), bound: record.bound };
        let began = Instant::now();
        let result = search.search(&unit, time);
        record.core_seconds += began.elapsed().as_secs_f64() * self.threads();
        record.nodes = record.nodes.saturating_add(result.nodes);
        record.heuristic = result.heuristic.into();
        record.left.extend(result.left.iter().map(|unit| unit.moves[start.len()..].to_vec()));
        // Taking the deepest first keeps the list short.
        record.left.sort_by_key(Vec::len);
        if let Some(solution) = result.solution {
            (record.bound, record.solution) = (ledger.bound_below(&solution), Some(solution));
        }
        result.limit
    }

    /// The best solution with its proven bound, and how far the part is.
    pub fn best(&self, ledger: &Ledger) -> Solution {
        Solution::solved(
            ledger.puzzle(),
            ledger.plan().metric,
            ledger.best().to_vec().into(),
            ledger.lower_bound(),
            self.stats(ledger),
        )
    }

    /// What `solve --optimal` answers: only a caller who has stopped it gets a solution that is not proven.
    pub fn answer(&self, ledger: &Ledger, limit: Option<Limit>) -> Solution {
        match limit {
            None | Some(Limit::Stopped) => self.best(ledger),
            Some(limit) => Solution::limit_reached(ledger.lower_bound(), limit, self.stats(ledger)),
        }
    }

    /// How long this solver's threads would take for so much work.
    pub fn time_for(&self, core_seconds: f64) -> Duration {
        saturating_duration(core_seconds / self.threads())
    }

    fn stats(&self, ledger: &Ledger) -> Stats {
        let tally = ledger.tally(self.part);
        Stats {
            algorithm: "IDA*".into(),
            heuristic: ledger.heuristic().unwrap_or("none").to_owned().into(),
            nodes_expanded: tally.nodes,
            census: None,
            elapsed: self.started.elapsed(),
            progress: Some((tally.share_done, self.time_for(tally.core_seconds_left))),
        }
    }

    fn threads(&self) -> f64 {
        self.solver.resources().cores.total() as f64
    }
}

fn saturating_duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
