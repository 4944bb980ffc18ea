//! Measures puzzles with twins and free cells, and 3x3 in the multi-tile metric, on one thread with seeded boards.
//!
//! ```text
//! cargo bench --bench patterns -- [CASE]... [--count N]
//! ```
//!
//! With no names it runs every case of `CASES`. Each has a new solver with no table folder, so its times include the
//! tables that it builds.

use std::env;
use std::error::Error;
use std::time::{Duration, Instant};

use tilepath::{Board, Goal, Metric, Options, Outcome, Puzzle, ScrambleOptions, Shape, Solver, Target};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
/// Takes the number of boards, and returns its figures.
type Case = fn(&Solver, usize) -> Result<String>;

/// Each with its usual number of boards.
const CASES: [(&str, usize, Case); 9] = [
    ("3x3-patterns", 200, |solver, count| prove(solver, &small_patterns(solver, count)?)),
    ("3x3-multi", 10_000, small_multi_tile),
    ("4x4-top-row", 100, |solver, count| prove_uniform(solver, Goal::TopRow.target(square(4)?), count)),
    ("4x4-fringe", 100, |solver, count| prove_uniform(solver, Goal::Fringe.target(square(4)?), count)),
    ("4x4-rows", 100, |solver, count| prove_uniform(solver, painted(4, |row, _| row)?, count)),
    ("5x5-top-row", 20, |solver, count| prove_uniform(solver, Goal::TopRow.target(square(5)?), count)),
    ("5x5-pairs", 10, three_pairs),
    ("20x20-quadrants", 10, |solver, count| {
        against_bound(solver, painted(20, |row, column| row / 10 * 2 + column / 10)?, count)
    }),
    ("20x20-bands", 10, |solver, count| against_bound(solver, painted(20, |row, _| row / 5)?, count)),
];

fn main() -> Result {
    let (mut words, mut names, mut count) = (env::args().skip(1), Vec::new(), None);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--bench" => {}
            "--count" => count = Some(words.next().ok_or("--count needs a number")?.parse()?),
            name if CASES.iter().any(|case| case.0 == name) => names.push(word),
            _ => return Err(format!("{word} is not one of {}", CASES.map(|case| case.0).join(", ")).into()),
        }
    }
    for (name, usual_count, case) in CASES {
        if names.is_empty() || names.iter().any(|wanted| wanted == name) {
            let count = count.unwrap_or(usual_count);
            println!("{name:<16} {count:>6} boards  {}", case(&Solver::builder().threads(1).build(), count)?);
        }
    }
    Ok(())
}

fn square(side: usize) -> Result<Shape> {
    Ok(Shape::new(side, side)?)
}

/// A square whose cells have these colours, by row and column, but for the blank in the last.
fn painted(side: usize, colour: fn(usize, usize) -> usize) -> Result<Target> {
    let tiles = (0..side * side - 1).map(|cell| 1 + colour(cell / side, cell % side) as u16);
    Ok(Board::with_twins(square(side)?, &Vec::from_iter(tiles.chain([0])))?.into())
}

fn uniform(solver: &Solver, target: &Target, count: usize, seed: u64) -> Result<Vec<Puzzle>> {
    let scrambles = solver.scramble_for(target, &ScrambleOptions::new().count(count).seed(seed))?;
    scrambles.boards().iter().map(|start| Ok(Puzzle::with_target(start.clone(), target.clone())?)).collect()
}

/// The tiles of a seeded board, which serve as a shuffle.
fn shuffle(solver: &Solver, shape: Shape, seed: u64) -> Result<Vec<u16>> {
    Ok(uniform(solver, &Goal::Standard.target(shape), 1, seed)?[0].start().tiles().to_vec())
}

/// Each has a target of its own, with two to eight colours and up to four free cells.
fn small_patterns(solver: &Solver, count: usize) -> Result<Vec<Puzzle>> {
    let (shape, mut puzzles) = (square(3)?, Vec::new());
    for seed in 0..count as u64 {
        let (colours, free) = (2 + (seed % 7) as u16, (seed % 5) as u16);
        let paint = |tile: u16| if tile == 0 { 0 } else { 1 + tile % colours };
        let cells = shuffle(solver, shape, 2 * seed)?.into_iter().zip(shuffle(solver, shape, 2 * seed + 1)?);
        let cells = Vec::from_iter(cells.map(|(tile, rank)| (rank >= free).then(|| paint(tile))));
        puzzles.extend(uniform(solver, &Target::new(shape, &cells)?, 1, seed)?);
    }
    Ok(puzzles)
}

