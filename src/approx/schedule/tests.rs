use super::*;
use crate::approx::construct;
use crate::approx::construct::tests::{assert_solves, uniform};
use crate::approx::flow::Tuning;
use crate::budget::{Resources, StopHandle};
use crate::puzzle::{Board, Goal, Puzzle, Random, Shape};

/// Improves on the constructed solution, and checks every report. `is_enough` may stop the search.
fn improve(
    problem: &Problem,
    metric: Metric,
    resources: &Resources,
    slices: &[Option<Duration>],
    is_enough: impl Fn(usize) -> bool,
) -> usize {
    let (mut best, mut improver, stop) =
        (construct(problem), Improver::new(problem, metric), StopHandle::new());
    let (_own_core, caller) = (resources.cores.occupy(), std::thread::current().id());
    for slice in slices {
        let budget = Budget::new(resources, None, Some(&stop));
        let budget = slice.map_or(budget, |time| budget.at_most(time));
        improver.run(budget, &best.clone(), &mut |moves| {
            assert_solves(problem, &moves);
            assert!(metric.length(&moves) < metric.length(&best));
            assert_eq!(std::thread::current().id(), caller);
            best = moves;
            if is_enough(metric.length(&best)) {
                stop.stop();
            }
        });
    }
    drop(improver);
    assert_eq!(resources.memory.used(), 0);
    assert_eq!(resources.cores.idle(), resources.cores.total() as isize - 1);
    metric.length(&best)
}

#[test]
fn any_shape_goal_time_and_memory_give_only_shorter_solutions() {
    let (mut random, mut improved) = (Random::new(1), 0);
    for _ in 0..150 {
        let longest = [5, 9, 16, 30][random.below(4)];
        let shape = Shape::new(1 + random.below(longest), 2 + random.below(longest)).unwrap();
        let blank_home = random.below(shape.cells());
        let problem = uniform(&mut random, shape, blank_home);
        let resources = Resources::new(1 + random.below(3), 1 << (12 + random.below(16)))
            .ticking(Duration::from_micros(20));
        let slices = [(); 2].map(|()| Some(Duration::from_micros(1 << random.below(15))));
        let is_shorter =
            improve(&problem, Metric::SingleTile, &resources, &slices, |_| false) < construct(&problem).len();
        // With helpers, where the work is cut depends on which thread reads the clock.
        improved += usize::from(is_shorter && resources.cores.total() == 1);
    }
    assert!(improved >= 10, "only {improved} solutions got shorter");
}

/// The deadline is only a guard: each search stops as soon as it is short enough.
#[test]
fn answers_come_close_to_the_manhattan_distance() {
    let mut random = Random::new(2);
    for (width, height, blank_home, percent) in [
        (5, 5, 12, 170),
        (7, 7, 0, 150),
        (6, 9, 14, 155),
        (10, 10, 0, 150),
        (3, 12, 0, 200),
        (20, 20, 0, 200),
        (3, 40, 0, 240),
    ] {
        let problem = uniform(&mut random, Shape::new(width, height).unwrap(), blank_home);
        let is_enough = |length| 100 * length <= percent * problem.manhattan();
        let length = improve(
            &problem,
            Metric::SingleTile,
            &Resources::new(2, 1 << 28),
            &[Some(Duration::from_secs(120))],
            is_enough,
        );
        assert!(is_enough(length), "{width}x{height}: {length} for {}", problem.manhattan());
    }
}

#[test]
fn with_no_deadline_it_ends_by_itself_or_on_a_stop() {
    let (mut random, resources) = (Random::new(3), Resources::new(2, 1 << 28));
    for (width, height) in [(1, 9), (2, 2), (2, 3), (3, 3)] {
        let problem = uniform(&mut random, Shape::new(width, height).unwrap(), 1);
        improve(&problem, Metric::SingleTile, &resources, &[None], |_| false);
    }
    for side in [6, 18] {
        let problem = uniform(&mut random, Shape::new(side, side).unwrap(), 0);
        assert!(
            improve(&problem, Metric::SingleTile, &resources, &[None], |_| true) < construct(&problem).len()
        );
    }
}

#[test]
fn the_multi_tile_metric_gives_only_solutions_with_fewer_slides() {
    let (mut random, metric, mut improved) = (Random::new(6), Metric::MultiTile, 0);
    for round in 0..40 {
        let longest = [4, 7, 12, 24][round % 4];
        let shape = Shape::new(1 + random.below(longest), 2 + random.below(longest)).unwrap();
        let blank_home = random.below(shape.cells());
        let problem = uniform(&mut random, shape, blank_home);
        let resources = Resources::new(1 + round % 3 / 2, 1 << (18 + random.below(10)))
            .ticking(Duration::from_micros(50));
        let slices = [(); 2].map(|()| Some(Duration::from_micros(1 << (6 + random.below(8)))));
        let length = improve(&problem, metric, &resources, &slices, |_| false);
        improved += usize::from(length < metric.length(&construct(&problem)) && resources.cores.total() == 1);
    }
    assert!(improved >= 8, "only {improved} solutions got shorter");
}

