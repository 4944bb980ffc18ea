//! The first answer: one tile at a time, one side of the unsolved rectangle after another.

mod corner;
mod escort;
mod grid;
mod placer;
mod region;
mod sides;
mod supply;

pub(super) use grid::{Spot, WorkingBoard};
pub(super) use placer::{Placer, construct_pattern};
pub(super) use region::{Line, Region};
pub(super) use supply::hauling_cost;

use crate::puzzle::{Direction, Problem};

/// A solution for any problem, in time proportional to its length. On a single row or column it is
/// the shortest.
pub(crate) fn construct(problem: &Problem) -> Vec<Direction> {
    let mut grid = WorkingBoard::new(problem);
    if problem.shape().is_line() {
        while grid.blank() != grid.blank_home() {
            grid.step_toward(grid.blank_home());
        }
    } else {
        grid.solve(Region::whole(problem.shape()));
    }
    grid.into_moves()
}

impl WorkingBoard {
    /// Solves `region`, which is open and holds the blank and every misplaced tile.
    pub(super) fn solve(&mut self, mut region: Region) {
        while let Some(line) = region.peel(self.blank_home(), self.blank()) {
            let mut done = 0;
            while done < line.length {
                done += self.place_next(line, done);
            }
        }
        let home = self.blank_home();
        self.turn_last_square(region, |grid| region.spots().all(|tile| tile == home || grid.is_home(tile)));
    }

    /// Brings home the tile that follows the first `done` of `line`, or both if two are left, and closes
    /// their cells. Returns how many it placed.
    pub(super) fn place_next(&mut self, line: Line, done: usize) -> usize {
        let tile = line.spots().nth(done).unwrap_or(line.first);
        let is_last_pair = done + 2 == line.length;
        if is_last_pair {
            self.place_last_two(line, tile, [tile, tile.step(line.along)]);
            self.set_open(tile.step(line.along), false);
        } else {
            self.escort(tile, tile);
        }
        self.set_open(tile, false);
        1 + usize::from(is_last_pair)
    }

    /// The twelve states of a 2x2 square form one cycle, so the blank goes round until it is solved.
    fn turn_last_square(&mut self, square: Region, is_solved: impl Fn(&Self) -> bool) {
        let turn = |grid: &mut Self, clockwise: bool| {
            let (top, left) = (grid.blank().row() == square.top, grid.blank().column() == square.left);
            let vertical = if top { Direction::Down } else { Direction::Up };
            let horizontal = if left { Direction::Right } else { Direction::Left };
            grid.slide(if (top == left) == clockwise { horizontal } else { vertical });
        };
        // If half the cycle does not do it, turning back first takes those moves off the record.
        for clockwise in [[true; 6], [false; 6], [false; 6]].into_iter().flatten() {
            if is_solved(self) {
                return;
            }
            turn(self, clockwise);
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::puzzle::{Board, Puzzle, Random, Shape};

    /// A uniform problem whose blank belongs at `blank_home`.
    pub fn uniform(random: &mut Random, shape: Shape, blank_home: usize) -> Problem {
        let mut tiles: Vec<u16> = (1..shape.cells() as u16).collect();
        tiles.insert(blank_home, 0);
        let goal = Board::new(shape, &tiles).unwrap();
        Problem::renumber(&Puzzle::new(random.solvable_board(&goal), goal).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn assert_solves(problem: &Problem, moves: &[Direction]) {
        let mut end = problem.clone();
        for &direction in moves {
            assert!(end.shape().neighbour(end.blank(), direction).is_some(), "off the board: {problem:?}");
            end.slide(direction);
        }
        assert!(end.is_solved(), "not solved: {problem:?}");
    }

    #[test]
    fn solves_every_small_shape_for_every_blank_home() {
        let mut random = Random::new(1);
        for shape in (1..=7).flat_map(|width| (1..=7).flat_map(move |height| Shape::new(width, height))) {
            for blank_home in 0..shape.cells() {
                assert_eq!(construct(&Problem::solved(uniform(&mut random, shape, blank_home).layout())), []);
                for _ in 0..30 {
                    let problem = uniform(&mut random, shape, blank_home);
                    assert_solves(&problem, &construct(&problem));
                }
            }
        }
    }

    #[test]
    fn solves_large_and_thin_boards() {
        let mut random = Random::new(2);
        let mut sizes = vec![(100, 100), (2, 100), (100, 2), (1, 100), (100, 1), (3, 100)];
        sizes.extend((0..12).map(|_| (2 + random.below(60), 2 + random.below(60))));
        for (width, height) in sizes {
            let blank_home = random.below(width * height);
            let problem = uniform(&mut random, Shape::new(width, height).unwrap(), blank_home);
            let moves = construct(&problem);
            assert_solves(&problem, &moves);
            assert!(moves.len() <= 7 * problem.manhattan(), "{width}x{height}: {}", moves.len());
        }
    }

    #[test]
    fn lines_and_the_smallest_square_get_their_shortest_solutions() {
        let mut random = Random::new(3);
        for _ in 0..100 {
            let line = uniform(&mut random, Shape::new(1, 9).unwrap(), 4);
            assert_eq!(construct(&line).len(), line.manhattan());
            assert!(construct(&uniform(&mut random, Shape::new(2, 2).unwrap(), 0)).len() <= 6);
        }
    }
}
