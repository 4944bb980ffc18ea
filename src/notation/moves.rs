//! Reads a player's moves: letters with counts, words, arrows, or the numbers of the tiles moved.

use std::str::FromStr;

use super::characters::simplify;
use super::token::spreadsheet_error;
use super::{Fault, NotationError};
use crate::puzzle::Direction::{self, Down, Left, Right, Up};
use crate::puzzle::{Moves, Shape};

/// The longest text that is read as moves.
pub(crate) const MAX_MOVE_TEXT_BYTES: usize = 32 << 20;

/// Three times what a 100x100 board needs. Counts let a short text ask for far more.
pub(super) const MAX_MOVES: usize = 10_000_000;

/// Moves as they were written, legal or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WrittenMoves {
    /// In the writer's convention.
    Directions(Vec<Direction>),
    Tiles(Vec<u32>),
    /// Each tile that is moved, and the direction in the writer's convention.
    Slides(Vec<(u32, Direction)>),
    /// The cells of the board after each move, one board after another.
    Boards(Vec<u16>),
}

/// Reads moves for a board of `shape`. Up to 10 cells, tile numbers need no separators.
pub(super) fn read_moves(text: &str, shape: Shape) -> Result<WrittenMoves, NotationError> {
    read_any(text, shape.cells() <= 10)
}

/// Reads moves as they are printed, for a board of any size.
impl FromStr for WrittenMoves {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        read_any(text, false)
    }
}

/// Reads moves of the blank: letters with counts, words or arrows. Tile numbers mean nothing without a board, so
/// only [`Solver::verify`](crate::Solver::verify) reads those.
///
/// ```
/// let moves: tilepath::Moves = "R2, up ←".parse()?;
/// assert_eq!(moves.to_string(), "RRUL");
/// assert!("4 5 8".parse::<tilepath::Moves>().is_err());
/// # Ok::<(), tilepath::NotationError>(())
/// ```
impl FromStr for Moves {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        match text.parse()? {
            WrittenMoves::Directions(directions) => Ok(directions.into()),
            _ => Err(Fault::TilesWithoutBoard.into()),
        }
    }
}

fn read_any(text: &str, one_digit_tiles: bool) -> Result<WrittenMoves, NotationError> {
    if text.len() > MAX_MOVE_TEXT_BYTES {
        return Err(Fault::TooLong { limit: MAX_MOVE_TEXT_BYTES }.into());
    }
    if let Some(moves) =
        only_letters(text.as_bytes()).or_else(|| only_numbers(text.as_bytes(), one_digit_tiles))
    {
        return Ok(moves);
    }
    let text = if text.is_ascii() && !text.contains('\\') { text } else { &simplify(text) };
    read(text, one_digit_tiles).or_else(|fault| slides(text).ok_or(fault.into()))
}

/// Moves that are each a tile and then a direction, as in `7L 8L`; or a numbered list, as in `1. left 2. left`.
fn slides(mut text: &str) -> Option<WrittenMoves> {
    let (mut slides, mut tile, mut may_be_separators, mut is_list) = (Vec::new(), None, true, true);
    while !text.is_empty() && slides.len() < MAX_MOVES {
        let (item, length) = next_item(text)?;
        match item {
            Item::Gap => {}
            Item::Number if tile.is_some() => return None,
            Item::Number => {
                let (digits, after) = text.split_at(length);
                tile = Some(number(digits));
                is_list &= number(digits) as usize == slides.len() + 1 && after.starts_with(['.', ')', ':']);
            }
            Item::Word(direction) | Item::Arrow(direction) => {
                may_be_separators &= matches!(item, Item::Arrow(Right));
                slides.push((tile.take()?, direction));
            }
        }
        text = &text[length..];
    }
    (text.is_empty() && tile.is_none() && !may_be_separators).then(|| match is_list {
        true => WrittenMoves::Directions(slides.into_iter().map(|(_, direction)| direction).collect()),
        false => WrittenMoves::Slides(slides),
    })
}

