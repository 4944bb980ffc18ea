//! Lays the tokens of one board out in rows of cells.

use super::numbering::Numbering;
use super::token::{Kind, Token, cell_value, without_hex_prefix};
use super::vocabulary::Breadth;
use super::{Fault, Vocabulary};

/// One cell as it was written. The blank is 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell<'a> {
    pub value: u32,
    pub text: &'a str,
    /// Whether its content does not matter. Its value is then 0, but it is no blank.
    pub is_free: bool,
}

impl<'a> Cell<'a> {
    const fn new(value: u32, text: &'a str) -> Self {
        Self { value, text, is_free: false }
    }

    fn free(text: &'a str) -> Self {
        Self { value: 0, text, is_free: true }
    }
}

const EMPTY: Cell = Cell::new(0, "an empty cell");

/// Cells that may not yet make a board.
#[derive(Debug)]
pub(super) struct CellGrid<'a> {
    pub rows: Vec<Vec<Cell<'a>>>,
    pub breaks: Breaks,
    pub vocabulary: Vocabulary,
    /// Set if the blank's number was named. The cells then have the usual values.
    pub numbering: Option<Numbering>,
}

/// What the row breaks of a text say of its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Breaks {
    /// There are none, so its one row says nothing.
    Flat,
    /// Each line has one cell: a column, unless a size says that it is a list.
    AfterEachCell,
    Drawn,
}

impl<'a> CellGrid<'a> {
    fn new(mut rows: Vec<Vec<Cell<'a>>>, breaks: Breaks, vocabulary: Vocabulary) -> Self {
        let numbering = vocabulary.blank.map(|blank| renumber(&mut rows, blank));
        Self { rows, breaks, vocabulary, numbering }
    }
}

/// Gives the cells the values that they have when 0 is the blank. A mark such as `x` is still a blank.
fn renumber(rows: &mut [Vec<Cell>], blank: i32) -> Numbering {
    let is_tile = |cell: &Cell| {
        (cell.value > 0 || cell.text.starts_with('0')) && i64::from(cell.value) != i64::from(blank)
    };
    let numbers = rows.iter().flatten().filter(|cell| is_tile(cell)).map(|cell| cell.value);
    let numbering = Numbering::new(blank, numbers.collect());
    for cell in rows.iter_mut().flatten() {
        cell.value = numbering.tile(cell.value).filter(|_| is_tile(cell)).unwrap_or(0);
    }
    numbering
}

/// The tokens of one row. `None` is an empty cell.
#[derive(Debug, Default)]
struct TokenRow<'a> {
    slots: Vec<Option<Token<'a>>>,
    /// The empty cells on either side, which may be a margin or the blank.
    before: usize,
    after: usize,
    /// The offset of whatever ended the row.
    end: usize,
}

/// The grids that `tokens` can be: one, but for a single row with a separator at an end.
pub(super) fn grids<'a>(tokens: &[Token<'a>], vocabulary: Vocabulary) -> Result<Vec<CellGrid<'a>>, Fault> {
    if let Some(stray) = tokens.iter().find(|token| matches!(token.kind, Kind::Typo | Kind::Name(_))) {
        return Err(Fault::NotACell(stray.text.into()));
    }
    let (mut rows, breaks) = split_rows(tokens, vocabulary)?;
    if breaks == Breaks::Flat && has_gap_for_blank(tokens, &rows) {
        return Err(Fault::GapAsBlank);
    }
    let gaps = rows.iter().flat_map(|row| &row.slots).filter(|slot| slot.is_none()).count();
    let has_blank = words(&rows).any(|word| word.kind == Kind::Number(0));
    let only_tabs = tokens.iter().all(|token| !matches!(token.kind, Kind::Separator(byte) if byte != b'\t'));
    if only_tabs && gaps + usize::from(has_blank) > 1 {
        // These tabs line the columns up.
        rows.iter_mut().for_each(|row| row.slots.retain(Option::is_some));
    }
    // With the blank as a word of its own, words such as `10 20 30 99` are numbers.
    let has_named_blank = |blank: i32| {
        let blank = blank.to_string();
        words(&rows).any(|word| word.text == blank)
    };
    if let Some(runs) = runs(&rows).filter(|_| !vocabulary.blank.is_some_and(has_named_blank)) {
        let breaks = if breaks == Breaks::Flat && runs.len() == 1 { breaks } else { Breaks::Drawn };
        return Ok(vec![CellGrid::new(characters(&runs)?, breaks, vocabulary)]);
    }
    if !has_blank && gaps == 0 {
        restore_blank(&mut rows);
    }
    rows.retain(|row| !row.slots.is_empty());
    let numbers = numbers(&rows)?;
    let mut grids = Vec::new();
    if let ([row], [cells], false) = (&rows[..], &numbers[..], has_blank) {
        let ends = [(row.after, [cells, &[EMPTY][..]]), (row.before, [&[EMPTY][..], cells])];
        let with_blank = ends.into_iter().filter(|&(empty_cells, _)| empty_cells > 0);
        grids.extend(with_blank.map(|(_, parts)| CellGrid::new(vec![parts.concat()], breaks, vocabulary)));
    }
    grids.push(CellGrid::new(numbers, breaks, vocabulary));
    Ok(grids)
}

