//! Trains the score on random walks. It always gives the same bytes.
//!
//! A beam starts from a board on the way back of a walk. `exp(-score)` is taken as the odds that a state is the one
//! which the walk came from. So the score of that board is lowered, and that of a rival drawn by those odds is raised.

use super::beam::GapBeam;
use super::gap::Gap;
use super::prices::Prices;
use super::regime::Regime;
use super::score::{BLANK, KINDS, NEIGHBOURS, Score, UNIT, WEIGHTS, pair};
use super::shift::{self, Offset, REACH};
use crate::approx::construct::Spot;
use crate::approx::train::draw_by_odds;
use crate::puzzle::{Board, Direction, Layout, Metric, Problem, Random, Shape, undone};

const WALKS: usize = 3000;
const WIDTH: usize = 16;
/// A beam goes at most so deep before it starts again on the walk.
const DEEPEST: usize = 24;
const RATE: f32 = 0.15;

/// Each weight is shared by the pairs that are turned or mirrored forms of each other.
struct PairWeights {
    /// For each pair, the least index among its forms.
    shared: Vec<usize>,
    values: Vec<f32>,
    gradients: Vec<f32>,
    /// The sum of each weight's squared gradients so far. Its steps shrink with the root of that.
    squares: Vec<f32>,
}

/// Makes the built-in weights file.
pub fn train_on_walks() -> Vec<u8> {
    train(WALKS)
}

pub(super) fn train(walks: usize) -> Vec<u8> {
    let (mut random, mut weights) = (Random::new(1), PairWeights::new());
    for _ in 0..walks {
        let side = 12 + random.below(24);
        let shape = Shape::new(side, side).expect("the side is in range");
        let goal = Problem::solved(Layout { shape, blank_home: random.below(shape.cells()) });
        let length = shape.cells() / 4 + random.below(3 * shape.cells());
        let walk = walk(&goal, length, &mut random);
        weights.learn(&goal.after(&walk), &undone(&walk), &mut random);
    }
    weights.to_bytes().to_vec()
}

pub(in crate::approx) fn walk(from: &Problem, length: usize, random: &mut Random) -> Vec<Direction> {
    let mut tiles: Vec<u16> = (0..from.shape().cells() as u16).collect();
    tiles.swap(0, from.blank());
    let board = Board::new(from.shape(), &tiles).expect("the tiles are a permutation");
    random.walk_in(Metric::SingleTile, &board, length).1
}

impl PairWeights {
    fn new() -> Self {
        let shifts: Vec<_> = shift::within(REACH).collect();
        let least_form = |index: usize| {
            let (one, other) = (index / KINDS / NEIGHBOURS.len(), index % KINDS);
            let forms = (0..8).flat_map(|form| {
                let turned = |(rows, columns): Offset| {
                    let (rows, columns) = (rows * [1, -1][form & 1], columns * [1, -1][form >> 1 & 1]);
                    if form < 4 { (rows, columns) } else { (columns, rows) }
                };
                let kind =
                    |kind: usize| shifts.get(kind).map_or(BLANK, |&at| shift::number(turned(at), REACH));
                let (rows, columns) = turned(NEIGHBOURS[index / KINDS % NEIGHBOURS.len()]);
                [
                    pair(kind(one), (rows, columns), kind(other)),
                    pair(kind(other), (-rows, -columns), kind(one)),
                ]
            });
            forms.flatten().fold(index, usize::min)
        };
        let all = |value| vec![value; WEIGHTS];
        Self {
            shared: (0..WEIGHTS).map(least_form).collect(),
            values: all(0.0),
            gradients: all(0.0),
            squares: all(10.0),
        }
    }

    fn to_bytes(&self) -> [u8; WEIGHTS] {
        std::array::from_fn(|index| (self.values[self.shared[index]] * UNIT).round() as i8 as u8)
    }

    fn learn(&mut self, problem: &Problem, mut solution: &[Direction], random: &mut Random) {
        let score = Score::new(&self.to_bytes(), 0.0);
        let (mut gap, mut beam) = (Gap::new(problem, &score.shifts), GapBeam::new(&score, WIDTH));
        while !solution.is_empty() {
            let (longest, mut depth) = (solution.len().min(1 + random.below(DEEPEST)), 0);
            let mut leader = beam.begin(&gap, random.below(1 << 31) as u32);
            // A beam that has lost the walk teaches no more.
            while depth < longest
                && beam.states().iter().any(|state| beam.path_to(state) == solution[..depth])
            {
                (leader, depth) =
                    (beam.deepen(&mut gap, &Prices::new(&Regime::SPARSE, 0.0, false)), depth + 1);
            }
            beam.end(&mut gap);
            let surprises = beam.states().iter().map(|state| state.score - leader.score);
            let rival = beam.path_to(&beam.states()[draw_by_odds(surprises, random)]);
            let truth;
            (truth, solution) = solution.split_at(depth);
            if rival != truth {
                self.add_gradient(&mut gap, &rival, -1.0);
                rival.iter().rev().for_each(|direction| gap.slide(direction.opposite()));
                self.add_gradient(&mut gap, truth, 1.0);
            } else {
                truth.iter().for_each(|&direction| gap.slide(direction));
            }
        }
        for ((value, gradient), square) in
            self.values.iter_mut().zip(&mut self.gradients).zip(&mut self.squares)
        {
            *square += *gradient * *gradient;
            *value -= RATE * std::mem::take(gradient) / square.sqrt();
        }
    }

    /// Makes `moves`, and adds `sign` times the gradient of what they add to the score.
    fn add_gradient(&mut self, gap: &mut Gap, moves: &[Direction], sign: f32) {
        for &direction in moves {
            let cells = [gap.blank, gap.blank.step(direction)];
            self.add_pairs(gap, cells, -sign);
            gap.slide(direction);
            self.add_pairs(gap, cells, sign);
        }
    }

    /// Counts once each pair that has a piece in `cells`.
    fn add_pairs(&mut self, gap: &Gap, cells: [Spot; 2], sign: f32) {
        let kind = |place| if place == gap.blank { BLANK } else { gap.shift_at(place).kind.into() };
        for place in cells {
            let offsets = NEIGHBOURS.into_iter().filter(|&offset| place.offset(offset) != cells[0]);
            for index in offsets.filter_map(|offset| pair(kind(place), offset, kind(place.offset(offset)))) {
                self.gradients[self.shared[index]] += sign;
            }
        }
    }
}
