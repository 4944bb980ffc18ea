//! Drops borders and titles, and groups what is left by the title above it.

use super::grid::SizeLine;
use super::roles::{described_role, label_role, speaks_of_places, title_role, word_role};
use super::stated::StatedSize;
use super::token::{Digits, Kind, Token, cell_value, tokens, without_hex_prefix};
use super::{Fault, Subject, Vocabulary};
use crate::puzzle::Shape;

/// More than two 100x100 boards have, however they are punctuated.
pub(super) const MAX_TOKENS: usize = 64_000;

/// One way to divide a text.
#[derive(Clone, Debug)]
pub(super) struct Division<'a> {
    /// At least one.
    pub sections: Vec<Section<'a>>,
    pub size: StatedSize,
}

/// The tokens between two titles: one board or two, with their size lines.
#[derive(Clone, Debug, Default)]
pub(super) struct Section<'a> {
    /// What the title calls the first board.
    pub role: Option<Subject>,
    /// Whether the title leaves the order of two boards open.
    pub either_order: bool,
    pub tokens: Vec<Token<'a>>,
    has_content: bool,
    /// The words and numbers of the title just above.
    title: Vec<Token<'a>>,
    /// The cells that end that title, which may be the first row.
    title_cells: Vec<Token<'a>>,
    /// Where in `tokens` that title stood.
    title_at: usize,
    /// That title, if it says that the numbers are the places of the tiles.
    title_of_places: Option<&'a str>,
}

impl Section<'_> {
    /// How many cells the line below the title has.
    fn width(&self) -> Option<usize> {
        self.tokens[self.title_at..]
            .split(|token| token.kind == Kind::LineEnd)
            .map(cell_count)
            .find(|&n| n > 0)
    }

    /// Whether the title ends in too full a row to be anything else: `Board 8 6 7` above three cells.
    fn title_ends_in_a_row(&self) -> bool {
        let cells = &self.title_cells;
        let is_date = cells.iter().any(|token| token.kind == Kind::Slash);
        self.width().is_some_and(|width| width >= 3 && width == cell_count(cells))
            && !is_date
            && !is_size(cells)
    }

    /// The title, if it heads a list of each tile's cell. Files under such titles hold either that or each cell's
    /// tile, and only a drawn grid shows which.
    fn lists_places(&self) -> Option<&str> {
        let (title, tokens) = (self.title_of_places?, self.tokens.get(self.title_at..)?);
        let rows = tokens.split(|token| matches!(token.kind, Kind::LineEnd | Kind::Slash | Kind::Close));
        let widest = rows.map(cell_count).max()?;
        (cell_count(tokens) > 3 && [1, cell_count(tokens)].contains(&widest)).then_some(title)
    }

    fn take_title_cells(&mut self) {
        self.tokens.splice(self.title_at..self.title_at, self.title_cells.drain(..));
    }

    /// The word that made a title of what is more likely the first row: the title has that one word, is as
    /// wide as the next line, and has only tiles that the board lacks.
    fn word_in_first_row(&self) -> Option<&str> {
        let (words, numbers): (Vec<&Token>, Vec<_>) =
            self.title.iter().partition(|token| token.kind == Kind::Word);
        let width = self.width()?;
        let is_lacking = |number: &&Token| self.tokens.iter().all(|token| token.kind != number.kind);
        let is_row = words.len() == 1 && self.title.len() == width && (3..=Shape::MAX_SIDE).contains(&width);
        (is_row && numbers.iter().all(is_lacking)).then(|| words[0].text)
    }
}

impl Division<'_> {
    /// This division, and one for each way to take the cells that end its titles as rows.
    fn with_title_cells(self) -> Vec<Self> {
        let mut divisions = vec![self];
        for index in 0..divisions[0].sections.len() {
            let section = &divisions[0].sections[index];
            if section.title_cells.is_empty() {
                continue;
            }
            let is_size = is_size(&section.title_cells);
            let mut with_row = if section.title_ends_in_a_row() {
                std::mem::take(&mut divisions)
            } else {
                divisions.clone()
            };
            for division in &mut with_row {
                division.sections[index].take_title_cells();
                // `8 x 2` is now a row or a size line.
                division.size.in_title.take_if(|_| is_size);
            }
            divisions.extend(with_row);
        }
        divisions
    }
}

