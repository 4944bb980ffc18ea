//! Random boards to make.

use std::time::Duration;

use super::query::check_format;
use super::{FieldError, Operation};
use crate::notation::MoveStyle;
use crate::puzzle::{Moves, Target};
use crate::solver::{Options, ScrambleError, ScrambleOptions, Scrambles, Solver};

#[derive(Debug)]
pub(crate) struct ScrambleQuery {
    pub goal: Target,
    pub options: ScrambleOptions,
    pub style: MoveStyle,
}

/// The numbers and switches of a request, not yet checked.
pub(crate) struct ScrambleFields {
    /// 0 is one board.
    pub count: i32,
    pub seed: Option<i64>,
    pub distance: Option<i32>,
    pub min_distance: Option<i32>,
    pub max_distance: Option<i32>,
    pub walk: Option<i32>,
    pub distinct: bool,
    pub with_moves: bool,
    pub time_limit: Option<Duration>,
}

impl ScrambleFields {
    pub fn query(self, goal: Target, style: MoveStyle) -> Result<ScrambleQuery, FieldError> {
        let natural = |field, value: Option<i32>| {
            let negative = |value| FieldError::new(field, format!("{value} is negative; give 0 or more"));
            value.map(|value| usize::try_from(value).map_err(|_| negative(value))).transpose()
        };
        let options = ScrambleOptions {
            // Every seed is as good as another, so a negative one just names other bits.
            seed: self.seed.map(i64::cast_unsigned),
            distance: natural("distance", self.distance)?,
            min_distance: natural("min_distance", self.min_distance)?,
            max_distance: natural("max_distance", self.max_distance)?,
            walk: natural("walk", self.walk)?,
            distinct: self.distinct,
            count: natural("count", Some(self.count))?.unwrap_or(0).max(1),
            with_moves: self.with_moves,
            time_asked: self.time_limit,
            search: Options { time_limit: self.time_limit, ..Options::new() }.metric(style.metric),
        };
        if self.with_moves {
            check_format(style, goal.board())?;
        }
        Ok(ScrambleQuery { goal, options, style })
    }
}

impl ScrambleQuery {
    /// Moves from the goal, as the caller wants them written.
    pub fn move_text(&self, moves: &Moves) -> String {
        self.style.text(self.goal.board(), moves)
    }
}

impl Operation for ScrambleQuery {
    type Answer = Scrambles;

    fn options(&self) -> &Options {
        &self.options.search
    }

    fn run(&self, solver: &Solver, options: &Options) -> Result<Scrambles, FieldError> {
        let options = ScrambleOptions { search: options.clone(), ..self.options };
        solver.scramble_for(&self.goal, &options).map_err(|error| {
            let field = match error {
                ScrambleError::Count { .. }
                | ScrambleError::CountWithMoves { .. }
                | ScrambleError::TooFew { .. } => "count",
                ScrambleError::Distance { .. } if options.distance.is_some() => "distance",
                ScrambleError::Distance { .. } | ScrambleError::EmptyRange { .. } => "min_distance",
                ScrambleError::SeveralKinds if options.distance.is_some() => "distance",
                ScrambleError::SeveralKinds | ScrambleError::LongWalk { .. } => "walk",
                ScrambleError::MovesFromFreeCells => "goal",
            };
            FieldError::new(field, error)
        })
    }
}
