use super::*;
use crate::proof::Step;
use crate::puzzle::{Goal, Puzzle, Random, Shape};
use crate::search::Search;
use crate::table::{TableId, TableSet, Tier};

#[test]
fn a_sample_turns_a_proof_to_its_smaller_tree_and_the_length_stays() {
    let (solver, shape, mut random) =
        (Solver::builder().threads(1).build(), Shape::new(3, 4).unwrap(), Random::new(1));
    for id in TableId::all_of(shape).filter(|id| id.tier() == Tier::Small) {
        solver.cache.preload(id, &|_| {}).unwrap();
    }
    let (options, mut turned, mut nodes) =
        (Options::new().algorithm(Algorithm::IdaStar).time_limit(Duration::MAX), 0, [0; 2]);
    for _ in 0..100 {
        let puzzle = Puzzle::with_goal(random.solvable_board(&Goal::Snail.board(shape)), Goal::Snail);
        let (problem, _) = Instance::normalise(&puzzle, Metric::SingleTile).unwrap();
        let [mut plain, mut sampled] =
            [(); 2].map(|()| Driver::new(&solver, &problem, &options, Instant::now()));
        plain.run(&mut |_| {}).unwrap();
        sampled.sample(plain.lower_bound(), 100, Duration::MAX);
        sampled.run(&mut |_| {}).unwrap();
        let (moves, _) = sampled.best().unwrap();
        assert!(moves.len() == plain.lower_bound() && problem.after(moves).is_solved(), "{puzzle:?}");
        turned += usize::from(sampled.setup.end == End::Goal);
        nodes = [nodes[0] + sampled.proof.nodes().in_tree, nodes[1] + plain.proof.nodes().in_tree];
    }
    assert!((10..90).contains(&turned) && nodes[0] < nodes[1], "{turned} turned, {nodes:?}");
}

#[test]
fn a_unit_is_searched_tailored_to_its_own_bound_whatever_came_before() {
    let (solver, shape) = (Solver::builder().threads(1).build(), Shape::new(3, 6).unwrap());
    solver.cache.admit(TableSet::small_catalog(shape, 5)).unwrap();
    let start = Random::new(1).solvable_board(&Goal::Standard.board(shape));
    let (problem, _) =
        Instance::normalise(&Puzzle::with_goal(start, Goal::Standard), Metric::SingleTile).unwrap();
    let options = Options::new().algorithm(Algorithm::IdaStar).time_limit(Duration::MAX);
    for end in [End::Start, End::Goal] {
        let new = || Driver::from_end(end, Symmetry::IDENTITY, &solver, &problem, &options, Instant::now());
        let nodes_of_unit = |driver: &mut Driver, bound| {
            let before = driver.proof.nodes().in_tree;
            assert_eq!(
                driver.search_unit(&Unit { moves: Vec::new(), bound }, Duration::MAX),
                (Vec::new(), Ok(()))
            );
            driver.proof.nodes().in_tree - before
        };
        let (mut fresh, mut used) = (new(), new());
        let (bound, budget) = (fresh.lower_bound() + 10, fresh.budget);
        let size = |search: Box<dyn Search>| search.tree_size(bound, usize::MAX, budget).unwrap() as u64;
        let tailored = size(fresh.setup.search().tailored(bound, budget).unwrap());
        assert_ne!(tailored, size(fresh.setup.search()));
        nodes_of_unit(&mut used, bound - 6);
        assert_eq!([&mut fresh, &mut used].map(|driver| nodes_of_unit(driver, bound)), [tailored; 2]);
    }
}

#[test]
fn a_star_gives_up_its_tree_so_that_its_tables_can_be_built() {
    // A full tree is too large to be dropped at once, and leaves less than the 40 MiB that the build takes.
    let solver = Solver::builder().threads(1).max_memory(56 << 20).build();
    let goal = Goal::Standard.board(Shape::new(2, 9).unwrap());
    let puzzle = Puzzle::with_goal(Random::new(1).solvable_board(&goal), Goal::Standard);
    let (problem, _) = Instance::normalise(&puzzle, Metric::SingleTile).unwrap();
    let options = Options::new().algorithm(Algorithm::AStar).time_limit(Duration::MAX);
    let mut driver = Driver::new(&solver, &problem, &options, Instant::now());
    let budget = driver.budget;
    while driver.proof.step(driver.lower_bound(), budget.into()) == Step::Raised {}
    assert!(solver.resources.memory.available() < 24 << 20);

    driver.fetch();
    driver.wait(Duration::MAX);
    assert_eq!(driver.setup.tables.tier(), Some(Tier::Small));
}