/// Whether `rows` are the eight tiles of 3x3 with a space or a decimal comma among them: `123 46758`.
fn has_gap_for_blank(tokens: &[Token], rows: &[TokenRow]) -> bool {
    let [first, second] = words(rows).take(3).collect::<Vec<_>>()[..] else { return false };
    let ends_row = |token: &Token| matches!(token.kind, Kind::Separator(b';' | b'|'));
    first.text.len() + second.text.len() == 8
        && ('1'..='8').all(|tile| first.text.contains(tile) || second.text.contains(tile))
        && !tokens.iter().any(ends_row)
}

fn words<'r, 'a>(rows: &'r [TokenRow<'a>]) -> impl Iterator<Item = &'r Token<'a>> + Clone {
    rows.iter().flat_map(|row| row.slots.iter().flatten())
}

fn split_rows<'a>(
    tokens: &[Token<'a>],
    vocabulary: Vocabulary,
) -> Result<(Vec<TokenRow<'a>>, Breaks), Fault> {
    let count = |kind| tokens.iter().filter(|token| token.kind == kind).count();
    let groups = innermost_groups(tokens);
    let content = |group: &[Token]| group.iter().filter(|token| token.is_content()).count();
    let filled = groups.iter().filter(|group| content(group) > 0).count();
    let doubled = |bracket: &str| tokens.iter().filter(|token| token.text == bracket).count() > 1;
    let nested_row = filled == 1 && [("[", "]"), ("(", ")")].iter().any(|(a, b)| doubled(a) && doubled(b));
    if filled > 1 && count(Kind::Open) == groups.len() && groups.iter().all(|group| content(group) <= 1) {
        let rows = tokens.split(|token| token.kind == Kind::LineEnd).map(boxed_cells);
        let rows: Vec<_> = rows.filter(|row| !row.slots.is_empty()).collect();
        let breaks = if rows.len() == 1 { Breaks::Flat } else { Breaks::Drawn };
        return Ok((rows, breaks));
    }
    if filled > 1 || nested_row {
        let mut inside = groups.iter().flat_map(|group| group.iter()).filter(|token| token.is_content());
        let mut outside = |token: &&Token| inside.next().is_none_or(|other| !std::ptr::eq(other, *token));
        return match tokens.iter().filter(|token| token.is_content()).find(&mut outside) {
            Some(token) => Err(Fault::OutsideBrackets(token.text.into())),
            None => Ok((groups.iter().map(|group| TokenRow::read(group)).collect(), Breaks::Drawn)),
        };
    }
    let mut rows = Vec::new();
    for line in tokens.split_inclusive(|token| token.kind == Kind::LineEnd) {
        let line = without_walls(line);
        let row_break = row_separator(line);
        let ends_row = |token: &Token| token.kind == Kind::Slash || Some(token.kind) == row_break;
        let parts = line.split_inclusive(ends_row);
        rows.extend(parts.map(|part| {
            TokenRow::read(part.split_last().filter(|(last, _)| ends_row(last)).map_or(part, |p| p.1))
        }));
    }
    let filled_rows = rows.iter().filter(|row| !row.slots.is_empty()).count();
    if count(Kind::Slash) > 0 {
        return Ok((rows, Breaks::Drawn));
    }
    let is_column = rows.iter().all(|row| row.slots.len() <= 1);
    // A formatter puts each item of a flat list on its own line.
    if is_column && filled == 1 && count(Kind::Separator(b',')) > 0 {
        return Ok((vec![TokenRow::read(tokens)], Breaks::Flat));
    }
    let breaks = match filled_rows {
        1 => Breaks::Flat,
        _ if is_column && vocabulary.breadth >= Breadth::Lists => Breaks::AfterEachCell,
        _ => Breaks::Drawn,
    };
    Ok((rows, breaks))
}

