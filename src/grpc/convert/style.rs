//! The fields that say how moves are counted and written.

use super::{read_enum, write_enum};
use crate::grpc::proto;
use crate::notation::{MoveFormat, MoveStyle};
use crate::puzzle::{Board, Convention, Direction, Metric, Moves};
use crate::request::FieldError;

const CONVENTIONS: [(Convention, proto::MoveConvention); 2] =
    [(Convention::Blank, proto::MoveConvention::Blank), (Convention::Tile, proto::MoveConvention::Tile)];
const METRICS: [(Metric, proto::Metric); 2] =
    [(Metric::SingleTile, proto::Metric::SingleTile), (Metric::MultiTile, proto::Metric::MultiTile)];
const FORMATS: [(MoveFormat, proto::MoveFormat); 3] = [
    (MoveFormat::Letters, proto::MoveFormat::Letters),
    (MoveFormat::Compact, proto::MoveFormat::Compact),
    (MoveFormat::Tiles, proto::MoveFormat::Tiles),
];

/// As `SolveOptions` and `ScrambleRequest` have them.
pub(super) struct StyleFields {
    pub move_convention: i32,
    pub metric: i32,
    pub move_format: i32,
}

impl StyleFields {
    /// What the command line's client sends. It asks for letters, which it reads back and writes in its own format.
    pub fn write(style: MoveStyle) -> Self {
        let move_convention = write_enum(style.convention, &CONVENTIONS);
        Self { move_convention, metric: write_metric(style.metric), move_format: 0 }
    }

    /// `style`, but for the fields that are given.
    pub fn read(self, mut style: MoveStyle) -> Result<MoveStyle, FieldError> {
        let MoveStyle { format, convention, metric } = &mut style;
        let name = proto::MoveConvention::as_str_name;
        read_enum("move_convention", self.move_convention, &CONVENTIONS, name, convention)?;
        read_enum("metric", self.metric, &METRICS, proto::Metric::as_str_name, metric)?;
        read_enum("move_format", self.move_format, &FORMATS, proto::MoveFormat::as_str_name, format)?;
        Ok(style)
    }
}

/// The default metric is left out, as it is by a server that knows no other.
pub(super) fn write_metric(metric: Metric) -> i32 {
    if metric == Metric::default() { 0 } else { write_enum(metric, &METRICS) }
}

/// The option's name, unless a response's `metric` field confirms it.
pub(super) fn ignored_metric(asked: Metric, answered: i32) -> Option<&'static str> {
    (asked != Metric::default() && answered != write_metric(asked)).then_some("the multi-tile metric")
}

/// Reads moves from `start` that are to be written in `style`. They take the place of the letters in memory.
pub(super) fn read_letters(letters: String, style: MoveStyle, start: &Board) -> Option<Moves> {
    let read = |letter| Some(style.convention.convert(Direction::from_letter(letter)?));
    let steps = letters.into_bytes().into_iter().map(read).collect::<Option<Vec<_>>>()?;
    style.can_write(start, &steps).then(|| steps.into())
}
