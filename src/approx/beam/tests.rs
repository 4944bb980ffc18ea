use std::collections::HashSet;

use super::*;
use crate::approx::construct;
use crate::approx::construct::tests::{assert_solves, uniform};
use crate::approx::score::model_for;
use crate::budget::Resources;
use crate::puzzle::Random;

/// How the search ended, and whether it dropped any board.
fn search(problem: &Problem, metric: Metric, shorter_than: usize, width: usize) -> (Expansion, bool) {
    let resources = Resources::new(1, 1 << 28);
    let budget = Budget::new(&resources, None, None);
    let score =
        Score::new(model_for(problem.shape(), metric).unwrap(), problem.layout(), budget, &mut || Ok(()))
            .unwrap();
    let mut beam = Beam::new(&score, problem, metric, shorter_than, width, budget).unwrap();
    loop {
        match beam.expand(&mut || Ok(())).unwrap() {
            Expansion::Open => beam.keep(width, &mut || Ok(())).unwrap(),
            end => return (end, beam.has_dropped_boards()),
        }
        assert!(beam.width() <= width);
    }
}

fn optimal_length(problem: &Problem, metric: Metric) -> usize {
    let (mut level, mut seen, mut depth) = (vec![problem.clone()], HashSet::new(), 0);
    while !level.iter().any(Problem::is_solved) {
        let children = level.iter().flat_map(|at| {
            Direction::ALL.into_iter().flat_map(move |way| {
                let step =
                    move |at: &Problem| at.shape().neighbour(at.blank(), way).map(|_| at.after(&[way]));
                std::iter::successors(step(at), step).take(metric.reach())
            })
        });
        (level, depth) = (children.filter(|child| seen.insert(child.homes().to_vec())).collect(), depth + 1);
    }
    depth
}

#[test]
fn a_beam_that_drops_nothing_agrees_with_breadth_first_search() {
    let mut random = Random::new(1);
    let multi_tile = [0, 3, 5].map(|home| (Metric::MultiTile, home));
    for (metric, blank_home) in (0..8).map(|home| (Metric::SingleTile, home)).chain(multi_tile) {
        let problem = uniform(&mut random, Shape::new(2, 4).unwrap(), blank_home);
        let optimal = optimal_length(&problem, metric);
        let (Expansion::Solved(moves), false) = search(&problem, metric, optimal + 1, 20_000) else {
            panic!("{problem:?}")
        };
        assert_solves(&problem, &moves);
        assert_eq!(metric.length(&moves), optimal);
        assert_eq!(search(&problem, metric, optimal, 20_000), (Expansion::Exhausted, false));
    }
}

/// The search does not read the clock, so this pins the worth of each set of weights.
#[test]
fn a_narrow_beam_finds_short_solutions_with_each_set_of_weights() {
    let mut random = Random::new(2);
    for (width, height, boards, percent) in [
        (5, 5, 20, 148),
        (6, 6, 10, 146),
        (7, 7, 8, 145),
        (10, 10, 2, 150),
        (3, 12, 8, 175),
        (13, 13, 1, 155),
        (18, 12, 1, 155),
    ] {
        let (mut length, mut distance) = (0, 0);
        for board in 0..boards {
            let problem = uniform(&mut random, Shape::new(width, height).unwrap(), board);
            let (Expansion::Solved(moves), true) = search(&problem, Metric::SingleTile, usize::MAX, 128)
            else {
                panic!("{problem:?}")
            };
            assert_solves(&problem, &moves);
            (length, distance) = (length + moves.len(), distance + problem.manhattan());
        }
        assert!(100 * length <= percent * distance, "{width}x{height}: {length} moves for {distance}");
    }
}

#[test]
fn a_narrow_beam_finds_few_slides_with_each_set_of_weights() {
    let (mut random, metric) = (Random::new(5), Metric::MultiTile);
    for (width, height, boards, most) in
        [(4, 4, 10, 35), (5, 5, 8, 63), (7, 7, 2, 148), (10, 10, 1, 380), (12, 3, 3, 115)]
    {
        let mut length = 0;
        for board in 0..boards {
            let problem = uniform(&mut random, Shape::new(width, height).unwrap(), board);
            let (Expansion::Solved(steps), true) = search(&problem, metric, usize::MAX, 64) else {
                panic!("{problem:?}")
            };
            assert_solves(&problem, &steps);
            length += metric.length(&steps);
        }
        assert!(length <= most * boards, "{width}x{height}: {length} moves for {boards} boards");
    }
}

#[test]
fn a_level_that_is_cut_short_leaves_a_legal_path() {
    let problem = uniform(&mut Random::new(3), Shape::new(6, 6).unwrap(), 0);
    let resources = Resources::new(1, 1 << 28);
    let budget = Budget::new(&resources, None, None);
    let score = Score::new(
        model_for(problem.shape(), Metric::SingleTile).unwrap(),
        problem.layout(),
        budget,
        &mut || Ok(()),
    )
    .unwrap();
    for mut checks_left in 800..815u32 {
        let mut check = || checks_left.checked_sub(1).map(|left| checks_left = left).ok_or(Limit::Time);
        let mut beam = Beam::new(&score, &problem, Metric::SingleTile, usize::MAX, 400, budget).unwrap();
        while beam.expand(&mut check).and_then(|_| beam.keep(400, &mut check)).is_ok() {}
        let mut moves = beam.path_so_far();
        assert!(problem.after(&moves).manhattan() + 10 < problem.manhattan());
        moves.extend(construct(&problem.after(&moves)));
        assert_solves(&problem, &moves);
    }
}

#[test]
fn the_cutoff_admits_exactly_its_quota_of_about_the_lowest() {
    let mut random = Random::new(4);
    for _ in 0..200 {
        let (count, range) = (1 + random.below(3000), 1 << random.below(31));
        let scores: Vec<i32> = (0..count).map(|_| random.below(range) as i32 - range as i32 / 2).collect();
        let (lowest, highest) = (*scores.iter().min().unwrap(), *scores.iter().max().unwrap());
        let (mut histogram, quota) = (Histogram::default(), 1 + random.below(count + 10));
        histogram.reset(count, lowest, highest);
        scores.iter().for_each(|&score| histogram.add(score));
        let mut cutoff = histogram.cutoff(quota);
        let (kept, cut): (Vec<i32>, Vec<i32>) = scores.iter().partition(|&&score| cutoff.admits(score));
        assert_eq!(kept.len(), quota.min(count));
        assert!(
            cut.iter().min().is_none_or(|cut| kept.iter().max().unwrap() - cut <= (highest - lowest) / 32)
        );
    }
}
