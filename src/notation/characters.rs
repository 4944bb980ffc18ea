//! From bytes to text, and from the characters of any keyboard or editor to plain ones.

use std::borrow::Cow;

use super::{Fault, NotationError};

/// The text of a file, without its byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotationError> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => str::from_utf8(rest).ok().map(Cow::Borrowed),
        _ => Some(str::from_utf8(bytes).map_or_else(|_| latin1(bytes), Cow::Borrowed)),
    }
    // UTF-16 without its mark, UTF-32 and binary files all show up as NULs.
    .filter(|text| !text.contains('\0'))
    .ok_or_else(|| Fault::Encoding.into())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<Cow<'_, str>> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

/// Spreadsheets on Windows save in the local code page. Cells are ASCII in all of them, so at worst a title
/// is garbled.
fn latin1(bytes: &[u8]) -> Cow<'_, str> {
    let windows_1252 = |&byte: &u8| match byte {
        0x80 => '€',
        0x85 => '…',
        0x91 => '‘',
        0x92 => '’',
        0x93 => '“',
        0x94 => '”',
        0x96 => '–',
        0x97 => '—',
        _ => char::from(byte),
    };
    bytes.iter().map(windows_1252).collect()
}

/// The same text with `\n` for every line break, spaces for quotes, and ASCII digits and punctuation.
pub(super) fn simplify(text: &str) -> String {
    let mut simple = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(character) = rest.next() {
        match character {
            '\r' if rest.peek() == Some(&'\n') => {}
            // Escapes that a shell or a string literal left as they were typed.
            '\\' if rest.next_if(|&next| next == 'n' || next == 'r').is_some() => simple.push('\n'),
            '\\' if rest.next_if_eq(&'t').is_some() => simple.push('\t'),
            _ => simple.extend(plain(character)),
        }
    }
    simple
}

/// What `character` stands for; nothing if it is invisible.
fn plain(character: char) -> Option<char> {
    let offset = |from: char, to: char| char::from_u32(character as u32 - from as u32 + to as u32);
    Some(match character {
        '"' | '\'' | '`' => ' ',
        ' '..='~' | '\t' | '\n' => character,
        '！'..='～' => return offset('！', '!').and_then(plain),
        '٠'..='٩' => return offset('٠', '0'),
        '۰'..='۹' => return offset('۰', '0'),
        '\u{1A}' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' => return None,
        '\u{2060}'..='\u{2069}' | '\u{FE0E}' | '\u{FE0F}' | '\u{FEFF}' => return None,
        '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '‘'..='‟' | '«' | '»' | '「' | '」' => ' ',
        '。' | '｡' | '·' | '•' | '・' => '.',
        '、' | '､' | '،' => ',',
        '【' => '[',
        '】' => ']',
        '×' => 'x',
        '‐'..='―' | '−' | 'ー' => '-',
        '□' | '■' | '␣' | '⬜' | '⬛' => '_',
        '│' | '┃' | '║' | '┆' | '┊' | '¦' => '|',
        '─'..='╿' => '+',
        _ if character.is_whitespace() => ' ',
        _ => character,
    })
}
