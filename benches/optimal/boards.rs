//! Seeded boards, and board files.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tilepath::{Board, Goal, Puzzle, Shape};

use crate::Result;

pub struct Case {
    pub puzzle: Puzzle,
    pub optimal: Option<usize>,
}

/// Boards drawn uniformly from those that can reach `goal`: a name, or `random`.
pub fn uniform(shape: Shape, goal: &str, count: usize, seed: u64) -> Result<Vec<Case>> {
    let goals = [Goal::Standard, Goal::BlankFirst, Goal::Snail, Goal::TopRow, Goal::LeftColumn, Goal::Fringe];
    let named = goals.into_iter().find(|named| named.name() == goal);
    if named.is_none() && goal != "random" {
        return Err(format!("unknown goal {goal}").into());
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut shuffled = || {
        let mut tiles: Vec<u16> = (0..shape.cells() as u16).collect();
        tiles.sort_by_cached_key(|_| random.next_u64());
        Board::new(shape, &tiles)
    };
    let mut cases = Vec::new();
    while cases.len() < count {
        let puzzle = match named {
            Some(goal) => Puzzle::with_goal(shuffled()?, goal),
            None => Puzzle::new(shuffled()?, shuffled()?)?,
        };
        cases.extend(puzzle.is_solvable().then_some(Case { puzzle, optimal: None }));
    }
    Ok(cases)
}

pub fn read(text: &str) -> Result<Vec<Case>> {
    let case = |line: &str| -> Result<Case> {
        let [_, width, height, start, goal, optimal] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("not six columns: {line}").into());
        };
        let shape = Shape::new(width.parse()?, height.parse()?)?;
        let board = |tiles: &str| -> Result<Board> {
            Ok(Board::new(
                shape,
                &tiles.split(' ').map(str::parse).collect::<std::result::Result<Vec<_>, _>>()?,
            )?)
        };
        Ok(Case { puzzle: Puzzle::new(board(start)?, board(goal)?)?, optimal: optimal.parse().ok() })
    };
    text.lines().skip(1).map(case).collect()
}

pub fn write(cases: &[Case]) -> String {
    let tiles = |board: &Board| board.tiles().iter().map(u16::to_string).collect::<Vec<_>>().join(" ");
    let mut text = String::from("id\twidth\theight\tstart\tgoal\toptimal\n");
    for (id, Case { puzzle, optimal }) in cases.iter().enumerate() {
        let (shape, optimal) = (puzzle.shape(), optimal.map(|length| length.to_string()).unwrap_or_default());
        let (start, goal) = (tiles(puzzle.start()), tiles(puzzle.goal()));
        text += &format!("{id}\t{}\t{}\t{start}\t{goal}\t{optimal}\n", shape.width(), shape.height());
    }
    text
}
