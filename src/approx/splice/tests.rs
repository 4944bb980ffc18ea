use super::parity::{Partners, double_swap};
use super::score::BUILT_IN;
use super::*;
use crate::approx::construct::tests::{assert_solves, uniform};
use crate::budget::Resources;
use crate::puzzle::{Layout, Random, Shape, undone};

fn solved(width: usize, height: usize, blank_home: usize) -> Problem {
    Problem::solved(Layout { shape: Shape::new(width, height).unwrap(), blank_home })
}

/// The goal with the tiles of each pair of cells swapped.
fn swapped(goal: &Problem, pairs: &[(usize, usize)]) -> Problem {
    let mut homes = goal.homes().to_vec();
    pairs.iter().for_each(|&(one, other)| homes.swap(one, other));
    Problem::from_homes(goal.shape(), goal.blank(), homes.into()).unwrap()
}

/// The length of the last solution, if any. A tick is a level of a beam.
fn splice(problem: &Problem, start: &[Direction], ticks: u32) -> Option<usize> {
    let tick = Duration::from_micros(2);
    let (resources, mut length) = (Resources::new(1, 1 << 22).ticking(tick), None);
    let budget = Budget::new(&resources, None, None);
    let splicing =
        Splicing { problem, start, time: tick * ticks, longest: 100_000, regime: &Regime::SPARSE, seed: 1 };
    let mut on_solution = |moves: Vec<Direction>| {
        assert_solves(problem, &moves);
        assert!(length.replace(moves.len()).is_none_or(|last| moves.len() < last));
    };
    splicing.run(budget, &mut || budget.check().map(|()| _ = budget.now()), &mut on_solution).unwrap();
    assert_eq!(resources.memory.used(), 0);
    length
}

#[test]
fn a_walk_is_undone_in_about_as_many_moves() {
    let mut random = Random::new(1);
    for (width, height, blank_home) in [(30, 30, 0), (100, 100, 5050), (6, 60, 2), (3, 90, 100)] {
        let goal = solved(width, height, blank_home);
        let length = splice(&goal.after(&train::walk(&goal, 300, &mut random)), &[], 20_000);
        assert!(length.is_some_and(|length| length <= 345), "{width}x{height}: {length:?}");
    }
}

#[test]
fn a_solution_to_start_from_gets_shorter() {
    let goal = solved(14, 14, 0);
    let walk = train::walk(&goal, 600, &mut Random::new(2));
    let length = splice(&goal.after(&walk), &undone(&walk), 10_000);
    assert!(length.is_some_and(|length| length <= 570), "{length:?}");
}

#[test]
fn two_far_swaps_take_about_six_moves_a_step() {
    let length = splice(&swapped(&solved(50, 50, 0), &[(1, 2), (2498, 2499)]), &[], 10_000);
    assert!(length.is_some_and(|length| length <= 640), "{length:?}");
}

#[test]
fn strays_far_from_the_blank_are_fetched() {
    let pairs = [(410, 411), (411, 451), (830, 831), (912, 913), (1500, 1501), (1501, 1502)];
    let length = splice(&swapped(&solved(40, 40, 0), &pairs[..4]), &[], 20_000);
    assert!(length.is_some_and(|length| length <= 400), "{length:?}");
    assert!(splice(&swapped(&solved(40, 40, 0), &pairs), &[], 20_000).is_some());
}

#[test]
fn a_double_swap_stays_on_the_board_and_swaps_two_pairs() {
    let mut random = Random::new(3);
    for _ in 0..300 {
        let (width, height) = (3 + random.below(6), 3 + random.below(6));
        let goal = solved(width, height, random.below(width * height));
        let gap = Gap::new(&uniform(&mut random, goal.shape(), goal.blank()), &BUILT_IN.shifts);
        let ends = [(); 2].map(|()| (8 + random.below(8 * height - 7), 8 + random.below(8 * width - 7)));
        let after = goal.after(&double_swap(goal.shape(), gap.blank_home, ends, &mut random));
        let mut lengths = Vec::new();
        Gap::new(&after, &BUILT_IN.shifts).for_each_cycle(|length, _| lengths.push(length));
        assert_eq!((after.blank(), lengths), (goal.blank(), vec![2, 2]));
    }
}

#[test]
fn odd_cycles_pair_with_near_ones() {
    let goal = solved(30, 3, 0);
    let gap = |pairs| Gap::new(&swapped(&goal, pairs), &BUILT_IN.shifts);
    let partners = Partners::default().updated(&gap(&[(31, 61), (58, 88)]));
    assert_eq!(partners.steps(), 27.0);
    assert_eq!(partners.updated(&gap(&[(31, 61), (58, 88), (34, 64), (54, 84)])).steps(), 7.0);
}

#[test]
fn any_board_gives_only_solutions() {
    let mut random = Random::new(4);
    for longest in [1, 2, 3, 5, 9, 20, 98].repeat(3) {
        let shape = Shape::new(3 + random.below(longest), 3 + random.below(longest)).unwrap();
        let blank_home = random.below(shape.cells());
        splice(&uniform(&mut random, shape, blank_home), &[], 1000);
    }
}

/// If this hash changes, training no longer makes the built-in weights, so make those again.
#[test]
fn training_always_makes_the_same_file() {
    assert_eq!(xxhash_rust::xxh3::xxh3_64(&train::train(3)), 15_070_034_702_762_244_455);
}
