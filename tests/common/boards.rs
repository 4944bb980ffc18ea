//! Boards and moves for tests, made and checked without any of the crate's own code.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::client::{pb, solving};

/// The standard goal.
pub fn solved(width: i32, height: i32) -> pb::Board {
    pb::Board { width, height, tiles: (1..width * height).chain([0]).collect(), ..Default::default() }
}

fn blank(board: &pb::Board) -> i32 {
    board.tiles.iter().position(|&tile| tile == 0).unwrap() as i32
}

/// Moves the blank from its cell, and returns its new one. `None` for a move off the board.
fn slide(board: &mut pb::Board, blank: i32, letter: u8) -> Option<i32> {
    let (row, column) = (blank / board.width, blank % board.width);
    let (row, column) = match letter {
        b'U' => (row - 1, column),
        b'D' => (row + 1, column),
        b'L' => (row, column - 1),
        b'R' => (row, column + 1),
        _ => panic!("{letter} is not a move"),
    };
    let next = row * board.width + column;
    ((0..board.height).contains(&row) && (0..board.width).contains(&column)).then(|| {
        board.tiles.swap(blank as usize, next as usize);
        next
    })
}

/// `board` after up to `moves` random moves.
pub fn walked(mut board: pb::Board, moves: usize, seed: u64) -> pb::Board {
    let (mut random, mut cell) = (ChaCha8Rng::seed_from_u64(seed), blank(&board));
    for _ in 0..moves {
        cell = slide(&mut board, cell, b"UDLR"[random.next_u32() as usize % 4]).unwrap_or(cell);
    }
    board
}

/// A well-mixed board that can reach the standard goal.
pub fn mixed(width: i32, height: i32, seed: u64) -> pb::Board {
    walked(solved(width, height), 1000 * (width * height) as usize, seed)
}

/// A 5x5 proof that takes hours, and so runs for all of `limit`.
pub fn endless_proof(limit: Duration) -> pb::SolveRequest {
    let tiles = (0..25).rev().collect();
    solving(pb::Board { tiles, ..solved(5, 5) }).proven().within(limit)
}

/// Whether `moves` are legal from `start`, and end at `goal`.
pub fn lead_to(moves: &str, start: &pb::Board, goal: &pb::Board) -> bool {
    let mut board = start.clone();
    moves.bytes().try_fold(blank(start), |cell, letter| slide(&mut board, cell, letter)).is_some()
        && board.tiles == goal.tiles
}

/// Checks a solution against the boards in its own response, and the contract's table of outcomes.
pub fn assert_solves(answer: &pb::SolveResponse) {
    assert!(
        lead_to(&answer.moves, answer.start.as_ref().unwrap(), answer.goal.as_ref().unwrap()),
        "{answer:?}"
    );
    assert_eq!(answer.move_count, Some(answer.moves.len() as i32));
    match answer.outcome() {
        pb::Outcome::Optimal => assert_eq!(answer.lower_bound, answer.move_count),
        pb::Outcome::Feasible => assert!(answer.lower_bound.unwrap() < answer.move_count.unwrap()),
        other => panic!("{other:?} is not a solution"),
    }
}

/// The distance to `goal` of every board that can reach it, by breadth-first search.
pub fn distances(goal: &pb::Board) -> HashMap<Vec<i32>, i32> {
    let mut distances = HashMap::from([(goal.tiles.clone(), 0)]);
    let mut queue = VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        for letter in *b"UDLR" {
            let mut next = board.clone();
            if slide(&mut next, blank(&board), letter).is_some() && !distances.contains_key(&next.tiles) {
                distances.insert(next.tiles.clone(), distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    distances
}
