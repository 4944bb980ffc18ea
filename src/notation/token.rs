//! Splits a line of simplified text into cells, separators and words.

use super::Vocabulary;
use crate::puzzle::Goal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A number, or 0 for any mark of the blank. It may also turn out to be a run of one digit a cell.
    Number(u32),
    /// A cell whose content does not matter: `?`, `??` among padded numbers, or the API's `-2`. The last two may
    /// also turn out to be runs.
    Free,
    /// Characters that can only be a cell each: `123.46758`.
    Run,
    /// Most likely a mistyped cell or run: `o`, `1234567a8`.
    Typo,
    Name(Goal),
    /// Any other word. It makes a title.
    Word,
    /// `:` or `=`, which ends a title.
    Colon,
    /// `,`, `;`, `|` or a tab. Two in a row enclose an empty cell.
    Separator(u8),
    Slash,
    Open,
    Close,
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the line.
    pub column: usize,
}

impl Token<'_> {
    pub fn line_end(column: usize) -> Self {
        Self { kind: Kind::LineEnd, text: "", column }
    }

    /// Whether this is part of a board, and not punctuation or a title.
    pub fn is_content(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Free | Kind::Run | Kind::Typo | Kind::Name(_))
    }

    pub fn end(&self) -> usize {
        self.column + self.text.len()
    }
}

/// Whether `a` to `f` are tiles wherever they stand. In a run of 16 they always are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Digits {
    Decimal,
    Hex,
}

pub(super) fn tokens(line: &str, digits: Digits, vocabulary: Vocabulary) -> impl Iterator<Item = Token<'_>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let column = next + line[next..].bytes().position(|byte| byte != b' ')?;
        let rest = &line[column..];
        let (kind, length) =
            punctuation(rest.as_bytes()).or_else(|| phrase(rest, vocabulary)).unwrap_or_else(|| {
                let ends = |&at: &usize| {
                    rest.as_bytes()[at] == b' ' || punctuation(&rest.as_bytes()[at..]).is_some()
                };
                let length = (1..rest.len()).find(ends).unwrap_or(rest.len());
                (classify(&rest[..length], digits, vocabulary), length)
            });
        next = column + length;
        Some(Token { kind, text: &rest[..length], column })
    })
}

fn punctuation(text: &[u8]) -> Option<(Kind, usize)> {
    Some(match *text {
        // An arrow from start to goal; the second is `→`.
        [b'-' | b'=', b'>', ..] => (Kind::LineEnd, 2),
        [0xE2, 0x86, 0x92, ..] => (Kind::LineEnd, 3),
        [byte @ (b',' | b';' | b'|' | b'\t'), ..] => (Kind::Separator(byte), 1),
        [b'/', ..] => (Kind::Slash, 1),
        [b'[' | b'(' | b'{', ..] => (Kind::Open, 1),
        [b']' | b')' | b'}', ..] => (Kind::Close, 1),
        [b':' | b'=', ..] => (Kind::Colon, 1),
        _ => return None,
    })
}

/// A token with a space or punctuation inside: `blank first`, `#N/A`, or a date.
fn phrase(text: &str, vocabulary: Vocabulary) -> Option<(Kind, usize)> {
    if let Some(&goal) = vocabulary.goals().iter().find(|goal| begins_with_spaced(text, goal.name())) {
        return Some((Kind::Name(goal), goal.name().len()));
    }
    if let Some(error) = spreadsheet_error(text) {
        return Some((Kind::Typo, error.len()));
    }
    let length = text.bytes().take(11).take_while(|byte| matches!(byte, b'-'..=b'9')).count();
    let mut parts = (length >= 8).then(|| text[..length].split(['-', '/', '.']).map(str::len))?;
    let lengths = [(); 4].map(|()| parts.next());
    matches!(lengths, [Some(4), Some(2), Some(2), None] | [Some(1 | 2), Some(1 | 2), Some(4), None])
        .then_some((Kind::Word, length))
}

