//! Tells a `#` that is the blank from one that starts a comment.

use super::Vocabulary;
use super::token::{Digits, Kind, spreadsheet_error, tokens};

/// The offsets of the `#` marks that could be blanks, the likeliest first.
///
/// Each costs a pass over the text, so only a few are kept, and fewer in a long text.
pub(super) fn possible_blanks(text: &str, vocabulary: Vocabulary) -> Vec<usize> {
    if !text.contains('#') {
        return Vec::new();
    }
    let limit = if text.len() <= 2048 { 12 } else { 3 };
    let (mut likely, mut unlikely) = (Vec::new(), Vec::new());
    let mut line_start = 0;
    for line in text.split('\n') {
        // A line holds at most two boards, and the rest of it follows the first comment mark.
        for (at, _) in line.match_indices('#').take(2) {
            let after = line[at + 1..].split('#').next().unwrap_or_default();
            let among_cells =
                !tokens(after, Digits::Decimal, vocabulary).any(|token| token.kind == Kind::Word);
            let kind = if among_cells && line.contains(|c: char| c.is_ascii_digit()) {
                &mut likely
            } else {
                &mut unlikely
            };
            if kind.len() < limit && (among_cells || line[..at].contains(|c: char| c.is_ascii_digit())) {
                kind.push(line_start + at);
            }
        }
        if likely.len() == limit {
            break;
        }
        line_start += line.len() + 1;
    }
    likely.into_iter().chain(unlikely).take(limit).collect()
}

/// Every way to pick `count` of `marks`, for a count up to 2.
pub(super) fn choices(marks: &[usize], count: usize) -> Vec<Vec<usize>> {
    if count == 0 {
        return vec![Vec::new()];
    }
    let ending_at = |last: usize| {
        choices(&marks[..last], count - 1)
            .into_iter()
            .map(move |earlier| [earlier, vec![marks[last]]].concat())
    };
    (0..marks.len()).flat_map(ending_at).collect()
}

/// The lines of `text`, each cut at its first `#` that is neither one of `blanks` nor a spreadsheet's error.
pub(super) fn lines_without_comments<'a>(text: &'a str, blanks: &[usize]) -> impl Iterator<Item = &'a str> {
    let mut next_start = 0;
    text.split('\n').map(move |line| {
        let start = next_start;
        next_start += line.len() + 1;
        let is_cell = |at: usize| blanks.contains(&(start + at)) || spreadsheet_error(&line[at..]).is_some();
        let comment = line.match_indices('#').find(|&(at, _)| !is_cell(at));
        comment.map_or(line, |(at, _)| &line[..at])
    })
}
