//! Finds a table's header, and what its columns are.

use super::fields::{self, SEPARATORS};
use crate::notation;

/// The columns that are read. Any other is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    Start,
    Goal,
    Width,
    Height,
    KnownSolution,
}

impl Column {
    pub const ALL: [Self; 6] =
        [Self::Id, Self::Start, Self::Goal, Self::Width, Self::Height, Self::KnownSolution];

    pub fn name(self) -> &'static str {
        ["id", "start", "goal", "width", "height", "known_solution"][self as usize]
    }

    pub fn named(cell: &str) -> Option<Self> {
        let name = plain_name(cell);
        let is_spelt =
            |words: &str| name == words || ["", " ", "-"].iter().any(|gap| name == words.replace('_', gap));
        Self::ALL.into_iter().find(|column| is_spelt(column.name()))
    }
}

/// A header's cell without its letter case, spaces, quotes or marks.
pub(super) fn plain_name(cell: &str) -> String {
    let name: String = cell.chars().map(fields::narrow).flat_map(char::to_lowercase).collect();
    name.trim_matches(|c: char| !c.is_alphanumeric() && c != '_').to_owned()
}

/// Whether an ignored column or key with this plain name may have been meant as the goal.
pub(super) fn looks_like_goal(name: &str) -> bool {
    name.contains("goal") || name.contains("target") || notation::names_the_goal(name)
}

#[derive(Clone, Debug)]
pub(super) struct TableHeader {
    pub separator: u8,
    /// What each field of a row is.
    pub columns: Vec<Option<Column>>,
    /// An ignored column that may have been meant as the goal.
    pub goal_lookalike: Option<String>,
}

impl TableHeader {
    /// The header that `line` is, if it has a `start` column.
    pub fn read(line: &[u8]) -> Option<Self> {
        // A tie goes to the tab, so that under a lone `start` the boards may hold commas.
        let candidates = SEPARATORS.into_iter().rev().filter_map(|separator| Self::split(line, separator));
        candidates.max_by_key(|header| header.columns.len())
    }

    fn split(line: &[u8], separator: u8) -> Option<Self> {
        let line = if separator == b' ' { line.trim_ascii() } else { line };
        let cells: Vec<_> = fields::split(line, separator).collect();
        let columns: Vec<_> = cells.iter().map(|cell| Column::named(cell)).collect();
        // A title may well have the word "start" among others.
        let is_prose = separator == b' ' && columns.contains(&None);
        if is_prose || !columns.contains(&Some(Column::Start)) {
            return None;
        }
        let goal_lookalike = (cells.iter().map(|cell| plain_name(cell)).find(|name| looks_like_goal(name)))
            .filter(|_| !columns.contains(&Some(Column::Goal)));
        Some(Self { separator, columns, goal_lookalike })
    }

    pub fn repeated_column(&self) -> Option<Column> {
        let count = |column| self.columns.iter().filter(|&&other| other == Some(column)).count();
        Column::ALL.into_iter().find(|&column| count(column) > 1)
    }

    /// Whether the rows under `other` can be read as this header's.
    pub fn has_columns_of(&self, other: &Self) -> bool {
        let place = |header: &Self, column| header.columns.iter().position(|&found| found == Some(column));
        self.separator == other.separator
            && Column::ALL.into_iter().all(|column| place(self, column) == place(other, column))
    }

    pub fn start_index(&self) -> usize {
        self.columns.iter().take_while(|&&column| column != Some(Column::Start)).count()
    }
}

/// Whether `line` is a header in all but that it has no `start` column: several fields, each a name.
pub(super) fn lacks_only_start(line: &[u8]) -> bool {
    SEPARATORS.into_iter().filter(|&separator| separator != b' ').any(|separator| {
        let names: Vec<_> = fields::split(line, separator).map(|cell| plain_name(&cell)).collect();
        let is_name = |name: &String| name.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
        names.iter().filter(|name| is_name(name)).count() > 1
            && names.iter().all(|name| name.is_empty() || is_name(name))
    })
}
