//! Solves sliding-tile puzzles: any rectangle, any goal, and never a false claim of optimality.
//!
//! ```
//! use tilepath::{Options, Outcome, Puzzle, Solver};
//!
//! let solver = Solver::new();
//! let puzzle = Puzzle::parse("12345678.", "123.46758")?;
//! let solution = solver.solve(&puzzle, &Options::new());
//!
//! assert_eq!(solution.outcome(), Outcome::Optimal);
//! assert_eq!(solution.move_count(), Some(3));
//!
//! // Every board on the way.
//! let mut board = puzzle.start().clone();
//! for &direction in solution.moves().unwrap().iter() {
//!     board.slide(direction);
//!     println!("{board}");
//! }
//! assert_eq!(&board, puzzle.goal());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! When no proof is in reach, the answer is the shortest solution found in time, with a proven bound:
//!
//! ```
//! use std::time::Duration;
//! use tilepath::{Goal, Options, Outcome, Puzzle, Shape, Solver};
//!
//! let start = Goal::BlankFirst.board(Shape::new(9, 9)?);
//! let options = Options::new().time_limit(Duration::from_millis(50));
//! let solution = Solver::new().solve(&Puzzle::with_goal(start, Goal::Standard), &options);
//!
//! assert_eq!(solution.outcome(), Outcome::Feasible);
//! assert!(solution.lower_bound() < solution.move_count());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game also has [`Solver::scramble`] for its levels, [`Solver::hint`] and [`Solver::verify`] for its players,
//! [`Solver::list_solutions`], and [`Solver::solve_with_progress`].
//!
//! The default feature `service` adds the `tilepath` command and its gRPC server. With
//! `default-features = false` the crate is the solver alone, and has no async runtime.

// The service and the command line are the only users of some crate-private items.
#![cfg_attr(not(feature = "service"), allow(unused))]

// In layer order: a module imports only from those above it.
mod puzzle;

mod notation;

mod budget;

mod sys;

mod table;

mod heuristic;

mod search;

mod proof;

mod approx;

mod solver;

mod store;

#[cfg(feature = "service")]
mod request;

#[cfg(feature = "service")]
mod service;

#[cfg(feature = "service")]
mod grpc;

#[cfg(feature = "service")]
mod cli;

#[cfg(any(test, feature = "internals"))]
#[doc(hidden)]
pub mod internals;

pub use budget::StopHandle;
pub use heuristic::NamedHeuristic;
pub use notation::NotationError;
pub use puzzle::{
    Board, BoardError, Convention, Direction, Goal, Metric, Moves, Puzzle, Shape, Slide, Target,
};
pub use solver::{
    Algorithm, Hint, Listing, Options, Outcome, ScrambleError, ScrambleOptions, Scrambles, Solution, Solver,
    SolverBuilder, Stats, Verdict, Verification, VerifyOptions,
};

#[cfg(feature = "service")]
#[doc(hidden)]
pub use cli::run as run_command_line;

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
