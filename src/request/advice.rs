//! Notices when boards were most likely meant for another goal, or with another number as the blank.

use crate::puzzle::{Board, Goal, Puzzle};

/// What the writer of a start may have meant, in place of the standard goal with 0 as the blank.
#[derive(Clone, Copy)]
enum Reading {
    Goal(Goal),
    /// Tiles count from 0, and the highest number is the blank.
    FromZero,
}

/// The likeliest first.
const READINGS: [Reading; 3] =
    [Reading::Goal(Goal::BlankFirst), Reading::FromZero, Reading::Goal(Goal::Snail)];
/// With this many unsolvable boards, it is no chance that another reading makes them all solvable.
const FEWEST_UNSOLVABLE: usize = 8;

/// `explanation`, and after it any advice about `puzzle` that it lacks.
pub(crate) fn with_advice(explanation: Option<String>, puzzle: &Puzzle) -> Option<String> {
    let mut survey = Survey::default();
    survey.add(puzzle);
    match (explanation, survey.advice().or_else(|| advice_on_a_column(puzzle))) {
        (Some(said), Some(advice)) if !said.contains(&advice) => Some(format!("{said} {advice}")),
        (explanation, advice) => explanation.or(advice),
    }
}

/// One number a line is read as a column.
fn advice_on_a_column(puzzle: &Puzzle) -> Option<String> {
    let (shape, side) = (puzzle.shape(), puzzle.shape().cells().isqrt());
    (shape.width() == 1 && side * side == shape.cells() && !puzzle.is_solvable())
        .then(|| format!("If these are the cells of a {side}x{side} board, one a line, give that size."))
}

/// How well each reading fits the puzzles that have the standard goal.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    boards: usize,
    unsolvable: usize,
    highest_number: usize,
    fits: [Fit; READINGS.len()],
}

#[derive(Clone, Copy, Debug, Default)]
struct Fit {
    solvable: usize,
    far_nearer: usize,
    displacement: usize,
}

impl Survey {
    pub fn add(&mut self, puzzle: &Puzzle) {
        let (start, shape) = (puzzle.start(), puzzle.shape());
        if !puzzle.is_plain() || *puzzle.goal() != Goal::Standard.board(shape) {
            return;
        }
        let taken = start.displacement(puzzle.goal());
        self.boards += 1;
        self.unsolvable += usize::from(!puzzle.is_solvable());
        self.highest_number = shape.cells() - 1;
        for (reading, fit) in READINGS.into_iter().zip(&mut self.fits) {
            let Some(other) = reading.of(start).filter(Puzzle::is_solvable) else { continue };
            let displacement = other.start().displacement(other.goal());
            fit.solvable += 1;
            fit.displacement += displacement;
            // The margin keeps a random small board from passing by chance.
            fit.far_nearer += usize::from(2 * displacement + 6 <= taken);
        }
    }

    pub fn advice(&self) -> Option<String> {
        let fits = || READINGS.into_iter().zip(self.fits);
        let nearer = fits().filter(|(_, fit)| 2 * fit.far_nearer > self.boards);
        if let Some((reading, _)) = nearer.min_by_key(|(_, fit)| fit.displacement / fit.solvable) {
            let subject = if self.boards == 1 { "The start is" } else { "Most of the boards are" };
            return Some(format!("{subject} far nearer to solved {}", self.describe(reading)));
        }
        let is_no_chance = self.unsolvable >= FEWEST_UNSOLVABLE;
        let (reading, _) = fits().find(|(_, fit)| is_no_chance && fit.solvable == self.boards)?;
        let Self { unsolvable, boards, .. } = self;
        Some(format!(
            "{unsolvable} of the first {boards} boards are unsolvable, and none is {}",
            self.describe(reading)
        ))
    }

    /// The end of a sentence, and one that says what to do.
    fn describe(&self, reading: Reading) -> String {
        let highest = self.highest_number;
        match reading {
            Reading::Goal(goal) => {
                format!("with the {0} goal. If that was meant, name it: --goal {0}.", goal.name())
            }
            Reading::FromZero => format!(
                "if tiles count from 0 and {highest} is the blank. If that was meant, name the blank: --blank {highest}."
            ),
        }
    }
}

impl Reading {
    fn of(self, start: &Board) -> Option<Puzzle> {
        match self {
            Self::Goal(goal) => Some(Puzzle::with_goal(start.clone(), goal)),
            Self::FromZero => {
                let cells = start.shape().cells() as u16;
                let tiles: Vec<_> = start.tiles().iter().map(|tile| (tile + 1) % cells).collect();
                Some(Puzzle::with_goal(Board::new(start.shape(), &tiles).ok()?, Goal::Standard))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Random, Shape};

    fn advice(text: &str) -> String {
        with_advice(None, &text.parse().unwrap()).unwrap_or_default()
    }

    #[test]
    fn one_board_gets_the_reading_that_is_far_nearer() {
        for (text, ending) in [
            ("0 1 2 3 4 5 8 6 7", "--blank 8."),
            ("312045678", "--goal blank-first."),
            ("1 2 3 4/12 13 14 5/11 15 0 6/10 9 8 7", "--goal snail."),
            ("2\n1\n0\n3", "2x2 board, one a line, give that size."),
        ] {
            assert!(advice(text).ends_with(ending), "{text}: {}", advice(text));
        }
        for text in ["867254301", "21345678.", "123.46758", "312045678 snail", "0 1 2 3/", "1\n2\n0\n3"] {
            assert_eq!(advice(text), "", "{text}");
        }
    }

    #[test]
    fn advice_is_given_once() {
        let puzzle = "312045678".parse().unwrap();
        let once = with_advice(Some("First.".into()), &puzzle);
        assert_eq!(once, Some(format!("First. {}", advice("312045678"))));
        assert_eq!(with_advice(once.clone(), &puzzle), once);
    }

    #[test]
    fn many_mixed_boards_get_the_reading_that_makes_them_all_solvable() {
        let (mut random, shape) = (Random::new(1), Shape::new(4, 4).unwrap());
        let mut advice = |meant: Option<Reading>| {
            let mut survey = Survey::default();
            while survey.boards < 40 {
                let start = random.arrangement(shape);
                if meant.is_none_or(|reading| reading.of(&start).unwrap().is_solvable()) {
                    survey.add(&Puzzle::with_goal(start, Goal::Standard));
                }
            }
            survey.advice()
        };
        assert!(advice(Some(Reading::Goal(Goal::BlankFirst))).unwrap().ends_with("--goal blank-first."));
        assert!(advice(Some(Reading::FromZero)).unwrap().ends_with("--blank 15."));
        assert_eq!([advice(Some(Reading::Goal(Goal::Standard))), advice(None)], [None, None]);
    }
}
