//! Every released public item. The constants are checked by the compiler.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use tilepath::{
    Algorithm, Board, BoardError, Convention, Direction, Goal, Moves, NotationError, Options, Outcome,
    Puzzle, Shape, Solution, Solver, SolverBuilder, Stats, StopHandle,
};

macro_rules! implement {
    ($($type:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

implement!(Solver, SolverBuilder => Clone + Debug + Send + Sync + Unpin + 'static);
implement!(
    Algorithm, Board, BoardError, Convention, Direction, Goal, Moves, NotationError, Options, Outcome, Puzzle,
    Shape, Solution, Stats, StopHandle
    => Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static
);
implement!(Algorithm, Convention, Direction, Goal, Outcome, Shape => Copy);
implement!(Algorithm, Board, Convention, Direction, Goal, Moves, Outcome, Puzzle, Shape => Eq + Hash);
implement!(Direction, Moves, Shape => Ord);
implement!(Algorithm, Convention, Goal, Moves, Options, Solver, SolverBuilder, Stats, StopHandle => Default);
implement!(Board, Moves, Shape => Display);
implement!(Board, Goal, Puzzle, Shape => FromStr<Err = NotationError>);
implement!(BoardError, NotationError => Error + Eq);
implement!(Moves => From<Vec<Direction>> + Deref<Target = [Direction]>);

const _: fn(usize, usize) -> Result<Shape, BoardError> = Shape::new;
const _: [fn(Shape) -> usize; 3] = [Shape::width, Shape::height, Shape::cells];

const _: fn(Shape, &[u16]) -> Result<Board, BoardError> = Board::new;
const _: fn(&Board) -> Shape = Board::shape;
const _: fn(&Board) -> &[u16] = Board::tiles;
const _: fn(&Board) -> usize = Board::blank;
const _: fn(&mut Board, Direction) -> Option<u16> = Board::slide;

const _: fn(Goal) -> &'static str = Goal::name;
const _: fn(Goal, Shape) -> Board = Goal::board;

const _: fn(Direction) -> Direction = Direction::opposite;
const _: fn(Direction) -> char = Direction::letter;
const _: fn(&Moves, Convention) -> String = Moves::letters;

const _: fn(Board, Board) -> Result<Puzzle, BoardError> = Puzzle::new;
const _: fn(Board, Goal) -> Puzzle = Puzzle::with_goal;
const _: fn(&str, &str) -> Result<Puzzle, NotationError> = Puzzle::parse;
const _: [fn(&Puzzle) -> &Board; 2] = [Puzzle::start, Puzzle::goal];
const _: fn(&Puzzle) -> Shape = Puzzle::shape;
const _: fn(&Puzzle) -> bool = Puzzle::is_solvable;

const _: fn() -> StopHandle = StopHandle::new;
const _: fn(&StopHandle) = StopHandle::stop;

const _: [Algorithm; 4] = [Algorithm::Auto, Algorithm::AStar, Algorithm::IdaStar, Algorithm::Bfs];
const _: fn() -> Options = Options::new;
const _: fn(Options, Duration) -> Options = Options::time_limit;
const _: fn(Options, Algorithm) -> Options = Options::algorithm;
const _: fn(Options, bool) -> Options = Options::require_optimal;
const _: fn(Options, StopHandle) -> Options = Options::stop_handle;

const _: [fn(SolverBuilder, usize) -> SolverBuilder; 2] = [SolverBuilder::threads, SolverBuilder::max_memory];
const _: fn(SolverBuilder, PathBuf) -> SolverBuilder = SolverBuilder::table_dir;
const _: fn(SolverBuilder, &'static Path) -> SolverBuilder = SolverBuilder::table_dir;
const _: fn(SolverBuilder, &'static str) -> SolverBuilder = SolverBuilder::table_dir;
const _: fn(SolverBuilder) -> Solver = SolverBuilder::build;

const _: fn() -> Solver = Solver::new;
const _: fn() -> SolverBuilder = Solver::builder;
const _: fn(&Solver, &Puzzle, &Options) -> Solution = Solver::solve;
const _: fn(&Solver, &Board) -> io::Result<()> = Solver::load_large_tables;

const _: [Outcome; 4] = [Outcome::Optimal, Outcome::Feasible, Outcome::Unsolvable, Outcome::LimitReached];
const _: fn(&Solution) -> Outcome = Solution::outcome;
const _: fn(&Solution) -> Option<&Moves> = Solution::moves;
const _: [fn(&Solution) -> Option<usize>; 2] = [Solution::move_count, Solution::lower_bound];
const _: fn(&Solution) -> Option<String> = Solution::explanation;
const _: fn(&Solution) -> &Stats = Solution::stats;

const _: [fn(&Stats) -> &str; 2] = [Stats::algorithm, Stats::heuristic];
const _: fn(&Stats) -> u64 = Stats::nodes_expanded;
const _: fn(&Stats) -> Duration = Stats::elapsed;

#[test]
fn there_are_four_directions_in_alphabetical_order() {
    let directions = [Direction::Down, Direction::Left, Direction::Right, Direction::Up];
    // Callers may match without a wildcard, so a fifth direction would break them.
    let place = |direction| match direction {
        Direction::Down => 0,
        Direction::Left => 1,
        Direction::Right => 2,
        Direction::Up => 3,
    };
    assert_eq!(directions.map(|direction| direction as u8), directions.map(place));
    assert!(directions.is_sorted());
    let moves = Moves::from(directions.to_vec());
    assert_eq!([Convention::Blank, Convention::Tile].map(|whose| moves.letters(whose)), ["DLRU", "URLD"]);
}

#[test]
fn defaults_names_and_printed_forms_stay() {
    assert_eq!(Algorithm::default(), Algorithm::Auto);
    assert_eq!(Convention::default(), Convention::Blank);
    assert_eq!(Goal::default(), Goal::Standard);

    let shape = Shape::new(3, 2).unwrap();
    let describe = |goal: Goal| format!("{} {shape}: {}", goal.name(), goal.board(shape));
    assert_eq!(
        [Goal::Standard, Goal::BlankFirst, Goal::Snail].map(describe),
        ["standard 3x2: 1 2 3/4 5 0", "blank-first 3x2: 0 1 2/3 4 5", "snail 3x2: 1 2 3/0 5 4"]
    );
}

#[test]
fn each_fault_of_a_board_keeps_its_variant_and_fields() {
    let (square, row) = (Shape::new(2, 2).unwrap(), Shape::new(4, 1).unwrap());
    let board = |tiles: &[u16]| Board::new(square, tiles);
    assert!(matches!(Shape::new(101, 2), Err(BoardError::Size { width: 101_usize, height: 2_usize, .. })));
    assert!(matches!(
        board(&[1, 0]),
        Err(BoardError::CellCount { shape, found: 2_usize, .. }) if shape == square
    ));
    assert!(matches!(
        board(&[1, 2, 4, 0]),
        Err(BoardError::TileTooHigh { shape, tile: 4_u16, .. }) if shape == square
    ));
    assert!(matches!(
        board(&[1, 2, 2, 0]),
        Err(BoardError::Repeated { repeated: 2_u16, missing: 3_u16, .. })
    ));
    assert!(matches!(
        Puzzle::new(Goal::Standard.board(square), Goal::Standard.board(row)),
        Err(BoardError::SizesDiffer { start, goal, .. }) if (start, goal) == (square, row)
    ));
}
