use super::assignment::numberings;
use super::pace::{Effort, Pace};
use super::pull::Pull;
use super::*;
use crate::budget::{Resources, StopHandle};
use crate::puzzle::samples::{painted, random_pattern, shortest_length};
use crate::puzzle::{Problem, Random, Shape};

fn shape(width: usize, height: usize) -> Shape {
    Shape::new(width, height).unwrap()
}

fn ticking(memory: usize) -> Resources {
    Resources::new(1, memory).ticking(Duration::from_micros(100))
}

fn quadrants(side: usize) -> PatternProblem {
    painted(&mut Random::new(1), shape(side, side), |row, column| {
        Some(1 + 2 * (2 * row / side) + 2 * column / side)
    })
}

fn cheapest_numberings(pattern: &PatternProblem, count: usize) -> Vec<Problem> {
    numberings(pattern, count, &mut Budget::new(&ticking(0), None, None).meter(u64::MAX)).unwrap()
}

#[track_caller]
fn assert_meets(pattern: &PatternProblem, moves: &[Direction]) {
    let mut end = pattern.clone();
    for &direction in moves {
        assert!(end.shape().neighbour(end.blank(), direction).is_some(), "off the board: {pattern:?}");
        end.slide(direction);
    }
    assert!(end.is_solved(), "not met: {pattern:?}");
}

/// The length after a run, each of whose answers must meet the pattern and be shorter than the last.
fn improved(improver: &mut PatternImprover, budget: Budget, best: &mut Vec<Direction>) -> usize {
    let (pattern, metric) = (improver.pattern.clone(), improver.metric);
    improver.run(budget, &best.clone(), &mut |moves| {
        assert_meets(&pattern, &moves);
        assert!(metric.length(&moves) < metric.length(best));
        *best = moves;
    });
    metric.length(best)
}

fn one_pass(
    pattern: &PatternProblem,
    metric: Metric,
    width: usize,
    budget: Budget,
) -> Option<Vec<Direction>> {
    let pull = Pull::new(pattern.colouring(), &mut budget.meter(u64::MAX)).unwrap();
    let mut pace = Pace::new(budget, width, Effort { levels: 100, seconds_per_state: 1e-6 });
    pass::solve(pattern, &cheapest_numberings(pattern, 1)[0], metric, &pull, &mut pace, 0)
}

#[test]
fn the_first_answer_ends_where_any_pattern_is_first_met() {
    let mut random = Random::new(1);
    for shape in (1..=6).flat_map(|width| (width..=7).flat_map(move |height| Shape::new(width, height))) {
        for _ in 0..80 {
            let pattern = random_pattern(&mut random, shape, shape.cells() - 1);
            let moves = first_answer(&pattern);
            assert_meets(&pattern, &moves);
            let mut before = pattern.clone();
            for &direction in &moves {
                assert!(!before.is_solved(), "met sooner: {pattern:?}");
                before.slide(direction);
            }
            if shape.is_line() || shape.cells() == 4 {
                assert_eq!(moves.len(), shortest_length(&pattern), "{pattern:?}");
            }
        }
    }
}

#[test]
fn the_first_answer_finds_the_parity_among_spare_twins() {
    let mut random = Random::new(7);
    for _ in 0..3000 {
        let pattern = random_pattern(&mut random, shape(3, 4), 9);
        assert_meets(&pattern, &first_answer(&pattern));
    }
}

#[test]
fn the_first_answer_for_a_few_tiles_costs_only_what_they_need() {
    const SIDE: usize = 40;
    let targets: [fn(usize, usize) -> bool; 7] = [
        |row, _| row == 0,
        |_, column| column == 0,
        |row, column| row == 0 || column == 0,
        |row, column| row == column,
        |row, _| row == SIDE - 1,
        |row, column| row / 3 == 6 && column / 3 == 6,
        |row, column| row % 13 == 0 && column % 13 == 0,
    ];
    for (number, is_shown) in targets.into_iter().enumerate() {
        let tile_at = |row, column| is_shown(row, column).then_some(1 + row * SIDE + column);
        let pattern = painted(&mut Random::new(number as u64), shape(SIDE, SIDE), tile_at);
        let homes = pattern.numbering().homes().iter().map(|&home| usize::from(home)).collect::<Vec<_>>();
        let shown = (0..homes.len()).filter(|&cell| pattern.colouring().wanted()[homes[cell]].is_some());
        let distance: usize = shown.map(|cell| pattern.shape().distance(cell, homes[cell])).sum();
        let moves = first_answer(&pattern);
        assert_meets(&pattern, &moves);
        assert!(moves.len() <= 6 * distance, "target {number}: {} for {distance}", moves.len());
    }
}

