//! What the commands share in printing an answer.

use super::exit::Exit;
use super::output::{ClosedPipe, Output, note};
use crate::grpc::convert::Unary;
use crate::puzzle::{Metric, Puzzle, Slide};
use crate::request::{Settings, with_advice};
use crate::solver::Outcome;

/// Prints an answer whose status is `exit`. That stands even if the reader has left.
pub(super) fn print(
    exit: Exit,
    write: impl FnOnce(&mut Output) -> anyhow::Result<()>,
) -> anyhow::Result<Exit> {
    let mut output = Output::new();
    match write(&mut output).and_then(|()| output.flush()) {
        Err(error) if !error.is::<ClosedPipe>() => Err(error),
        _ => Ok(exit),
    }
}

/// Prints the service's response for `answer`, as one line of proto JSON.
pub(super) fn write_json<O: Unary>(
    output: &mut Output,
    operation: &O,
    answer: &O::Answer,
) -> anyhow::Result<()> {
    writeln!(output, "{}", serde_json::to_string(&operation.write_response(answer))?)
}

/// A move's letter and the tile to touch; in the multi-tile metric, also how many tiles slide.
pub(super) fn describe_move(slide: Slide, settings: &Settings) -> String {
    let (letter, tile) = (settings.convention.convert(slide.direction()).letter(), slide.tile());
    match settings.options.metric {
        Metric::SingleTile => format!("{letter} {tile}"),
        Metric::MultiTile => format!("{letter} {tile} {}", slide.count()),
    }
}

/// Puts an answer's sentence for people on standard error, with any advice about how `puzzle` was read.
pub(super) fn explain(explanation: Option<String>, puzzle: &Puzzle) {
    with_advice(explanation, puzzle).into_iter().for_each(note);
}

pub(super) fn exit_for(outcome: Outcome) -> Exit {
    if outcome == Outcome::LimitReached { Exit::LimitReached } else { Exit::Success }
}
