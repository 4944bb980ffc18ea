//! What must hold for any input. Each function panics if it does not.

use std::fmt::Display;

use xxhash_rust::xxh3::xxh3_64;

#[cfg(feature = "service")]
use crate::cli::read_batch_rows;
use crate::heuristic::AnyHeuristic;
use crate::notation::{Context, read_board, read_lone_goal, read_puzzle};
use crate::sys::Pages;
use crate::table::{Header, TableSet};
use crate::{Convention, Goal, Metric, Puzzle, Shape, Solver, Target, Verdict, VerifyOptions};

/// Whatever is read prints and reads back the same, and a lone board is the same in every role.
pub fn board_text(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    checked(text.parse::<Shape>());
    checked(text.parse::<Goal>());
    if let Some(target) = checked(text.parse::<Target>()) {
        assert_eq!(target.to_string().parse(), Ok(target));
    }
    if let Some(puzzle) = checked(read_puzzle(&text, Context { size: None, blank: Some(3) }, None)) {
        assert_eq!(format!("{}\n{}", puzzle.start(), puzzle.target()).parse(), Ok(puzzle));
    }
    for size in [None, Shape::new(2, 1).ok(), Shape::new(3, 2).ok()] {
        if let Some(puzzle) = checked(read_puzzle(&text, size, None)) {
            assert!(size.is_none_or(|size| size == puzzle.shape()));
            assert_eq!(format!("{}\n{}", puzzle.start(), puzzle.target()).parse(), Ok(puzzle));
        }
        if let Some(board) = checked(read_board(&text, size)) {
            assert_eq!(board.to_string().parse().as_ref(), Ok(&board));
            // Whether the size is known can decide if a `#` is the blank, and if `-1` is a blank or both of two cells.
            let is_doubtful = text.contains('#') || (board.shape().cells() == 2 && text.contains("-1"));
            let goal = checked(read_lone_goal(&text, Some(board.shape())));
            assert!(is_doubtful || goal.is_none_or(|goal| goal == board.into()));
        }
    }
}

/// Moves are refused or played, and the verdict agrees with where they end.
pub fn move_text(bytes: &[u8]) {
    let (text, solver) = (String::from_utf8_lossy(bytes), Solver::builder().threads(1).build());
    for (puzzle, convention, metric) in [
        ("1234.5786", Convention::Blank, Metric::SingleTile),
        ("1 2 3 4/5 0 7 8/9 6 10 11", Convention::Tile, Metric::SingleTile),
        ("1 1 2/0 2 3 -> 1 1 2/2 3 0", Convention::Blank, Metric::MultiTile),
    ] {
        let puzzle: Puzzle = puzzle.parse().expect("a valid puzzle");
        let options = VerifyOptions::new().convention(convention).metric(metric);
        let Some(verification) = checked(solver.verify(&puzzle, &text, &options)) else { continue };
        assert_is_a_message(&verification.explanation);
        match verification.illegal_move {
            Some(number) => assert!((1..=verification.move_count).contains(&number)),
            None => assert_eq!(verification.verdict == Verdict::Solved, verification.end == *puzzle.goal()),
        }
    }
}

/// A batch file gives the same rows whether it arrives whole or in pieces.
#[cfg(feature = "service")]
pub fn batch_file(bytes: &[u8]) {
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let flags = bytes.len();
    assert_eq!(read_batch_rows(bytes, flags), read_batch_rows(std::io::Read::chain(first, second), flags));
}

/// A table file is refused or loaded. Its checksum is put right first, or nothing would get past that.
pub fn table_header(bytes: &[u8]) {
    if checked(Header::read(bytes)).is_none() {
        return;
    }
    let mut image = Pages::zeroed(bytes.len()).expect("memory for a small file");
    image.copy_from_slice(bytes);
    image[8..16].copy_from_slice(&xxh3_64(&bytes[16..]).to_le_bytes());
    if let Some(tables) = checked(TableSet::from_image(image)) {
        let layout = tables.header().id.layout();
        let heuristic = AnyHeuristic::of_tables(tables.into(), layout);
        assert_eq!(heuristic.tables().map(|tables| tables.image().len()), Some(bytes.len()));
    }
}

fn checked<T>(result: Result<T, impl Display>) -> Option<T> {
    result.inspect_err(|error| assert_is_a_message(&error.to_string())).ok()
}

/// One short line, whatever the input was.
fn assert_is_a_message(message: &str) {
    assert!(message.len() < 600 && !message.contains(char::is_control), "{message:?}");
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::puzzle::Random;

    /// The short form of fuzzing: each seed file, and seeded changes of its bytes. A target checks little of an
    /// input that is refused, so some seed must be valid.
    fn check_seeds(name: &str, target: fn(&[u8]), is_valid: fn(&[u8]) -> bool) {
        let folder = format!("{}/fuzz/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
        let seeds: Vec<_> =
            fs::read_dir(folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
        assert!(seeds.iter().any(|seed| is_valid(seed)), "no seed of {name} is valid");
        for seed in seeds {
            let mut random = Random::new(1);
            for changes in (0..4).cycle().take(400) {
                let mut bytes = seed.clone();
                for _ in 0..changes {
                    bytes[random.below(seed.len())] = seed[random.below(seed.len())] ^ random.below(2) as u8;
                }
                target(&bytes);
            }
        }
    }

    #[test]
    fn the_seeds_and_their_neighbours_pass() {
        check_seeds("board_text", board_text, |seed| String::from_utf8_lossy(seed).parse::<Puzzle>().is_ok());
        check_seeds("move_text", move_text, |seed| {
            String::from_utf8_lossy(seed).parse::<crate::Moves>().is_ok()
        });
        check_seeds("table_header", table_header, |seed| Header::read(seed).is_ok());
        #[cfg(feature = "service")]
        check_seeds("batch_file", batch_file, |seed| {
            read_batch_rows(seed, 0).is_ok_and(|rows| !rows.is_empty())
        });
    }
}
