use std::time::Duration;

use super::*;
use crate::approx::construct::construct;
use crate::approx::construct::tests::{assert_solves, uniform};
use crate::approx::train::boards::{layout, patterned};
use crate::budget::{Resources, StopHandle};
use crate::puzzle::{Board, Direction, Goal, Metric, Puzzle, Random, Shape};

fn problem(seed: u64, width: usize, height: usize, blank_home: usize) -> Problem {
    uniform(&mut Random::new(seed), Shape::new(width, height).unwrap(), blank_home)
}

/// One pass with no deadline, so the same on any machine.
fn solve(problem: &Problem, width: usize) -> Vec<Direction> {
    solve_in(Metric::SingleTile, problem, width)
}

fn solve_in(metric: Metric, problem: &Problem, width: usize) -> Vec<Direction> {
    let resources = Resources::new(1, 1 << 30);
    let report =
        Flow::new(problem, metric).unwrap().pass(Budget::new(&resources, None, None), None, width, 0);
    let moves = report.passage.unwrap().moves;
    assert_solves(problem, &moves);
    moves
}

fn ratio(problem: &Problem, width: usize) -> f64 {
    solve(problem, width).len() as f64 / problem.manhattan() as f64
}

#[test]
fn solves_every_small_shape_for_every_blank_home() {
    let mut random = Random::new(1);
    for (width, height) in (2..=6).flat_map(|width| (2..=6).map(move |height| (width, height))).skip(1) {
        for blank_home in 0..width * height {
            let problem = uniform(&mut random, Shape::new(width, height).unwrap(), blank_home);
            // A beam of one often loses its way, so that construction has to step in.
            for metric in Metric::ALL {
                solve_in(metric, &problem, 1 + blank_home % 5);
            }
        }
    }
}

#[test]
fn a_solved_board_stays_solved() {
    assert_eq!(solve(&Problem::solved(problem(1, 9, 7, 30).layout()), 8), []);
}

#[test]
fn large_and_thin_boards_take_far_fewer_moves_than_construction() {
    for (width, height, blank_home, most) in [
        (20, 20, 0, 1.85),
        (20, 20, 210, 1.85),
        (40, 40, 1599, 1.8),
        (10, 100, 505, 1.9),
        (50, 3, 0, 2.4),
        (2, 100, 0, 3.0),
        (100, 2, 50, 3.0),
    ] {
        let ratio = ratio(&problem(2, width, height, blank_home), 16);
        assert!(ratio < most, "{width}x{height}, blank home {blank_home}: {ratio}");
    }
}

#[test]
fn a_long_thin_board_does_not_lose_the_blank() {
    for (width, height) in [(2, 100), (100, 3)] {
        let ratio = ratio(&problem(3, width, height, 0), 32);
        assert!(ratio < 2.2, "{width}x{height}: {ratio}");
    }
}

#[test]
fn mirrored_turned_and_transposed_boards_are_not_left_to_the_sweep() {
    let mut random = Random::new(1);
    for side in [12, 20, 20, 20, 26, 32] {
        let problem = patterned(layout(Shape::new(side, side).unwrap(), &mut random), &mut random);
        let ratio = ratio(&problem, 16);
        assert!(ratio < 2.8, "{side}x{side}: {ratio}");
    }
}

#[test]
fn a_flow_of_slides_makes_far_fewer_moves_than_the_runs_of_a_flow_of_steps() {
    for (width, height, blank_home, percent) in [(20, 20, 210, 65), (30, 6, 0, 80), (2, 40, 79, 80)] {
        let problem = problem(8, width, height, blank_home);
        let [runs, slides] =
            Metric::ALL.map(|metric| Metric::MultiTile.length(&solve_in(metric, &problem, 6)));
        assert!(100 * slides <= percent * runs, "{width}x{height}: {slides} against {runs}");
    }
}

#[test]
fn a_slide_may_span_the_longest_side() {
    for (width, height) in [(100, 2), (2, 100)] {
        solve_in(Metric::MultiTile, &problem(9, width, height, 0), 2);
    }
}

