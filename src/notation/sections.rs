//! Drops borders and titles, and groups what is left by the title above it.

use super::grid::SizeLine;
use super::token::{Digits, Kind, Token, cell_value, tokens, without_hex_prefix};
use super::{Fault, Subject};
use crate::puzzle::Shape;

/// More than two 100x100 boards have, however they are punctuated.
const MAX_TOKENS: usize = 64_000;

/// The tokens between two titles: one board or two, with their size lines.
#[derive(Debug, Default)]
pub(super) struct Section<'a> {
    /// What the title calls the first board.
    pub role: Option<Subject>,
    pub tokens: Vec<Token<'a>>,
    has_content: bool,
    /// The words and numbers of the title just above.
    title: Vec<Token<'a>>,
}

impl Section<'_> {
    /// The word that made a title of what is more likely the first row: the title has that one word, is as
    /// wide as the next line, and has only tiles that the board lacks.
    fn word_in_first_row(&self) -> Option<&str> {
        let (words, numbers): (Vec<&Token>, Vec<_>) =
            self.title.iter().partition(|token| token.kind == Kind::Word);
        let lines = self.tokens.split(|token| token.kind == Kind::LineEnd);
        let width =
            lines.map(|line| line.iter().filter(|token| token.is_content()).count()).find(|&n| n > 0)?;
        let is_lacking = |number: &&Token| self.tokens.iter().all(|token| token.kind != number.kind);
        let is_row = words.len() == 1 && self.title.len() == width && (3..=Shape::MAX_SIDE).contains(&width);
        (is_row && numbers.iter().all(is_lacking)).then(|| words[0].text)
    }
}

/// At most `limit` sections, and at least one.
pub(super) fn sections<'a>(
    lines: impl Iterator<Item = &'a str>,
    digits: Digits,
    limit: usize,
) -> Result<Vec<Section<'a>>, Fault> {
    let mut outline = Outline::default();
    let mut line_tokens = Vec::new();
    for line in lines.filter(|line| !is_decoration(line)) {
        line_tokens.clear();
        line_tokens.extend(tokens(line, digits).take(MAX_TOKENS));
        outline.tokens_seen += line_tokens.len() + 1;
        if outline.tokens_seen > MAX_TOKENS {
            return Err(Fault::TooManyCells);
        }
        outline.add_line(line, &line_tokens)?;
        if outline.finished.len() > limit {
            return Err(Fault::TooManyBoards { limit });
        }
    }
    outline.finish(limit)
}

/// An empty line, or a border such as `+---+---+` or `|:-|:-|`. One mark alone is a blank.
fn is_decoration(line: &str) -> bool {
    let marks = line.trim_matches([' ', '\t', '|', ',', ';', '/']);
    let is_blank = matches!(marks, "" | "." | "_" | "__" | "*" | "-");
    line.trim_ascii().is_empty() || (!is_blank && marks.bytes().all(|byte| b" \t|+-=~_:.*".contains(&byte)))
}

#[derive(Default)]
struct Outline<'a> {
    finished: Vec<Section<'a>>,
    current: Section<'a>,
    /// The last title, until a board follows it.
    open_title: Option<&'a str>,
    open_brackets: isize,
    tokens_seen: usize,
}

