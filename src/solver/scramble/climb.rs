//! Walks away from the goal until a board is proven to be at a given distance.
//!
//! A move changes the distance by at most one. So a walk of as many moves as are still missing can fall short,
//! but never overshoots, and the climb is a series of such walks from the farthest board so far.

use std::time::Instant;

use smallvec::SmallVec;

use crate::budget::{Limit, Meter};
use crate::puzzle::{Board, Direction, Instance, Metric, Puzzle, Random, Target};
use crate::solver::driver::Driver;
use crate::solver::{Options, Solver};

/// Up to this size and distance any board is quick to prove, so the climb starts with no bias.
const EASY_CELLS: usize = 16;
const EASY_DISTANCE: usize = 62;
/// The longest walk between two proofs.
const STRIDE: usize = 40;
/// A walk that gets off a local peak. It may overshoot, and is then dropped.
const ESCAPE: usize = 8;
/// After so many walks that gain nothing, the climb accepts a step down.
const PATIENCE: usize = 12;
/// How often a walk that needs no proof backs out of a dead end before it leaves the rest to the climb.
const DEAD_ENDS: usize = 2000;
const DEAD_ENDS_WHERE_PROOFS_ARE_DEAR: usize = 500_000;

pub(super) struct Climber<'a> {
    solver: &'a Solver,
    goal: &'a Target,
    /// Each tile's cell in the goal.
    homes: Vec<usize>,
    random: &'a mut Random,
    options: &'a Options,
    started: Instant,
    meter: Meter<'a>,
}

impl<'a> Climber<'a> {
    pub fn new(
        solver: &'a Solver,
        goal: &'a Target,
        random: &'a mut Random,
        options: &'a Options,
        started: Instant,
    ) -> Self {
        let mut homes = vec![0; goal.shape().cells()];
        goal.board().tiles().iter().enumerate().for_each(|(cell, &tile)| homes[usize::from(tile)] = cell);
        let meter = solver.budget(options, goal.shape(), started).meter(4096);
        Self { solver, goal, homes, random, options, started, meter }
    }

    pub fn board_at(&mut self, target: usize) -> Result<Board, Limit> {
        let shape = self.goal.shape();
        let is_easy = shape.cells() <= EASY_CELLS && target <= EASY_DISTANCE && !shape.is_line();
        // Where distances have a parity, every walk from here on has an even length, and so keeps that of the target.
        let step = self.instance(self.goal.board()).lengths().step();
        let (mut board, mut distance) = if self.goal.is_plain() && self.options.metric == Metric::SingleTile {
            self.spread(if is_easy { target % 2 } else { target })?
        } else {
            let end = self.random.matching_board(self.goal);
            (self.random.walk(&end, target % step), target % step)
        };
        let step_less = |distance: usize| distance.checked_sub(step).unwrap_or(distance);
        let mut failures = 0;
        while distance < target {
            self.meter.tick(256)?;
            let missing = target - distance;
            let steps =
                if failures % 2 == 1 { ESCAPE } else { missing.min(if is_easy { STRIDE } else { ESCAPE }) };
            let candidate = self.farthest_walk(&board, steps, if is_easy { 1 + distance / 10 } else { 16 });
            // Below the floor or above the target, the exact distance does not matter.
            let floor = if failures < PATIENCE { distance } else { step_less(distance) };
            let found = self.distance(&candidate, step_less(floor), (distance + steps).min(target + step))?;
            failures += 1;
            if (floor..=target).contains(&found) {
                failures = if found == distance { failures } else { 0 };
                (board, distance) = (candidate, found);
            }
        }
        Ok(board)
    }

    /// A walk whose every move takes a tile farther from home, with its length. The Manhattan distance proves
    /// that no way back is shorter, so this needs no search. If it cannot reach `target`, it
    /// gives the farthest board that it found an even number of moves short.
    fn spread(&mut self, target: usize) -> Result<(Board, usize), Limit> {
        let (mut board, mut moves) = (self.goal.board().clone(), Vec::<Direction>::new());
        let (mut best, mut dead_ends) = ((board.clone(), 0), 0usize);
        let patience =
            if board.shape().cells() <= EASY_CELLS { DEAD_ENDS } else { DEAD_ENDS_WHERE_PROOFS_ARE_DEAR };
        self.meter.tick(board.tiles().len() as u64 / 16 + 1)?;
        while moves.len() < target {
            self.meter.tick(1)?;
            let outward = self.outward_moves(&board);
            if !outward.is_empty() {
                let direction = outward[self.random.below(outward.len())];
                board.make_move(direction);
                moves.push(direction);
                continue;
            }
            take_back((target - moves.len()) % 2, &mut board, &mut moves);
            if moves.len() > best.1 {
                self.meter.tick(board.tiles().len() as u64 / 256)?;
                (best, dead_ends) = ((board.clone(), moves.len()), 0);
            }
            dead_ends += 1;
            if dead_ends > patience {
                return Ok(best);
            }
            // Mostly a step or two back, and now and then a long way.
            take_back(1 << dead_ends.trailing_zeros(), &mut board, &mut moves);
        }
        Ok((board, target))
    }

    fn outward_moves(&self, board: &Board) -> SmallVec<[Direction; 4]> {
        let shape = board.shape();
        let is_outward = |&(_, cell): &(Direction, usize)| {
            let home = self.homes[usize::from(board.tiles()[cell])];
            shape.distance(board.blank(), home) > shape.distance(cell, home)
        };
        shape.neighbours(board.blank()).filter(is_outward).map(|(direction, _)| direction).collect()
    }

    /// Of `tries` random walks, the end with the greatest Manhattan distance.
    fn farthest_walk(&mut self, from: &Board, steps: usize, tries: usize) -> Board {
        let (shape, homes) = (from.shape(), &self.homes);
        let manhattan = |board: &Board| -> usize {
            let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
            tiles.map(|(cell, &tile)| shape.distance(cell, homes[usize::from(tile)])).sum()
        };
        // That distance says little of a board whose tiles have a choice of homes.
        (0..if self.goal.is_plain() { tries } else { 1 })
            .map(|_| self.random.walk(from, steps))
            .max_by_key(manhattan)
            .unwrap_or_else(|| from.clone())
    }

    fn distance(&self, board: &Board, lowest: usize, highest: usize) -> Result<usize, Limit> {
        let instance = self.instance(board);
        Driver::new(self.solver, &instance, self.options, self.started).distance_within(lowest..=highest)
    }

    fn instance(&self, board: &Board) -> Instance {
        let puzzle = Puzzle::with_target(board.clone(), self.goal.clone()).expect("a walk keeps the tiles");
        Instance::normalise(&puzzle, self.options.metric).expect("a walk can be undone").0
    }
}

fn take_back(count: usize, board: &mut Board, moves: &mut Vec<Direction>) {
    for direction in moves.drain(moves.len().saturating_sub(count)..).rev() {
        board.make_move(direction.opposite());
    }
}
