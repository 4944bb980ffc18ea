//! Table files that a release wrote are loaded as they are, and give right answers.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tempfile::TempDir;
use tilepath::{Board, Goal, Options, Puzzle, Solver};

use crate::reference::{Boards, assert_replays, distances, search_until_it_uses, shape, shortest_length};

fn released(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/tables").join(name)).unwrap()
}

/// A solver whose folder holds one file.
struct Stored {
    solver: Solver,
    folder: TempDir,
}

impl Stored {
    fn new(name: &str, bytes: &[u8]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
        let file = fs::File::options().write(true).open(folder.path().join(name)).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        Self { solver: Solver::builder().table_dir(folder.path()).build(), folder }
    }

    /// A table that is built is also written, so an untouched folder shows that the file was loaded.
    fn assert_nothing_was_built(self) {
        let files = fs::read_dir(&self.folder).unwrap().map(|file| file.unwrap().path());
        let tables = files.filter(|path| path.extension().is_some_and(|extension| extension == "table"));
        let written: Vec<_> = tables.map(|path| path.metadata().unwrap().modified().unwrap()).collect();
        assert_eq!(written, [std::time::UNIX_EPOCH]);
    }

    fn assert_solves(&self, puzzle: &Puzzle, length: usize, heuristic: &str) {
        let solution =
            self.solver.solve(puzzle, &Options::new().require_optimal(true).time_limit(Duration::MAX));
        assert_eq!(solution.move_count(), Some(length), "{puzzle:?}");
        assert_replays(puzzle, &solution);
        assert!(length == 0 || solution.stats().heuristic() == heuristic, "{solution:?}");
    }

    fn assert_solves_walks(&self, goal: &Board, heuristic: &str) {
        let mut boards = Boards::seeded(1);
        for _ in 0..100 {
            let puzzle = boards.walked_from(goal, 60);
            self.assert_solves(&puzzle, shortest_length(&puzzle), heuristic);
        }
    }
}

#[test]
fn exact_tables_give_every_distance() {
    for (name, goal) in
        [("2x3-blank2-large.table", "1 0 2/3 4 5"), ("2x4-blank0-large.table", "1 2 3 4/5 6 7 0")]
    {
        let (stored, goal) = (Stored::new(name, &released(name)), goal.parse::<Board>().unwrap());
        stored.solver.load_large_tables(&goal).unwrap();
        for (tiles, distance) in distances(&goal) {
            let puzzle = Puzzle::new(Board::new(goal.shape(), &tiles).unwrap(), goal.clone()).unwrap();
            stored.assert_solves(&puzzle, distance, "exact table");
        }
        stored.assert_nothing_was_built();
    }
}

/// 3x4 has the index for up to 16 cells, and tables for each of two views. 5x5 has the other index, and its two
/// views share their tables.
#[test]
fn small_pattern_tables_give_shortest_solutions() {
    for (name, shape) in [("3x4-blank0-small.table", shape(4, 3)), ("5x5-blank0-small.table", shape(5, 5))] {
        let (stored, goal) = (Stored::new(name, &released(name)), Goal::Standard.board(shape));
        search_until_it_uses(&stored.solver, &goal, "small pattern tables");
        stored.assert_solves_walks(&goal, "small pattern tables");
        stored.assert_nothing_was_built();
    }
}

/// Large pattern files are too big to commit. They differ from small ones only in their tier and their groups,
/// and a file names its own groups, so a small file with its tier changed stands in.
#[test]
fn large_pattern_tables_are_read_with_the_groups_that_they_name() {
    let mut bytes = released("5x5-blank0-small.table");
    bytes[23] = 1;
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[16..]);
    bytes[8..16].copy_from_slice(&checksum.to_le_bytes());

    let (stored, goal) = (Stored::new("5x5-blank0-large.table", &bytes), Goal::Standard.board(shape(5, 5)));
    search_until_it_uses(&stored.solver, &goal, "large pattern tables");
    stored.assert_solves_walks(&goal, "large pattern tables");
}
