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

impl ScrambleQuery {
    /// A `count` of 0 is one board.
    pub fn new(
        goal: Target,
        count: i32,
        distance: Option<i32>,
        seed: Option<i64>,
        time_limit: Option<Duration>,
    ) -> Result<Self, FieldError> {
        let natural = |field, value: i32| {
            usize::try_from(value)
                .map_err(|_| FieldError::new(field, format!("{value} is negative; give 0 or more")))
        };
        let options = ScrambleOptions {
            // Every seed is as good as another, so a negative one just names other bits.
            seed: seed.map(i64::cast_unsigned),
            distance: distance.map(|distance| natural("distance", distance)).transpose()?,
            count: natural("count", count)?.max(1),
            with_moves: false,
            search: Options { time_limit, ..Options::new() },
        };
        Ok(Self { goal, options, style: MoveStyle::default() })
    }

    /// Sets how moves are counted and written, and whether each board comes with them.
    pub fn with_style(self, style: MoveStyle, with_moves: bool) -> Result<Self, FieldError> {
        if with_moves {
            check_format(style, self.goal.board())?;
        }
        Ok(Self { options: self.options.metric(style.metric).with_moves(with_moves), style, ..self })
    }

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
        solver.scramble_for(&self.goal, &options).map_err(|error| match error {
            ScrambleError::Count { .. } | ScrambleError::CountWithMoves { .. } => {
                FieldError::new("count", error)
            }
            ScrambleError::Distance { .. } => FieldError::new("distance", error),
            ScrambleError::MovesFromFreeCells => FieldError::new("goal", error),
        })
    }
}