impl<'a> Outline<'a> {
    /// A line is a title, cells, a title and then cells, or two of those: `start: 1230 goal: 1203`.
    fn add_line(&mut self, line: &'a str, tokens: &[Token<'a>]) -> Result<(), Fault> {
        let (mut title_start, mut body_start) = (0, 0);
        for (index, token) in tokens.iter().enumerate() {
            if !matches!(token.kind, Kind::Word | Kind::Colon) {
                continue;
            }
            let body = &tokens[body_start..index];
            if token.kind == Kind::Word && looks_like_board(body) {
                if word_role(token.text, true).is_some() {
                    self.add_piece(line, &tokens[title_start..body_start], body);
                    title_start = index;
                } else if body_start == 0 && !is_size(body) {
                    // Dropping this line as a title would lose cells.
                    return Err(Fault::NotACell(token.text.into()));
                }
            }
            body_start = index + 1;
        }
        self.add_piece(line, &tokens[title_start..body_start], &tokens[body_start..]);
        Ok(())
    }

    fn add_piece(&mut self, line: &'a str, title: &[Token<'a>], body: &[Token<'a>]) {
        let content = || body.iter().filter(|token| token.is_content());
        let role = title_role(title);
        let is_board = match title.last() {
            _ if content().next().is_none() => true,
            // Column headings: `A B C`.
            None => content().any(|token| token.kind != Kind::Slip || token.text.chars().nth(1).is_some()),
            Some(last) if last.kind == Kind::Colon => {
                role.is_some() || looks_like_board(body) || is_size(body)
            }
            Some(_) if role.is_some() || body[0].kind == Kind::Open => looks_like_board(body),
            Some(_) => looks_like_board(body) && content().map(|token| token.text.len()).sum::<usize>() >= 9,
        };
        let labels_a_row = title.first().is_some_and(|word| word.text.eq_ignore_ascii_case("row"));
        if !is_board || !(title.is_empty() || labels_a_row) {
            self.start_section(role);
            let is_shown = |token: &&Token| !is_board && (token.is_content() || token.kind == Kind::Word);
            self.current.title = title.iter().chain(body).filter(is_shown).copied().collect();
            self.open_title = Some(line[title.first().map_or(0, |token| token.column)..].trim());
        }
        if is_board {
            self.add_body(body, line.len());
        }
    }

    fn start_section(&mut self, role: Option<Subject>) {
        // A size line above a title belongs to the board below it.
        let only_a_size = self.current.role.is_none() && SizeLine::read(&self.current.tokens).is_some();
        if self.current.has_content && !only_a_size {
            self.finished.push(std::mem::take(&mut self.current));
        } else if !self.current.has_content {
            self.current.tokens.clear();
        }
        self.current.role = role.or(self.current.role);
    }

    fn add_body(&mut self, body: &[Token<'a>], line_length: usize) {
        for token in body {
            self.open_brackets +=
                isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close);
        }
        if body.iter().any(Token::is_content) {
            (self.current.has_content, self.open_title) = (true, None);
        }
        self.current.tokens.extend(body);
        self.current.tokens.push(Token { kind: Kind::LineEnd, text: "", column: line_length });
    }

    fn finish(mut self, limit: usize) -> Result<Vec<Section<'a>>, Fault> {
        if let Some(title) = self.open_title {
            return Err(Fault::TitleWithoutBoard(title.into()));
        }
        self.finished.push(self.current);
        if let Some(word) = self.finished.iter().find_map(Section::word_in_first_row) {
            return Err(Fault::NotACell(word.into()));
        }
        match &self.finished[..] {
            [only] if !only.has_content => Err(Fault::Empty),
            all if all.len() > limit => Err(Fault::TooManyBoards { limit }),
            _ if self.open_brackets > 0 => Err(Fault::UnclosedBracket),
            _ => Ok(self.finished),
        }
    }
}

/// `3x2` or `3 x 2`. Beside words, plain numbers are not taken for a size.
fn is_size(body: &[Token]) -> bool {
    body.iter().any(|token| token.text.contains(['x', 'X'])) && SizeLine::read(body).is_some()
}

/// Whether tokens beside a title are cells, and not just a number in it, as in `Puzzle 15`.
fn looks_like_board(body: &[Token]) -> bool {
    let mut content = body.iter().filter(|token| token.is_content());
    match (content.next(), content.next()) {
        (Some(only), None) => {
            matches!(only.kind, Kind::Name(_)) || looks_like_run(without_hex_prefix(only.text))
        }
        (first, _) => first.is_some(),
    }
}

/// Whether each character could be a different cell, but for one mistake in a long run.
fn looks_like_run(run: &str) -> bool {
    let tiles = run.bytes().filter_map(cell_value).filter(|&tile| tile as usize <= run.len());
    let different = tiles.fold(0u32, |seen, tile| seen | 1 << tile).count_ones() as usize;
    run.len() >= 4 && different + usize::from(run.len() >= 8) >= run.len()
}

/// Which board a title names first. A sentence that only mentions the goal names neither.
fn title_role(title: &[Token]) -> Option<Subject> {
    let words = || title.iter().filter(|token| token.kind == Kind::Word);
    let count = words().count();
    let is_label = count <= 4 || title.last().is_some_and(|last| last.kind == Kind::Colon);
    words().find_map(|word| word_role(word.text, count == 1)).filter(|_| is_label)
}

/// Words that are common in sentences count only when they stand `alone`.
fn word_role(word: &str, alone: bool) -> Option<Subject> {
    const START: [&str; 8] = ["start", "init", "begin", "source", "scramble", "current", "初始", "起始"];
    const GOAL: [&str; 7] = ["goal", "target", "final", "finish", "desired", "destination", "目标"];
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let begins = |stem: &&str| word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem));
    let is = |other: &str| word.eq_ignore_ascii_case(other);
    if START.iter().any(begins) || (alone && is("from")) {
        Some(Subject::Start)
    } else {
        (GOAL.iter().any(begins) || is("end") || (alone && (is("to") || is("solved"))))
            .then_some(Subject::Goal)
    }
}