#[test]
fn numberings_meet_the_pattern() {
    let mut random = Random::new(2);
    for (width, height) in [(2, 3), (2, 9), (3, 3), (5, 5), (9, 9)] {
        for _ in 0..20 {
            let pattern = random_pattern(&mut random, shape(width, height), width * height - 1);
            for numbering in cheapest_numberings(&pattern, 3) {
                assert_meets(&pattern, &crate::approx::construct(&numbering));
            }
        }
    }
}

#[test]
fn three_pairs_of_twins_have_four_numberings() {
    let tile_at = |row, column| Some(1 + (5 * row + column) % 21);
    assert_eq!(cheapest_numberings(&painted(&mut Random::new(3), shape(5, 5), tile_at), 6).len(), 4);
}

#[test]
fn every_pass_meets_its_pattern() {
    let (mut random, resources) = (Random::new(4), ticking(1 << 26));
    for (width, height) in [(2, 3), (2, 8), (3, 3), (3, 7), (5, 5), (6, 7)] {
        for round in 0..16 {
            let pattern = random_pattern(&mut random, shape(width, height), width * height - 1);
            // Some end by construction.
            let time = Duration::from_millis(if round < 6 { round } else { 1000 });
            let budget = Budget::new(&resources, None, None).at_most(time);
            if !pattern.is_solved() {
                assert_meets(
                    &pattern,
                    &one_pass(&pattern, Metric::ALL[round as usize % 2], 4, budget).unwrap(),
                );
            }
        }
    }
}

#[test]
fn a_pass_moves_four_colours_with_little_waste() {
    let (pattern, resources) = (quadrants(12), ticking(1 << 26));
    let length = |metric: Metric| {
        metric.length(&one_pass(&pattern, metric, 24, Budget::new(&resources, None, None)).unwrap())
    };
    let distance = cheapest_numberings(&pattern, 1)[0].manhattan();
    assert!(length(Metric::SingleTile) < 2 * distance);
    assert!(length(Metric::MultiTile) < distance);
}

#[test]
fn runs_of_growing_time_pass_only_shorter_solutions() {
    let (mut random, resources) = (Random::new(5), ticking(1 << 26));
    for (width, height) in [(1, 5), (2, 2), (2, 5), (3, 3), (4, 5), (6, 6)] {
        for metric in Metric::ALL {
            let pattern = random_pattern(&mut random, shape(width, height), 8);
            let (mut improver, mut best) = (PatternImprover::new(&pattern, metric), first_answer(&pattern));
            for time in [0, 1, 12].map(Duration::from_millis) {
                improved(&mut improver, Budget::new(&resources, None, None).at_most(time), &mut best);
            }
        }
    }
}

#[test]
fn a_top_row_is_shortened_in_both_metrics() {
    let pattern = painted(&mut Random::new(6), shape(8, 8), |row, column| (row == 0).then_some(1 + column));
    let (first, resources) = (first_answer(&pattern), ticking(1 << 26));
    for metric in Metric::ALL {
        let budget = Budget::new(&resources, None, None).at_most(Duration::from_millis(20));
        let mut improver = PatternImprover::new(&pattern, metric);
        assert!(5 * improved(&mut improver, budget, &mut first.clone()) < 4 * metric.length(&first));
        assert!(improver.nodes_expanded() > 0);
    }
}

#[test]
fn without_a_deadline_it_ends_when_stopped_or_out_of_memory() {
    let (pattern, stop) = (quadrants(6), StopHandle::new());
    let (mut improver, first) = (PatternImprover::new(&pattern, Metric::SingleTile), first_answer(&pattern));
    assert_eq!(
        improved(&mut improver, Budget::new(&ticking(0), None, None), &mut first.clone()),
        first.len()
    );
    improver.run(Budget::new(&ticking(1 << 26), None, Some(&stop)), &first, &mut |_| stop.stop());
    assert!(stop.is_stopped());
}
