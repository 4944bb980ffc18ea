//! The verdict on a player's attempt.

use super::{Options, Solution, Solver};
use crate::notation::{NotationError, Obstacle, Replay, WrittenMoves, read_attempt};
use crate::puzzle::{Board, Convention, Direction, Metric, Puzzle};

/// How [`Solver::verify`] reads and judges an attempt.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct VerifyOptions {
    convention: Convention,
    /// In place of that of `search`.
    metric: Option<Metric>,
    compare: bool,
    search: Options,
}

impl VerifyOptions {
    /// Letters name where the blank goes, and nothing is searched.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the attempt's letters, words and arrows follow.
    pub fn convention(self, convention: Convention) -> Self {
        Self { convention, ..self }
    }

    /// What counts as one move, in the attempt and in the comparison. The default is the metric of the
    /// [`solve_options`](Self::solve_options).
    pub fn metric(self, metric: Metric) -> Self {
        Self { metric: Some(metric), ..self }
    }

    /// Also solves the puzzle, to say how much longer the attempt is.
    pub fn compare(self, compare: bool) -> Self {
        Self { compare, ..self }
    }

    /// How to solve the puzzle for the comparison.
    pub fn solve_options(self, search: Options) -> Self {
        Self { search, ..self }
    }
}

/// What became of an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Every move is legal, and they end at the goal.
    Solved,
    /// Every move is legal, but they end elsewhere.
    NotSolved,
    /// A move cannot be made.
    IllegalMove,
}

/// The check of an attempt, from [`Solver::verify`].
#[derive(Clone, Debug)]
pub struct Verification {
    pub(crate) verdict: Verdict,
    pub(crate) move_count: usize,
    pub(crate) illegal_move: Option<usize>,
    pub(crate) end: Board,
    pub(crate) explanation: String,
    pub(crate) best: Option<Solution>,
    pub(crate) excess_moves: Option<usize>,
}

impl Verification {
    /// What became of the attempt.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The number of moves in the attempt, legal or not.
    pub fn move_count(&self) -> usize {
        self.move_count
    }

    /// The first move that cannot be made, counted from 1.
    pub fn illegal_move(&self) -> Option<usize> {
        self.illegal_move
    }

    /// The last legal board.
    pub fn end(&self) -> &Board {
        &self.end
    }

    /// A sentence for people. Its wording may change.
    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    /// With a comparison: the best solution found, never longer than an attempt that solves the puzzle.
    pub fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }

    /// With a comparison, when solved: how many more moves the attempt has than the best solution.
    pub fn excess_moves(&self) -> Option<usize> {
        self.excess_moves
    }
}

impl Solver {
    /// Plays `moves`, which are letters with counts, words, arrows, the numbers of the tiles moved, or the boards
    /// on the way.
    ///
    /// In the multi-tile metric, a run of one direction is a move, and so is each number: it slides that tile and
    /// all between it and the blank. A number that fits two twins in reach is an illegal move.
    ///
    /// ```
    /// use tilepath::{Solver, Verdict, VerifyOptions};
    ///
    /// let (solver, puzzle) = (Solver::new(), "123.46758".parse()?);
    ///
    /// let check = solver.verify(&puzzle, "UDRDR", &VerifyOptions::new().compare(true))?;
    /// assert_eq!((check.verdict(), check.excess_moves()), (Verdict::Solved, Some(2)));
    ///
    /// let check = solver.verify(&puzzle, "4 8", &VerifyOptions::new())?;
    /// assert_eq!((check.verdict(), check.illegal_move()), (Verdict::IllegalMove, Some(2)));
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not moves. An illegal move is a verdict, not an error.
    pub fn verify(
        &self,
        puzzle: &Puzzle,
        moves: &str,
        options: &VerifyOptions,
    ) -> Result<Verification, NotationError> {
        let metric = options.metric.unwrap_or(options.search.metric);
        let (search, started) = (options.search.clone().metric(metric), options.search.now());
        let Judgement { check, steps, .. } = judge(puzzle, moves, options.convention, metric)?;
        let best =
            options.compare.then(|| self.run(&puzzle.clone().knowing(steps, metric), &search, started, None));
        let best_count =
            best.as_ref().and_then(Solution::move_count).filter(|_| check.verdict == Verdict::Solved);
        let excess_moves = best_count.map(|best| check.move_count.saturating_sub(best));
        Ok(Verification { best, excess_moves, ..check })
    }
}

/// All that playing an attempt shows.
#[derive(Debug)]
pub(crate) struct Judgement {
    /// With no comparison.
    pub check: Verification,
    /// Those of the moves that are legal.
    pub steps: Vec<Direction>,
    /// Whether it fails, but solves the puzzle under the other convention.
    pub solves_other_way: bool,
    /// Whether it fails under both, and is written with the numbers of tiles.
    pub fails_with_numbers: bool,
}