/// The ways to divide `lines` into at most `limit` sections.
pub(super) fn divisions<'a>(
    lines: impl Iterator<Item = &'a str>,
    digits: Digits,
    vocabulary: Vocabulary,
    limit: usize,
) -> Result<Vec<Division<'a>>, Fault> {
    let mut outline = Outline { has_patterns: vocabulary.has_patterns(), ..Outline::default() };
    let mut line_tokens = Vec::new();
    for line in lines.filter(|line| !is_decoration(line)) {
        line_tokens.clear();
        line_tokens.extend(tokens(line, digits, vocabulary).take(MAX_TOKENS));
        outline.tokens_seen += line_tokens.len() + 1;
        if outline.tokens_seen > MAX_TOKENS {
            return Err(Fault::TooManyCells);
        }
        outline.size.take_sides(&mut line_tokens)?;
        outline.add_line(line, &line_tokens)?;
        if outline.finished.len() > limit {
            return Err(Fault::TooManyBoards { limit });
        }
    }
    outline.finish(limit).map(Division::with_title_cells)
}

/// An empty line, or a border such as `+---+---+` or `|:-|:-|`. One mark alone is a blank.
pub(super) fn is_decoration(line: &str) -> bool {
    let marks = line.trim_matches([' ', '\t', '|', ',', ';', '/']);
    let is_blank = matches!(marks, "" | "." | "_" | "__" | "*" | "-");
    line.trim_ascii().is_empty() || (!is_blank && marks.bytes().all(|byte| b" \t|+-=~_:.*".contains(&byte)))
}

/// A title that names the start or the goal, and so must be followed by it.
struct RoleTitle<'a> {
    role: Subject,
    title: &'a str,
    /// Whether words stand where the board should, as in `Goal: spiral`. That is an error, whatever follows.
    is_broken: bool,
}

