//! One board solved by a narrow beam, and what the weights learn from it.
//!
//! At any depth, one of the beam's candidates is the ancestor of the goal. The score should say which:
//! `exp(-score)` is taken as the odds, and the loss is the surprise at the true ancestor. Its gradient
//! is that of the ancestor's score, less that of a rival drawn by those odds.

use super::recipes::Round;
use super::weights::{NAT, Weights};
use crate::approx::beam::{Beam, Candidate, Expansion};
use crate::approx::score::model::Term;
use crate::approx::score::{Code, Encoding, Score};
use crate::budget::{Budget, Limit};
use crate::puzzle::{Metric, Problem, Random};

/// A rival is drawn at one depth in this many. Neighbouring depths teach much the same.
const SPACING: usize = 4;

/// Solves `problem` and adds the gradients. Gives the solution's length, unless the beam lost its way.
pub(super) fn learn(
    weights: &mut Weights,
    score: &Score,
    problem: &Problem,
    (metric, round): (Metric, &Round),
    random: &mut Random,
    budget: Budget,
) -> Result<Option<usize>, Limit> {
    let (grid, mut go_on) = (score.grid(), || Ok(()));
    let mut beam =
        Beam::new(score, problem, metric, usize::MAX, round.width, budget)?.careful_only_if(round.is_careful);
    let (phase, mut rivals) = (random.below(SPACING), Vec::new());
    let (steps, is_solved) = loop {
        match beam.expand(&mut go_on)? {
            Expansion::Open => {}
            Expansion::Solved(moves) => break (moves, true),
            Expansion::Exhausted | Expansion::Stalled => break (beam.path_so_far(), false),
        }
        if beam.depth() % SPACING == phase {
            rivals.push(beam.board_of(draw(beam.candidates(), random)));
        }
        beam.keep(round.width, &mut go_on)?;
    };
    let moves: Vec<_> = metric.moves(&steps).collect();
    let (mut ancestor, mut played) = (problem.clone(), 0);
    for (depth, rival) in (phase + 1..moves.len()).step_by(SPACING).zip(rivals) {
        for &(direction, tiles) in &moves[played..depth] {
            (0..tiles).for_each(|_| ancestor.slide(direction));
        }
        played = depth;
        add_gradients(weights, grid, [&grid.encode(&ancestor), &rival]);
    }
    Ok(is_solved.then_some(moves.len()))
}

fn draw((candidates, lowest): (&[Candidate], i32), random: &mut Random) -> Candidate {
    let surprises = candidates.iter().map(|candidate| candidate.score.abs_diff(lowest) as f32 / NAT);
    candidates[draw_by_odds(surprises, random)]
}

/// An index, drawn with the odds `exp(-surprise)`.
pub(in crate::approx) fn draw_by_odds(surprises: impl Iterator<Item = f32>, random: &mut Random) -> usize {
    // Plain arithmetic, as `exp` may round differently from one platform to the next.
    let odds = |surprise: f32| (0..8).fold((1.0 - surprise / 256.0).max(0.9), |power, _| power * power);
    let odds: Vec<f32> = surprises.map(odds).collect();
    let mut left = odds.iter().sum::<f32>() * random.below(1 << 20) as f32 / (1 << 20) as f32;
    let drawn = odds.iter().position(|odds| {
        left -= odds;
        left < 0.0
    });
    drawn.unwrap_or(0)
}

/// Adds the gradient of the first board's score less the second's. Pairs that are in both cancel.
fn add_gradients(weights: &mut Weights, grid: &Encoding, boards: [&[Code]; 2]) {
    let sides = [grid.layout.shape.width(), grid.layout.shape.height()];
    let blank_home = grid.places(grid.layout.blank_home);
    let settled_blank = [0, 1].map(|axis| blank_home[axis] * (sides[axis] + 1));
    for (board, other, sign) in [(boards[0], boards[1], 1.0), (boards[1], boards[0], -1.0)] {
        let (mut blank, mut differing, mut shared) = ([0; 2], Vec::new(), Vec::new());
        for (cell, (code, other)) in board.iter().zip(other).enumerate() {
            let piece = grid.piece(board, cell);
            if [0, 1].map(|axis| piece[axis] % sides[axis]) == blank_home {
                blank = piece;
            } else if code == other {
                shared.push(piece);
            } else {
                differing.push(piece);
            }
        }
        let tiles = [&differing[..], &shared].concat();
        for (index, &tile) in differing.iter().enumerate() {
            weights.terms[Term::Pair as usize].add_gradient(sides, tile, &tiles[index + 1..], sign);
            let distance = |axis: usize| (tile[axis] / sides[axis]).abs_diff(tile[axis] % sides[axis]);
            weights.add_distance_gradient(distance(0), distance(1), sign);
        }
        weights.terms[Term::Blank as usize].add_gradient(sides, blank, &tiles, sign);
        weights.terms[Term::Home as usize].add_gradient(sides, settled_blank, &differing, sign);
    }
}
