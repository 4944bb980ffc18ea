//! Proofs by every search and heuristic against each other, on seeded boards.

mod catalogs;
mod multi_tile;

use std::sync::Arc;

use super::*;
use crate::budget::{Budget, Resources};
use crate::heuristic::{AnyHeuristic, Heuristic, WithHeuristic};
use crate::puzzle::{Board, Instance, Layout, Problem, Puzzle, Random, Shape};
use crate::search;
use crate::table::{Pruning, TableId, TableSet, Tier};

fn shape(width: usize, height: usize) -> Shape {
    Shape::new(width, height).unwrap()
}

fn tables(layout: Layout, tier: Tier) -> AnyHeuristic {
    let id = TableId::new(layout, tier).unwrap();
    AnyHeuristic::of_tables(
        Arc::new(TableSet::build(id, &Resources::new(1, 0).cores, &|_| {}).unwrap()),
        layout,
    )
}

fn layouts(shape: Shape) -> impl Iterator<Item = Layout> {
    TableId::all_of(shape).filter(|id| id.tier() == Tier::Small).map(TableId::layout)
}

/// A board `walk` random moves from the goal, or without a length a uniform one.
fn scrambled(layout: Layout, walk: Option<usize>, random: &mut Random) -> Problem {
    let mut tiles: Vec<u16> = (0..layout.shape.cells() as u16).collect();
    tiles.swap(0, layout.blank_home);
    let goal = Board::new(layout.shape, &tiles).unwrap();
    let start = match walk {
        Some(length) => random.walk(&goal, length),
        None => random.solvable_board(&goal),
    };
    Problem::renumber(&Puzzle::new(start, goal).unwrap()).unwrap()
}

/// Runs `work` as one of `threads` threads, with no deadline.
fn on_threads<T>(threads: usize, work: impl FnOnce(Budget) -> T) -> T {
    let resources = Resources::new(threads, 1 << 30);
    let _core = resources.cores.occupy();
    work(Budget::new(&resources, None, None))
}

/// Steps until there is a solution, which must be as long as the bound. `between` may interfere, and sets each quota.
fn finish(
    problem: &Problem,
    proof: &mut Proof,
    threads: usize,
    mut between: impl FnMut(&mut Proof) -> u64,
) -> Vec<Direction> {
    on_threads(threads, |budget| {
        loop {
            let nodes = between(proof);
            if let Step::Solved(moves) = proof.step(proof.lower_bound(), Quota { budget, nodes }) {
                assert!(problem.after(&moves).is_solved());
                assert_eq!(proof.lower_bound(), moves.len(), "{problem:?}");
                return moves;
            }
        }
    })
}

/// The length of a shortest solution, and the nodes expanded.
fn measure(problem: &Problem, search: Box<dyn Search>, threads: usize) -> (usize, u64) {
    let mut proof = Proof::new(search);
    (finish(problem, &mut proof, threads, |_| u64::MAX).len(), proof.nodes().total())
}

fn a_star(heuristic: &AnyHeuristic, problem: &Problem) -> Box<dyn Search> {
    search::a_star(heuristic, &instance(problem))
}

fn breadth_first(problem: &Problem) -> Box<dyn Search> {
    search::breadth_first(&instance(problem), Direction::ALL)
}

fn ida_star(heuristic: &AnyHeuristic, pruning: Pruning, problem: &Problem) -> Box<dyn Search> {
    search::ida_star(heuristic, pruning, &instance(problem))
}

fn instance(problem: &Problem) -> Instance {
    problem.clone().into()
}

fn ida(heuristic: &AnyHeuristic, problem: &Problem) -> Box<dyn Search> {
    ida_star(heuristic, heuristic.pruning(), problem)
}

/// Along a shortest solution: an estimate that is kept up move by move equals a fresh one, and is never too high.
struct CheckEstimates<'a>(&'a Problem, &'a [Direction]);

impl WithHeuristic for CheckEstimates<'_> {
    type Output = ();

    fn run<H: Heuristic>(self, heuristic: &Arc<H>) {
        let Self(problem, moves) = self;
        if let Some(catalog) = heuristic.catalog() {
            let mut wide = catalog.wide_root(problem);
            for (done, &direction) in moves.iter().enumerate() {
                let fresh = catalog.wide_root(&problem.after(&moves[..done])).estimate();
                assert!(wide.estimate() == fresh && fresh as usize <= moves.len() - done, "{problem:?}");
                assert_eq!(H::estimate(&catalog.focus(&wide)), fresh);
                wide = catalog.wide_child(&wide, direction);
            }
            assert_eq!(wide.estimate(), 0);
        }
        let mut node = heuristic.root(&instance(problem));
        for done in 0..=moves.len() {
            let (estimate, left) = (H::estimate(&node) as usize, problem.after(&moves[..done]));
            assert_eq!(estimate, H::estimate(&heuristic.root(&instance(&left))) as usize, "{left:?}");
            assert!(left.manhattan() <= estimate && estimate <= moves.len() - done, "{left:?}");
            assert_eq!(estimate % 2, left.manhattan() % 2);
            if let Some(&direction) = moves.get(done) {
                node = heuristic.child(&node, direction);
            }
        }
    }
}