pub(crate) fn judge(
    puzzle: &Puzzle,
    moves: &str,
    convention: Convention,
    metric: Metric,
) -> Result<Judgement, NotationError> {
    let written = read_attempt(moves, puzzle.start())?;
    let verdict_on = |replay: &Replay| match replay.obstacle {
        Some(_) => Verdict::IllegalMove,
        None if puzzle.target().matches(&replay.end) => Verdict::Solved,
        None => Verdict::NotSolved,
    };
    let replay = written.play(puzzle.start(), convention, metric)?;
    let verdict = verdict_on(&replay);
    let other = if convention == Convention::Tile { Convention::Blank } else { Convention::Tile };
    let solves_other_way = verdict != Verdict::Solved
        && matches!(written, WrittenMoves::Directions(_) | WrittenMoves::Slides(_))
        && written.play(puzzle.start(), other, metric).is_ok_and(|it| verdict_on(&it) == Verdict::Solved);
    let explanation = Explainer { puzzle, convention, metric }.explain(&replay, verdict, solves_other_way);
    let Replay { steps, end, moves_made, moves_written: move_count, obstacle } = replay;
    let illegal_move = obstacle.map(|_| moves_made + 1);
    let check =
        Verification { verdict, move_count, illegal_move, end, explanation, best: None, excess_moves: None };
    let fails_with_numbers =
        verdict != Verdict::Solved && !solves_other_way && !matches!(written, WrittenMoves::Directions(_));
    Ok(Judgement { check, steps, solves_other_way, fails_with_numbers })
}

/// Puts what became of an attempt into words.
struct Explainer<'a> {
    puzzle: &'a Puzzle,
    convention: Convention,
    metric: Metric,
}

impl Explainer<'_> {
    fn explain(&self, replay: &Replay, verdict: Verdict, solves_other_way: bool) -> String {
        let (puzzle, count) = (self.puzzle, replay.moves_made);
        let moves = if count == 1 { "move" } else { "moves" };
        let explanation = match replay.obstacle {
            Some(obstacle) => format!("Move {} {}.", count + 1, self.explain_obstacle(obstacle, &replay.end)),
            None if verdict == Verdict::Solved => {
                return format!("The attempt solves the puzzle in {count} {moves}.");
            }
            None => format!("After {count} legal {moves}, {} out of place.", self.misplaced(&replay.end)),
        };
        let other = if self.convention == Convention::Tile { "blank" } else { "tile" };
        if solves_other_way {
            format!(
                "{explanation} These moves do solve the puzzle under the {other} convention, where each names the way that the {other} goes."
            )
        } else if !puzzle.is_solvable() {
            format!("{explanation} {}", puzzle.explain_unsolvable())
        } else {
            explanation
        }
    }

    /// The rest of a sentence that starts with the move's number.
    fn explain_obstacle(&self, obstacle: Obstacle, board: &Board) -> String {
        let shape = board.shape();
        let reach = match self.metric {
            Metric::SingleTile => "next to the blank",
            Metric::MultiTile => "in the blank's row or column",
        };
        match obstacle {
            Obstacle::Edge { direction, count } => self.explain_edge(direction, count, board),
            Obstacle::NoSuchTile(tile) if board.has_twins() => format!("is illegal: there is no tile {tile}"),
            Obstacle::NoSuchTile(_) => {
                format!("is illegal: the tiles of a {shape} board are 1 to {}", shape.cells() - 1)
            }
            Obstacle::OutOfReach(tile) => format!("is illegal: tile {tile} is not {reach}"),
            Obstacle::OtherWay(tile) => format!("is illegal: that direction does not slide tile {tile}"),
            Obstacle::Jump => "is illegal: no one move makes that board from the one before it".into(),
            Obstacle::Twins(tile) => {
                format!(
                    "is illegal: more than one tile {tile} is {reach}; write directions to say which slides"
                )
            }
        }
    }

    fn explain_edge(&self, direction: Direction, count: usize, board: &Board) -> String {
        let written = self.convention.convert(direction);
        let (letter, way) = (written.letter(), ["down", "left", "right", "up"][written.index()]);
        let name = if count == 1 { letter.to_string() } else { format!("{letter}{count}") };
        let next = |&cell: &usize| board.shape().neighbour(cell, direction);
        let room = std::iter::successors(next(&board.blank()), next).count();
        if room > 0 {
            return format!(
                "({name}) is illegal: it would slide {count} tiles, and that side of the blank has {room}"
            );
        }
        let edge = ["bottom row", "left column", "right column", "top row"][direction.index()];
        let mover = if self.convention == Convention::Tile { "no tile can" } else { "it cannot" };
        format!("({name}) is illegal: the blank is in the {edge}, so {mover} go {way}")
    }

    /// The subject and verb for what keeps `board` from being the goal.
    fn misplaced(&self, board: &Board) -> String {
        let cells = board.tiles().iter().zip(self.puzzle.target().cells());
        let is_misplaced = |&(&tile, wanted): &(&u16, Option<u16>)| {
            wanted.is_some_and(|wanted| wanted != 0 && wanted != tile)
        };
        match cells.filter(is_misplaced).count() {
            0 => "the blank is".into(),
            1 => "1 tile is".into(),
            count => format!("{count} tiles are"),
        }
    }
}
