//! Sets of boards, and the answers that they get.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use tilepath::{Metric, Options, Outcome, Puzzle, Shape, Solver};

use crate::boards::{self, Case};
use crate::{Result, kinds};

/// What the lengths of a set are divided by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Yardstick {
    Optimal,
    BestKnown,
    Manhattan,
    /// The length of the walk that made each board.
    Walk(usize),
}

impl Yardstick {
    pub fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::BestKnown => "best known",
            Self::Manhattan => "Manhattan distance",
            Self::Walk(_) => "walk",
        }
    }

    /// Whether lengths are shown as multiples of it, and not as percentages over it.
    pub fn is_rough(self) -> bool {
        matches!(self, Self::Manhattan | Self::Walk(_))
    }

    pub fn describe(self, ratio: f64) -> String {
        if self.is_rough() {
            format!("{ratio:.3} times the {}", self.name())
        } else {
            format!("{:+.2}% on {}", 100.0 * (ratio - 1.0), self.name())
        }
    }
}

pub struct Set {
    pub name: String,
    pub cases: Vec<Case>,
    pub yardstick: Yardstick,
}

/// The answers to a set at one limit.
pub struct Point {
    pub mean_time: Duration,
    pub longest_time: Duration,
    pub mean_moves: f64,
    pub mean_bound: f64,
    /// The mean length in the multi-tile metric, whichever was asked for.
    pub mean_runs: f64,
    pub proven: usize,
    /// All the moves, over the yardstick of all the boards.
    pub ratio: f64,
}

impl Set {
    /// At most `count` boards from `source`, which is a size, a size and a kind, or a file.
    pub fn new(source: &str, goal: &str, count: usize, seed: u64) -> Result<Self> {
        let sized_kind = source.split_once(':').and_then(|(size, kind)| Some((size.parse().ok()?, kind)));
        let (name, mut cases, yardstick) = if let Ok(shape) = source.parse::<Shape>() {
            (format!("uniform {shape}"), boards::uniform(shape, goal, count, seed)?, Yardstick::Manhattan)
        } else if let Some((shape, kind)) = sized_kind {
            let walk = kind.strip_prefix("walk").and_then(|length| length.parse().ok());
            // A pattern makes one board of each goal.
            let count = if walk.is_some() || goal == "random" { count } else { 1 };
            let mut cases = boards::uniform(shape, goal, count, seed)?;
            match walk {
                Some(length) => kinds::walk(&mut cases, length, seed)?,
                None => kinds::pattern(&mut cases, kind)?,
            }
            (format!("{kind} {shape}"), cases, walk.map_or(Yardstick::Manhattan, Yardstick::Walk))
        } else {
            let text = fs::read_to_string(source).map_err(|error| format!("{source}: {error}"))?;
            let cases = boards::read(&text)?;
            let yardstick = match text.lines().next().is_some_and(|header| header.ends_with("optimal")) {
                _ if cases.iter().any(|case| case.optimal.is_none()) => Yardstick::Manhattan,
                true => Yardstick::Optimal,
                false => Yardstick::BestKnown,
            };
            (Path::new(source).file_stem().unwrap_or_default().to_string_lossy().into(), cases, yardstick)
        };
        cases.truncate(count);
        if cases.is_empty() {
            return Err(format!("{source} has no boards").into());
        }
        Ok(Self { name, cases, yardstick })
    }

    /// The same boards with no known lengths, which hold in one metric only.
    pub fn without_lengths(&self) -> Self {
        let cases = self.cases.iter().map(|case| Case { puzzle: case.puzzle.clone(), optimal: None });
        Self { name: self.name.clone(), cases: cases.collect(), yardstick: Yardstick::Manhattan }
    }

    /// Solves every board, and fails on any answer that the known lengths show to be false.
    pub fn measure(&self, solver: &Solver, metric: Metric, limit: Duration) -> Result<Point> {
        let (mut times, mut moves, mut runs, mut yardsticks, mut proven) = (Vec::new(), 0, 0, 0, 0);
        let mut bounds = 0;
        for (index, Case { puzzle, optimal }) in self.cases.iter().enumerate() {
            let known = if let Yardstick::Walk(length) = self.yardstick { Some(length) } else { *optimal };
            let started = Instant::now();
            let solution = solver.solve(puzzle, &Options::new().metric(metric).time_limit(limit));
            times.push(started.elapsed());
            let (length, bound) = solution.move_count().zip(solution.lower_bound()).ok_or("no solution")?;
            let is_too_short = |known| self.yardstick == Yardstick::Optimal && length < known;
            if known.is_some_and(|known| bound > known || is_too_short(known)) {
                return Err(
                    format!("board {index}: bound {bound} and length {length}, against {known:?}").into()
                );
            }
            moves += length;
            bounds += bound;
            runs += solution.moves().map_or(0, |moves| moves.length(Metric::MultiTile));
            proven += usize::from(solution.outcome() == Outcome::Optimal);
            yardsticks +=
                known.filter(|_| self.yardstick != Yardstick::Manhattan).unwrap_or_else(|| manhattan(puzzle));
        }
        Ok(Point {
            mean_time: times.iter().sum::<Duration>() / times.len() as u32,
            longest_time: times.iter().copied().max().unwrap_or_default(),
            mean_moves: moves as f64 / times.len() as f64,
            mean_bound: bounds as f64 / times.len() as f64,
            mean_runs: runs as f64 / times.len() as f64,
            proven,
            ratio: moves as f64 / yardsticks as f64,
        })
    }
}

/// Of the tiles that the goal shows.
fn manhattan(puzzle: &Puzzle) -> usize {
    let width = puzzle.shape().width();
    let mut places = vec![0; puzzle.shape().cells()];
    puzzle.start().tiles().iter().enumerate().for_each(|(cell, &tile)| places[usize::from(tile)] = cell);
    let distance = |a: usize, b: usize| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
    let tiles = puzzle
        .target()
        .cells()
        .enumerate()
        .filter_map(|(home, tile)| Some((home, tile.filter(|&tile| tile != 0)?)));
    tiles.map(|(home, tile)| distance(home, places[usize::from(tile)])).sum()
}
