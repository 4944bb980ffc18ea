//! Hints, lists, verdicts and scrambles, against searches that share no code with the solver.

mod known;
mod scrambles;
mod shortest;
mod variants;
mod verdicts;

use std::collections::HashMap;
use std::time::Duration;

use super::*;
use crate::budget::StopHandle;
use crate::puzzle::{Convention, Direction, Goal, Random};

fn shape(text: &str) -> Shape {
    text.parse().unwrap()
}

fn unhurried() -> Options {
    Options::new().time_limit(Duration::MAX)
}

fn stopped() -> Options {
    let handle = StopHandle::new();
    handle.stop();
    unhurried().stop_handle(handle)
}

fn neighbours(board: &Board) -> impl Iterator<Item = (Direction, Board)> {
    Direction::ALL.into_iter().filter_map(|direction| {
        let mut next = board.clone();
        next.slide(direction).map(|_| (direction, next))
    })
}

/// The distance of every board within `depth` moves of `goal`.
fn distances(goal: &Board, depth: usize) -> HashMap<Board, usize> {
    let (mut distances, mut level) = (HashMap::from([(goal.clone(), 0)]), vec![goal.clone()]);
    for distance in 1..=depth {
        let next = level.iter().flat_map(neighbours).map(|(_, board)| board);
        level = next
            .filter(|board| {
                !distances.contains_key(board) && distances.insert(board.clone(), distance).is_none()
            })
            .collect();
    }
    distances
}
