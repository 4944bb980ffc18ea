//! Which board a title names.

use super::Subject;
use super::token::{Kind, Token};

const START: [&str; 10] =
    ["start", "init", "begin", "source", "scramble", "shuffle", "unsolved", "current", "初始", "起始"];
const GOAL: [&str; 7] = ["goal", "target", "final", "finish", "desired", "destination", "目标"];
/// Words that can describe the other board, as in `Current goal` and `Final scramble`.
const ADJECTIVES: [&str; 4] = ["current", "initial", "final", "desired"];
/// Words for any board. A word beside one of these still counts as standing alone.
const NOUNS: [&str; 8] = ["the", "state", "board", "puzzle", "position", "grid", "layout", "configuration"];
/// What a file of boards may be made for.
const OCCASIONS: [&str; 9] =
    ["exam", "test", "quiz", "project", "homework", "assignment", "lab", "report", "round"];

/// Which board a title names first. A sentence that only mentions the goal names neither.
pub(super) fn title_role(title: &[Token]) -> Option<Subject> {
    let is_label = words(title).count() <= 4 || title.last().is_some_and(|last| last.kind == Kind::Colon);
    label_role(title).or_else(|| role_among(title).filter(|_| is_label))
}

/// Which board the words before a title's first colon name.
pub(super) fn label_role(title: &[Token]) -> Option<Subject> {
    role_among(&title[..title.iter().position(|token| token.kind == Kind::Colon)?])
}

fn role_among(title: &[Token]) -> Option<Subject> {
    let alone = words(title).filter(|word| !is_among(word, &NOUNS)).count() == 1;
    let mut telling = title
        .iter()
        .enumerate()
        .filter(|&(at, token)| token.kind == Kind::Word && !describes_an_occasion(&title[at..]));
    described_role(title).or_else(|| telling.find_map(|(_, token)| word_role(token.text, alone)))
}

/// Whether `title` begins like `Final exam`, whose first word says nothing of a board.
fn describes_an_occasion(title: &[Token]) -> bool {
    matches!(title, [adjective, noun, ..] if is_among(adjective.text, &ADJECTIVES) && is_among(noun.text, &OCCASIONS))
}

/// The board that `Current goal` names. Over two boards, the same words may be a heading for each.
pub(super) fn described_role(title: &[Token]) -> Option<Subject> {
    let first = title.iter().position(|token| word_role(token.text, false).is_some())?;
    let (adjective, noun) = (&title[first], title.get(first + 1)?);
    let describes = is_among(adjective.text, &ADJECTIVES)
        && !is_among(noun.text, &ADJECTIVES)
        && noun.column == adjective.end() + 1;
    word_role(noun.text, false).filter(|&role| describes && word_role(adjective.text, false) != Some(role))
}

/// Words that are common in sentences count only when they stand `alone`.
pub(super) fn word_role(word: &str, alone: bool) -> Option<Subject> {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric());
    let begins = |stem: &&str| word.get(..stem.len()).is_some_and(|start| start.eq_ignore_ascii_case(stem));
    if START.iter().any(begins) || (alone && is_among(word, &["from"])) {
        Some(Subject::Start)
    } else {
        let names: &[&str] = if alone { &["end", "to", "solved"] } else { &["end"] };
        (GOAL.iter().any(begins) || is_among(word, names)).then_some(Subject::Goal)
    }
}

/// Whether a title says that the numbers under it are where the tiles stand: `The position of each tile`.
pub(super) fn speaks_of_places(title: &[Token]) -> bool {
    const PLACES: [&str; 8] =
        ["position", "positions", "location", "locations", "place", "cell", "index", "indices"];
    let words: Vec<_> = words(title).filter(|word| !is_among(word, &["the"])).collect();
    words.windows(3).any(|words| {
        is_among(words[0], &PLACES)
            && is_among(words[1], &["of", "for"])
            && is_among(words[2], &["each", "every"])
    }) && words.iter().any(|word| is_among(word, &["tile"]))
}

/// Whether a column or a key with this name would be the goal, were it a title.
#[cfg(feature = "service")]
pub(crate) fn names_the_goal(name: &str) -> bool {
    let alone = telling_words(name).count() == 1;
    telling_words(name).any(|word| word_role(word, alone) == Some(Subject::Goal))
}

/// What a column's name says that it holds, if it says nothing more: `initial_state` does, and `start_time` does not.
#[cfg(feature = "service")]
pub(crate) fn board_named(name: &str) -> Option<Subject> {
    let mut words = telling_words(name).filter(|word| !is_among(word, &["tiles"]));
    match (words.next(), words.next()) {
        (None, _) => Some(Subject::Board),
        (Some(word), None) => word_role(word, true),
        _ => None,
    }
}

#[cfg(feature = "service")]
fn telling_words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_among(word, &NOUNS))
}

fn words<'a>(title: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    title.iter().filter(|token| token.kind == Kind::Word).map(|token| token.text)
}

pub(super) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}
