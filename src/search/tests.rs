//! The searches and heuristics against each other, on seeded boards.

use super::*;
use crate::budget::{Budget, Resources};
use crate::heuristic::{Guide, Guided, Heuristic, TableGuide};
use crate::puzzle::{Board, Layout, Problem, Puzzle, Random};
use crate::table::{Pruning, TableId, TableSet, Tier};

fn shape(width: usize, height: usize) -> Shape {
    Shape::new(width, height).unwrap()
}

fn tables(layout: Layout, tier: Tier) -> TableGuide {
    let id = TableId::new(layout, tier).unwrap();
    TableGuide::new(TableSet::build(id, &Resources::new(1, 0).cores, &|_| {}).unwrap())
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

/// Runs a search, checks that its moves solve the problem, and returns their number and the nodes expanded.
fn measure(
    problem: &Problem,
    threads: usize,
    search: impl FnOnce(Budget, &mut Proof) -> Vec<Direction>,
) -> (usize, u64) {
    let (resources, mut proof) = (Resources::new(threads, 1 << 30), Proof::default());
    let _core = resources.cores.occupy();
    let moves = search(Budget::new(&resources, None, None), &mut proof);
    assert!(problem.after(&moves).is_solved());
    assert!(proof.lower_bound <= moves.len());
    (moves.len(), proof.nodes_expanded)
}

fn by_ida(guide: Guide, pruning: &Pruning, problem: &Problem, threads: usize) -> (usize, u64) {
    measure(problem, threads, |budget, proof| {
        IdaStar { problem, pruning, budget, proof, go_on: &mut |_| true }.solve(guide).unwrap().unwrap()
    })
}

fn by_a_star(guide: Guide, problem: &Problem) -> (usize, u64) {
    measure(problem, 1, |budget, proof| a_star(guide, problem, budget, proof, &mut |_| {}).unwrap())
}

/// Along a shortest solution: an estimate that is kept up move by move equals a fresh one, and is never too high.
struct CheckEstimates<'a>(&'a Problem, &'a [Direction]);

impl Guided for CheckEstimates<'_> {
    type Output = ();

    fn run<H: Heuristic>(self, heuristic: &H) {
        let Self(problem, moves) = self;
        let mut node = heuristic.root(problem);
        for done in 0..=moves.len() {
            let (estimate, left) = (H::estimate(&node) as usize, problem.after(&moves[..done]));
            assert_eq!(estimate, H::estimate(&heuristic.root(&left)) as usize, "{left:?}");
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
        let tables = tables(layout, tier);
        let (guide, plain) = (Guide::Tables(&tables), Guide::LinearConflict(layout));
        for walk in (20..44).step_by(2) {
            let problem = scrambled(layout, Some(walk), &mut random);
            let (length, _) = measure(&problem, 1, |budget, proof| {
                let moves = a_star(plain, &problem, budget, proof, &mut |_| {}).unwrap();
                guide.run(CheckEstimates(&problem, &moves));
                plain.run(CheckEstimates(&problem, &moves));
                moves
            });
            assert_eq!(by_ida(guide, guide.pruning(), &problem, 1).0, length, "{problem:?}");
            assert_eq!(by_ida(plain, plain.pruning(), &problem, 1).0, length, "{problem:?}");
            assert_eq!(by_a_star(guide, &problem).0, length, "{problem:?}");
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
fn a_star_and_breadth_first_search_report_each_higher_bound() {
    let layout = Layout { shape: shape(3, 3), blank_home: 0 };
    let problem = scrambled(layout, None, &mut Random::new(8));
    for uses_heuristic in [true, false] {
        let mut bounds = Vec::new();
        let on_bound = &mut |proof: Proof| bounds.push(proof.lower_bound);
        let (length, _) = measure(&problem, 1, |budget, proof| match uses_heuristic {
            true => a_star(Guide::LinearConflict(layout), &problem, budget, proof, on_bound).unwrap(),
            false => breadth_first(&problem, budget, proof, on_bound).unwrap(),
        });
        assert!(bounds.is_sorted() && bounds.last() == Some(&length), "{bounds:?}");
    }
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
            let (problem, guide) =
                (scrambled(layout, Some(walk), &mut random), Guide::LinearConflict(layout));
            let (length, _) = measure(&problem, 1, |budget, proof| {
                breadth_first(&problem, budget, proof, &mut |_| {}).unwrap()
            });
            assert_eq!(by_a_star(guide, &problem).0, length, "{problem:?}");
            assert_eq!(by_ida(guide, guide.pruning(), &problem, 1).0, length, "{problem:?}");
        }
    }
}

#[test]
fn pruning_and_threads_change_no_length() {
    let mut random = Random::new(3);
    for (shape, count) in [(shape(3, 4), 300), (shape(2, 6), 100), (shape(4, 4), 10)] {
        let layout = Layout { shape, blank_home: 0 };
        let tables = tables(layout, Tier::Small);
        let guide = Guide::Tables(&tables);
        for _ in 0..count {
            let problem = scrambled(layout, None, &mut random);
            let (length, _) = by_ida(guide, &Pruning::reversals_only(), &problem, 1);
            assert_eq!(by_ida(guide, guide.pruning(), &problem, 4).0, length, "{problem:?}");
        }
    }
}

#[test]
#[ignore = "takes minutes: cargo test --lib -- --ignored ten_thousand"]
fn ten_thousand_4x4_boards_get_the_same_lengths_from_either_tier_and_without_pruning() {
    let (layout, mut random) = (Layout { shape: shape(4, 4), blank_home: 0 }, Random::new(6));
    let tiers = [Tier::Small, Tier::Large].map(|tier| tables(layout, tier));
    let [small, large] = tiers.each_ref().map(Guide::Tables);
    let no_pruning = Pruning::reversals_only();
    for _ in 0..10_000 {
        let problem = scrambled(layout, None, &mut random);
        let runs = [(small, small.pruning()), (large, large.pruning()), (large, &no_pruning)];
        let lengths = runs.map(|(guide, pruning)| by_ida(guide, pruning, &problem, 1).0);
        assert_eq!(lengths, [lengths[0]; 3], "{problem:?}");
    }
}

#[test]
fn threads_that_come_and_go_expand_each_node_once() {
    let layout = Layout { shape: shape(5, 5), blank_home: 0 };
    let (problem, guide) = (scrambled(layout, None, &mut Random::new(4)), Guide::LinearConflict(layout));
    let search = |resources: &Resources| {
        let (budget, mut proof) = (Budget::new(resources, None, None), Proof::default());
        let go_on = &mut |iteration: Iteration| iteration.proof.nodes_expanded < 500_000;
        let _core = resources.cores.occupy();
        let search =
            IdaStar { problem: &problem, pruning: guide.pruning(), budget, proof: &mut proof, go_on };
        assert_eq!(search.solve(guide), Ok(None));
        (proof.lower_bound, proof.nodes_expanded)
    };
    let shared = Resources::new(3, 1 << 30);
    let together = std::thread::scope(|scope| {
        let search = scope.spawn(|| search(&shared));
        while !search.is_finished() {
            for other_work in [2, 0] {
                let _cores: Vec<_> = (0..other_work).map(|_| shared.cores.occupy()).collect();
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        }
        search.join().unwrap()
    });
    assert_eq!(together, search(&Resources::new(1, 1 << 30)));
}

/// A change here is a change in the search, its pruning or its tables. Update it only on purpose.
#[test]
fn node_counts_on_one_thread_are_pinned() {
    let signature = |shape, walk, count| {
        let (layout, mut random) = (Layout { shape, blank_home: 0 }, Random::new(5));
        let tables = tables(layout, Tier::Small);
        let guide = Guide::Tables(&tables);
        let runs =
            (0..count).map(|_| by_ida(guide, guide.pruning(), &scrambled(layout, walk, &mut random), 1));
        runs.fold((0, 0), |(moves, nodes), run| (moves + run.0, nodes + run.1))
    };
    let signatures = [
        signature(shape(3, 4), None, 50),
        signature(shape(4, 4), None, 10),
        signature(shape(5, 5), Some(60), 10),
    ];
    assert_eq!(signatures, [(1772, 26_564), (536, 200_454), (448, 394_783)]);
}
