//! Times optimal solving through `Solver`. With no arguments, it times uniform 3x3 boards with random goals.
//!
//! ```text
//! cargo bench --bench optimal -- [SIZE | BOARDS.tsv] [--count N] [--seed N] [--goal NAME|random]
//!     [--large] [--metric single|multi] [--threads N] [--rounds N] [--save BOARDS.tsv]
//! ```
//!
//! A board file has the columns `id width height start goal optimal`; known lengths are checked. Large tables
//! are kept in `TILEPATH_TABLE_DIR`, or without it in Cargo's scratch folder.

mod boards;

use std::collections::HashMap;
use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs};

use boards::Case;
use tilepath::{Metric, Options, Outcome, Shape, Solver};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Arguments {
    boards: String,
    large: bool,
    values: HashMap<String, String>,
}

impl Arguments {
    fn read() -> Result<Self> {
        let mut arguments = Self { boards: "3x3".into(), large: false, values: HashMap::new() };
        let mut words = env::args().skip(1);
        while let Some(word) = words.next() {
            match word.strip_prefix("--") {
                Some("bench") => {}
                Some("large") => arguments.large = true,
                Some(name @ ("count" | "metric" | "seed" | "goal" | "threads" | "rounds" | "save")) => {
                    arguments
                        .values
                        .insert(name.into(), words.next().ok_or(format!("{word} needs a value"))?);
                }
                Some(_) => return Err(format!("unknown flag {word}").into()),
                None => arguments.boards = word,
            }
        }
        Ok(arguments)
    }

    fn number(&self, name: &str, default: usize) -> Result<usize> {
        Ok(self.values.get(name).map_or(Ok(default), |value| value.parse())?)
    }

    fn cases(&self) -> Result<Vec<Case>> {
        let Some((width, height)) =
            self.boards.split_once('x').and_then(|(w, h)| w.parse().ok().zip(h.parse().ok()))
        else {
            return boards::read(&fs::read_to_string(&self.boards)?);
        };
        let shape = Shape::new(width, height)?;
        let (count, goal) = if shape.cells() <= 10 { (100_000, "random") } else { (1000, "standard") };
        let goal = self.values.get("goal").map_or(goal, String::as_str);
        boards::uniform(shape, goal, self.number("count", count)?, self.number("seed", 1)? as u64)
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::read()?;
    let mut cases = arguments.cases()?;
    let metric = match arguments.values.get("metric").map_or("single", String::as_str) {
        "single" => Metric::SingleTile,
        "multi" => Metric::MultiTile,
        other => return Err(format!("unknown metric {other}").into()),
    };
    let options = Options::new().metric(metric).require_optimal(true).time_limit(Duration::MAX);
    let builder = Solver::builder().threads(arguments.number("threads", 1)?);

    let started = Instant::now();
    let solver = if arguments.large {
        let dir = env::var("TILEPATH_TABLE_DIR").unwrap_or_else(|_| env!("CARGO_TARGET_TMPDIR").into());
        let solver = builder.table_dir(dir).build();
        cases.iter().try_for_each(|case| solver.load_large_tables_in(metric, case.puzzle.goal()))?;
        println!("tables ready after {:.2?}", started.elapsed());
        solver
    } else {
        builder.build()
    };

    // Without `--large`, the first round includes building the small tables.
    for round in 1..=arguments.number("rounds", 3)? {
        let (started, mut moves, mut nodes) = (Instant::now(), 0, 0);
        let mut slowest = Duration::ZERO;
        for case in &mut cases {
            let began = Instant::now();
            let solution = solver.solve(&case.puzzle, &options);
            slowest = slowest.max(began.elapsed());
            assert_eq!(solution.outcome(), Outcome::Optimal);
            let length = solution.move_count().ok_or("no solution")?;
            assert_eq!(length, *case.optimal.get_or_insert(length), "{:?}", case.puzzle);
            (moves, nodes) = (moves + length, nodes + solution.stats().nodes_expanded());
        }
        let (seconds, boards) = (started.elapsed().as_secs_f64(), cases.len());
        let (micros, nanos) = (seconds * 1e6 / boards as f64, seconds * 1e9 / nodes as f64);
        println!(
            "round {round}: {boards} boards, {moves} moves, {nodes} nodes, {seconds:.4} s, {micros:.2} µs a board, {nanos:.1} ns a node, slowest {slowest:.2?}"
        );
    }
    if let Some(path) = arguments.values.get("save") {
        fs::write(path, boards::write(&cases))?;
    }
    Ok(())
}
