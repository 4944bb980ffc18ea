//! Whole-process times of the `tilepath` command, from its start to its exit.
//!
//! `cargo bench --bench process [-- BOARDS.tsv]`
//!
//! The boards are seeded scrambles; a file with a `start` column, and perhaps `goal`, takes the place of the
//! uniform 4x4 ones. To time large tables too, set `TILEPATH_TABLE_DIR` to a folder that has them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// A start and a goal.
type Puzzle = [String; 2];

/// A batch is timed this often, and the best time counts, since other work only ever slows it.
const BATCH_RUNS: usize = 3;

fn main() {
    let file = std::env::args().skip(1).find(|argument| !argument.starts_with("--"));
    let (cached, large) = (scratch(), std::env::var_os("TILEPATH_TABLE_DIR").map(PathBuf::from));
    let easy = to_standard(scramble("--size 4x4 --count 50 --distance 20"));
    let hard =
        file.map_or_else(|| to_standard(scramble("--size 4x4 --count 200")), |file| read_boards(&file));

    println!("{:<52}{:>10}{:>10}{:>10}", "tilepath solve, ms", "median", "mean", "slowest");
    let boards = scramble("--size 3x3 --count 10000");
    let pairs: Vec<Puzzle> = boards.chunks(2).map(|pair| [pair[0].clone(), pair[1].clone()]).collect();
    let farthest = to_standard(vec!["867254301".into(); 50]);
    time_each("3x3, uniform, random goals", &pairs[..200], None);
    time_each("3x3, 31 moves", &farthest, None);
    time_each("4x4, 20 moves, empty table folder", &easy, None);
    time_each("4x4, hard, empty table folder", &hard[..hard.len().min(20)], None);
    let few_hard = &hard[..hard.len().min(30)];
    time_batch(few_hard, 1, "1", cached.path());
    time_each("4x4, 20 moves, small tables cached", &easy, Some(cached.path()));
    time_each("4x4, hard, small tables cached", few_hard, Some(cached.path()));
    if let Some(large) = &large {
        time_each("4x4, 20 moves, TILEPATH_TABLE_DIR", &easy, Some(large));
        time_each("4x4, hard, TILEPATH_TABLE_DIR", few_hard, Some(large));
    }

    println!(
        "\n{:<42}{:>10}{:>10}{:>10}{:>10}",
        "tilepath batch, µs a board", "solving", "1 thread", "2 threads", "speed-up"
    );
    compare_threads("3x3, uniform, random goals", &pairs, 100, cached.path());
    compare_threads("4x4, hard, small tables cached", &hard, 1, cached.path());
    if let Some(large) = &large {
        compare_threads("4x4, hard, TILEPATH_TABLE_DIR", &hard, 40, large);
    }
}

fn scratch() -> TempDir {
    TempDir::new().expect("a scratch folder")
}

fn tilepath(table_dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilepath"));
    command.env("TILEPATH_TABLE_DIR", table_dir).stdin(Stdio::null());
    command
}

fn scramble(flags: &str) -> Vec<String> {
    let output = tilepath(scratch().path()).args(["scramble", "--seed", "1"]).args(flags.split(' ')).output();
    let output = output.expect("tilepath starts");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).lines().map(Into::into).collect()
}

fn to_standard(starts: Vec<String>) -> Vec<Puzzle> {
    starts.into_iter().map(|start| [start, "standard".into()]).collect()
}

fn read_boards(path: &str) -> Vec<Puzzle> {
    let text = fs::read_to_string(path).expect("the board file is readable");
    let mut rows = text.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().expect("the board file has a header");
    let column = |name| header.iter().position(|&cell| cell == name);
    let (start, goal) = (column("start").expect("the board file has a start column"), column("goal"));
    rows.map(|row| [row[start].into(), goal.map_or("standard", |goal| row[goal]).into()]).collect()
}

fn time(command: &mut Command) -> Duration {
    let started = Instant::now();
    let status = command.status().expect("tilepath starts");
    assert!(status.success(), "{command:?}: {status}");
    started.elapsed()
}

/// Runs one process for each puzzle. Without `table_dir`, each gets an empty folder of its own.
fn time_each(name: &str, puzzles: &[Puzzle], table_dir: Option<&Path>) {
    let solve = |puzzle| {
        let empty = scratch();
        let mut command = tilepath(table_dir.unwrap_or(empty.path()));
        time(command.arg("solve").args(puzzle).stdout(Stdio::null())).as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = puzzles.iter().map(solve).collect();
    times.sort_by(f64::total_cmp);
    let mean = times.iter().sum::<f64>() / times.len() as f64;
    println!("{name:<52}{:>10.1}{mean:>10.1}{:>10.1}", times[times.len() / 2], times[times.len() - 1]);
}

/// The process's time, and the sum of its `seconds` column.
fn time_batch(puzzles: &[Puzzle], copies: usize, threads: &str, table_dir: &Path) -> (f64, f64) {
    let folder = scratch();
    let (boards, answers) = (folder.path().join("boards.tsv"), folder.path().join("answers.tsv"));
    let rows: String = puzzles.iter().map(|puzzle| puzzle.join("\t") + "\n").collect();
    fs::write(&boards, format!("start\tgoal\n{}", rows.repeat(copies))).expect("room for the boards");
    let output = File::create(&answers).expect("room for the answers");
    let elapsed =
        time(tilepath(table_dir).arg("batch").arg(&boards).args(["--threads", threads]).stdout(output));

    let answers = fs::read_to_string(answers).expect("the answers are text");
    let seconds = answers.lines().skip(1).map(|line| line.split('\t').nth(5)?.parse::<f64>().ok());
    (elapsed.as_secs_f64(), seconds.sum::<Option<f64>>().expect("each answer has its seconds"))
}

fn compare_threads(name: &str, puzzles: &[Puzzle], copies: usize, table_dir: &Path) {
    let best = |threads| {
        let runs = (0..BATCH_RUNS).map(|_| time_batch(puzzles, copies, threads, table_dir));
        runs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a run")
    };
    let ((one, solving), (two, _)) = (best("1"), best("2"));
    let [solving, one, two] =
        [solving, one, two].map(|seconds| seconds * 1e6 / (puzzles.len() * copies) as f64);
    println!("{name:<42}{solving:>10.2}{one:>10.2}{two:>10.2}{:>10.2}", one / two);
}