/// What stands between each opening bracket and a closing one that comes next.
fn innermost_groups<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let after_each_opening = tokens.split(|token| token.kind == Kind::Open).skip(1);
    after_each_opening
        .filter_map(|rest| Some(&rest[..rest.iter().position(|token| token.kind == Kind::Close)?]))
        .collect()
}

/// A line such as `[4][ ][6]`.
fn boxed_cells<'a>(line: &[Token<'a>]) -> TokenRow<'a> {
    let mut row = TokenRow::default();
    for (index, token) in line.iter().enumerate() {
        if token.is_content() {
            row.slots.push(Some(*token));
        } else if token.kind == Kind::Close && index > 0 && line[index - 1].kind == Kind::Open {
            row.slots.push(None);
        }
    }
    row
}

/// A line of a drawn table without its outer walls, unless they are all it has.
fn without_walls<'t, 'a>(line: &'t [Token<'a>]) -> &'t [Token<'a>] {
    match line {
        [first, inner @ .., last, _] if first.text == "|" && last.text == "|" && !inner.is_empty() => inner,
        _ => line,
    }
}

/// `;` or `|`, if it ends rows in this line because cells have another separator.
fn row_separator(line: &[Token]) -> Option<Kind> {
    let first = line.iter().position(Token::is_content)?;
    let inner = &line[first..=line.iter().rposition(Token::is_content)?];
    let [commas, tabs, semicolons, bars] =
        b",\t;|".map(|byte| inner.iter().filter(|token| token.kind == Kind::Separator(byte)).count());
    let spaced = inner.windows(2).any(|pair| pair.iter().all(Token::is_content));
    let has_other = spaced || commas + tabs > 0 || (semicolons > 0 && bars > 0);
    let rarer = if bars == 0 || (1..=bars).contains(&semicolons) { b';' } else { b'|' };
    has_other.then_some(Kind::Separator(rarer))
}