#[derive(Default)]
struct Outline<'a> {
    finished: Vec<Section<'a>>,
    current: Section<'a>,
    /// The last title, until a board follows it.
    open_title: Option<&'a str>,
    /// Those whose board has not yet come.
    labels: Vec<RoleTitle<'a>>,
    size: StatedSize,
    open_brackets: isize,
    tokens_seen: usize,
    has_patterns: bool,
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
            if token.kind == Kind::Word && looks_like_board(body, self.has_patterns) {
                if word_role(token.text, true).is_some() {
                    self.add_piece(line, &tokens[title_start..body_start], body)?;
                    title_start = index;
                } else if body_start == 0 && !is_size(body) {
                    // Dropping this line as a title would lose cells.
                    return Err(Fault::NotACell(token.text.into()));
                }
            }
            body_start = index + 1;
        }
        self.add_piece(line, &tokens[title_start..body_start], &tokens[body_start..])
    }

    fn add_piece(&mut self, line: &'a str, title: &[Token<'a>], body: &[Token<'a>]) -> Result<(), Fault> {
        let content = || body.iter().filter(|token| token.is_content());
        let role = title_role(title);
        let is_board = match title.last() {
            _ if content().next().is_none() => true,
            // Column headings: `A B C`.
            None => content().any(|token| token.kind != Kind::Typo || token.text.chars().nth(1).is_some()),
            Some(last) if last.kind == Kind::Colon => {
                role.is_some() || looks_like_board(body, self.has_patterns) || is_size(body)
            }
            Some(_) if role.is_some() || body[0].kind == Kind::Open => {
                looks_like_board(body, self.has_patterns)
            }
            Some(_) => {
                looks_like_board(body, self.has_patterns)
                    && content().map(|token| token.text.len()).sum::<usize>() >= 9
            }
        };
        let labels_a_row = title.first().is_some_and(|word| word.text.eq_ignore_ascii_case("row"));
        if !is_board || !(title.is_empty() || labels_a_row) {
            self.add_title(line, title, body, is_board)?;
        }
        if is_board {
            self.add_body(body, line.len());
        }
        Ok(())
    }

    /// Unless `body` is a board, it is the end of the title.
    fn add_title(
        &mut self,
        line: &'a str,
        title: &[Token<'a>],
        body: &[Token<'a>],
        is_board: bool,
    ) -> Result<(), Fault> {
        let text = line[title.first().map_or(0, |token| token.column)..].trim();
        let whole = if is_board { title.to_vec() } else { [title, body].concat() };
        self.size.read_title(&whole)?;
        let role = title_role(title);
        self.start_section(role);
        self.open_title = Some(text);
        if let Some(role) = role {
            let begins_board =
                is_board && body.iter().any(|token| token.is_content() || token.kind == Kind::Open);
            let ends_in_word = title.last().is_some_and(|last| last.kind == Kind::Word);
            let is_broken = label_role(title).is_some() && ends_in_word && !begins_board;
            self.labels.retain(|label| label.role != role);
            self.labels.push(RoleTitle { role, title: text, is_broken });
            self.current.either_order = described_role(title).is_some();
        }
        let is_shown = |token: &Token| !is_board && (token.is_content() || token.kind == Kind::Word);
        self.current.title = whole.into_iter().filter(is_shown).collect();
        self.current.title_at = self.current.tokens.len();
        self.current.title_of_places = speaks_of_places(title).then_some(text);
        self.current.title_cells.clear();
        if !is_board && !title.is_empty() {
            self.current.title_cells.extend(body.iter().copied().chain([Token::line_end(line.len())]));
        }
        Ok(())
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
            self.labels.retain(|label| label.is_broken || Some(label.role) != self.current.role);
        }
        self.current.tokens.extend(body);
        self.current.tokens.push(Token::line_end(line_length));
    }

    fn finish(mut self, limit: usize) -> Result<Division<'a>, Fault> {
        if let Some(title) = self.open_title {
            return Err(Fault::TitleWithoutBoard(title.into()));
        }
        if let Some(label) = self.labels.first() {
            return Err(Fault::LabelWithoutBoard(label.title.into()));
        }
        self.finished.push(self.current);
        if let Some(word) = self.finished.iter().find_map(Section::word_in_first_row) {
            return Err(Fault::NotACell(word.into()));
        }
        if let Some(title) = self.finished.iter().find_map(Section::lists_places) {
            return Err(Fault::ListOfPlaces(title.into()));
        }
        match &self.finished[..] {
            [only] if !only.has_content => Err(Fault::Empty),
            all if all.len() > limit => Err(Fault::TooManyBoards { limit }),
            _ if self.open_brackets > 0 => Err(Fault::UnclosedBracket),
            _ => Ok(Division { sections: self.finished, size: self.size }),
        }
    }
}

fn cell_count(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.is_content()).count()
}

/// `3x2` or `3 x 2`. Beside words, plain numbers are not taken for a size.
fn is_size(body: &[Token]) -> bool {
    body.iter().any(|token| token.text.contains(['x', 'X'])) && SizeLine::read(body).is_some()
}

/// Whether tokens beside a title are cells, and not just a number in it, as in `Puzzle 15`.
pub(super) fn looks_like_board(body: &[Token], has_patterns: bool) -> bool {
    let mut content = body.iter().filter(|token| token.is_content());
    match (content.next(), content.next()) {
        (Some(only), None) => {
            let run = without_hex_prefix(only.text);
            matches!(only.kind, Kind::Name(_))
                || looks_like_run(run)
                || has_patterns && looks_like_pattern(run)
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

/// Whether a run has a free cell, or is a square board with one blank.
fn looks_like_pattern(run: &str) -> bool {
    let blanks = run.bytes().filter(|&byte| cell_value(byte) == Some(0)).count();
    (run.len() >= 4 && run.contains('?')) || (matches!(run.len(), 9 | 16) && blanks == 1)
}
