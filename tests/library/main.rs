//! The public Rust API, checked against a breadth-first search that shares no code with it.

mod limits;
mod optimal;
mod reference;
mod stored_tables;
