//! Times board text, hints, verdicts, solution lists and scrambles on one thread, with seeded boards.
//!
//! ```text
//! cargo bench --bench games -- [text] [3x3] [4x4] [long] [levels]
//! ```
//!
//! With no names it runs all five parts. The large 4x4 tables are kept in `TILEPATH_TABLE_DIR`, or without it
//! in Cargo's scratch folder; building them is not timed.

use std::env;
use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use tilepath::{
    Board, Convention, Direction, Goal, Moves, Options, Puzzle, ScrambleOptions, Solver, Verdict,
    VerifyOptions,
};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Part = fn(&Solver) -> Result;

const PARTS: [(&str, Part); 5] =
    [("text", text), ("3x3", small), ("4x4", large), ("long", long_attempt), ("levels", levels)];

fn main() -> Result {
    let names: Vec<String> = env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Some(unknown) = names.iter().find(|name| PARTS.iter().all(|(known, _)| known != name)) {
        return Err(format!("{unknown} is not one of text, 3x3, 4x4, long and levels").into());
    }
    let dir = env::var("TILEPATH_TABLE_DIR").unwrap_or_else(|_| env!("CARGO_TARGET_TMPDIR").into());
    let solver = Solver::builder().threads(1).table_dir(dir).build();
    let mut chosen =
        PARTS.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| wanted == name));
    chosen.try_for_each(|(_, part)| part(&solver))
}

/// The mean seconds of `work` over `items`. It must succeed on each.
fn mean<T>(items: impl IntoIterator<Item = T>, mut work: impl FnMut(T) -> bool) -> f64 {
    let started = Instant::now();
    let count = items.into_iter().map(|item| assert!(black_box(work(black_box(item))))).count();
    started.elapsed().as_secs_f64() / count as f64
}

fn report(name: &str, seconds: f64) {
    println!("{name:<48} {:>12.3} µs", seconds * 1e6);
}

/// Whether every best first move was found.
fn hint(solver: &Solver, puzzle: &Puzzle) -> bool {
    solver.hint(puzzle, &Options::new()).is_complete()
}

/// Whether `moves` solve the puzzle.
fn verify(solver: &Solver, puzzle: &Puzzle, moves: &str, compare: bool) -> bool {
    let check = solver.verify(puzzle, moves, &VerifyOptions::new().compare(compare));
    check.is_ok_and(|check| check.verdict() == Verdict::Solved)
}

/// Lists up to 100 shortest solutions. Returns how many exist, if all were counted.
fn list_solutions(solver: &Solver, puzzle: &Puzzle) -> Option<u64> {
    solver.list_solutions(puzzle, &Options::new(), Convention::Blank, 100).total()
}

/// Whether a board at `distance` was made within the default time limit.
fn scramble(solver: &Solver, goal: &Board, distance: usize, seed: u64) -> bool {
    let options = ScrambleOptions::new().seed(seed).distance(distance);
    solver.scramble(goal, &options).is_ok_and(|scrambles| scrambles.is_complete())
}

fn uniform(solver: &Solver, size: &str, count: u64) -> Result<Vec<Puzzle>> {
    let goal = Goal::Standard.board(size.parse()?);
    let puzzle = |seed| {
        let scrambles = solver.scramble(&goal, &ScrambleOptions::new().seed(seed))?;
        Ok(Puzzle::with_goal(scrambles.boards()[0].clone(), Goal::Standard))
    };
    (0..count).map(puzzle).collect()
}

fn text(solver: &Solver) -> Result {
    for (size, count) in [("3x3", 100_000), ("4x4", 100_000), ("100x100", 100)] {
        let puzzles = uniform(solver, size, count)?;
        let texts: Vec<String> = puzzles.iter().map(|puzzle| puzzle.start().to_string()).collect();
        let typed: Vec<String> =
            texts.iter().map(|text| format!("Board:\r\n{}", text.replace('/', "\r\n"))).collect();
        report(&format!("{size} print"), mean(&puzzles, |puzzle| !puzzle.start().to_string().is_empty()));
        report(&format!("{size} read, clean"), mean(&texts, |text| text.parse::<Board>().is_ok()));
        report(
            &format!("{size} read, with a title and CRLF"),
            mean(&typed, |text| text.parse::<Board>().is_ok()),
        );
    }
    Ok(())
}

