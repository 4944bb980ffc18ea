//! The table folder, as a library user sees it.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use tilepath::{Board, Goal, Options, Outcome, Puzzle, Solver};

use crate::reference::{Boards, search_until_it_uses, shape};

fn goal() -> Board {
    Goal::Standard.board(shape(7, 2))
}

const SMALL: &str = "small pattern tables";
const LARGE: &str = "large pattern tables";

/// The lengths of some hard boards, from a new solver that has come to use `heuristic`.
#[track_caller]
fn solve_with(dir: &Path, heuristic: &str) -> Vec<usize> {
    let (solver, mut boards) = (Solver::builder().table_dir(dir).build(), Boards::seeded(1));
    search_until_it_uses(&solver, &goal(), heuristic);
    let options = Options::new().algorithm(tilepath::Algorithm::IdaStar).time_limit(Duration::MAX);
    let solutions: Vec<_> = (0..6).map(|_| solver.solve(&boards.toward(&goal()), &options)).collect();
    assert!(solutions.iter().all(|solution| solution.stats().heuristic() == heuristic), "{solutions:?}");
    solutions.iter().map(|solution| solution.move_count().unwrap()).collect()
}

#[test]
fn small_tables_are_cached_and_rebuilt_when_damaged() {
    let dir = tempfile::tempdir().unwrap();
    let lengths = solve_with(dir.path(), SMALL);
    let file = dir.path().join("2x7-blank0-small.table");
    let whole = fs::read(&file).unwrap();

    fs::write(&file, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(solve_with(dir.path(), SMALL), lengths);
    assert!(fs::read(&file).unwrap() == whole);
    assert!(!dir.path().join("2x7-blank0-large.table").exists(), "a search never builds large tables");
}

#[test]
fn a_damaged_large_table_gives_way_to_a_small_one() {
    let dir = tempfile::tempdir().unwrap();
    Solver::builder().table_dir(dir.path()).build().load_large_tables(&goal()).unwrap();
    let lengths = solve_with(dir.path(), LARGE);

    // In a folder of its own, the damaged table is the cheapest to fetch, and so is tried first.
    let (damaged, name) = (tempfile::tempdir().unwrap(), "2x7-blank0-large.table");
    let mut bytes = fs::read(dir.path().join(name)).unwrap();
    bytes[100_000] ^= 1;
    fs::write(damaged.path().join(name), bytes).unwrap();
    assert_eq!(solve_with(damaged.path(), SMALL), lengths);
}

#[test]
fn a_folder_that_cannot_be_made_leaves_tables_in_memory() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let solver = Solver::builder().table_dir(not_a_folder.path().join("tables")).build();
    search_until_it_uses(&solver, &goal(), SMALL);
}

#[test]
fn an_easy_board_touches_no_file() {
    let puzzle = Boards::seeded(2).walked(shape(4, 4), 20);
    // A search that a busy machine holds up pays toward tables as a hard one does, so only a quick run counts.
    let quick_run = (0..100).find_map(|_| {
        let (dir, started) = (tempfile::tempdir().unwrap(), Instant::now());
        let solution = Solver::builder().table_dir(dir.path()).build().solve(&puzzle, &Options::new());
        (started.elapsed() < Duration::from_millis(30)).then_some((dir, solution))
    });
    let (dir, solution) = quick_run.expect("an easy board never waits for tables");
    assert_eq!(
        (solution.outcome(), solution.stats().heuristic()),
        (Outcome::Optimal, "Manhattan distance with linear conflict")
    );
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 0);
}

#[test]
fn a_size_without_tables_is_refused() {
    let error = Solver::new().load_large_tables(&Goal::Standard.board(shape(6, 6))).unwrap_err();
    assert!(error.to_string().starts_with("6x6 has no tables"));
}

#[test]
fn easy_boards_are_solved_while_a_build_is_held_up_and_the_build_outlives_its_call() {
    let dir = tempfile::tempdir().unwrap();
    let other_builder = crate::other_builder::holding(&dir.path().join("2x7-blank0-small.lock"));
    let solver = Solver::builder().table_dir(dir.path()).build();
    let proof = |limit| Options::new().algorithm(tilepath::Algorithm::IdaStar).time_limit(limit);
    let reversed = Puzzle::parse("0 13 12 11 10 9 8/7 6 5 4 3 2 1", "standard").unwrap();
    assert_eq!(solver.solve(&reversed, &proof(Duration::from_secs(1))).outcome(), Outcome::LimitReached);

    let easy = Puzzle::parse("8 1 2 3 4 5 6/9 10 11 12 0 13 7", "standard").unwrap();
    assert_eq!(solver.solve(&easy, &proof(Duration::from_secs(60))).outcome(), Outcome::Optimal);

    drop(other_builder);
    let file = dir.path().join("2x7-blank0-small.table");
    let is_built = (0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        file.exists()
    });
    assert!(is_built);
}

#[test]
fn two_builders_at_once_leave_one_good_file() {
    let dir = tempfile::tempdir().unwrap();
    let lengths = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| solve_with(dir.path(), SMALL))).map(|builder| builder.join().unwrap())
    });
    assert_eq!(lengths[0], lengths[1]);
    let file = dir.path().join("2x7-blank0-small.table");
    let written = fs::metadata(&file).unwrap().modified().unwrap();
    assert_eq!(solve_with(dir.path(), SMALL), lengths[0]);
    assert_eq!(fs::metadata(&file).unwrap().modified().unwrap(), written, "it was not built again");
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 2, "the table and its lock");
}
