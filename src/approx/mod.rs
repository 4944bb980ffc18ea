//! Short solutions that are not proven shortest.

mod beam;
mod construct;
mod flow;
mod schedule;
mod score;
mod shorten;

pub(crate) use construct::construct;
pub(crate) use flow::Flow;
pub(crate) use schedule::Improver;
pub(crate) use shorten::shorten;
