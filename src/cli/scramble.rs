//! `tilepath scramble`

use std::time::Duration;

use super::answer::{print, write_json};
use super::backend::BackendFlags;
use super::exit::{Exit, bad_input};
use super::flags::{StyleFlags, parse_duration, refuse_flag};
use super::input::BlankFlag;
use super::output::note;
use crate::notation;
use crate::puzzle::{Goal, Shape, Target};
use crate::request::ScrambleFields;

const EXAMPLES: &str = "\
It prints one board a line, each of which can reach the goal. With --moves, a tab and the moves from \
the goal to that board follow.

Examples:
  tilepath scramble --size 4x4
  tilepath scramble --size 3x3 --distance 20 --count 5 --seed 7
  tilepath scramble --size 5x5 --min-distance 80 --max-distance 110 --count 5 --distinct
  tilepath scramble --size 10x10 --walk 200 --moves
  tilepath scramble --size 4x4 --moves --move-format compact --convention tile
  tilepath scramble --size 5x5 --goal snail | tilepath solve --goal snail";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The size of the boards [default: the goal's, or else 3x3]
    #[arg(long, value_name = "WIDTHxHEIGHT", conflicts_with_all = ["width", "height"])]
    size: Option<Shape>,

    /// The number of columns, in place of --size
    #[arg(long, value_name = "N", requires = "height")]
    width: Option<usize>,

    /// The number of rows, in place of --size
    #[arg(long, value_name = "N", requires = "width")]
    height: Option<usize>,

    /// The board that they can reach, which may have twins and ?, or `standard`, `blank-first`, `snail`, `top-row`,
    /// `left-column` or `fringe`
    #[arg(long, default_value = "standard", allow_negative_numbers = true)]
    goal: String,

    #[command(flatten)]
    blank: BlankFlag,

    /// How many boards: at most 10000, and 250000 cells in all
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..))]
    count: i32,

    /// Make boards whose shortest solution has exactly this many moves [default: any, each board as likely]
    #[arg(long, value_name = "MOVES", allow_negative_numbers = true)]
    distance: Option<i32>,

    /// Make boards that are proven to need at least this many moves
    #[arg(long, value_name = "MOVES", allow_negative_numbers = true)]
    min_distance: Option<i32>,

    /// Make boards that are proven to need at most this many moves
    #[arg(long, value_name = "MOVES", allow_negative_numbers = true)]
    max_distance: Option<i32>,

    /// Make each board by this many random moves from the goal, none undoing the last
    #[arg(long, value_name = "MOVES", allow_negative_numbers = true)]
    walk: Option<i32>,

    /// Give no board twice
    #[arg(long)]
    distinct: bool,

    /// The same seed gives the same boards [default: a new one, which --json shows]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,

    /// The longest that proving distances and finding moves may take [default: 10s up to 16 cells, 1s above]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,

    /// Also print moves that lead from the goal to each board: the fewest with --distance, the walk with
    /// --walk, or else a short way
    #[arg(long)]
    moves: bool,

    #[command(flatten)]
    style: StyleFlags,

    /// Print the whole ScrambleResponse as JSON instead
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    backend: BackendFlags,
}

pub(super) fn run(args: &Args) -> anyhow::Result<Exit> {
    let fields = ScrambleFields {
        count: args.count,
        seed: args.seed,
        distance: args.distance,
        min_distance: args.min_distance,
        max_distance: args.max_distance,
        walk: args.walk,
        distinct: args.distinct,
        with_moves: args.moves,
        time_limit: args.time_limit,
    };
    let query = fields.query(read_goal(args)?, args.style.style()).map_err(refuse_flag)?;
    let scrambles = args.backend.open()?.ask(&query)?;
    let exit = print(if scrambles.is_complete() { Exit::Success } else { Exit::LimitReached }, |output| {
        if args.json {
            return write_json(output, &query, &scrambles);
        }
        let mut moves = scrambles.moves().iter();
        scrambles.boards().iter().try_for_each(|board| match moves.next() {
            Some(moves) => writeln!(output, "{board}\t{}", query.move_text(moves)),
            None => writeln!(output, "{board}"),
        })
    })?;
    if !scrambles.is_complete() {
        let made = scrambles.boards().len();
        note(format_args!("Time ran out after {made} of {} boards; raise --time-limit.", args.count));
    }
    Ok(exit)
}

fn read_goal(args: &Args) -> anyhow::Result<Target> {
    let sides = args.width.zip(args.height).map(|(width, height)| Shape::new(width, height));
    let size_of_name = args.goal.parse::<Goal>().ok().and(Shape::new(3, 3).ok());
    let size = sides.transpose().map_err(bad_input)?.or(args.size).or(size_of_name);
    let goal = notation::read_lone_goal(&args.goal, args.blank.context(size));
    goal.map_err(|error| bad_input(format!("--goal: {error}")))
}
