//! The puzzle that a command is about: from arguments, a file or standard input.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::exit::bad_input;
use super::output::note;
use super::source::Source;
use crate::notation::{self, Context, MAX_TEXT_BYTES, MoveStyle};
use crate::puzzle::{Board, Goal, Puzzle, Shape, undone};
use crate::request::text;
use crate::solver::{Judgement, Verdict, judge};

/// For an attempt that fails with tile numbers, which its writer may have taken from the board as it was given.
pub(super) const USUAL_NUMBERS: &str =
    "with --blank, moves still number the tiles from 1, and boards have 0 as the blank";

/// What a board's own text may leave unsaid.
#[derive(Debug, clap::Args)]
pub(super) struct BoardFlags {
    /// The board to reach, with ? for a cell that does not matter, or `standard`, `blank-first`, `snail`, `top-row`,
    /// `left-column` or `fringe` [default: standard]
    #[arg(long, value_name = "GOAL", allow_negative_numbers = true)]
    pub goal: Option<String>,

    /// The size, such as 4x3, for a board that has no row breaks and is not square
    #[arg(long, value_name = "WIDTHxHEIGHT")]
    pub size: Option<Shape>,

    #[command(flatten)]
    blank: BlankFlag,
}

#[derive(Debug, clap::Args)]
pub(super) struct BlankFlag {
    /// The number that stands for the blank. The others then only give the tiles' order, so they may count from 0
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    blank: Option<i32>,
}

impl BlankFlag {
    pub fn context(&self, size: Option<Shape>) -> Context {
        Context { size, blank: self.blank }
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct PuzzleArgs {
    /// The board to start from, such as 123.46758 or '1 2 3/4 0 5' [default: read from standard input, where
    /// the goal may follow it]
    #[arg(allow_negative_numbers = true)]
    start: Option<String>,

    /// The board to reach, as with --goal
    #[arg(value_name = "GOAL", allow_negative_numbers = true)]
    second: Option<String>,

    /// The rest of a board whose cells were typed without quotes
    #[arg(hide = true, allow_negative_numbers = true)]
    more_cells: Vec<String>,

    /// Read the start, and perhaps the goal, from this file
    #[arg(long, value_name = "FILE", conflicts_with = "start", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Start from the board that these moves make of the goal. It needs --size or a board as --goal
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["start", "file"], allow_hyphen_values = true)]
    from_moves: Option<String>,

    #[command(flatten)]
    board: BoardFlags,
}

impl BoardFlags {
    pub fn context(&self) -> Context {
        self.blank.context(self.size)
    }

    /// The puzzle that a scramble makes, which is solved by taking it back.
    fn scrambled_by(&self, moves: &str, style: MoveStyle) -> anyhow::Result<Puzzle> {
        let text = self.goal.as_deref().unwrap_or_default();
        if self.size.is_none() && (self.goal.is_none() || text.parse::<Goal>().is_ok()) {
            return Err(bad_input("--from-moves needs a size; give --size, or a board as --goal"));
        }
        let goal = notation::read_lone_goal(text, self.context());
        let goal = goal.map_err(|error| bad_input(format!("--goal: {error}")))?;
        let solved = Puzzle::with_target(goal.board().clone(), goal.clone())?;
        let refuse = |fault| bad_input(format!("--from-moves: {fault}"));
        let Judgement { check, steps, .. } = judge(&solved, moves, style.convention, style.metric)
            .map_err(|error| refuse(error.to_string()))?;
        if check.verdict() == Verdict::IllegalMove {
            return Err(refuse(format!("{} Check --convention, --metric and --goal.", check.explanation())));
        }
        Ok(Puzzle::with_target(check.end, goal)?.knowing(undone(&steps), style.metric))
    }
}

impl PuzzleArgs {
    /// `style` is that of --from-moves.
    pub fn read(&self, style: MoveStyle) -> anyhow::Result<Puzzle> {
        if let Some(moves) = &self.from_moves {
            return self.board.scrambled_by(moves, style);
        }
        let (goal, context) = (&self.board.goal, self.board.context());
        let read = |text: &str, goal: Option<&String>| {
            notation::read_puzzle(text, context, goal.map(String::as_str))
        };
        let Some(start) = self.start.as_ref().filter(|&start| start != "-" || self.second.is_some()) else {
            return read(&self.read_text()?, goal.as_ref()).map_err(bad_input);
        };
        let puzzle = match &self.second {
            None => read(start, goal.as_ref()),
            Some(second) if self.more_cells.is_empty() => {
                if goal.is_some() {
                    return Err(bad_input("the goal is given twice; leave out GOAL or --goal"));
                }
                read(start, Some(second))
            }
            Some(second) => read(&format!("{start} {second} {}", self.more_cells.join(" ")), goal.as_ref()),
        };
        puzzle.map_err(|error| match Path::new(start).is_file() {
            true => bad_input(format!("`{start}` is a file, not a board; give it as --file {start}")),
            false => bad_input(error),
        })
    }

