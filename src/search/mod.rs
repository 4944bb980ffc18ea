//! Searches for a solution within a bound. Each knows a `Heuristic`, not which one.

mod astar;
mod bfs;
mod counting;
mod depth_first;
mod frame;
mod ida;
mod interface;
mod leads;
mod legal;
mod numberings;
mod paths;
mod sample;
mod split;
mod stack;
mod team;
mod textbook;
mod tree;

pub(crate) use astar::a_star;
pub(crate) use bfs::breadth_first;
pub(crate) use counting::{Count, count};
pub(crate) use ida::{by_crossings, ida_star};
pub(crate) use interface::{Census, Ending, NodeCount, Quota, Search};
pub(crate) use numberings::every_numbering;
pub(crate) use paths::Backlog;
pub(crate) use textbook::{Textbook, Weight};