fn small(solver: &Solver) -> Result {
    let puzzles = uniform(solver, "3x3", 10_000)?;
    let solve =
        |puzzle| solver.solve(puzzle, &Options::new()).moves().map(Moves::to_string).unwrap_or_default();
    let attempts: Vec<_> = puzzles.iter().map(|puzzle| (puzzle, solve(puzzle))).collect();
    report("3x3 hint", mean(&puzzles, |puzzle| hint(solver, puzzle)));
    report("3x3 verify", mean(&attempts, |(puzzle, moves)| verify(solver, puzzle, moves, false)));
    report("3x3 verify and compare", mean(&attempts, |(puzzle, moves)| verify(solver, puzzle, moves, true)));
    report("3x3 list", mean(&puzzles, |puzzle| list_solutions(solver, puzzle).is_some()));
    let hardest: Puzzle = "867254301".parse()?;
    report(
        "3x3 list, 40 solutions of 31 moves",
        mean(0..1000, |_| list_solutions(solver, &hardest) == Some(40)),
    );
    let at = |distance| mean(0..1000, |seed| scramble(solver, hardest.goal(), distance, seed));
    report("3x3 scramble, the slowest distance of 0 to 31", (0..=31).map(at).fold(0.0, f64::max));
    Ok(())
}

fn large(solver: &Solver) -> Result {
    let puzzles = uniform(solver, "4x4", 300)?;
    let goal = puzzles[0].goal();
    solver.load_large_tables(goal)?;
    report(
        "4x4 solve, for comparison",
        mean(&puzzles, |puzzle| solver.solve(puzzle, &Options::new()).moves().is_some()),
    );
    report("4x4 hint", mean(&puzzles, |puzzle| hint(solver, puzzle)));
    report("4x4 list", mean(&puzzles, |puzzle| list_solutions(solver, puzzle).is_some()));
    for (distance, count) in [(40, 100), (60, 100), (70, 5)] {
        let seconds = mean(0..count, |seed| scramble(solver, goal, distance, seed));
        report(&format!("4x4 scramble at distance {distance}"), seconds);
    }
    Ok(())
}

/// Its solver starts with no tables, and building them is timed.
fn levels(_: &Solver) -> Result {
    let (solver, goal) = (Solver::builder().threads(1).build(), Goal::Standard.board("5x5".parse()?));
    let made =
        |options: ScrambleOptions| solver.scramble(&goal, &options).ok().filter(|made| made.is_complete());
    let mut boards = Vec::new();
    let twenty = |seed| {
        let options =
            ScrambleOptions::new().seed(seed).distance(50).count(20).time_limit(Duration::from_secs(5));
        made(options).inspect(|made| boards.extend_from_slice(made.boards())).is_some()
    };
    let seconds = mean(0..5, twenty);
    let distance = |(cell, &tile): (usize, &u16)| {
        usize::from(tile)
            .checked_sub(1)
            .map_or(0, |home| (cell / 5).abs_diff(home / 5) + (cell % 5).abs_diff(home % 5))
    };
    let manhattan: usize =
        boards.iter().flat_map(|board| board.tiles().iter().enumerate().map(distance)).sum();
    report(&format!("twenty 5x5 at 50, {:.1} over Manhattan", 50.0 - manhattan as f64 / 100.0), seconds);
    let in_range =
        |seed| made(ScrambleOptions::new().seed(seed).min_distance(80).max_distance(110)).is_some();
    report("a 5x5 between 80 and 110", mean(0..1000, in_range));

    let (at_once, mut hints, started) = (Options::new().time_limit(Duration::ZERO), 0, Instant::now());
    for mut puzzle in uniform(&solver, "6x6", 10)? {
        while let [next, rest @ ..] = &solver.hint(&puzzle, &at_once).solution().moves().ok_or("no plan")?[..]
        {
            let mut board = puzzle.start().clone();
            board.slide(*next);
            puzzle = Puzzle::with_goal(board, Goal::Standard).with_known_solution(rest.to_vec().into())?;
            hints += 1;
        }
    }
    report("6x6 hint with its plan, at limit 0", started.elapsed().as_secs_f64() / f64::from(hints));
    Ok(())
}

/// A random walk on 100x100, so that no branch predictor learns the moves.
fn long_attempt(solver: &Solver) -> Result {
    const WAYS: [Direction; 4] = [Direction::Down, Direction::Left, Direction::Right, Direction::Up];
    let start = Goal::Standard.board("100x100".parse()?);
    let (mut end, mut state) = (start.clone(), 1u64);
    let draws = std::iter::repeat_with(|| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        WAYS[(state >> 62) as usize]
    });
    let slides: Vec<_> = draws.filter_map(|way| Some((way, end.slide(way)?))).take(3_000_000).collect();
    let puzzle = Puzzle::new(start, end)?;
    let forms: [(&str, String); 3] = [
        ("letters", slides.iter().map(|(way, _)| way.letter()).collect()),
        ("spaced letters", slides.iter().flat_map(|(way, _)| [way.letter(), ' ']).collect()),
        ("tile numbers", slides.iter().map(|(_, tile)| tile.to_string() + " ").collect()),
    ];
    for (name, moves) in forms {
        report(
            &format!("verify 3,000,000 moves as {name}"),
            mean(0..5, |_| verify(solver, &puzzle, &moves, false)),
        );
    }
    Ok(())
}
