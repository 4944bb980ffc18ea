//! What is done with a row before and after its search, on this machine and through a server alike.

use std::borrow::Cow;
use std::sync::Arc;

use super::file::{BatchRow, Block};
use super::grading::{Best, judge_row};
use super::lines::{Fault, Label, Lines, Report};
use super::reorder::ReorderBuffer;
use super::searches::{Role, Searches};
use crate::request::Query;
use crate::solver::Solution;

/// Each method is about the row of `block` whose line is the next in `lines`.
pub(super) struct Sheet {
    pub reorder: ReorderBuffer,
    report: Report,
    searches: Searches,
}

/// A row whose puzzle is to be solved.
#[derive(Debug)]
pub(super) struct Question<'a> {
    id: Cow<'a, str>,
    pub query: Query,
    moves: Option<Cow<'a, str>>,
}

impl Question<'_> {
    pub fn into_owned(self) -> Question<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        Question { id: own(self.id), query: self.query, moves: self.moves.map(own) }
    }
}

impl Sheet {
    /// `capacity` is that of its [`ReorderBuffer`].
    pub fn new(report: Report, capacity: usize) -> anyhow::Result<Arc<Self>> {
        let reorder = ReorderBuffer::new(report.header(), capacity)?;
        Ok(Arc::new(Self { reorder, report, searches: Searches::default() }))
    }

    pub fn lines_from(&self, index: u64) -> Lines {
        Lines::new(self.report, index)
    }

    /// Reads the row. If it is bad or done already, it is dealt with here.
    #[inline]
    pub fn read<'a>(&self, block: &'a Block, lines: &mut Lines) -> Option<Question<'a>> {
        if block.is_done(lines.indices.end) {
            lines.pass_over();
            return None;
        }
        let BatchRow { id, query, moves } = block.row(lines.indices.end);
        match query {
            Ok(query) => Some(Question { id, query, moves }),
            Err(fault) => {
                lines.push_fault(Label { block, id: &id }, &Fault::BadRow(fault));
                None
            }
        }
    }

    /// Whether the caller must search, and then [`conclude`](Self::conclude). If not, another row's search serves.
    pub fn must_search(&self, block: &Arc<Block>, question: &Question<'_>, lines: &mut Lines) -> bool {
        if self.report != Report::Grades {
            return true;
        }
        match self.searches.join(&question.query, block, lines.indices.end) {
            Role::First => return true,
            Role::Known(best) => grade(block, question, Ok(best), lines),
            Role::Waiting => {
                let after = self.lines_from(lines.indices.end + 1);
                self.reorder.write(std::mem::replace(lines, after));
            }
        }
        false
    }

    /// Adds the row's line, and writes those of the rows that waited for this search.
    pub fn conclude(
        &self,
        block: &Block,
        question: &Question<'_>,
        result: Result<&Solution, &Fault>,
        lines: &mut Lines,
    ) {
        if self.report == Report::Grades {
            for (block, index) in self.searches.end(&question.query, result.ok().map(Best::of)) {
                let mut lines = self.lines_from(index);
                if let Some(question) = self.read(&block, &mut lines) {
                    self.answer(&block, &question, result, &mut lines);
                }
                self.reorder.write(lines);
            }
        }
        self.answer(block, question, result, lines);
    }

    /// Adds the row's line alone.
    #[inline]
    pub fn answer(
        &self,
        block: &Block,
        question: &Question<'_>,
        result: Result<&Solution, &Fault>,
        lines: &mut Lines,
    ) {
        let label = Label { block, id: &question.id };
        match result {
            _ if self.report == Report::Grades => grade(block, question, result.map(Best::of), lines),
            Ok(solution) => lines.push_solution(label, &question.query, solution),
            Err(fault) => lines.push_fault(label, fault),
        }
    }
}

fn grade(block: &Block, question: &Question<'_>, best: Result<Best, &Fault>, lines: &mut Lines) {
    let attempt = judge_row(&question.query, question.moves.as_deref());
    lines.push_grade(Label { block, id: &question.id }, attempt.as_ref(), best);
}
