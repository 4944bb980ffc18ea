//! Spellings that mean something else in text that can be read, and so are tried only on text that cannot.

use super::roles::is_among;

/// `b` is also a hex digit, and the words are also titles.
const BLANKS: [&str; 5] = ["b", "gap", "space", "hole", "void"];

/// Simplified `text` with `_` for each of those blanks, and a space for each hyphen between two cells. `None` if
/// it has neither.
pub(super) fn respell(text: &str) -> Option<String> {
    let mut marked = Vec::with_capacity(text.len());
    for part in text.as_bytes().chunk_by(|&a, &b| is_in_word(a) == is_in_word(b)) {
        let is_blank = str::from_utf8(part).is_ok_and(|word| is_among(word, &BLANKS));
        marked.extend_from_slice(if is_blank { b"_" } else { part });
    }
    let is_cell = |byte: u8| byte.is_ascii_digit() || b"._xX*#?".contains(&byte);
    for at in 1..marked.len().saturating_sub(1) {
        if marked[at] == b'-' && is_cell(marked[at - 1]) && is_cell(marked[at + 1]) {
            marked[at] = b' ';
        }
    }
    String::from_utf8(marked).ok().filter(|respelt| respelt != text)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}