const LETTERS: [Option<Direction>; 256] = {
    let mut table = [None; 256];
    let mut index = 0;
    while index < 4 {
        table[b"DLRU"[index] as usize] = Some(Direction::ALL[index]);
        table[b"dlru"[index] as usize] = Some(Direction::ALL[index]);
        index += 1;
    }
    table
};

impl Direction {
    /// The direction of a letter in either case.
    pub(crate) fn from_letter(letter: u8) -> Option<Self> {
        LETTERS[usize::from(letter)]
    }
}

fn is_plain_gap(byte: u8) -> bool {
    (byte == b' ') | (byte == b',') | (byte == b'\n') | (byte == b'\r')
}

/// Letters as programs print them, read with no branch that depends on the text: these can be millions.
fn only_letters(text: &[u8]) -> Option<WrittenMoves> {
    let (mut directions, mut count) = (vec![Down; text.len().min(MAX_MOVES) + 1], 0);
    for &byte in text {
        let letter = Direction::from_letter(byte);
        *directions.get_mut(count).filter(|_| letter.is_some() | is_plain_gap(byte))? =
            letter.unwrap_or(Down);
        count += usize::from(letter.is_some());
    }
    directions.truncate(count);
    (count <= MAX_MOVES).then_some(WrittenMoves::Directions(directions))
}

/// Tile numbers as programs print them, for a board on which each number is one tile.
fn only_numbers(text: &[u8], one_digit_tiles: bool) -> Option<WrittenMoves> {
    if one_digit_tiles {
        return None;
    }
    let (mut tiles, mut number, mut digits) = (Vec::new(), 0, 0);
    for &byte in text {
        if byte.is_ascii_digit() && digits < 4 {
            (number, digits) = (10 * number + u32::from(byte - b'0'), digits + 1);
        } else if !is_plain_gap(byte) || tiles.len() == MAX_MOVES {
            return None;
        } else if digits > 0 {
            tiles.push(number);
            (number, digits) = (0, 0);
        }
    }
    tiles.extend((digits > 0).then_some(number));
    (tiles.len() <= MAX_MOVES).then_some(WrittenMoves::Tiles(tiles))
}

/// One step through the text.
enum Item {
    Word(Direction),
    Arrow(Direction),
    Number,
    Gap,
}

/// Tells whether arrows to the right may be separators, as in `D → R`, and not moves.
#[derive(Default)]
struct Mixture {
    moves: usize,
    has_word: bool,
    /// The arrows to the right that have no count.
    bare_arrows: usize,
    has_other_arrow: bool,
    /// Whether every second move is not always such an arrow.
    is_irregular: bool,
}

impl Mixture {
    fn add(&mut self, item: &Item, has_count: bool) {
        let is_word = matches!(item, Item::Word(_));
        let is_bare = matches!(item, Item::Arrow(Right)) && !has_count;
        self.has_word |= is_word;
        self.bare_arrows += usize::from(is_bare);
        self.has_other_arrow |= !is_word && !is_bare;
        self.is_irregular |= self.moves % 2 == 1 && !is_bare;
        self.moves += 1;
    }

    fn is_ambiguous(&self) -> bool {
        self.has_word && self.bare_arrows > 0 && !(self.has_other_arrow && self.is_irregular)
    }
}