#[test]
fn with_no_deadline_a_small_board_gets_its_fewest_slides() {
    let board = |tiles| Board::new(Shape::new(3, 3).unwrap(), tiles).unwrap();
    let puzzle = Puzzle::new(board(&[7, 0, 4, 5, 6, 2, 3, 8, 1]), board(&[1, 2, 3, 4, 5, 6, 7, 8, 0]));
    let problem = Problem::renumber(&puzzle.unwrap()).unwrap();
    assert_eq!(improve(&problem, Metric::MultiTile, &Resources::new(1, 1 << 28), &[None], |_| false), 18);
}

#[test]
fn a_short_walk_on_a_large_board_is_undone_in_few_slides() {
    let goal = Goal::Standard.board(Shape::new(60, 60).unwrap());
    let problem = Problem::renumber(&Puzzle::new(Random::new(7).walk(&goal, 24), goal).unwrap()).unwrap();
    let resources = Resources::new(1, 1 << 28).ticking(Duration::from_micros(200));
    let slices = [Some(Duration::from_millis(100))];
    assert!(improve(&problem, Metric::MultiTile, &resources, &slices, |length| length <= 20) <= 20);
}

#[test]
fn a_search_from_the_goal_solves_the_problem() {
    let problem = uniform(&mut Random::new(4), Shape::new(4, 6).unwrap(), 5);
    let forward = crate::puzzle::undone(&construct(&problem.reversed()));
    assert_solves(&problem, &forward);
}

#[test]
fn the_end_of_a_long_path_is_solved_again() {
    let problem = uniform(&mut Random::new(5), Shape::new(18, 21).unwrap(), 40);
    let (constructed, resources, stop) = (construct(&problem), Resources::new(1, 1 << 28), StopHandle::new());
    let best = Best::new(&constructed, Metric::SingleTile);
    let budget = Budget::new(&resources, None, Some(&stop));
    assert!(tail::improve(&problem, budget, &mut Reporter::new(&best, &mut |_| stop.stop())) > 0);
    assert_solves(&problem, &best.moves());
    assert!(best.length() < constructed.len());
    assert_eq!(best.moves()[..1000], constructed[..1000]);
}

#[test]
fn scattered_swaps_are_spliced_unless_a_tile_is_far_out() {
    let (shape, mut homes) = (Shape::new(60, 60).unwrap(), Vec::from_iter(0..3600));
    (0..30).for_each(|swap| homes.swap(swap * 113, swap * 113 + 60));
    let problem = Problem::from_homes(shape, 3599, homes[..].into()).unwrap();
    let resources = Resources::new(1, 1 << 28).ticking(Duration::from_micros(3));
    let length =
        improve(&problem, Metric::SingleTile, &resources, &[Some(Duration::from_millis(100))], |_| false);
    assert!(length < 4000, "{length}");
    homes.swap(1, 3540);
    homes.swap(2, 3);
    let is_spliced = |problem: &Problem| {
        let budget = Budget::new(&resources, None, None).at_most(Duration::from_secs(60));
        Splices::new(problem, Metric::SingleTile, &Regime::SPARSE, budget).is_some()
    };
    assert!(
        is_spliced(&problem) && !is_spliced(&Problem::from_homes(shape, 3599, homes[..].into()).unwrap())
    );
}

#[test]
fn what_the_descent_leaves_is_spliced_in_fewer_moves_than_its_sweep() {
    let problem = uniform(&mut Random::new(9), Shape::new(20, 26).unwrap(), 0);
    let resources = Resources::new(1, 1 << 28).ticking(Duration::from_micros(2));
    let (budget, flow) =
        (Budget::new(&resources, None, None), Flow::new(&problem, Metric::SingleTile).unwrap());
    let share = |millis| handover::share(&flow, Metric::SingleTile, Duration::from_millis(millis));
    assert_eq!([share(50), share(1000)], [None, Some(0.35)]);
    let tuning = Tuning::of(&problem, Metric::SingleTile).handing_over(true);
    let passage = flow.pass_under(tuning, budget, 32).unwrap();
    let (best, budget) =
        (Best::new(&passage.moves, Metric::SingleTile), budget.at_most(Duration::from_millis(100)));
    assert!(handover::splice(&problem, &passage, budget, &mut Reporter::new(&best, &mut drop)) > 0);
    assert_solves(&problem, &best.moves());
    let [swept, spliced] = [passage.moves.len(), best.length()].map(|length| length - passage.descent);
    assert!(10 * spliced < 8 * swept, "{spliced} for {swept}");
}

#[test]
fn a_walk_on_a_large_board_is_spliced() {
    let mut random = Random::new(8);
    for (threads, memory, longest) in [(1, 1 << 28, Some(450)), (3, 1 << 28, None), (1, 1 << 16, None)] {
        let goal = Goal::Standard.board(Shape::new(40, 60).unwrap());
        let problem = Problem::renumber(&Puzzle::new(random.walk(&goal, 400), goal).unwrap()).unwrap();
        let resources = Resources::new(threads, memory).ticking(Duration::from_micros(3));
        let slices = [1, 100].map(|millis| Some(Duration::from_millis(millis)));
        let length = improve(&problem, Metric::SingleTile, &resources, &slices, |_| false);
        // Helpers share the clock, and without memory there is no draft. Then `improve` still checks every report.
        assert!(longest.is_none_or(|longest| length <= longest), "{length}");
    }
}
