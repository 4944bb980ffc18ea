//! Plain values, valid by construction: shapes, boards, moves, metrics, targets and puzzles.

mod board;
mod colouring;
mod error;
mod goal;
mod instance;
mod metric;
mod moves;
mod pair;
mod pattern;
mod problem;
#[cfg(test)]
pub(crate) mod samples;
mod scramble;
mod shape;
mod solvability;
mod symmetry;
mod target;

pub(crate) use board::Tiles;
pub use board::{Board, Slide};
pub(crate) use colouring::Colouring;
pub use error::BoardError;
pub use goal::Goal;
pub(crate) use instance::{Form, Instance};
pub(crate) use metric::Lengths;
pub use metric::Metric;
pub(crate) use moves::undone;
pub use moves::{Convention, Direction, Moves};
pub use pair::Puzzle;
pub(crate) use pattern::PatternProblem;
pub(crate) use problem::{Layout, Problem};
pub(crate) use scramble::{Random, onward_moves};
pub use shape::Shape;
pub(crate) use symmetry::Symmetry;
pub use target::Target;
