//! Plain values, valid by construction: shapes, boards, moves, goals and puzzles.

mod board;
mod error;
mod goal;
mod moves;
mod pair;
mod problem;
mod scramble;
mod shape;
mod solvability;
mod symmetry;

pub(crate) use board::Tiles;
pub use board::{Board, Slide};
pub use error::BoardError;
pub use goal::Goal;
pub use moves::{Convention, Direction, Moves};
pub use pair::Puzzle;
pub(crate) use problem::{Layout, Problem};
pub(crate) use scramble::Random;
pub use shape::Shape;
pub(crate) use symmetry::Symmetry;