#[test]
fn a_solved_rim_is_left_out() {
    let mut random = Random::new(7);
    for _ in 0..50 {
        let shape = Shape::new(2 + random.below(99), 3 + random.below(98)).unwrap();
        let goal = Goal::WHOLE[random.below(3)].board(shape);
        let length = random.below(20);
        let problem = Problem::renumber(&Puzzle::new(random.walk(&goal, length), goal).unwrap()).unwrap();
        let part = disordered_part(&problem);
        assert!(part.shape().width().max(part.shape().height()) <= length + 5);
        assert_eq!(part.manhattan(), problem.manhattan());
        solve(&problem, 8);
    }
}

#[test]
fn thousands_of_stages_in_a_row_may_need_no_move() {
    let goal = Goal::Standard.board(Shape::new(100, 100).unwrap());
    let mut tiles = goal.tiles().to_vec();
    tiles.swap(0, 1);
    tiles.swap(9900, 9901);
    let puzzle = Puzzle::new(Board::new(goal.shape(), &tiles).unwrap(), goal).unwrap();
    solve(&Problem::renumber(&puzzle).unwrap(), 64);
}

#[test]
fn wider_beams_find_shorter_solutions() {
    let total = |width| (0..4).map(|seed| ratio(&problem(seed, 14, 14, 0), width)).sum::<f64>();
    let (narrow, middle, wide) = (total(3), total(12), total(100));
    assert!(narrow > middle && middle > wide, "{narrow} {middle} {wide}");
}

#[test]
fn a_pass_that_runs_out_of_time_anywhere_still_solves() {
    let (mut random, mut cut_midway) = (Random::new(3), 0);
    let resources = Resources::new(1, 1 << 30).ticking(Duration::from_micros(20));
    for seed in 0..60 {
        let (width, height) = (3 + random.below(16), 2 + random.below(17));
        let problem = problem(seed, width, height, random.below(width * height));
        let time = Duration::from_micros(random.below(6000) as u64);
        let budget = Budget::new(&resources, None, None).at_most(time);
        let report =
            Flow::new(&problem, Metric::ALL[seed as usize % 2]).unwrap().pass(budget, None, 64, seed);
        assert_solves(&problem, &report.passage.unwrap().moves);
        cut_midway += usize::from(report.states_expanded > 0 && budget.remaining().unwrap() < time / 10);
    }
    assert!(cut_midway >= 20, "only {cut_midway} passes ran until their time was nearly over");
}

#[test]
fn runs_until_stopped_and_gives_back_its_memory_and_cores() {
    let (problem, stop) = (problem(4, 6, 6, 0), StopHandle::new());
    // Too little memory for three passes of full width.
    let resources = Resources::new(3, 3 << 20);
    let (mut flow, mut lengths) = (Flow::new(&problem, Metric::SingleTile).unwrap(), Vec::new());
    flow.run(Budget::new(&resources, None, Some(&stop)), &mut |Passage { moves, .. }| {
        assert_solves(&problem, &moves);
        lengths.push(moves.len());
        if lengths.len() == 4 {
            stop.stop();
        }
    });
    assert_eq!(lengths.len(), 4);
    assert!(lengths[3] < construct(&problem).len());
    assert!(flow.nodes_expanded() > 0);
    assert_eq!(resources.memory.used(), 0);
    assert_eq!(resources.cores.idle(), 3);
}

#[test]
fn a_recalled_pass_gives_up() {
    let (problem, resources) = (problem(5, 30, 30, 0), Resources::new(1, 1 << 30));
    let (flow, budget) =
        (Flow::new(&problem, Metric::SingleTile).unwrap(), Budget::new(&resources, None, None));
    let recalled_pass = |helper| {
        let _other_work = resources.cores.occupy();
        assert!(flow.pass(budget, Some(helper), 64, 0).passage.is_none());
    };
    assert!(resources.cores.with_crew(|crew| crew.recruit(recalled_pass)));
}

#[test]
fn does_not_begin_without_the_time_or_memory_to_end() {
    let problem = problem(6, 100, 100, 0);
    for (memory, time) in [(1 << 30, Duration::from_millis(5)), (1 << 20, Duration::from_secs(100))] {
        let (resources, mut flow) = (
            Resources::new(1, memory).ticking(Duration::from_micros(1)),
            Flow::new(&problem, Metric::SingleTile).unwrap(),
        );
        let budget = Budget::new(&resources, None, None).at_most(time);
        flow.run(budget, &mut |_| panic!("a pass ran"));
        assert_eq!((flow.passes, budget.check()), (0, Ok(())));
    }
}
