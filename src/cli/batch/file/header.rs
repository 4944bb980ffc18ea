//! Finds a table's header, and what its columns are.

use super::fields::{self, SEPARATORS};
use crate::notation::{self, Subject};

/// The columns that are read. Any other is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    Id,
    Start,
    Goal,
    Width,
    Height,
    KnownSolution,
    Moves,
}

impl Column {
    pub const ALL: [Self; 7] =
        [Self::Id, Self::Start, Self::Goal, Self::Width, Self::Height, Self::KnownSolution, Self::Moves];

    pub fn name(self) -> &'static str {
        ["id", "start", "goal", "width", "height", "known_solution", "moves"][self as usize]
    }

    fn named(name: &str) -> Option<Self> {
        let is_spelt =
            |words: &str| name == words || ["", " ", "-"].iter().any(|gap| name == words.replace('_', gap));
        Self::ALL.into_iter().find(|column| is_spelt(column.name()))
    }
}

/// Columns and keys that stand in for the `id` of an attempt.
pub(super) const AUTHORS: [&str; 5] = ["student", "name", "player", "user", "email"];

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
    /// The plain name of each.
    pub names: Vec<String>,
    /// False if the start's column has another name, as a title may have too.
    pub is_certain: bool,
    /// The line as it was written.
    pub text: Vec<u8>,
}

impl TableHeader {
    /// The header that `line` is, if it has a column for the start.
    pub fn read(line: &[u8]) -> Option<Self> {
        // A tie goes to the tab, so that under a lone `start` the boards may hold commas.
        let candidates = SEPARATORS.into_iter().rev().filter_map(|separator| Self::split(line, separator));
        candidates.max_by_key(|header| (header.is_certain, header.columns.len()))
    }

    fn split(text: &[u8], separator: u8) -> Option<Self> {
        let line = if separator == b' ' { text.trim_ascii() } else { text };
        let names: Vec<_> = fields::split(line, separator).map(|cell| plain_name(&cell)).collect();
        let mut columns: Vec<_> = names.iter().map(|name| Column::named(name)).collect();
        let is_certain = columns.contains(&Some(Column::Start));
        let is_name =
            |name: &String| !name.starts_with(char::is_numeric) && !name.contains(['\t', ',', ';', '|']);
        if !is_certain && names.iter().all(is_name) {
            name_by_meaning(&mut columns, &names);
        }
        // A title may well have the word "start" among others.
        let is_prose = separator == b' ' && columns.contains(&None);
        if is_prose || !columns.contains(&Some(Column::Start)) {
            return None;
        }
        Some(Self { separator, columns, names, is_certain, text: text.into() })
    }

    /// An ignored column that may have been meant as the goal.
    pub fn goal_lookalike(&self) -> Option<&String> {
        self.names.iter().find(|name| looks_like_goal(name)).filter(|_| !self.has(Column::Goal))
    }

    /// With no `id`, takes the column that says whose attempt each row is.
    pub fn name_by_author(&mut self) {
        let author = AUTHORS.iter().find_map(|author| self.names.iter().position(|name| name == author));
        if let Some(index) = author.filter(|_| !self.has(Column::Id)) {
            self.columns[index] = Some(Column::Id);
        }
    }

    pub fn has(&self, column: Column) -> bool {
        self.columns.contains(&Some(column))
    }

    pub fn ignore(&mut self, column: Column) {
        self.columns.iter_mut().filter(|own| **own == Some(column)).for_each(|own| *own = None);
    }

    pub fn repeated_column(&self) -> Option<Column> {
        let count = |column| self.columns.iter().filter(|&&other| other == Some(column)).count();
        Column::ALL.into_iter().find(|&column| count(column) > 1)
    }

    /// Whether the rows under `other` can be read as this header's.
    pub fn has_columns_of(&self, other: &Self, with_moves: bool) -> bool {
        let place = |header: &Self, column| header.columns.iter().position(|&found| found == Some(column));
        self.separator == other.separator
            && (Column::ALL.into_iter().filter(|&column| with_moves || column != Column::Moves))
                .all(|column| place(self, column) == place(other, column))
    }

    pub fn start_index(&self) -> usize {
        self.columns.iter().take_while(|&&column| column != Some(Column::Start)).count()
    }
}

/// Takes a name such as `board` or `initial_state` for the start's, and `target` for the goal's, if it is the only one.
fn name_by_meaning(columns: &mut [Option<Column>], names: &[String]) {
    for (column, subjects) in
        [(Column::Start, &[Subject::Start, Subject::Board][..]), (Column::Goal, &[Subject::Goal])]
    {
        let fits =
            |&index: &usize| notation::board_named(&names[index]).is_some_and(|it| subjects.contains(&it));
        if let [only] = (0..names.len()).filter(fits).collect::<Vec<_>>()[..] {
            columns[only] = Some(column);
        }
    }
}

/// The separator of `line`, if it is a header in all but that it has no `start` column: several fields, each a name.
pub(super) fn separator_of_names(line: &[u8]) -> Option<u8> {
    SEPARATORS.into_iter().filter(|&separator| separator != b' ').find(|&separator| {
        let names: Vec<_> = fields::split(line, separator).map(|cell| plain_name(&cell)).collect();
        let is_name = |name: &String| name.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2;
        names.iter().filter(|name| is_name(name)).count() > 1
            && names.iter().all(|name| name.is_empty() || is_name(name))
    })
}
