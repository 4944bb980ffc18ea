//! The moves that lead from the goal to each scramble: its walk, or its solution backward.

use std::time::Duration;

use super::{Call, Draw, Scramble};
use crate::puzzle::{Moves, undone};
use crate::solver::Options;

/// The longest that the moves of one board are shortened, unless they must be the fewest.
const TIME_A_BOARD: Duration = Duration::from_millis(100);

/// Finds the moves in the time that making the boards has left.
pub(super) struct MoveFinder<'a> {
    pub call: Call<'a>,
    pub draw: Draw,
    /// For the boards and their moves together.
    pub time: Duration,
}

impl MoveFinder<'_> {
    /// The moves to as many of the first `scrambles` as there is time for. It takes their steps.
    pub fn moves_to(&self, scrambles: &mut [Scramble]) -> Vec<Moves> {
        let (Call { solver, options, started, .. }, count) = (self.call, scrambles.len());
        let moves_to = |(index, (board, steps)): (usize, &mut Scramble)| {
            if let Draw::Walk(_) = self.draw {
                return steps.take();
            }
            let search = &options.search;
            let left = self.time.saturating_sub(search.now() - started);
            if index > 0 && (left.is_zero() || search.stop.as_ref().is_some_and(|stop| stop.is_stopped())) {
                return None;
            }
            let puzzle =
                self.call.puzzle(board).knowing(undone(&steps.take().unwrap_or_default()), search.metric);
            let known = puzzle.known_solution().map(|known| known.length(search.metric));
            Some(undone(solver.solve(&puzzle, &self.search_for_one(known, left, count - index)).moves()?))
        };
        scrambles.iter_mut().enumerate().map_while(moves_to).map(Moves::from).collect()
    }

    fn search_for_one(&self, known: Option<usize>, time_left: Duration, boards_left: usize) -> Options {
        let search = self.call.options.search.clone();
        match &self.draw {
            Draw::Level(range)
                if range.start() == range.end() || known.is_none_or(|known| known > *range.end()) =>
            {
                search.require_optimal(true).time_limit(time_left)
            }
            _ if self.call.wants_first_answers() => search,
            // Half of its share, as a search may run a little over.
            _ => search.time_limit(TIME_A_BOARD.min(time_left / 2 / boards_left as u32)),
        }
    }
}
