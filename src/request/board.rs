//! A board that is given as fields: its text or its tiles, and perhaps its sides.

use super::FieldError;
use super::cells::Cells;
use super::sides::Sides;
use crate::notation::{self, Context, FOR_TWINS, Given, NotationError, Start};
use crate::puzzle::{Board, Goal, Puzzle, Shape, Target};

type ReadGoal = fn(&str, Context) -> Result<Given, NotationError>;

/// An empty or zero field is left out. The default is a board that was not given.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardFields<'a> {
    pub text: &'a str,
    pub width: i32,
    pub height: i32,
    pub tiles: &'a [i32],
    pub blank: Option<i32>,
}

impl BoardFields<'_> {
    /// Reads this start and its goal. Either may take its size from the other. A goal that is left out may be in
    /// the start's text.
    pub fn puzzle(self, goal: Self) -> Result<Puzzle, FieldError> {
        if self.is_left_out() {
            let fault = "there is no board; give `text`, such as \"123.46758\", or `tiles`";
            return Err(FieldError::new("start", fault));
        }
        self.puzzle_apart(goal).or_else(|error| match goal.is_left_out() && self.field_of_cells() == "text" {
            true => self.puzzle_in_text(goal).unwrap_or(Err(error)),
            false => Err(error),
        })
    }

    /// Reads both boards from this text, as the command line would. `None` if it holds only one.
    fn puzzle_in_text(self, goal: Self) -> Option<Result<Puzzle, FieldError>> {
        let context = self.context(self.stated_size().ok()?.or(goal.stated_size().ok()?));
        let puzzle = match notation::read_puzzle(self.text, context, None) {
            Ok(puzzle) => puzzle,
            Err(error) => {
                let has_two = error.is_in_goal()
                    || notation::read_start(self.text, context)
                        .is_err_and(|error| error.is_of_several_boards());
                return has_two.then(|| Err(FieldError::new("start.text", error)));
            }
        };
        let fits = |fields: Self, name| {
            let fits = Sides::read(fields.width, fields.height)
                .and_then(|sides| sides.check(puzzle.shape(), "the text"))
                .and_then(|()| Start::from(puzzle.start().clone()).check_tiles(fields.tiles, self.blank));
            fits.map_err(|error| error.within(name))
        };
        Some(fits(self, "start").and(fits(goal, "goal")).map(|()| puzzle))
    }

    fn puzzle_apart(self, goal: Self) -> Result<Puzzle, FieldError> {
        let shown_size = || Some(goal.or_blank(self.blank).read::<Given>(|| None).ok()?.target.shape());
        let start: Start = self
            .read(|| goal.stated_size().ok()?.or_else(shown_size))
            .map_err(|error| error.within("start"))?;
        let given = goal.or_blank(start.blank()).goal(start.shape(), notation::read_goal);
        let given = given.map_err(|error| error.within("goal"))?;
        let typo = start.board.has_twins().then(|| self.refuse_twins(&start));
        given.reached_from(start).map_err(|error| match typo {
            Some(Err(typo)) if error.is_in_start() => typo.within("start"),
            _ => FieldError::new(goal.field_of_cells(), error).within("goal"),
        })
    }

    /// Reads a goal that has no start. Its size comes from the request's `width` and `height`, or from itself.
    pub fn lone_goal(self, width: i32, height: i32) -> Result<Target, FieldError> {
        let (sides, in_goal) = (Sides::read(width, height)?, |error: FieldError| error.within("goal"));
        let own_size = self.stated_size().map_err(in_goal)?;
        let goal = match sides.shape()?.or(own_size) {
            Some(shape) => self.goal(shape, Given::from_text),
            None if self.is_left_out() || self.text.parse::<Goal>().is_ok() => {
                let fault = "there is no size; give `width` and `height`, or a board as `goal`";
                return Err(FieldError::new(if width == 0 { "width" } else { "height" }, fault));
            }
            None => self.read(|| None),
        };
        let goal = goal.and_then(|goal| goal.alone().map_err(|error| FieldError::new("blank", error)));
        let goal = goal.map_err(in_goal)?;
        sides.check(goal.shape(), "the goal")?;
        Ok(goal)
    }

    /// Reads a board that shows its own size. It may have twins.
    pub fn board(self) -> Result<Board, FieldError> {
        self.read(|| None).map(|start: Start| start.board)
    }

    /// These fields, with `blank` unless they have their own.
    pub fn or_blank(self, blank: Option<i32>) -> Self {
        Self { blank: self.blank.or(blank), ..self }
    }

    fn context(self, size: Option<Shape>) -> Context {
        Context { size, blank: self.blank }
    }

    fn field_of_cells(self) -> &'static str {
        if self.text.trim().is_empty() { "tiles" } else { "text" }
    }

    /// Takes a repeated tile of `start`, which these fields gave, for a typo.
    fn refuse_twins(self, start: &Start) -> Result<(), FieldError> {
        if self.text.trim().is_empty() && self.blank.is_none() {
            let typo = |error| FieldError::new("tiles", format!("{error}, {FOR_TWINS}"));
            return Board::new(start.shape(), start.board.tiles()).map(drop).map_err(typo);
        }
        start.refuse_twins().map_err(|error| FieldError::new(self.field_of_cells(), error))
    }

    fn is_left_out(self) -> bool {
        self.tiles.is_empty() && self.text.trim().is_empty()
    }

    fn stated_size(self) -> Result<Option<Shape>, FieldError> {
        Sides::read(self.width, self.height)?.shape()
    }

    /// `goal_size` is the last resort, for a board with neither side given.
    fn read<T: Cells>(self, goal_size: impl Fn() -> Option<Shape>) -> Result<T, FieldError> {
        let Self { text, width, height, tiles, blank } = self;
        let sides = Sides::read(width, height)?;
        let goal_size = || ((width, height) == (0, 0)).then(&goal_size).flatten();
        if text.trim().is_empty() {
            let fitting = || goal_size().filter(|size| size.cells() == tiles.len());
            return T::from_tiles(
                tiles,
                sides.shape_of(tiles.len()).or_else(|error| fitting().ok_or(error))?,
                blank,
            );
        }
        let size = match sides.shape()? {
            None if sides.is_partial() && !tiles.is_empty() => Some(sides.shape_of(tiles.len())?),
            None if sides.is_partial() => {
                sides.shape_of_text(|size| T::from_text(text, self.context(size)))?
            }
            size => size,
        };
        let board = notation::sized_by_goal(size, goal_size, |size| T::from_text(text, self.context(size)));
        let board = board.map_err(|error| FieldError::new("text", error))?;
        sides.check(board.shape(), "the text")?;
        board.check_tiles(tiles, blank).map(|()| board)
    }

    fn goal(self, shape: Shape, read: ReadGoal) -> Result<Given, FieldError> {
        Sides::read(self.width, self.height)?.check(shape, "the puzzle")?;
        if self.text.trim().is_empty() && !self.tiles.is_empty() {
            return Given::from_tiles(self.tiles, shape, self.blank);
        }
        let goal = read(if self.is_left_out() { "" } else { self.text }, self.context(Some(shape)));
        let goal = goal.map_err(|error| FieldError::new("text", error))?;
        goal.check_tiles(self.tiles, self.blank).map(|()| goal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fields<'a>(text: &'a str, width: i32, height: i32, tiles: &'a [i32]) -> BoardFields<'a> {
        BoardFields { text, width, height, tiles, blank: None }
    }

    #[test]
    fn the_size_comes_from_whatever_shows_it() {
        let tiles = [1, 2, 3, 4, 5, 0];
        for given in [
            fields("", 3, 2, &tiles),
            fields("", 3, 0, &tiles),
            fields("", 0, 2, &tiles),
            fields("123450", 3, 2, &[]),
            fields("123450", 3, 0, &tiles),
            fields("123450", 3, 0, &[]),
            fields("123450", 0, 2, &[]),
            fields("1 2 3/4 5 0", 0, 2, &[]),
            fields("1 2 3/4 5 0", 0, 0, &tiles),
        ] {
            assert_eq!(given.board(), Ok(Goal::Standard.board(Shape::new(3, 2).unwrap())), "{given:?}");
        }
    }

    #[test]
    fn a_flat_start_takes_the_size_of_its_goal() {
        for start in [fields("412503", 0, 0, &[]), fields("", 0, 0, &[4, 1, 2, 5, 0, 3])] {
            for goal in [fields("1 2 3/4 5 0", 0, 0, &[]), fields("standard", 3, 2, &[])] {
                assert_eq!(start.puzzle(goal).unwrap().start().to_string(), "4 1 2/5 0 3");
            }
        }
    }

    #[test]
    fn a_fault_names_its_field() {
        for (given, field) in [
            (fields("", 0, 0, &[1, 2, 3, 4, 5, 0]), "tiles"),
            (fields("", 4, 0, &[1, 2, 3, 4, 5, 0]), "tiles"),
            (fields("", 0, 0, &[0]), "tiles"),
            (fields("", 2, 2, &[1, 2, 3, -1]), "tiles"),
            (fields("", 2, 2, &[1, 2, 3, 65_536]), "tiles"),
            (fields("", 2, 2, &[1, 2, 2, 0]), "tiles"),
            (fields("", 2, 2, &[1, 2, -2, 0]), "tiles"),
            (fields("1 2/3 0", 0, 0, &[1, 2, 0, 3]), "tiles"),
            (fields("1 2/3 0", -2, 2, &[]), "width"),
            (fields("1 2/3 0", 0, 3, &[]), "height"),
            (fields("1 2/3 0", 2, i32::MAX, &[]), "height"),
            (fields("123450", 4, 0, &[]), "width"),
            (fields("1 2/3 0", 4, 0, &[]), "width"),
            (fields("1 2/2 0", 0, 0, &[]), "text"),
        ] {
            let error = given.puzzle(BoardFields::default()).unwrap_err();
            assert_eq!(error.field, format!("start.{field}"), "{given:?}");
        }
    }

    fn text(text: &str) -> BoardFields<'_> {
        fields(text, 0, 0, &[])
    }

    fn tiles(tiles: &[i32]) -> BoardFields<'_> {
        fields("", 0, 0, tiles)
    }

    #[test]
    fn a_goal_that_is_left_out_may_be_in_the_text_of_the_start() {
        let read = |start: BoardFields, goal| match start.puzzle(text(goal)) {
            Ok(puzzle) => format!("{} > {}", puzzle.start(), puzzle.target()),
            Err(error) => error.to_string(),
        };
        for (start, goal, beginning) in [
            (text("Start:\n1 2\n0 3\n\nGoal:\n0 1\n2 3"), "", "1 2/0 3 > 0 1/2 3"),
            (text("Goal: snail\nStart: 283104765"), "", "2831.4765 > 1238.4765"),
            (text("1 1/2 0\n1 ?/? ?"), "", "1 1/2 0 > 1 ?/? ?"),
            (fields("from 412503 to 012345", 3, 2, &[]), "", "4 1 2/5 0 3 > 0 1 2/3 4 5"),
            (text("Start: 1220\nGoal: 1230"), "", "start.text: the start has 2 twice"),
            (text("Start: 1230\nGoal: 1220"), "", "start.text: the goal has 2 twice"),
            (fields("Start: 1230\nGoal: 1203", 3, 0, &[]), "", "start.width: it is 3"),
            (text("Start: 1230\nGoal: 1203"), "snail", "start.text: the board holds more than one"),
        ] {
            assert!(read(start, goal).starts_with(beginning), "{}", read(start, goal));
        }
    }

    #[test]
    fn the_blanks_number_holds_for_text_and_tiles_and_for_the_goal() {
        let named = |fields: BoardFields<'static>, blank| fields.or_blank(Some(blank));
        let (from_zero, none) = (named(tiles(&[0, 1, 3, 2]), 3), BoardFields::default());
        for (start, goal, beginning) in [
            (from_zero, none, "1 2/0 3 > 1 2/3 0"),
            (named(fields("0132", 2, 0, &[0, 1, 3, 2]), 3), text("3012"), "1 2/0 3 > 0 1/2 3"),
            (named(text("Start: 0132 Goal: 3012"), 3), none, "1 2/0 3 > 0 1/2 3"),
            (named(tiles(&[10, 20, -7, 30]), -7), tiles(&[-2, 30, -2, -2]), "1 2/0 3 > ? 3/? ?"),
            (from_zero, named(tiles(&[0, 1, 2, 3]), 0), "1 2/0 3 > 0 1/2 3"),
            (text("1203"), named(tiles(&[3, 0, 1, 2]), 3), "1 2/0 3 > 0 1/2 3"),
            (named(tiles(&[0, 1, 2, 3, 5, 4]), 5), text("012/345"), "1 2 3/4 0 5 > 1 2 3/4 5 0"),
            (named(tiles(&[0, 1, 4, 2]), 3), none, "start.tiles: the board has no 3"),
            (named(tiles(&[0, 0, 3, 2]), 3), none, "start.tiles: the board has 0 twice;"),
            (named(tiles(&[0, -1, 3, 2]), 3), none, "start.tiles: -1 is not a tile"),
            (named(fields("0132", 0, 0, &[1, 0, 3, 2]), 3), none, "start.tiles: these are not the tiles"),
            (from_zero, tiles(&[0, 1, 4, 3]), "goal.tiles: the goal has 4, and the start does not"),
        ] {
            let read = match start.puzzle(goal) {
                Ok(puzzle) => format!("{} > {}", puzzle.start(), puzzle.target()),
                Err(error) => error.to_string(),
            };
            assert!(read.starts_with(beginning), "{start:?} {goal:?}: {read}");
        }
        assert_eq!(from_zero.lone_goal(0, 0).unwrap().to_string(), "1 2/0 3");
        assert_eq!(named(text("?1?3"), 3).lone_goal(0, 0).unwrap_err().field, "goal.blank");
    }

    #[test]
    fn twins_and_free_cells_come_as_text_or_tiles() {
        let (twins, pattern) = ([1, 2, 3, 4, 5, 6, 0, 1], [1, 1, -2, -2, -2, -2, -2, -2]);
        let starts = [text("1 2 3 4/5 6 0 1"), fields("12345601", 4, 0, &[]), fields("", 0, 2, &twins)];
        let goals = [
            text("11??\n????"),
            fields("11??????", 4, 0, &[]),
            fields("1 1 ? ?/? ? ? ?", 4, 2, &pattern),
            fields("", 4, 0, &pattern),
        ];
        for goal in goals {
            for start in starts.into_iter().chain([tiles(&twins), text("12345601")]) {
                let puzzle = start.puzzle(goal).unwrap();
                assert_eq!(
                    format!("{} {}", puzzle.start(), puzzle.target()),
                    "1 2 3 4/5 6 0 1 1 1 ? ?/? ? ? ?"
                );
            }
            assert_eq!(goal.lone_goal(0, 0).unwrap().to_string(), "1 1 ? ?/? ? ? ?");
        }
        for start in starts {
            assert_eq!(start.board().unwrap().to_string(), "1 2 3 4/5 6 0 1");
        }
        assert_eq!(text("fringe").lone_goal(3, 3).unwrap().to_string(), "1234??7??");
    }

    #[test]
    fn a_fault_of_twins_or_free_cells_names_its_field_and_remedy() {
        let twins = tiles(&[1, 2, 2, 0]);
        for (start, goal, beginning) in [
            (
                text("1220"),
                text("top-row"),
                "start.text: the board has 2 twice and no 3; give each tile once, or for twins",
            ),
            (twins, text(""), "start.tiles: there is 2 twice and no 3; give each tile once, or for twins"),
            (twins, tiles(&[1, 2, 3, 0]), "start.tiles: there is 2 twice and no 3"),
            (twins, tiles(&[1, 1, -2, -2]), "goal.tiles: the goal has 2 of tile 1, and the start has 1"),
            (twins, text("3???"), "goal.text: the goal has 1 of tile 3, and the start has 0"),
            (
                twins,
                tiles(&[1, -1, -1, -1]),
                "goal.tiles: there are 3 blanks; give one, as 0, and -2 for each",
            ),
            (twins, fields("1???", 0, 0, &[1, 2, 2, 0]), "goal.tiles: these are not the tiles"),
            (tiles(&[1, 1, 0, 0]), twins, "start.tiles: there are 2 blanks"),
            (tiles(&[1, 2, -2, 0]), twins, "start.tiles: -2 is a free cell, which only a goal may have"),
            (text("12?0"), twins, "start.text: the board has a free cell (?), which only a goal may have"),
        ] {
            let message = start.puzzle(goal).unwrap_err().to_string();
            assert!(message.starts_with(beginning), "{message}");
        }
    }
}
