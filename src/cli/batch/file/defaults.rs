use super::spreadsheet;
use crate::puzzle::{Puzzle, Shape};
use crate::request::{Query, Settings};

/// What the flags say, for rows that do not say otherwise.
#[derive(Clone, Debug, Default)]
pub(in crate::cli) struct Defaults {
    pub size: Option<Shape>,
    pub goal: Option<String>,
    pub settings: Settings,
}

impl Defaults {
    #[inline]
    pub(super) fn query(&self, puzzle: Puzzle, known_solution: &str) -> Result<Query, String> {
        self.settings.clone().knowing(known_solution).query(puzzle).map_err(|error| error.to_string())
    }

    /// The size in a row's `width` and `height`, or else the flag's.
    pub(super) fn size_for(&self, width: &str, height: &str) -> Result<Option<Shape>, String> {
        if width.is_empty() && height.is_empty() {
            return Ok(self.size);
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