/// Whether `name` has a hyphen, and `text` begins with it but has a space there.
fn begins_with_spaced(text: &str, name: &str) -> bool {
    let spaced = name.bytes().map(|byte| if byte == b'-' { b' ' } else { byte });
    text.bytes().take(name.len()).map(|byte| byte.to_ascii_lowercase()).eq(spaced) && name.contains('-')
}

/// What a spreadsheet writes for a formula that failed, if `text` begins with that: `#REF!`, `#NAME?`, `#N/A`.
pub(crate) fn spreadsheet_error(text: &str) -> Option<&str> {
    let name = text.strip_prefix('#')?.bytes().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'/' | b'0'));
    let (name, rest) = text.split_at(1 + name.count());
    if name == "#N/A" {
        return Some(name);
    }
    (name.len() > 3 && rest.starts_with(['!', '?'])).then(|| &text[..=name.len()])
}

fn classify(word: &str, digits: Digits, vocabulary: Vocabulary) -> Kind {
    const BLANKS: [&str; 8] = ["__", "-1", "null", "none", "nil", "nan", "blank", "empty"];
    if let Some(number) = whole_number(word) {
        return Kind::Number(number);
    }
    let is_named = |blank: i32| blank < 0 && word.parse() == Ok(blank);
    if BLANKS.iter().any(|blank| word.eq_ignore_ascii_case(blank)) || vocabulary.blank.is_some_and(is_named) {
        return Kind::Number(0);
    }
    if vocabulary.has_patterns() && matches!(word, "?" | "??" | "-2") {
        return Kind::Free;
    }
    let run = without_hex_prefix(word);
    let is_free = |byte| byte == b'?' && vocabulary.has_patterns();
    let highest = if digits == Digits::Hex || run.len() == 16 { 15 } else { 9 };
    if run.bytes().all(|byte| is_free(byte) || cell_value(byte).is_some_and(|value| value <= highest)) {
        return match *run.as_bytes() {
            [byte] => cell_value(byte).map_or(Kind::Run, Kind::Number),
            _ => Kind::Run,
        };
    }
    let mostly_digits = 2 * run.bytes().filter(u8::is_ascii_digit).count() > run.len();
    match goal_name(word, vocabulary) {
        Some(goal) => Kind::Name(goal),
        None if mostly_digits || word.chars().nth(1).is_none() => Kind::Typo,
        None => Kind::Word,
    }
}

/// Digits, or a whole number as numeric libraries print it: `7.0`, `7.000e+00`.
fn whole_number(word: &str) -> Option<u32> {
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(word.parse().unwrap_or(u32::MAX));
    }
    let suffix = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let only_zeros = suffix.strip_prefix(".0").is_some_and(|rest| rest.bytes().all(|byte| byte == b'0'));
    let is_float = suffix.len() < word.len() && (only_zeros || suffix.contains('+'));
    is_float.then(|| word.parse::<f64>().ok())?.filter(|value| value.fract() == 0.0).map(|value| value as u32)
}

pub(super) fn without_hex_prefix(word: &str) -> &str {
    word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")).filter(|rest| rest.len() > 10).unwrap_or(word)
}

/// The tile that one character stands for.
pub(super) fn cell_value(byte: u8) -> Option<u32> {
    if b".xX_*-#".contains(&byte) { Some(0) } else { char::from(byte).to_digit(16) }
}

pub(super) fn goal_name(word: &str, vocabulary: Vocabulary) -> Option<Goal> {
    let spelling = |goal: &Goal| {
        let letters =
            word.bytes().filter(|byte| !b"-_ ".contains(byte)).map(|byte| byte.to_ascii_lowercase());
        letters.eq(goal.name().bytes().filter(|&byte| byte != b'-'))
    };
    vocabulary.goals().iter().copied().find(spelling)
}

/// The two numbers of `3x2` or `3 x 2`, or the one number of `3` twice.
pub(super) fn sides(text: &str) -> Option<(usize, usize)> {
    let (width, height) = text.split_once(['x', 'X', '*']).unwrap_or((text, text));
    Some((width.trim().parse().ok()?, height.trim().parse().ok()?))
}
