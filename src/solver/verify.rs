//! The verdict on a player's attempt.

use std::time::Instant;

use super::{Algorithm, Options, Outcome, Solution, Solver, Stats};
use crate::approx::shorten;
use crate::notation::{NotationError, WrittenMoves, read_moves};
use crate::puzzle::Direction::{self, Down, Left, Right, Up};
use crate::puzzle::{Board, Convention, Problem, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Solved,
    NotSolved,
    /// The number of the first move that cannot be made, counted from 1.
    IllegalMove(usize),
}

/// What became of an attempt.
#[derive(Clone, Debug)]
pub(crate) struct Verification {
    pub verdict: Verdict,
    /// The moves in the attempt, legal or not.
    pub move_count: usize,
    /// The last legal board.
    pub end: Board,
    pub explanation: String,
    /// When a comparison was asked for. Its moves are never more than a solving attempt's.
    pub best: Option<Solution>,
    /// How many more moves a solving attempt has than `best`.
    pub excess_moves: Option<usize>,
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
    /// Plays `moves`. With `compare`, it also looks for the best solution, under those options.
    pub(crate) fn verify(
        &self,
        puzzle: &Puzzle,
        moves: &str,
        convention: Convention,
        compare: Option<&Options>,
    ) -> Result<Verification, NotationError> {
        let started = Instant::now();
        let replay = match read_moves(moves, puzzle.shape())? {
            WrittenMoves::Directions(directions) => Replay::of_directions(puzzle, directions, convention),
            WrittenMoves::Tiles(tiles) => Replay::of_tiles(puzzle, &tiles),
        };
        let verdict = match replay.obstacle {
            Some(_) => Verdict::IllegalMove(replay.moves.len() + 1),
            None if replay.end == *puzzle.goal() => Verdict::Solved,
            None => Verdict::NotSolved,
        };
        let explanation = replay.explain(puzzle, convention);
        let attempt = (verdict == Verdict::Solved).then_some(replay.moves);
        let best = compare.map(|options| self.best_solution(puzzle, attempt, options, started));
        let best_count = best.as_ref().and_then(Solution::move_count).filter(|_| verdict == Verdict::Solved);
        let excess_moves = best_count.map(|best| replay.written_count - best);
        Ok(Verification {
            verdict,
            move_count: replay.written_count,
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
        let quarters = if attempt.is_some() && options.accepts_feasible() { 3 } else { 4 };
        let fresh = match budget.remaining() {
            Some(remaining) => self.solve(puzzle, &options.clone().time_limit(remaining / 4 * quarters)),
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
            let stats =
                Stats { algorithm: "shortening the attempt", elapsed: started.elapsed(), ..*fresh.stats() };
            return Solution::solved(puzzle, moves.into(), bound, stats);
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
