//! A glance at one line of a text that holds many boards: enough to tell where each of them ends.

use super::characters::simplify;
use super::grid::SizeLine;
use super::respell::respell;
use super::roles::title_role;
use super::sections::{MAX_TOKENS, is_decoration, looks_like_board};
use super::token::{Digits, Kind, Token, cell_value, tokens, without_hex_prefix};
use super::{Subject, Vocabulary};
use crate::puzzle::Shape;

/// What a line seems to hold. Nothing is checked.
#[derive(Debug, Default)]
pub(crate) struct Line {
    /// 0 is the blank, and `None` a free or mistyped cell.
    pub cells: Vec<Option<u32>>,
    /// How many numbers or runs of characters those cells were written as.
    pub items: usize,
    pub has_title: bool,
    role: Option<Subject>,
    /// Set if it could be a size line.
    pub size: Option<Shape>,
}

impl Line {
    pub fn read(text: &str) -> Self {
        let text = simplify(text).replace('\n', "/");
        // One hyphen in a run is its blank.
        let is_run = text.matches('-').count() == 1 && text.trim().len() > "10-11".len();
        let text = respell(&text).filter(|_| !is_run).unwrap_or(text);
        if is_decoration(&text) {
            return Self::default();
        }
        let mut tokens: Vec<_> =
            tokens(&text, Digits::Decimal, Vocabulary::WIDEST).take(MAX_TOKENS).collect();
        let last_word = tokens.iter().rposition(|token| token.kind == Kind::Word).unwrap_or(0);
        if let Some(comment) = tokens[..last_word].iter().position(|token| token.text.starts_with('#')) {
            tokens.truncate(comment);
        }
        let title_end = tokens.iter().rposition(|token| matches!(token.kind, Kind::Word | Kind::Colon));
        let (title, body) = tokens.split_at(title_end.map_or(0, |last| last + 1));
        let is_name = |token: &Token| matches!(token.kind, Kind::Name(_));
        let role = title_role(title).or(body.first().is_some_and(is_name).then_some(Subject::Goal));
        let has_title = role.is_some() || !(title.is_empty() || is_mistyped_row(&tokens));
        let body = match has_title {
            false => &tokens[..],
            true if looks_like_board(body, true) => body,
            true => &[],
        };
        let items: Vec<_> =
            body.iter().filter(|token| token.is_content() || token.kind == Kind::Word).collect();
        Self {
            cells: cells(&items),
            items: items.len(),
            has_title,
            role,
            size: SizeLine::read(body).map(|line| line.shape),
        }
    }

    pub fn names_a_board(&self) -> bool {
        self.role.is_some()
    }

    pub fn names_the_goal(&self) -> bool {
        self.role == Some(Subject::Goal)
    }
}

/// Whether one word stands among cells, as in `7 eight 0`.
fn is_mistyped_row(tokens: &[Token]) -> bool {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    count(Kind::Word) == 1
        && count(Kind::Colon) + count(Kind::Open) == 0
        && tokens.iter().filter(|token| token.is_content()).count() > 1
}

fn cells(items: &[&Token]) -> Vec<Option<u32>> {
    // `123 456 780` is three rows, and `100 101 102` is one.
    let characters = || items.iter().flat_map(|item| item.text.bytes());
    let are_rows = items.iter().all(|item| item.text.len() >= 3)
        && characters()
            .take(17)
            .enumerate()
            .all(|(at, byte)| characters().take(at).all(|other| other != byte));
    let mut cells = Vec::new();
    for item in items {
        let run = without_hex_prefix(item.text);
        // Only a board that is over ten cells wide has a tile of four digits.
        let is_long = run.len() > if items.len() > 10 { 4 } else { 3 }
            || are_rows
            || (items.len() == 1 && run.len() > 1);
        match item.kind {
            _ if is_long && run.bytes().all(|byte| byte == b'?' || cell_value(byte).is_some()) => {
                cells.extend(run.bytes().map(cell_value));
            }
            Kind::Number(value) => cells.push(Some(value)),
            _ => cells.push(
                u32::from_str_radix(run.trim_end_matches('.'), if run.len() == 1 { 16 } else { 10 }).ok(),
            ),
        }
    }
    cells
}