fn check_every_blank_home(shapes: &[(usize, usize)]) {
    let layouts = shapes.iter().flat_map(|&(width, height)| layouts(shape(width, height)));
    check_layouts(layouts, Tier::Small);
}

fn check_layouts(layouts: impl IntoIterator<Item = Layout>, tier: Tier) {
    let mut random = Random::new(1);
    for layout in layouts {
        let heuristics = [tables(layout, tier), AnyHeuristic::LinearConflict(layout)];
        for walk in (20..44).step_by(2) {
            let problem = scrambled(layout, Some(walk), &mut random);
            let moves = finish(&problem, &mut Proof::new(a_star(&heuristics[1], &problem)), 1, |_| u64::MAX);
            for heuristic in &heuristics {
                heuristic.run(CheckEstimates(&problem, &moves));
                assert_eq!(measure(&problem, ida(heuristic, &problem), 1).0, moves.len(), "{problem:?}");
            }
            assert_eq!(measure(&problem, a_star(&heuristics[0], &problem), 1).0, moves.len(), "{problem:?}");
        }
    }
}

#[test]
fn searches_agree_up_to_16_cells() {
    check_every_blank_home(&[
        (2, 2),
        (2, 3),
        (2, 4),
        (3, 3),
        (2, 5),
        (2, 6),
        (3, 4),
        (2, 7),
        (3, 5),
        (2, 8),
        (4, 4),
    ]);
}

#[test]
fn searches_agree_with_large_tables_for_a_blank_inside() {
    check_layouts([Layout { shape: shape(2, 7), blank_home: 4 }], Tier::Large);
}

#[test]
fn searches_agree_from_17_to_21_cells() {
    check_every_blank_home(&[(2, 9), (3, 6), (2, 10), (4, 5), (3, 7)]);
}

#[test]
fn searches_agree_from_22_to_25_cells() {
    check_every_blank_home(&[(2, 11), (2, 12), (3, 8), (4, 6), (5, 5)]);
}

#[test]
fn searches_without_tables_agree_with_breadth_first_search_at_any_size() {
    let mut random = Random::new(2);
    for shape in
        [shape(1, 7), shape(9, 1), shape(4, 3), shape(6, 6), shape(30, 2), shape(9, 9), shape(3, 100)]
    {
        for walk in 0..12 {
            let layout = Layout { shape, blank_home: random.below(shape.cells()) };
            let (problem, plain) =
                (scrambled(layout, Some(walk), &mut random), AnyHeuristic::LinearConflict(layout));
            let searches = [breadth_first(&problem), a_star(&plain, &problem), ida(&plain, &problem)];
            let lengths = searches.map(|search| measure(&problem, search, 1).0);
            assert_eq!(lengths, [lengths[0]; 3], "{problem:?}");
        }
    }
}

#[test]
fn pruning_and_threads_change_no_length() {
    let mut random = Random::new(3);
    for (shape, count) in [(shape(3, 4), 300), (shape(2, 6), 100), (shape(4, 4), 10)] {
        let layout = Layout { shape, blank_home: 0 };
        let tables = tables(layout, Tier::Small);
        for _ in 0..count {
            let problem = scrambled(layout, None, &mut random);
            let (length, _) = measure(&problem, ida_star(&tables, Pruning::reversals_only(), &problem), 1);
            assert_eq!(measure(&problem, ida(&tables, &problem), 4).0, length, "{problem:?}");
        }
    }
}

#[test]
#[ignore = "takes minutes: cargo test --lib -- --ignored ten_thousand"]
fn ten_thousand_4x4_boards_get_the_same_lengths_from_either_tier_and_without_pruning() {
    let (layout, mut random) = (Layout { shape: shape(4, 4), blank_home: 0 }, Random::new(6));
    let [small, large] = [Tier::Small, Tier::Large].map(|tier| tables(layout, tier));
    for _ in 0..10_000 {
        let problem = scrambled(layout, None, &mut random);
        let unpruned = ida_star(&large, Pruning::reversals_only(), &problem);
        let lengths =
            [ida(&small, &problem), ida(&large, &problem), unpruned].map(|it| measure(&problem, it, 1).0);
        assert_eq!(lengths, [lengths[0]; 3], "{problem:?}");
    }
}

/// Calls `check` with boards of a thin shape, whose solutions are long, their lengths, and two heuristics.
fn on_thin_boards(seed: u64, mut check: impl FnMut(&Problem, usize, &[AnyHeuristic; 2], &mut Random)) {
    let (layout, mut random) = (Layout { shape: shape(2, 6), blank_home: 2 }, Random::new(seed));
    let heuristics = [tables(layout, Tier::Small), AnyHeuristic::LinearConflict(layout)];
    for _ in 0..40 {
        let problem = scrambled(layout, Some(60), &mut random);
        check(&problem, measure(&problem, ida(&heuristics[0], &problem), 1).0, &heuristics, &mut random);
    }
}

