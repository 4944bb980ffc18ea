//! Measures how short the answers are at a time limit, through `Solver`.
//!
//! ```text
//! cargo bench --bench quality -- [SIZE[:KIND] | BOARDS.tsv]... [--limits 10ms,1s] [--count N] [--seed N]
//!     [--goal NAME|random] [--metric single|multi] [--threads N] [--plot FILE.svg] [--save BOARDS.tsv]
//! ```
//!
//! A size means seeded uniform boards, which are measured against their Manhattan distance. The kind `walk1000`
//! means seeded walks of 1,000 moves, measured against that length. The kinds `transposed`, `turned`, `mirrored` and
//! `far-swaps` are the goal in that pattern, measured against its Manhattan distance. A board file has
//! the columns `id width height start goal` and a known length, against which it is measured. `--count` is the
//! most boards of each set (10 unless given), and `--threads` is 1 unless given. With `--metric multi`, each board is also
//! solved in the single-tile metric, and the last column compares the moves with the runs of that answer.

#[path = "../optimal/boards.rs"]
mod boards;
mod kinds;
mod measure;
mod plot;

use std::collections::HashMap;
use std::error::Error;
use std::time::Duration;
use std::{env, fs};

use measure::Set;
use tilepath::{Metric, Solver};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FLAGS: [&str; 8] = ["limits", "count", "seed", "goal", "metric", "threads", "plot", "save"];

fn parse_limit(text: &str) -> Result<Duration> {
    let (number, unit) =
        text.strip_suffix("ms").map_or((text.trim_end_matches('s'), 1.0), |number| (number, 1e-3));
    let number: f64 = number.parse().map_err(|_| format!("{text} is no limit; write 10ms or 1.5s"))?;
    Ok(Duration::try_from_secs_f64(number * unit)?)
}

fn main() -> Result<()> {
    let (mut sources, mut flags) = (Vec::new(), HashMap::new());
    let mut words = env::args().skip(1);
    while let Some(word) = words.next() {
        match word.strip_prefix("--") {
            Some("bench") => {}
            Some(name) if FLAGS.contains(&name) => {
                flags.insert(name.to_owned(), words.next().ok_or(format!("{word} needs a value"))?);
            }
            Some(_) => return Err(format!("unknown flag {word}").into()),
            None => sources.push(word),
        }
    }
    if sources.is_empty() {
        sources.extend(["5x5", "7x7", "10x10"].map(String::from));
    }
    let flag = |name: &str, default: &'static str| flags.get(name).map_or(default, String::as_str);
    let limits = flag("limits", "10ms,100ms,1s").split(',').map(parse_limit).collect::<Result<Vec<_>>>()?;
    let (count, seed) = (flag("count", "10").parse()?, flag("seed", "1").parse()?);
    let metric = match flag("metric", "single") {
        "single" => Metric::SingleTile,
        "multi" => Metric::MultiTile,
        name => return Err(format!("{name} is no metric; write single or multi").into()),
    };
    let solver = Solver::builder().threads(flag("threads", "1").parse()?).build();

    let comparison = if metric == Metric::MultiTile { "\tagainst single-tile" } else { "" };
    println!(
        "boards\tcount\tlimit\tmean time\tlongest time\tmean moves\tmean bound\tproven\tlength{comparison}"
    );
    let mut curves = Vec::new();
    for source in &sources {
        let set = Set::new(source, flag("goal", "standard"), count, seed)?;
        if let Some(path) = flags.get("save") {
            if set.cases.iter().any(|case| case.puzzle.target().cells().any(|cell| cell.is_none())) {
                return Err("a board file cannot hold a goal with free cells".into());
            }
            fs::write(path, boards::write(&set.cases))?;
        }
        let mut points = Vec::new();
        for &limit in &limits {
            let point = set.measure(&solver, metric, limit)?;
            let comparison = if metric == Metric::MultiTile {
                let runs = set.without_lengths().measure(&solver, Metric::SingleTile, limit)?.mean_runs;
                format!("\t{:.3} times its {runs:.2} runs", point.mean_moves / runs)
            } else {
                String::new()
            };
            println!(
                "{}\t{}\t{limit:?}\t{:.1?}\t{:.1?}\t{:.2}\t{:.2}\t{}\t{}{comparison}",
                set.name,
                set.cases.len(),
                point.mean_time,
                point.longest_time,
                point.mean_moves,
                point.mean_bound,
                point.proven,
                set.yardstick.describe(point.ratio),
            );
            points.push(point);
        }
        let first_answer = set.measure(&solver, metric, Duration::ZERO)?;
        curves.push(plot::Curve { set, points, first_answer });
    }
    if let Some(path) = flags.get("plot") {
        fs::write(path, plot::draw(&curves))?;
    }
    Ok(())
}
