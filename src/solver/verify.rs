//! The verdict on a player's attempt.

use std::time::Instant;

use super::policy::ATTEMPT_SHORTENING_PARTS;
use super::{Algorithm, Options, Outcome, Solution, Solver, Stats};
use crate::approx::shorten;
use crate::notation::{NotationError, WrittenMoves, read_moves};
use crate::puzzle::Direction::{self, Down, Left, Right, Up};
use crate::puzzle::{Board, Convention, Problem, Puzzle};

/// How [`Solver::verify`] reads and judges an attempt.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct VerifyOptions {
    convention: Convention,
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

/// An attempt, played as far as it is legal.
struct Replay {
    /// The moves of the blank that were made.
    moves: Vec<Direction>,
    end: Board,
    /// Why the next move could not be made, as the rest of a sentence that starts with its number.
    obstacle: Option<String>,
    written_count: usize,
    solves_other_way: bool,
}

impl Solver {
    /// Plays `moves`, which are letters with counts, words, arrows, or the numbers of the tiles moved.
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
        let (started, convention) = (options.search.now(), options.convention);
        let replay = match read_moves(moves, puzzle.shape())? {
            WrittenMoves::Directions(directions) => Replay::of_directions(puzzle, directions, convention),
            WrittenMoves::Tiles(tiles) => Replay::of_tiles(puzzle, &tiles),
        };
        let verdict = match replay.obstacle {
            Some(_) => Verdict::IllegalMove,
            None if replay.end == *puzzle.goal() => Verdict::Solved,
            None => Verdict::NotSolved,
        };
        let explanation = replay.explain(puzzle, convention);
        let illegal_move = replay.obstacle.is_some().then_some(replay.moves.len() + 1);
        let attempt = (verdict == Verdict::Solved).then_some(replay.moves);
        let best = options.compare.then(|| self.best_solution(puzzle, attempt, &options.search, started));
        let best_count = best.as_ref().and_then(Solution::move_count).filter(|_| verdict == Verdict::Solved);
        let excess_moves = best_count.map(|best| replay.written_count - best);
        Ok(Verification {
            verdict,
            move_count: replay.written_count,
            illegal_move,
            end: replay.end,
            explanation,
            best,
            excess_moves,
        })
    }

    /// The better of a fresh solution and a shortened `attempt`.
    fn best_solution(
        &self,
        puzzle: &Puzzle,
        attempt: Option<Vec<Direction>>,
        options: &Options,
        started: Instant,
    ) -> Solution {
        let budget = self.budget(options, puzzle.shape(), started);
        // Shortening proves nothing, so it gets time only where an unproven answer will do.
        let fresh = match budget.remaining() {
            Some(left) if attempt.is_some() && options.accepts_feasible() => {
                self.solve(puzzle, &options.clone().time_limit(left - left / ATTEMPT_SHORTENING_PARTS))
            }
            Some(left) => self.solve(puzzle, &options.clone().time_limit(left)),
            None => self.solve(puzzle, options),
        };
        let may_improve = fresh.outcome() != Outcome::Optimal && options.algorithm == Algorithm::Auto;
        let (Some(attempt), Some(bound)) = (attempt.filter(|_| may_improve), fresh.lower_bound()) else {
            return fresh;
        };
        let moves = match Problem::renumber(puzzle) {
            Some(problem) if attempt.len() > bound => {
                let _core = self.resources.cores.occupy();
                shorten(&problem, &attempt, budget.for_polishing())
            }
            _ => attempt,
        };
        if moves.len() < fresh.move_count().unwrap_or(bound + 1) {
            let stats = Stats {
                algorithm: "shortening the attempt".into(),
                elapsed: options.now() - started,
                ..fresh.stats().clone()
            };
            return Solution::solved(puzzle, options.metric, moves.into(), bound, stats);
        }
        fresh
    }
}

impl Replay {
    fn of_directions(puzzle: &Puzzle, mut moves: Vec<Direction>, convention: Convention) -> Self {
        let reverse = |moves: &mut [Direction]| {
            moves.iter_mut().for_each(|direction| *direction = direction.opposite())
        };
        if convention == Convention::Tile {
            reverse(&mut moves);
        }
        let (mut end, written_count) = (puzzle.start().clone(), moves.len());
        let illegal = end.play(&moves).err();
        let solves_other_way = (illegal.is_some() || end != *puzzle.goal()) && {
            let mut reversed = moves.clone();
            reverse(&mut reversed);
            puzzle.is_solved_by(&reversed)
        };
        let obstacle = illegal.map(|index| {
            let edge = ["bottom row", "left column", "right column", "top row"][moves[index].index()];
            let written = convention.convert(moves[index]);
            let way = ["down", "left", "right", "up"][written.index()];
            let mover = if convention == Convention::Tile { "no tile can" } else { "it cannot" };
            format!("({}) is illegal: the blank is in the {edge}, so {mover} go {way}", written.letter())
        });
        moves.truncate(illegal.unwrap_or(written_count));
        Self { moves, end, obstacle, written_count, solves_other_way }
    }

    fn of_tiles(puzzle: &Puzzle, tiles: &[u32]) -> Self {
        let (shape, mut end) = (puzzle.shape(), puzzle.start().clone());
        let mut moves = Vec::with_capacity(tiles.len());
        let (mut cells, mut blank) = (vec![usize::MAX; shape.cells()], end.blank());
        let filled = end.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        filled.for_each(|(cell, &tile)| cells[usize::from(tile)] = cell);
        let stuck = tiles.iter().find(|&&tile| {
            let Some(cell) = cells.get_mut(tile as usize) else { return true };
            // A lookup, as the directions are too random to branch on.
            let (is_before, is_vertical) = (*cell < blank, cell.abs_diff(blank) == shape.width());
            let direction = [[Right, Down], [Left, Up]][usize::from(is_before)][usize::from(is_vertical)];
            if shape.neighbour(blank, direction) != Some(*cell) {
                return true;
            }
            std::mem::swap(cell, &mut blank);
            moves.push(direction);
            false
        });
        end.play(&moves).expect("each move was just checked");
        let obstacle = stuck.map(|&tile| {
            if (1..shape.cells()).contains(&(tile as usize)) {
                format!("is illegal: tile {tile} is not next to the blank")
            } else {
                format!("is illegal: the tiles of a {shape} board are 1 to {}", shape.cells() - 1)
            }
        });
        Self { moves, end, obstacle, written_count: tiles.len(), solves_other_way: false }
    }

    fn explain(&self, puzzle: &Puzzle, convention: Convention) -> String {
        let count = self.moves.len();
        let moves = if count == 1 { "move" } else { "moves" };
        let mut explanation = match &self.obstacle {
            Some(obstacle) => format!("Move {} {obstacle}.", count + 1),
            None if self.end == *puzzle.goal() => {
                return format!("The attempt solves the puzzle in {count} {moves}.");
            }
            None => {
                let cells = self.end.tiles().iter().zip(puzzle.goal().tiles());
                let misplaced = cells.filter(|&(&tile, &wanted)| tile != 0 && tile != wanted).count();
                let tiles = if misplaced == 1 { "tile is" } else { "tiles are" };
                format!("After {count} legal {moves}, {misplaced} {tiles} out of place.")
            }
        };
        if self.solves_other_way {
            let other = if convention == Convention::Tile { "blank" } else { "tile" };
            explanation += &format!(
                " These moves do solve the puzzle under the {other} convention, where each names the way that the {other} goes."
            );
        } else if !puzzle.is_solvable() {
            explanation = format!("{explanation} {}", puzzle.explain_unsolvable());
        }
        explanation
    }
}
