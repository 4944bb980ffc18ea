//! Solutions that the caller has, and the bound that counts the blank's journey.

use super::variants::{random_goal, truth};
use super::*;
use crate::puzzle::{Metric, Target, undone};
use crate::search::by_crossings;

/// A walk from a random goal, which knows the way back.
fn walked(
    random: &mut Random,
    size: &str,
    [twins, free]: [usize; 2],
    metric: Metric,
    length: usize,
) -> Puzzle {
    let (goal, wanted) = random_goal(random, shape(size), twins, free);
    let (start, steps) = random.walk_in(metric, &goal, length);
    let puzzle = Puzzle::with_target(start, Target::new(goal.shape(), &wanted).unwrap()).unwrap();
    puzzle.with_known_solution(undone(&steps).into()).unwrap()
}

#[test]
fn an_answer_is_never_longer_than_the_known_solution() {
    let (solver, mut random) = (Solver::new(), Random::new(1));
    for size in ["1x9", "2x2", "3x3", "4x4", "2x20", "7x6", "19x23"] {
        for (metric, pattern) in Metric::ALL.into_iter().flat_map(|it| [(it, [0, 0]), (it, [5, 3])]) {
            let length = random.below(150);
            let puzzle = walked(&mut random, size, pattern, metric, length);
            let known = puzzle.known_solution().unwrap().length(metric);
            let limits = [0, 5].map(|millis| Options::new().time_limit(Duration::from_millis(millis)));
            for options in limits.into_iter().chain([stopped()]) {
                let mut lengths = Vec::new();
                let solution = solver.solve_with_progress(&puzzle, &options.metric(metric), |best| {
                    lengths.push(best.move_count().unwrap());
                });
                lengths.push(solution.move_count().unwrap());
                assert!(lengths[0] <= known && lengths.is_sorted_by(|a, b| a >= b), "{puzzle:?}");
            }
        }
    }
}

#[test]
fn a_known_solution_changes_no_proven_length() {
    let (solver, mut random) = (Solver::new(), Random::new(2));
    for (size, pattern) in
        [("3x2", [0, 0]), ("3x3", [3, 2]), ("4x4", [0, 0]), ("6x5", [0, 0]), ("6x5", [2, 9])]
    {
        for (metric, length) in [(Metric::SingleTile, 11), (Metric::MultiTile, 4)] {
            let puzzle = walked(&mut random, size, pattern, metric, length);
            let shortest = truth(puzzle.start(), &Vec::from_iter(puzzle.target().cells()), metric).length;
            for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::IdaStar] {
                let solution = solver.solve(&puzzle, &unhurried().metric(metric).algorithm(algorithm));
                assert_eq!([solution.move_count(), solution.lower_bound()], [shortest; 2], "{puzzle:?}");
            }
        }
    }
}

#[test]
fn a_known_solution_that_meets_the_bound_ends_the_proof() {
    let puzzle: Puzzle = "0 1 2 3/5 6 7 4/9 10 11 8/13 14 15 12".parse().unwrap();
    let puzzle = puzzle.with_known_solution("R3D3".parse().unwrap()).unwrap();
    let solution = Solver::new().solve(&puzzle, &stopped().require_optimal(true));
    assert_eq!((solution.outcome(), solution.stats().nodes_expanded()), (Outcome::Optimal, 0));
}

#[test]
fn the_waste_in_a_known_solution_goes_in_either_metric_and_for_patterns() {
    let mut random = Random::new(3);
    for (metric, pattern) in Metric::ALL.into_iter().flat_map(|it| [(it, [0, 0]), (it, [0, 2])]) {
        let puzzle = walked(&mut random, "9x9", pattern, Metric::SingleTile, 9);
        let ((instance, back), known) =
            (Instance::normalise(&puzzle, metric).unwrap(), puzzle.known_solution().unwrap());
        let (_, detour) = random.walk_in(metric, puzzle.start(), 300);
        let mut moves = [&detour, &undone(&detour), &known[..]].concat();
        back.inverse().turn_moves(&mut moves);
        let resources = crate::budget::Resources::new(1, 1 << 26);
        let shorter = crate::approx::shorten_solution(&instance, &moves, Budget::new(&resources, None, None));
        assert!(instance.after(&shorter).is_solved() && metric.length(&shorter) <= known.length(metric));
    }
}

