//! What text may hold. A wider vocabulary is tried only when a narrower one refuses the text, so that a title
//! never turns into a goal, nor two boards into one with twins.

use super::token::{Digits, Kind, tokens};
use crate::puzzle::Goal;

#[derive(Clone, Copy, Debug)]
pub(super) struct Vocabulary {
    pub breadth: Breadth,
    /// The number that was named as the blank.
    pub blank: Option<i32>,
}

/// Each holds all of the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Breadth {
    /// Distinct tiles, and the names of whole goals.
    Plain,
    /// One number a line as the cells of a board of any size, and not only as a column.
    Lists,
    /// Twins, and `?` for a free cell.
    Patterns,
    /// The names of goals with free cells, which are also words that head a pattern: `Top row`.
    PatternNames,
}

impl Vocabulary {
    pub const WIDEST: Self = Self { breadth: Breadth::PatternNames, blank: None };

    pub fn has_patterns(self) -> bool {
        self.breadth >= Breadth::Patterns
    }

    pub fn goals(self) -> &'static [Goal] {
        if self.breadth == Breadth::PatternNames { &Goal::ALL } else { &Goal::WHOLE }
    }

    /// Whether `text` has a word that only this vocabulary and wider ones know.
    pub fn adds_a_word_to(self, text: &str) -> bool {
        match self.breadth {
            Breadth::Plain | Breadth::Lists => false,
            Breadth::Patterns => text.contains('?') || text.contains("-2"),
            Breadth::PatternNames => text
                .lines()
                .flat_map(|line| tokens(line, Digits::Decimal, self))
                .any(|token| matches!(token.kind, Kind::Name(goal) if !Goal::WHOLE.contains(&goal))),
        }
    }

    /// The ways to take the letters `a` to `f` in `text`, the likeliest first.
    pub fn possible_digits(self, text: &str) -> &'static [Digits] {
        let has = |letter: u8| text.bytes().any(|byte| byte.to_ascii_lowercase() == letter);
        match (text.len() <= 2048).then(|| (b'a'..=b'f').filter(|&letter| has(letter)).count()) {
            Some(6) => &[Digits::Hex, Digits::Decimal],
            // A pattern need not show every tile.
            Some(1..) if self.has_patterns() => &[Digits::Decimal, Digits::Hex],
            _ => &[Digits::Decimal],
        }
    }
}
