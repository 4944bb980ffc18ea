//! Where one board may end and the next begin, when no title parts them.

use super::Vocabulary;
use super::token::{Kind, Token};

/// The places where a second board may begin. The two have equally many cells, so either they are written
/// alike and meet near the middle, or one of them is a single line or word.
pub(super) fn cuts(tokens: &[Token], vocabulary: Vocabulary) -> Vec<usize> {
    // For each word and each line but the first, the place before it.
    let (mut words, mut lines) = (Vec::new(), Vec::new());
    let mut previous = None;
    for index in (0..tokens.len()).filter(|&index| tokens[index].is_content()) {
        if let Some(previous) = previous.replace(index) {
            let between = &tokens[previous + 1..index];
            let line_end = between.iter().rposition(|token| token.kind == Kind::LineEnd);
            let opening = between.iter().position(|token| token.kind == Kind::Open);
            let cut = opening.or(line_end.map(|at| at + 1)).map_or(index, |at| previous + 1 + at);
            words.push(cut);
            lines.extend(line_end.map(|_| cut));
        }
    }
    let near = |places: &[usize], ends: usize| {
        let is_near = |&index: &usize| {
            index < ends || index + ends >= places.len() || (2 * index + 1).abs_diff(places.len()) <= 2
        };
        (0..places.len()).filter(is_near).map(|index| places[index]).collect::<Vec<_>>()
    };
    let mut cuts = near(&lines, 2);
    // Boards that meet inside a line are both on that line, below any size line.
    if lines.len() <= 1 {
        cuts.extend(near(&words, 1));
    } else if tokens
        .iter()
        .rfind(|token| token.is_content())
        .is_some_and(|last| matches!(last.kind, Kind::Name(_)))
    {
        cuts.extend(words.last());
    }
    let mut seen = std::collections::HashSet::new();
    cuts.retain(|&cut| seen.insert(cut));
    // Half of a pattern is often a pattern too, so its tiles do not show where it ends.
    cuts.retain(|&cut| !vocabulary.has_patterns() || !is_between_rows(tokens, cut));
    cuts
}

/// Whether a slash before `cut` parts two rows. It may also end a board of one row: `1 1 0/ 0 1 1/`.
fn is_between_rows(tokens: &[Token], cut: usize) -> bool {
    let Some([before, after]) = tokens.get(cut.saturating_sub(1)..=cut) else { return false };
    let last = tokens.iter().rfind(|token| token.is_content() || token.kind == Kind::Slash);
    let ends_in_slash = last.is_some_and(|last| matches!(last.kind, Kind::Slash | Kind::Name(_)));
    before.kind == Kind::Slash && (before.end() == after.column || !ends_in_slash)
}
