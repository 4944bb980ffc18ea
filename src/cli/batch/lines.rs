//! A batch's output: tab-separated lines, one a board.

use std::ops::Range;
use std::time::Duration;

use super::file::Block;
use super::grading::Best;
use crate::cli::exit::Exit;
use crate::cli::output::printable;
use crate::request::{Query, outcome_name, reported_length, verdict_name};
use crate::solver::{Judgement, Outcome, Solution, Stats, Verdict};

/// What the lines tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cli) enum Report {
    Answers,
    AnswersWithStats,
    Grades,
}

impl Report {
    pub(super) fn header(self) -> String {
        const ANSWERS: &str = "id outcome move_count lower_bound nodes seconds moves error";
        let columns = match self {
            Self::Answers => ANSWERS,
            Self::AnswersWithStats => &format!("{ANSWERS} algorithm heuristic generated peak"),
            Self::Grades => "id verdict move_count best excess_moves illegal_move error",
        };
        columns.replace(' ', "\t") + "\n"
    }
}

/// Which row of `block` a line answers.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub block: &'a Block,
    pub id: &'a str,
}

/// Why a row's puzzle was not solved.
#[derive(Debug)]
pub(super) enum Fault {
    /// The user can mend it.
    BadRow(String),
    /// The solver or the server failed on a good row.
    Failure(String),
}

/// How many rows there are of each kind that the summary speaks of.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub bad: u64,
    pub failed: u64,
    pub limit_reached: u64,
    /// An earlier run has their answers.
    pub passed_over: u64,
    pub unreadable_attempts: u64,
    pub solved_in_other_convention: u64,
    pub failed_with_numbers: u64,
    pub unproven_best: u64,
}

impl Totals {
    pub fn add(&mut self, other: Self) {
        self.bad += other.bad;
        self.failed += other.failed;
        self.limit_reached += other.limit_reached;
        self.passed_over += other.passed_over;
        self.unreadable_attempts += other.unreadable_attempts;
        self.solved_in_other_convention += other.solved_in_other_convention;
        self.failed_with_numbers += other.failed_with_numbers;
        self.unproven_best += other.unproven_best;
    }

    pub fn exit(self) -> Exit {
        match self {
            Self { failed: 1.., .. } => Exit::Failure,
            Self { bad: 1.., .. } => Exit::BadInput,
            Self { limit_reached: 1.., .. } => Exit::LimitReached,
            _ => Exit::Success,
        }
    }
}

/// The lines for consecutive rows.
#[derive(Debug)]
pub(super) struct Lines {
    report: Report,
    pub indices: Range<u64>,
    pub text: Vec<u8>,
    pub totals: Totals,
    /// The `error` cells, to be shown on standard error too.
    pub errors: Vec<String>,
}

impl Lines {
    pub fn new(report: Report, index: u64) -> Self {
        Self {
            report,
            indices: index..index,
            text: Vec::new(),
            totals: Totals::default(),
            errors: Vec::new(),
        }
    }

    /// Takes the lines so far, and goes on after them.
    pub fn take(&mut self) -> Self {
        let next = Self::new(self.report, self.indices.end);
        std::mem::replace(self, next)
    }

    pub fn push_solution(&mut self, label: Label<'_>, query: &Query, solution: &Solution) {
        let (outcome, stats) = (solution.outcome(), solution.stats());
        let length = reported_length(outcome, solution.move_count()).map(i64::from);
        let lower_bound = solution.lower_bound().map(|bound| bound as i64);
        self.push_id(label.id);
        self.push_figures(
            outcome,
            [length, lower_bound, Some(stats.nodes_expanded() as i64)],
            stats.elapsed(),
        );
        let moves = solution.moves().map_or(&[][..], |moves| moves);
        query.settings.style().append(query.puzzle.start(), moves, &mut self.text);
        self.text.push(b'\t');
        self.end_line(Some(stats));
    }

    /// `attempt` may be why the moves cannot be read, which is a result like any other.
    pub fn push_grade(
        &mut self,
        label: Label<'_>,
        attempt: Result<&Judgement, &String>,
        best: Result<Best, &Fault>,
    ) {
        let judged = attempt.ok().map(|attempt| &attempt.check);
        let solving_length = judged.filter(|it| it.verdict == Verdict::Solved).map(|it| it.move_count);
        let error = best.err().map(|fault| self.note_fault(label, fault));
        let error = error.or_else(|| attempt.err().cloned());
        let best = best.ok().map(|best| best.beside(solving_length));
        let has = |outcome| u64::from(best.is_some_and(|best| best.outcome == outcome));
        self.totals.limit_reached += has(Outcome::LimitReached);
        self.totals.unproven_best += has(Outcome::Feasible);
        self.totals.unreadable_attempts += u64::from(judged.is_none());
        self.totals.solved_in_other_convention += u64::from(attempt.is_ok_and(|it| it.solves_other_way));
        self.totals.failed_with_numbers += u64::from(attempt.is_ok_and(|it| it.fails_with_numbers));

        self.push_id(label.id);
        let excess = solving_length.zip(best.and_then(|best| best.length)).map(|(own, best)| own - best);
        let count = |count: Option<usize>| count.map(|count| count as i64);
        self.push_cells(
            judged.map_or("error", |attempt| verdict_name(attempt.verdict)),
            [
                count(judged.map(|attempt| attempt.move_count)),
                best.and_then(|best| reported_length(best.outcome, best.length)).map(i64::from),
                count(excess),
                count(judged.and_then(|attempt| attempt.illegal_move)),
            ],
        );
        self.push_text(&error.unwrap_or_default());
        self.end_line(None);
    }

