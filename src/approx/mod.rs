//! Short solutions that are not proven shortest.

mod beam;
mod construct;
mod flow;
mod pattern;
mod schedule;
mod score;
mod shorten;
mod shortener;
mod smooth;
pub(crate) mod splice;
#[cfg(any(test, feature = "internals"))]
pub(crate) mod train;

pub(crate) use construct::construct;
pub(crate) use schedule::Improver;
use shorten::shorten;
pub(crate) use shortener::{Shortener, first_answer, shorten_solution};

/// Asked after every few microseconds of work whether a search may go on.
type Check<'a> = &'a mut dyn FnMut() -> Result<(), crate::budget::Limit>;