#[test]
fn a_known_solution_is_still_shortened_after_a_fresh_one_has_beaten_it() {
    let mut random = Random::new(6);
    let puzzle = walked(&mut random, "30x30", [0, 0], Metric::SingleTile, 3000);
    let (_, detour) = random.walk_in(Metric::SingleTile, puzzle.start(), 20_000);
    let long = [&detour, &undone(&detour), &puzzle.known_solution().unwrap()[..]].concat();
    let resources = crate::budget::Resources::new(1, 1 << 28).ticking(Duration::from_micros(100));
    let solver = Solver { resources: resources.into(), ..Solver::new() };
    let options = Options::new().time_limit(Duration::from_millis(200));
    let solution = solver.solve(&puzzle.with_known_solution(long.into()).unwrap(), &options);
    assert!(solution.move_count().unwrap() <= 3000, "{:?}", solution.move_count());
}

#[test]
fn hints_with_their_plan_lead_home_with_no_time_though_the_player_strays() {
    let (solver, mut random) = (Solver::new(), Random::new(4));
    for metric in Metric::ALL {
        let (goal, options) =
            (Goal::Standard.board(shape("6x6")), Options::new().time_limit(Duration::ZERO).metric(metric));
        let mut puzzle = Puzzle::new(random.solvable_board(&goal), goal.clone()).unwrap();
        let (mut left, mut turns) = (usize::MAX, 0);
        while left > 0 {
            let hint = solver.hint(&puzzle, &options);
            let (plan, length) = (hint.solution().moves().unwrap(), hint.solution().move_count().unwrap());
            assert!(length <= left);
            let (direction, count) = metric.moves(plan).next().unwrap();
            assert!(
                hint.best_moves().iter().any(|best| (best.direction(), best.count()) == (direction, count))
            );
            let (mut board, mut plan) = (puzzle.start().clone(), plan[count..].to_vec());
            board.make_slide(direction, count);
            (left, turns) = (length - 1, turns + 1);
            if turns % 40 == 0 {
                let (astray, steps) = random.walk_in(metric, &board, 2);
                (board, plan, left) = (astray, [undone(&steps), plan].concat(), left + 2);
            }
            left *= usize::from(board != goal);
            puzzle = Puzzle::new(board, goal.clone()).unwrap().with_known_solution(plan.into()).unwrap();
        }
        assert_eq!(puzzle.start(), &goal);
    }
}

/// A few tiles are swapped, so that the blank's journey is most of the bound.
#[test]
fn the_journey_never_passes_the_optimum() {
    let (mut random, mut above_manhattan) = (Random::new(5), 0);
    for size in ["2x3", "4x2", "1x7", "3x2"].into_iter().cycle().take(240) {
        let [twins, free] = [(); 2].map(|()| random.below(3) / 2 * random.below(4));
        let (goal, wanted) = random_goal(&mut random, shape(size), twins, free);
        let mut sources = Vec::from_iter(0..wanted.len());
        (0..2).for_each(|_| sources.swap(random.below(wanted.len()), random.below(wanted.len())));
        let start = goal.rearranged(sources.into_iter());
        let puzzle = Puzzle::with_target(start, Target::new(goal.shape(), &wanted).unwrap()).unwrap();
        for metric in Metric::ALL {
            let Some((instance, _)) = Instance::normalise(&puzzle, metric) else { continue };
            let bound = by_crossings(&instance).estimate();
            assert!(Some(bound) <= truth(puzzle.start(), &wanted, metric).length, "{puzzle:?}, {metric:?}");
            above_manhattan += usize::from(instance.numbered().is_some_and(|it| bound > it.manhattan()));
        }
    }
    assert!(above_manhattan >= 5, "the journey counted only {above_manhattan} times");
}

#[test]
fn the_blank_must_cross_the_board_and_come_back() {
    let goal = Goal::Standard.board(shape("50x50"));
    let mut sources = Vec::from_iter(0..2500);
    sources.swap(0, 1);
    sources.swap(2497, 2498);
    let puzzle = Puzzle::new(goal.rearranged(sources.into_iter()), goal).unwrap();
    assert_eq!(Solver::new().solve(&puzzle, &stopped()).lower_bound(), Some(196));
}