    /// For a row that gets no line, as an earlier run has answered it.
    pub fn pass_over(&mut self) {
        self.totals.passed_over += 1;
        self.indices.end += 1;
    }

    pub fn push_fault(&mut self, label: Label<'_>, fault: &Fault) {
        let error = self.note_fault(label, fault);
        self.push_id(label.id);
        self.push_cells("error", [None; 4]);
        if self.report != Report::Grades {
            self.text.push(b'\t');
        }
        self.push_text(&error);
        self.end_line(None);
    }

    /// Counts the fault of the next row, and returns its `error` cell.
    fn note_fault(&mut self, label: Label<'_>, fault: &Fault) -> String {
        let (count, fault) = match fault {
            Fault::BadRow(fault) => (&mut self.totals.bad, fault),
            Fault::Failure(fault) => (&mut self.totals.failed, fault),
        };
        *count += 1;
        let error = format!("{}: {fault}", label.block.place(self.indices.end));
        self.errors.push(error.clone());
        error
    }

    /// Adds whatever follows the `error` cell.
    #[inline]
    fn end_line(&mut self, stats: Option<&Stats>) {
        if self.report == Report::AnswersWithStats {
            for name in [stats.map(Stats::algorithm), stats.map(Stats::heuristic)] {
                self.text.push(b'\t');
                self.push_text(name.unwrap_or_default());
            }
            for count in [stats.and_then(Stats::nodes_generated), stats.and_then(Stats::peak_nodes)] {
                self.text.push(b'\t');
                count.into_iter().for_each(|count| self.push_number(count as i64));
            }
        }
        self.text.push(b'\n');
    }

    fn push_id(&mut self, id: &str) {
        match id.trim() {
            "" => self.push_number(self.indices.end as i64),
            id => self.push_text(id),
        }
        self.indices.end += 1;
    }

    /// Adds a word and some numbers, with a tab on either side of each.
    fn push_cells<const COUNT: usize>(&mut self, word: &str, figures: [Option<i64>; COUNT]) {
        self.text.push(b'\t');
        self.text.extend_from_slice(word.as_bytes());
        self.text.push(b'\t');
        for figure in figures {
            if let Some(figure) = figure {
                self.push_number(figure);
            }
            self.text.push(b'\t');
        }
    }

    fn push_figures(&mut self, outcome: Outcome, figures: [Option<i64>; 3], elapsed: Duration) {
        self.totals.limit_reached += u64::from(outcome == Outcome::LimitReached);
        self.push_cells(outcome_name(outcome), figures);
        self.push_number(elapsed.as_secs() as i64);
        // Adding 10^9 keeps the leading zeros of the nine digits. The 1 is then overwritten by the point.
        let point = self.text.len();
        self.push_number(1_000_000_000 + i64::from(elapsed.subsec_nanos()));
        self.text[point] = b'.';
        self.text.push(b'\t');
    }

    fn push_number(&mut self, number: i64) {
        self.text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }

    /// Writes `text` so that it stays one cell, and no spreadsheet takes it for a formula.
    fn push_text(&mut self, text: &str) {
        if text.starts_with(['=', '+', '-', '@', '"', '＝', '＋', '－', '＠']) {
            self.text.push(b'\'');
        }
        if text.contains(char::is_control) {
            self.text.extend_from_slice(printable(text).as_bytes());
        } else {
            self.text.extend_from_slice(text.as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seconds_keep_every_nanosecond() {
        for (nanos, expected) in
            [(0, "0.000000000"), (2_105, "0.000002105"), (61_900_000_001, "61.900000001")]
        {
            let mut lines = Lines::new(Report::Answers, 0);
            lines.push_figures(Outcome::LimitReached, [None, Some(7), Some(0)], Duration::from_nanos(nanos));
            assert_eq!(
                String::from_utf8_lossy(&lines.text),
                format!("\tlimit-reached\t\t7\t0\t{expected}\t")
            );
        }
    }
}
