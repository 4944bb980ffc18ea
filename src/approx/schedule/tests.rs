use super::*;
use crate::approx::construct;
use crate::approx::construct::tests::{assert_solves, uniform};
use crate::budget::{Resources, StopHandle};
use crate::puzzle::{Random, Shape};

/// Improves on the constructed solution, and checks every report. `is_enough` may stop the search.
fn improve(
    problem: &Problem,
    resources: &Resources,
    slices: &[Option<Duration>],
    is_enough: impl Fn(usize) -> bool,
) -> usize {
    let (mut best, mut improver, stop) =
        (construct(problem), Improver::new(problem, Metric::SingleTile), StopHandle::new());
    let (_own_core, caller) = (resources.cores.occupy(), std::thread::current().id());
    for slice in slices {
        let budget = Budget::new(resources, None, Some(&stop));
        let budget = slice.map_or(budget, |time| budget.at_most(time));
        improver.run(budget, &best.clone(), &mut |moves| {
            assert_solves(problem, &moves);
            assert!(moves.len() < best.len());
            assert_eq!(std::thread::current().id(), caller);
            best = moves;
            if is_enough(best.len()) {
                stop.stop();
            }
        });
    }
    drop(improver);
    assert_eq!(resources.memory.used(), 0);
    assert_eq!(resources.cores.idle(), resources.cores.total() as isize - 1);
    best.len()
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
        let is_shorter = improve(&problem, &resources, &slices, |_| false) < construct(&problem).len();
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
        let length =
            improve(&problem, &Resources::new(2, 1 << 28), &[Some(Duration::from_secs(120))], is_enough);
        assert!(is_enough(length), "{width}x{height}: {length} for {}", problem.manhattan());
    }
}

#[test]
fn with_no_deadline_it_ends_by_itself_or_on_a_stop() {
    let (mut random, resources) = (Random::new(3), Resources::new(2, 1 << 28));
    for (width, height) in [(1, 9), (2, 2), (2, 3), (3, 3)] {
        let problem = uniform(&mut random, Shape::new(width, height).unwrap(), 1);
        improve(&problem, &resources, &[None], |_| false);
    }
    for side in [6, 18] {
        let problem = uniform(&mut random, Shape::new(side, side).unwrap(), 0);
        assert!(improve(&problem, &resources, &[None], |_| true) < construct(&problem).len());
    }
}

#[test]
fn a_search_from_the_goal_solves_the_problem() {
    let problem = uniform(&mut Random::new(4), Shape::new(4, 6).unwrap(), 5);
    let forward: Vec<_> = construct(&problem.reversed()).iter().rev().map(|way| way.opposite()).collect();
    assert_solves(&problem, &forward);
}

#[test]
fn the_end_of_a_long_path_is_solved_again() {
    let problem = uniform(&mut Random::new(5), Shape::new(18, 21).unwrap(), 40);
    let (constructed, resources, stop) = (construct(&problem), Resources::new(1, 1 << 28), StopHandle::new());
    let best = Best::new(&constructed);
    let budget = Budget::new(&resources, None, Some(&stop));
    assert!(tail::improve(&problem, budget, &mut Reporter::new(&best, &mut |_| stop.stop())) > 0);
    assert_solves(&problem, &best.moves());
    assert!(best.length() < constructed.len());
    assert_eq!(best.moves()[..1000], constructed[..1000]);
}
