//! The fields of a table's row, quoted as spreadsheets quote them.

use std::borrow::Cow;

use memchr::memchr;

use crate::request::text::decode;

/// The separators that a table may use. A run of spaces is one separator.
pub(super) const SEPARATORS: [u8; 5] = *b"\t,;| ";

/// Splits `row` at each `separator` outside quotes.
pub(super) fn split(row: &[u8], separator: u8) -> impl Iterator<Item = Cow<'_, str>> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let text = skip_spaces(rest?);
        let quoted = text.strip_prefix(b"\"").and_then(|inside| {
            let length = quoted_length(inside)?;
            let after = &inside[length + 1..];
            ends_field(after, separator).then(|| (&inside[..length], after))
        });
        let unread = quoted.map_or(text, |(_, after)| after);
        let end = memchr(separator, unread);
        rest = end.map(|end| &unread[end + 1..]);
        Some(match quoted {
            Some((inside, _)) if inside.contains(&b'"') => decode(inside).replace("\"\"", "\"").into(),
            Some((inside, _)) => decode(inside),
            None => decode(&text[..end.unwrap_or(text.len())]),
        })
    })
}

/// The length of a quoted field's inside, up to its closing quote. A doubled quote does not close it.
pub(super) fn quoted_length(inside: &[u8]) -> Option<usize> {
    let mut length = 0;
    loop {
        length += memchr(b'"', &inside[length..])?;
        if inside.get(length + 1) != Some(&b'"') {
            return Some(length);
        }
        length += 2;
    }
}

/// Whether the text `after` a closing quote is the end of its field.
pub(super) fn ends_field(after: &[u8], separator: u8) -> bool {
    after.first() == Some(&separator)
        || skip_spaces(after).first().is_none_or(|next| [separator, b'\r', b'\n'].contains(next))
}

pub(super) fn skip_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|&&byte| byte == b' ').count()..]
}

/// `text` without the spaces, seen or unseen, that typing and pasting leave around it.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}'))
}

/// A full-width letter, digit or sign as its ASCII twin.
pub(super) fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    #[track_caller]
    fn check(row: &str, separator: u8, expected: &[&str]) {
        assert_eq!(super::split(row.as_bytes(), separator).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn quotes_hold_separators_line_breaks_and_quotes() {
        check("a,,b,", b',', &["a", "", "b", ""]);
        check(r#""1,2", "say ""hi""" ,"""#, b',', &["1,2", r#"say "hi""#, ""]);
        check("\"1 2\n3 0\"\tx", b'\t', &["1 2\n3 0", "x"]);
        check(r#"7   "1 2/3 0"  snail"#, b' ', &["7", "1 2/3 0", "snail"]);
    }

    #[test]
    fn a_quote_that_encloses_no_field_is_text() {
        check(r#""big" one,5" wide,"open"#, b',', &[r#""big" one"#, r#"5" wide"#, r#""open"#]);
    }
}
