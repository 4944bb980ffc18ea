//! What this repository's benchmarks and fuzz targets need of private code. None of it is a stable API.

pub mod fuzz;

pub use crate::approx::splice::train::train_on_walks;
pub use crate::approx::train::{Progress, RECIPES, Recipe, SUBJECTS, Subject};
