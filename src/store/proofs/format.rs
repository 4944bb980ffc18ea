//! A plan and its records as text. docs/proofs.md describes the format.

use std::fmt::Write;

use xxhash_rust::xxh3::xxh3_64;

use crate::proof::{End, Flaw, Ledger, Plan, Record};
use crate::puzzle::{Direction, Metric, Puzzle};

const SIGNATURE: &str = "tilepath-proof";
const VERSION: u32 = 1;
/// A plan in the single-tile metric has no such line.
const MULTI_TILE: &str = "metric\tmulti\n";

/// The checksum of a plan, by which its records name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PlanId(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("it is not the plan of a proof")]
    NotAPlan,
    #[error("it is in format {0}, and this release reads format {VERSION}")]
    Version(u32),
    #[error("it is damaged")]
    Damaged,
    #[error("it is cut short")]
    CutShort,
    #[error("it belongs to another plan")]
    Foreign,
    #[error(transparent)]
    Flawed(#[from] Flaw),
}

pub(super) fn write_plan(puzzle: &Puzzle, plan: &Plan) -> String {
    let Plan { metric, end, best, lower_bound, units, nodes_per_second } = plan;
    let metric = if *metric == Metric::MultiTile { MULTI_TILE } else { "" };
    let end = if *end == End::Start { "start" } else { "goal" };
    let (shape, start, goal, best) = (puzzle.shape(), puzzle.start(), puzzle.target(), write_moves(best));
    let mut text = format!(
        "{SIGNATURE}\t{VERSION}\nsize\t{shape}\nstart\t{start}\ngoal\t{goal}\nend\t{end}\nbest\t{best}\n\
         lower_bound\t{lower_bound}\nnodes_per_second\t{nodes_per_second}\n{metric}"
    );
    for (moves, guess) in units {
        let _ = writeln!(text, "unit\t{}\t{guess}", write_moves(moves));
    }
    seal(text + "checksum")
}

pub(super) fn read_plan(text: &str) -> Result<(Ledger, PlanId), Fault> {
    let version = text.lines().next().and_then(|line| line.strip_prefix(SIGNATURE)?.trim().parse().ok());
    match version.ok_or(Fault::NotAPlan)? {
        VERSION => {}
        other => return Err(Fault::Version(other)),
    }
    let (body, checksum) = unseal(text)?;
    let (puzzle, plan) = parse_plan(body).ok_or(Fault::Damaged)?;
    Ok((Ledger::new(puzzle, plan)?, PlanId(checksum.into())))
}

fn parse_plan(body: &str) -> Option<(Puzzle, Plan)> {
    let mut lines = body.strip_suffix("checksum")?.lines().skip(1);
    let mut field = |name: &str| lines.next()?.strip_prefix(name)?.strip_prefix('\t');
    let shape = field("size")?.parse().ok()?;
    let puzzle = crate::notation::read_pair(field("start")?, Some(shape), field("goal")?).ok()?;
    let end = match field("end")? {
        "start" => End::Start,
        "goal" => End::Goal,
        _ => return None,
    };
    let best = read_moves(field("best")?)?;
    let lower_bound = field("lower_bound")?.parse().ok()?;
    let nodes_per_second = field("nodes_per_second")?.parse().ok()?;
    let mut lines = lines.peekable();
    let metric = lines.next_if_eq(&MULTI_TILE.trim_end()).map_or(Metric::SingleTile, |_| Metric::MultiTile);
    let unit = |line: &str| {
        let (moves, guess) = line.strip_prefix("unit\t")?.split_once('\t')?;
        Some((read_moves(moves)?, guess.parse().ok()?))
    };
    let units: Vec<_> = lines.map(unit).collect::<Option<_>>()?;
    // With no units, nothing could close a gap between the bounds.
    (lower_bound >= metric.length(&best) || !units.is_empty())
        .then_some((puzzle, Plan { metric, end, best, lower_bound, units, nodes_per_second }))
}

pub(super) fn write_record(PlanId(plan): &PlanId, record: &Record) -> String {
    let Record { unit, bound, nodes, core_seconds, heuristic, solution, left } = record;
    let microseconds = (core_seconds * 1e6).round() as u64;
    let solution = solution.as_deref().map(write_moves).unwrap_or_default();
    let left = left.iter().map(|moves| write_moves(moves)).collect::<Vec<_>>().join(" ");
    seal(format!("{plan}\t{unit}\t{bound}\t{nodes}\t{microseconds}\t{heuristic}\t{solution}\t{left}"))
}

/// Reads one line, with its line break.
pub(super) fn read_record(PlanId(plan): &PlanId, line: &str) -> Result<Record, Fault> {
    let (body, _) = unseal(line)?;
    let fields = body.strip_prefix(plan).and_then(|rest| rest.strip_prefix('\t')).ok_or(Fault::Foreign)?;
    parse_record(fields).ok_or(Fault::Damaged)
}

fn parse_record(fields: &str) -> Option<Record> {
    let [unit, bound, nodes, microseconds, heuristic, solution, left] =
        fields.split('\t').collect::<Vec<_>>().try_into().ok()?;
    Some(Record {
        unit: unit.parse().ok()?,
        bound: bound.parse().ok()?,
        nodes: nodes.parse().ok()?,
        core_seconds: microseconds.parse::<u64>().ok()? as f64 / 1e6,
        heuristic: heuristic.into(),
        solution: if solution.is_empty() { None } else { Some(read_moves(solution)?) },
        left: left.split_terminator(' ').map(read_moves).collect::<Option<_>>()?,
    })
}

fn checksum(body: &str) -> String {
    format!("{:016x}", xxh3_64(body.as_bytes()))
}

fn seal(body: String) -> String {
    format!("{body}\t{}\n", checksum(&body))
}

/// The text before its checksum, and that checksum.
fn unseal(text: &str) -> Result<(&str, &str), Fault> {
    let parts = text.strip_suffix('\n').ok_or(Fault::CutShort)?.rsplit_once('\t');
    parts.filter(|&(body, stated)| checksum(body) == stated).ok_or(Fault::Damaged)
}

fn write_moves(moves: &[Direction]) -> String {
    if moves.is_empty() { "-".into() } else { moves.iter().map(|direction| direction.letter()).collect() }
}

fn read_moves(letters: &str) -> Option<Vec<Direction>> {
    let direction = |letter| Direction::ALL.into_iter().find(|direction| direction.letter() == letter);
    if letters == "-" { Some(Vec::new()) } else { letters.chars().map(direction).collect() }
}
