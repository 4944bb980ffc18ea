//! A batch's output: tab-separated lines, one a board.

use std::ops::Range;
use std::time::Duration;

use crate::cli::exit::Exit;
use crate::cli::output::printable;
use crate::request::{Query, outcome_name, reported_length};
use crate::solver::{Outcome, Solution};

pub(super) const HEADER: &str = "id\toutcome\tmove_count\tlower_bound\tnodes\tseconds\tmoves\terror\n";

/// Which row a line answers.
#[derive(Clone, Copy)]
pub(super) struct Label<'a> {
    pub line: u64,
    pub id: &'a str,
}

/// How many rows had no answer, by cause.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub bad: u64,
    pub failed: u64,
    pub limit_reached: u64,
    /// An earlier run has their answers.
    pub passed_over: u64,
}

impl Totals {
    pub fn add(&mut self, other: Self) {
        self.bad += other.bad;
        self.failed += other.failed;
        self.limit_reached += other.limit_reached;
        self.passed_over += other.passed_over;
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
    pub indices: Range<u64>,
    pub text: Vec<u8>,
    pub totals: Totals,
    /// The `error` cells, to be shown on standard error too.
    pub errors: Vec<String>,
}

impl Lines {
    pub fn starting_at(index: u64) -> Self {
        Self { indices: index..index, text: Vec::new(), totals: Totals::default(), errors: Vec::new() }
    }

    /// Takes the lines so far, and goes on after them.
    pub fn take(&mut self) -> Self {
        let next = Self::starting_at(self.indices.end);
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
        self.text.extend_from_slice(b"\t\n");
    }

    /// For a row that gets no line, as an earlier run has answered it.
    pub fn pass_over(&mut self) {
        self.totals.passed_over += 1;
        self.indices.end += 1;
    }

    /// For a row that the user can mend.
    pub fn push_bad_row(&mut self, label: Label<'_>, fault: &str) {
        self.totals.bad += 1;
        self.push_error(label, fault);
    }

    /// For a good row that the solver or the server failed on.
    pub fn push_failure(&mut self, label: Label<'_>, fault: &str) {
        self.totals.failed += 1;
        self.push_error(label, fault);
    }

    fn push_error(&mut self, label: Label<'_>, fault: &str) {
        let error = format!("line {}: {fault}", label.line);
        self.push_id(label.id);
        self.text.extend_from_slice(b"\terror\t\t\t\t\t\t");
        self.push_text(&error);
        self.text.push(b'\n');
        self.errors.push(error);
    }

    fn push_id(&mut self, id: &str) {
        match id.trim() {
            "" => self.push_number(self.indices.end as i64),
            id => self.push_text(id),
        }
        self.indices.end += 1;
    }

    fn push_figures(&mut self, outcome: Outcome, figures: [Option<i64>; 3], elapsed: Duration) {
        self.totals.limit_reached += u64::from(outcome == Outcome::LimitReached);
        self.text.push(b'\t');
        self.text.extend_from_slice(outcome_name(outcome).as_bytes());
        self.text.push(b'\t');
        for figure in figures {
            if let Some(figure) = figure {
                self.push_number(figure);
            }
            self.text.push(b'\t');
        }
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
            let mut lines = Lines::starting_at(0);
            lines.push_figures(Outcome::LimitReached, [None, Some(7), Some(0)], Duration::from_nanos(nanos));
            assert_eq!(
                String::from_utf8_lossy(&lines.text),
                format!("\tlimit-reached\t\t7\t0\t{expected}\t")
            );
        }
    }
}