impl<'a> TokenRow<'a> {
    fn read(tokens: &[Token<'a>]) -> Self {
        // Beside another separator, a tab is only white space.
        let tabs_separate =
            !tokens.iter().any(|token| matches!(token.kind, Kind::Separator(byte) if byte != b'\t'));
        let mut row = Self { end: tokens.last().map_or(0, |token| token.column), ..Self::default() };
        for token in tokens {
            match token.kind {
                Kind::Separator(byte) if byte != b'\t' || tabs_separate => row.after += 1,
                _ if token.is_content() => {
                    let separators = std::mem::take(&mut row.after);
                    if row.slots.is_empty() {
                        row.before = separators;
                    } else {
                        row.slots.extend(std::iter::repeat_n(None, separators.saturating_sub(1)));
                    }
                    row.slots.push(Some(*token));
                }
                _ => {}
            }
        }
        row
    }

    /// Where a gap in this row lines up with a cell of `full`, if the other cells all line up too.
    fn gap_under(&self, full: &Self) -> Option<usize> {
        let aligned = |(a, b): (&Option<Token>, &Option<Token>)| {
            a.zip(*b).is_some_and(|(a, b)| a.column < b.end() && b.column < a.end())
        };
        let gap = self.slots.iter().zip(&full.slots).take_while(|&pair| aligned(pair)).count();
        // At the end of a row, only spaces tell a gap from a forgotten cell.
        let is_drawn = gap < self.slots.len() || self.end > full.slots[gap]?.column;
        (is_drawn && self.slots[gap..].iter().zip(&full.slots[gap + 1..]).all(aligned)).then_some(gap)
    }
}

/// Puts an empty cell into the one row that is a cell short, if the text shows where it is.
fn restore_blank(rows: &mut [TokenRow]) {
    let filled = || rows.iter().filter(|row| !row.slots.is_empty());
    let Some(full) = filled().max_by_key(|row| row.slots.len()) else { return };
    let margin = filled().fold((usize::MAX, usize::MAX), |(a, b), row| (a.min(row.before), b.min(row.after)));
    let is_short =
        |row: &TokenRow| row.slots.len() + 1 == full.slots.len() && (!row.slots.is_empty() || row.after == 2);
    let Some(index) = rows.iter().position(is_short) else { return };
    let short = &rows[index];
    let place = if short.before > margin.0 {
        Some(0)
    } else if short.after > margin.1 {
        Some(short.slots.len())
    } else {
        short.gap_under(full)
    };
    if let Some(place) = place {
        rows[index].slots.insert(place, None);
    }
}

/// The rows as runs of one character a cell, if that is how they are written.
///
/// No valid board reads both ways: as numbers, every word is at most the number of words, and as runs,
/// only the word with the blank can be so low.
fn runs<'a>(rows: &[TokenRow<'a>]) -> Option<Vec<&'a str>> {
    let count = words(rows).count();
    let is_low =
        |word: &&Token| word.text == "?" || value(word, true).is_some_and(|value| value as usize <= count);
    let first_length = words(rows).next()?.text.len();
    let filled = || rows.iter().filter(|row| !row.slots.is_empty());
    let word_a_row = filled().all(|row| row.slots.len() == 1);
    let even_words = filled().count() == 1 && words(rows).all(|word| word.text.len() == first_length);
    let as_numbers = count > 1 && (first_length == 1 || 2 * words(rows).filter(is_low).count() > count);
    ((word_a_row || even_words) && !as_numbers).then(|| words(rows).map(|word| word.text).collect())
}

fn characters<'a>(runs: &[&'a str]) -> Result<Vec<Vec<Cell<'a>>>, Fault> {
    let cells = |&run: &&'a str| {
        let run = without_hex_prefix(run);
        if run.len() > 16 || (11..15).contains(&run.len()) {
            return Err(Fault::LongRun(run.into()));
        }
        let ends_double_underscore = |at: usize| at > 0 && &run.as_bytes()[at - 1..=at] == b"__";
        let cell = |(at, byte)| match cell_value(byte) {
            Some(value) => Ok(Cell::new(value, &run[at..=at])),
            None if byte == b'?' => Ok(Cell::free(&run[at..=at])),
            None => Err(Fault::NotACell(run.into())),
        };
        run.bytes().enumerate().filter(|&(at, _)| !ends_double_underscore(at)).map(cell).collect()
    };
    runs.iter().map(cells).collect()
}

fn numbers<'a>(rows: &[TokenRow<'a>]) -> Result<Vec<Vec<Cell<'a>>>, Fault> {
    // NumPy prints whole numbers as `7.`. One such number among others may be a 7 and a blank.
    let dotted =
        words(rows).all(|word| word.text.ends_with('.') || matches!(word.kind, Kind::Number(0) | Kind::Free));
    let cell = |slot: &Option<Token<'a>>| {
        slot.map_or(Ok(EMPTY), |word| match value(&word, dotted || word.text == "0.") {
            Some(value) => Ok(Cell::new(value, word.text)),
            None if word.kind == Kind::Free => Ok(Cell::free(word.text)),
            None => Err(Fault::NotACell(word.text.into())),
        })
    };
    rows.iter().map(|row| row.slots.iter().map(cell).collect()).collect()
}

fn value(word: &Token, dotted: bool) -> Option<u32> {
    match word.kind {
        Kind::Number(value) => Some(value),
        _ => word.text.strip_suffix('.').filter(|_| dotted)?.parse().ok(),
    }
}