    /// Like [`read`](Self::read), but reads standard input only for `-`.
    pub fn read_if_given(&self, style: MoveStyle) -> anyhow::Result<Option<Puzzle>> {
        if self.start.is_some() || self.file.is_some() || self.from_moves.is_some() {
            self.read(style).map(Some)
        } else if self.board.goal.is_some() || self.board.size.is_some() || self.names_the_blank() {
            Err(bad_input("--blank, --goal and --size need a start; give START, or - for standard input"))
        } else {
            Ok(None)
        }
    }

    pub fn names_the_blank(&self) -> bool {
        self.board.context().blank.is_some()
    }

    /// Whether the puzzle comes from standard input.
    pub fn takes_standard_input(&self) -> bool {
        let is_dash = |path: &Path| path == Path::new("-");
        self.second.is_none()
            && self.from_moves.is_none()
            && self.start.as_deref().map(Path::new).or(self.file.as_deref()).is_none_or(is_dash)
    }

    fn read_text(&self) -> anyhow::Result<String> {
        let path = self.file.as_deref().unwrap_or(Path::new("-"));
        if self.takes_standard_input() && io::stdin().is_terminal() {
            note("Type the start, then the goal if it is not the standard one. Ctrl-D ends the input.");
        }
        // UTF-16 takes two bytes for each that the limit counts.
        read_text(path, 2 * MAX_TEXT_BYTES + 2, is_classic_pair)
    }
}

/// Reads the value of `flag`, a goal whose tables are to be built or loaded ahead of time.
pub(super) fn read_goal_of_tables(flag: &str, text: &str, context: Context) -> anyhow::Result<Board> {
    let goal =
        notation::read_lone_goal(text, context).map_err(|error| bad_input(format!("{flag}: {error}")))?;
    if !goal.is_plain() {
        return Err(bad_input(format!(
            "{flag}: the tables of a goal with twins or free cells are made on demand and kept in memory; \
             just solve the puzzle"
        )));
    }
    Ok(goal.board().clone())
}

/// Reads a file, or standard input for `-`, to its end or until `is_whole` says that no more is needed.
pub(super) fn read_text(
    path: &Path,
    max_bytes: usize,
    is_whole: fn(&[u8]) -> bool,
) -> anyhow::Result<String> {
    let name = Source::name_of(path);
    let bytes = Source::open(path, Arc::default()).and_then(|source| read_bytes(source, max_bytes, is_whole));
    let bytes = bytes.map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
    if bytes.len() > max_bytes {
        return Err(bad_input(format!(
            "{name} is longer than {max_bytes} bytes; give one puzzle, or use `tilepath batch`"
        )));
    }
    // UTF-16 without its mark, UTF-32 and binary files all show up as NULs.
    Some(text::decode(&bytes).into_owned()).filter(|text| !text.contains('\0')).ok_or_else(|| {
        bad_input("the text is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8")
    })
}

fn read_bytes(mut input: impl Read, max_bytes: usize, is_whole: fn(&[u8]) -> bool) -> io::Result<Vec<u8>> {
    let (mut bytes, mut chunk) = (Vec::new(), [0; 8192]);
    while bytes.len() <= max_bytes && !is_whole(&bytes) {
        match input.read(&mut chunk) {
            Ok(0) => break,
            Ok(count) => bytes.extend_from_slice(&chunk[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(bytes)
}

/// Whether `bytes` are the original problem's two lines. Its programs answer then, with the input still open.
fn is_classic_pair(bytes: &[u8]) -> bool {
    let is_board = |line: &[u8]| line.len() == 9 && (b'1'..=b'8').all(|tile| line.contains(&tile));
    let Some(text) = bytes.strip_suffix(b"\n").filter(|text| text.len() < 32) else { return false };
    let lines: Vec<_> = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).collect();
    matches!(lines[..], [start, goal] if is_board(start) && is_board(goal))
}

/// Keeps a board that begins with its blank, such as `-1,2,1,3` or `- 1/2 3`, from being taken for a flag.
pub(super) fn shield_board(argument: OsString) -> OsString {
    let Some(rest) = argument.to_str().and_then(|text| text.strip_prefix('-')) else { return argument };
    let is_board = rest.starts_with(|c: char| c != '-' && !c.is_alphabetic())
        && rest.contains([' ', ',', '/', ';', '|', '\t', '\n']);
    if is_board { format!(" -{rest}").into() } else { argument }
}
