//! Solves sliding-tile puzzles: any rectangle, any goal, and never a false claim of optimality.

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

mod approx;

mod solver;

mod store;

#[cfg(feature = "service")]
mod service;

#[cfg(feature = "service")]
mod grpc;

#[cfg(feature = "service")]
mod cli;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;

pub use budget::StopHandle;
pub use notation::NotationError;
pub use puzzle::{Board, BoardError, Convention, Direction, Goal, Moves, Puzzle, Shape};
pub use solver::{Algorithm, Options, Outcome, Solution, Solver, SolverBuilder, Stats};

#[cfg(feature = "service")]
#[doc(hidden)]
pub use cli::run as run_command_line;