#[test]
fn pauses_lose_nothing() {
    on_thin_boards(7, |problem, length, [tables, plain], random| {
        let near = scrambled(problem.layout(), Some(14), random);
        let searches = || [ida(plain, problem), a_star(tables, problem), breadth_first(&near)];
        for (problem, (unpaused, paused)) in
            [problem, problem, &near].into_iter().zip(searches().into_iter().zip(searches()))
        {
            let whole = measure(problem, unpaused, 1);
            let mut proof = Proof::new(paused);
            let moves = finish(problem, &mut proof, 1, |_| 1 + random.below(50) as u64);
            assert_eq!((moves.len(), proof.nodes().total()), whole, "{problem:?}");
        }
        let mut proof = Proof::new(ida(plain, problem));
        let moves = finish(problem, &mut proof, 3, |proof| {
            proof.switch(ida([tables, plain][random.below(2)], problem));
            1 + random.below(20_000) as u64
        });
        assert_eq!(moves.len(), length);
    });
}

#[test]
fn units_in_any_order_with_any_tables_find_the_shortest_length() {
    on_thin_boards(8, |problem, length, heuristics, random| {
        on_threads(1, |budget| {
            // The last bound skips iterations, and so meets longer solutions too.
            for bound in [length - 2, length, length + 4] {
                let mut proofs = heuristics.each_ref().map(|heuristic| Proof::new(ida(heuristic, problem)));
                let (mut units, mut shortest) = (Vec::new(), None);
                let subtrees = proofs[random.below(2)].split(bound, 1 + random.below(100), 1.0);
                units.extend(subtrees.into_iter().map(|(moves, _)| Unit { moves, bound }));
                while !units.is_empty() {
                    let mut unit = units.swap_remove(random.below(units.len()));
                    unit.bound = shortest.map_or(bound, |shortest| shortest - 2);
                    let quota = Quota { budget, nodes: 1 + random.below(300) as u64 };
                    units.push(unit);
                    let solution = proofs[random.below(2)].search_last(&mut units, quota).ok().flatten();
                    shortest = solution
                        .inspect(|moves| assert!(problem.after(moves).is_solved()))
                        .map(|it| it.len())
                        .or(shortest);
                }
                assert_eq!(shortest, (bound >= length).then_some(length), "{problem:?}");
            }
        });
    });
}

#[test]
fn a_proof_that_skips_iterations_goes_on_under_each_shorter_solution() {
    on_thin_boards(9, |problem, length, [tables, _], _| {
        let (mut proof, mut best) = (Proof::new(ida(tables, problem)), length + 8);
        while proof.lower_bound() < best {
            if let Step::Solved(moves) = on_threads(2, |budget| proof.step(best - 2, budget.into())) {
                best = moves.len();
            }
        }
        assert_eq!((proof.lower_bound(), best), (length, length));
    });
}

#[test]
fn threads_that_come_and_go_expand_each_node_once() {
    let layout = Layout { shape: shape(5, 5), blank_home: 0 };
    let (problem, plain) =
        (scrambled(layout, None, &mut Random::new(4)), AnyHeuristic::LinearConflict(layout));
    let search = |resources: &Resources, nodes| {
        let (budget, mut proof) = (Budget::new(resources, None, None), Proof::new(ida(&plain, &problem)));
        let _core = resources.cores.occupy();
        while proof.step(proof.lower_bound(), Quota { budget, nodes }) != Step::Raised
            || proof.nodes().in_tree < 500_000
        {}
        (proof.lower_bound(), proof.nodes().in_tree)
    };
    let shared = Resources::new(3, 1 << 30);
    let together = std::thread::scope(|scope| {
        let search = scope.spawn(|| search(&shared, 50_000));
        while !search.is_finished() {
            for other_work in [2, 0] {
                let _cores: Vec<_> = (0..other_work).map(|_| shared.cores.occupy()).collect();
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        }
        search.join().unwrap()
    });
    assert_eq!(together, search(&Resources::new(1, 1 << 30), u64::MAX));
}

/// A change here is a change in the search, its pruning or its tables. Update it only on purpose.
#[test]
fn node_counts_on_one_thread_are_pinned() {
    let signature = |shape, walk, count| {
        let (layout, mut random) = (Layout { shape, blank_home: 0 }, Random::new(5));
        let tables = tables(layout, Tier::Small);
        let problems = (0..count).map(|_| scrambled(layout, walk, &mut random));
        let runs = problems.map(|problem| measure(&problem, ida(&tables, &problem), 1));
        runs.fold((0, 0), |(moves, nodes), run| (moves + run.0, nodes + run.1))
    };
    let signatures = [
        signature(shape(3, 4), None, 50),
        signature(shape(4, 4), None, 10),
        signature(shape(5, 5), Some(60), 10),
    ];
    assert_eq!(signatures, [(1772, 26_352), (536, 200_197), (448, 394_510)]);
}
