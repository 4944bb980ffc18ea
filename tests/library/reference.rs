//! An independent search and seeded boards, on plain vectors of tiles.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tilepath::{Algorithm, Board, Options, Puzzle, Shape, Solution, Solver};

/// The move at `3 - i` undoes the move at `i`.
const LETTERS: [char; 4] = ['U', 'L', 'R', 'D'];

pub fn slide(tiles: &[u16], width: usize, letter: char) -> Option<Vec<u16>> {
    let blank = tiles.iter().position(|&tile| tile == 0)?;
    let other = match letter {
        'U' => blank.checked_sub(width),
        'D' => Some(blank + width).filter(|&cell| cell < tiles.len()),
        'L' => (blank % width > 0).then(|| blank - 1),
        _ => (blank % width + 1 < width).then_some(blank + 1),
    }?;
    let mut next = tiles.to_vec();
    next.swap(blank, other);
    Some(next)
}

/// The distance to `goal` of every board that can reach it.
pub fn distances(goal: &Board) -> HashMap<Vec<u16>, usize> {
    let mut distances = HashMap::from([(goal.tiles().to_vec(), 0)]);
    let mut queue = VecDeque::from([(goal.tiles().to_vec(), 0)]);
    while let Some((tiles, distance)) = queue.pop_front() {
        for next in "UDLR".chars().filter_map(|letter| slide(&tiles, goal.shape().width(), letter)) {
            distances.entry(next.clone()).or_insert_with(|| {
                queue.push_back((next, distance + 1));
                distance + 1
            });
        }
    }
    distances
}

/// The fewest moves, by iterative deepening on Manhattan distance.
pub fn shortest_length(puzzle: &Puzzle) -> usize {
    fn is_within(tiles: &[u16], homes: &[usize], width: usize, moves: usize, back: usize) -> bool {
        let apart = |a: usize, b: usize| (a / width).abs_diff(b / width) + (a % width).abs_diff(b % width);
        let placed = tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0);
        let distance: usize = placed.map(|(cell, &tile)| apart(cell, homes[usize::from(tile)])).sum();
        let leads_home = |choice: usize| {
            slide(tiles, width, LETTERS[choice])
                .is_some_and(|next| is_within(&next, homes, width, moves - 1, 3 - choice))
        };
        distance == 0 || distance <= moves && (0..4).filter(|&choice| choice != back).any(leads_home)
    }
    let mut homes: Vec<_> = (0..puzzle.shape().cells()).collect();
    homes.sort_by_key(|&cell| puzzle.goal().tiles()[cell]);
    (0..).find(|&moves| is_within(puzzle.start().tiles(), &homes, puzzle.shape().width(), moves, 4)).unwrap()
}

/// Gives `solver` hard boards until it has fetched the tables that `heuristic` names.
#[track_caller]
pub fn search_until_it_uses(solver: &Solver, goal: &Board, heuristic: &str) {
    let options = Options::new().algorithm(Algorithm::IdaStar).time_limit(Duration::from_millis(20));
    let (mut boards, started) = (Boards::seeded(0), std::time::Instant::now());
    while solver.solve(&boards.toward(goal), &options).stats().heuristic() != heuristic {
        assert!(started.elapsed() < Duration::from_secs(120), "the solver never used {heuristic}");
    }
}

pub fn assert_replays(puzzle: &Puzzle, solution: &Solution) {
    let letters = solution.moves().expect("a solution").to_string();
    let width = puzzle.shape().width();
    let end = letters
        .chars()
        .try_fold(puzzle.start().tiles().to_vec(), |tiles, letter| slide(&tiles, width, letter));
    assert_eq!(end.as_deref(), Some(puzzle.goal().tiles()), "{puzzle:?}");
}

pub fn shape(width: usize, height: usize) -> Shape {
    Shape::new(width, height).unwrap()
}

pub struct Boards(ChaCha8Rng);

impl Boards {
    pub fn seeded(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn shuffled(&mut self, shape: Shape) -> Board {
        let mut tiles: Vec<u16> = (0..shape.cells() as u16).collect();
        tiles.sort_by_cached_key(|_| self.0.next_u64());
        Board::new(shape, &tiles).unwrap()
    }

    /// A uniform puzzle toward `goal`, which must not be a long single row or column.
    pub fn toward(&mut self, goal: &Board) -> Puzzle {
        let puzzles =
            std::iter::repeat_with(|| Puzzle::new(self.shuffled(goal.shape()), goal.clone()).unwrap());
        puzzles.into_iter().find(Puzzle::is_solvable).unwrap()
    }

    /// A puzzle with a random goal, at most `steps` moves away.
    pub fn walked(&mut self, shape: Shape, steps: usize) -> Puzzle {
        let goal = self.shuffled(shape);
        self.walked_from(&goal, steps)
    }

    /// A puzzle that is at most `steps` moves from `goal`.
    pub fn walked_from(&mut self, goal: &Board, steps: usize) -> Puzzle {
        let (shape, mut tiles, mut back) = (goal.shape(), goal.tiles().to_vec(), 4);
        for _ in 0..steps {
            let choice = self.below(4);
            if let Some(next) = slide(&tiles, shape.width(), LETTERS[choice]).filter(|_| choice != back) {
                (tiles, back) = (next, 3 - choice);
            }
        }
        Puzzle::new(Board::new(shape, &tiles).unwrap(), goal.clone()).unwrap()
    }
}