fn read(text: &str, one_digit_tiles: bool) -> Result<WrittenMoves, Fault> {
    let (mut directions, mut tiles) = (Vec::new(), Vec::new());
    let mut mixture = Mixture::default();
    // Between two tile numbers an arrow can only be a separator.
    let mut awaits_tile = false;
    let mut rest = text;
    while !rest.is_empty() {
        let after = directions.len() + tiles.len();
        let (item, length) = next_item(rest).ok_or_else(|| not_a_move(text, rest, after))?;
        let (written, following) = rest.split_at(length);
        rest = following;
        match item {
            Item::Gap => {}
            Item::Number => {
                push_tiles(&mut tiles, written, one_digit_tiles);
                awaits_tile = false;
            }
            Item::Arrow(Right) if !tiles.is_empty() && !awaits_tile => awaits_tile = true,
            Item::Word(direction) | Item::Arrow(direction) => {
                let (digits, following) = rest.split_at(digit_count(rest));
                rest = following;
                mixture.add(&item, !digits.is_empty());
                match if digits.is_empty() { 1 } else { number(digits) as usize } {
                    0 => return Err(Fault::ZeroCount { after: after + 1 }),
                    1 => directions.push(direction),
                    count if count > MAX_MOVES => return Err(Fault::TooManyMoves),
                    count => directions.resize(directions.len() + count, direction),
                }
            }
        }
        if directions.len() + tiles.len() > MAX_MOVES {
            return Err(Fault::TooManyMoves);
        }
    }
    match (directions.is_empty() && !awaits_tile, tiles.is_empty()) {
        (false, false) => Err(Fault::MixedMoves),
        (true, false) => Ok(WrittenMoves::Tiles(tiles)),
        _ if mixture.is_ambiguous() => Err(Fault::ArrowsBetweenMoves),
        _ => Ok(WrittenMoves::Directions(directions)),
    }
}

/// What `text` starts with, and its length.
fn next_item(text: &str) -> Option<(Item, usize)> {
    let bytes = text.as_bytes();
    if let Some(direction) = Direction::from_letter(*bytes.first()?) {
        let word = ["down", "left", "right", "up"][direction.index()].as_bytes();
        let is_word = bytes.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        return Some((Item::Word(direction), if is_word { word.len() } else { 1 }));
    }
    Some(match bytes {
        [b'0'..=b'9', ..] => (Item::Number, digit_count(text)),
        [b' ' | b'\t'..=b'\r' | b',' | b';' | b'|' | b'/' | b'-' | b'.', ..] => (Item::Gap, 1),
        [b'[' | b']' | b'(' | b')' | b'{' | b'}' | b'"' | b'\'' | b'`', ..] if !is_grouped_count(bytes) => {
            (Item::Gap, 1)
        }
        [b'#', ..] if spreadsheet_error(text).is_none() => {
            (Item::Gap, text.find(['\n', '\r']).unwrap_or(text.len()))
        }
        _ => {
            let character = text.chars().next()?;
            (Item::Arrow(arrow(character)?), character.len_utf8())
        }
    })
}

/// `(RU)2` repeats a group, which must not be misread as a tile.
fn is_grouped_count(text: &[u8]) -> bool {
    matches!(text, [b')', b'0'..=b'9', ..])
}

fn arrow(character: char) -> Option<Direction> {
    Some(match character {
        'v' | 'V' | '↓' | '⬇' | '⇩' | '⇓' | '▼' | '🡓' => Down,
        '<' | '←' | '⬅' | '⇦' | '⇐' | '◀' | '◄' | '🡐' => Left,
        '>' | '→' | '➡' | '⮕' | '⇨' | '⇒' | '▶' | '►' | '🡒' => Right,
        '^' | '↑' | '⬆' | '⇧' | '⇑' | '▲' | '🡑' => Up,
        _ => return None,
    })
}

fn push_tiles(tiles: &mut Vec<u32>, digits: &str, one_digit_tiles: bool) {
    if one_digit_tiles && !digits.contains('0') {
        tiles.extend(digits.bytes().map(|digit| u32::from(digit - b'0')));
    } else {
        tiles.push(number(digits));
    }
}

fn digit_count(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn number(digits: &str) -> u32 {
    digits.bytes().fold(0u32, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// The fault at the start of `rest`, with the word around it.
fn not_a_move(text: &str, rest: &str, after: usize) -> Fault {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let word = rest.split(is_gap).next().unwrap_or(rest);
    let begun = text[..text.len() - rest.len()].rsplit(is_gap).next().unwrap_or_default();
    // In `rigth`, the `r` was taken for a move.
    if begun.len() == 1
        && begun.bytes().chain(word.bytes().take(1)).all(|byte| byte.is_ascii_alphabetic())
        && word.len() > 2
    {
        return Fault::NotAMove { text: format!("{begun}{word}")[..].into(), after: after.saturating_sub(1) };
    }
    Fault::NotAMove { text: word.into(), after }
}
