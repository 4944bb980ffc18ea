//! The public Rust API, checked against a breadth-first search that shares no code with it.

#[path = "../common/other_builder.rs"]
mod other_builder;

mod limits;
mod optimal;
mod reference;
mod stored_tables;
mod textbook;
