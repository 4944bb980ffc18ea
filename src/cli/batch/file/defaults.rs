use std::sync::Arc;

use super::spreadsheet;
use super::warnings::{Topic, Warnings};
use crate::cli::flags::refuse_flag;
use crate::notation::Context;
use crate::puzzle::{Puzzle, Shape};
use crate::request::{Query, Settings};

/// What the flags say, for rows that do not say otherwise.
#[derive(Clone, Debug, Default)]
pub(in crate::cli) struct Defaults {
    pub context: Context,
    pub goal: Option<String>,
    pub settings: Settings,
    /// Whether each row is an attempt to grade.
    pub needs_moves: bool,
    pub warnings: Arc<Warnings>,
}

impl Defaults {
    #[inline]
    pub(super) fn query(&self, puzzle: Puzzle, known_solution: &str) -> Result<Query, String> {
        self.settings.clone().knowing(known_solution).query(puzzle).map_err(|error| {
            // Such a row has no options of its own, so a flag set that one.
            if error.field.starts_with("options.") {
                refuse_flag(error).to_string()
            } else {
                error.to_string()
            }
        })
    }

    /// Warns of a column or key that may have been meant as the goal.
    pub(super) fn ignore_goal(&self, name: &str) {
        if self.goal.is_none() {
            self.warnings.raise(Topic::IgnoredGoal, || {
                let name = name.escape_debug().to_string();
                format!("`{name:.40}` is ignored; name it `goal` if it holds the goals")
            });
        }
    }

    pub(super) fn ignore_moves(&self) {
        let warning = "`moves` is ignored, and each board is solved afresh; `tilepath grade` checks attempts";
        self.warnings.raise(Topic::IgnoredMoves, || warning.into());
    }

    pub(super) fn ignore_blank(&self) {
        if self.context.blank.is_none() {
            let warning = "`blank` is ignored; give --blank, or in JSON put it inside the board's object";
            self.warnings.raise(Topic::IgnoredBlank, || warning.into());
        }
    }

    /// The size in a row's `width` and `height`, or else the flag's.
    pub(super) fn size_for(&self, width: &str, height: &str) -> Result<Option<Shape>, String> {
        if width.is_empty() && height.is_empty() {
            return Ok(self.context.size);
        }
        let side = |name, cell: &str| match cell.parse().ok().or_else(|| spreadsheet::whole_number(cell)) {
            Some(side) => Ok(side),
            None if cell.is_empty() => {
                Err(format!("the {name} is empty; give both width and height, or neither"))
            }
            None => {
                Err(format!("the {name} `{cell:.20}` is not a whole number; give 1 to {}", Shape::MAX_SIDE))
            }
        };
        Shape::new(side("width", width)?, side("height", height)?)
            .map(Some)
            .map_err(|error| error.to_string())
    }
}
