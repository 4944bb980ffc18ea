//! Short solutions that are not proven shortest.

mod construct;

pub(crate) use construct::construct;