/// The mean and the worst seconds of a proof, and the mean length.
fn time_proofs(solver: &Solver, puzzles: &[Puzzle], metric: Metric) -> Result<[f64; 3]> {
    let options = Options::new().metric(metric).require_optimal(true).time_limit(Duration::from_secs(60));
    let (mut total, mut worst, mut moves) = (0.0, 0.0, 0);
    for puzzle in puzzles {
        let started = Instant::now();
        let solution = solver.solve(puzzle, &options);
        let seconds = started.elapsed().as_secs_f64();
        if solution.outcome() != Outcome::Optimal {
            return Err(format!("not proven: {puzzle:?}").into());
        }
        (total, worst) = (total + seconds, seconds.max(worst));
        moves += solution.move_count().unwrap_or(0);
    }
    Ok([total / puzzles.len() as f64, worst, moves as f64 / puzzles.len() as f64])
}

fn prove(solver: &Solver, puzzles: &[Puzzle]) -> Result<String> {
    let [mean, worst, moves] = time_proofs(solver, puzzles, Metric::SingleTile)?;
    Ok(format!("proven in {:.2} ms on average, {:.2} ms at worst; {moves:.1} moves", mean * 1e3, worst * 1e3))
}

fn prove_uniform(solver: &Solver, target: Target, count: usize) -> Result<String> {
    prove(solver, &uniform(solver, &target, count, 1)?)
}

/// The second round has its tables.
fn small_multi_tile(solver: &Solver, count: usize) -> Result<String> {
    let puzzles = uniform(solver, &Goal::Standard.target(square(3)?), count, 1)?;
    let [_, cold, _] = time_proofs(solver, &puzzles, Metric::MultiTile)?;
    let [mean, worst, moves] = time_proofs(solver, &puzzles, Metric::MultiTile)?.map(|figure| figure * 1e6);
    let (cold, moves) = (cold * 1e3, moves / 1e6);
    Ok(format!("{mean:.2} µs a board, {worst:.0} µs at worst, {cold:.1} ms with no table; {moves:.1} moves"))
}

/// The length and the bound after one second. `None` if the puzzle is unsolvable.
fn in_a_second(solver: &Solver, puzzle: &Puzzle) -> Option<(usize, usize)> {
    let solution = solver.solve(puzzle, &Options::new().time_limit(Duration::from_secs(1)));
    solution.move_count().zip(solution.lower_bound())
}

fn against_bound(solver: &Solver, target: Target, count: usize) -> Result<String> {
    let (mut moves, mut bounds, mut worst) = (0.0, 0.0, 0.0);
    for puzzle in uniform(solver, &target, count, 1)? {
        let (length, bound) = in_a_second(solver, &puzzle).ok_or("no answer")?;
        (moves, bounds) = (moves + length as f64, bounds + bound as f64);
        worst = (length as f64 / bound as f64).max(worst);
    }
    Ok(format!(
        "{:.0} moves in 1 s: {:.2} times the bound, {worst:.2} at worst",
        moves / count as f64,
        moves / bounds
    ))
}

/// Each board has other pairs, and is compared with the best of its numberings at one second each.
fn three_pairs(solver: &Solver, count: usize) -> Result<String> {
    let (shape, mut with_twins, mut numbered) = (square(5)?, 0, 0);
    for (puzzle, seed) in uniform(solver, &Goal::Standard.target(shape), count, 1)?.iter().zip(2..) {
        let tiles =
            Vec::from_iter(shuffle(solver, shape, seed)?.into_iter().filter(|&tile| tile != 0).take(6));
        // Renames each tile of a pair by its index in `tiles`.
        let renamed = |board: &Board, rename: &dyn Fn(usize) -> usize| {
            let name =
                |tile: &u16| tiles.iter().position(|it| it == tile).map_or(*tile, |it| tiles[rename(it)]);
            Board::with_twins(shape, &Vec::from_iter(board.tiles().iter().map(name)))
        };
        let [start, goal] = [puzzle.start(), puzzle.goal()].map(|board| renamed(board, &|index| index & !1));
        with_twins += in_a_second(solver, &Puzzle::new(start?, goal?)?).ok_or("no answer")?.0;
        let mut lengths = Vec::new();
        for swapped in 0..8 {
            let start = renamed(puzzle.start(), &|index| index ^ (swapped >> (index / 2) & 1))?;
            lengths.extend(in_a_second(solver, &Puzzle::new(start, puzzle.goal().clone())?));
        }
        numbered += lengths.iter().min().ok_or("no numbering has an answer")?.0;
    }
    let (mean, excess) = (with_twins as f64 / count as f64, with_twins as f64 / numbered as f64 - 1.0);
    Ok(format!("{mean:.1} moves in 1 s: {:+.2}% against the best numbering", excess * 100.0))
}
