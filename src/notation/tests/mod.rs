mod advice;
mod forms;
mod moves;
mod numbering;
mod patterns;
mod properties;
mod refusals;

use super::*;

fn shape(text: &str) -> Shape {
    text.parse().unwrap()
}

fn goal_at(text: &str, shape: Shape) -> Result<Target, NotationError> {
    read_lone_goal(text, Some(shape))
}

/// The puzzle in `text` as `START > GOAL`, or the message that refuses it.
fn read(text: &str, size: Option<&str>) -> String {
    show(read_puzzle(text, size.map(shape), None))
}

fn show(puzzle: Result<Puzzle, NotationError>) -> String {
    match puzzle {
        Ok(puzzle) if *puzzle.target() == Goal::Standard.target(puzzle.shape()) => puzzle.start().to_string(),
        Ok(puzzle) => format!("{} > {}", puzzle.start(), puzzle.target()),
        Err(error) => format!("refused: {error}"),
    }
}

/// Fails once, with every case that `is_right` rejects.
#[track_caller]
fn check_all<'a>(
    cases: impl IntoIterator<Item = (&'a str, String, &'a str)>,
    is_right: fn(&str, &str) -> bool,
) {
    let wrong = cases.into_iter().filter(|(_, found, expected)| !is_right(found, expected));
    let report: Vec<_> =
        wrong.map(|(text, found, expected)| format!("{text:?}\n  gave {found}\n  not  {expected}")).collect();
    assert!(report.is_empty(), "\n{}", report.join("\n"));
}
