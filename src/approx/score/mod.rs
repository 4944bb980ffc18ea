//! The learned score that ranks the boards of a beam. It may overestimate, and so never gives a bound.

mod built_in;
mod grid;
mod memo;
pub(super) mod model;
pub(super) mod pattern;
mod tables;
#[cfg(test)]
mod tests;

#[cfg(test)]
pub(super) use built_in::model_for;
pub(super) use built_in::model_of;
pub(super) use grid::{Code, EncodedMove, Encoding};
pub(super) use memo::Memo;
pub(super) use tables::Score;
