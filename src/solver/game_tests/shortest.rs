use super::*;

/// Every shortest solution, as letters for the blank.
fn all_solutions(board: &Board, distances: &HashMap<Board, usize>) -> Vec<String> {
    let Some(closer) = distances[board].checked_sub(1) else { return vec![String::new()] };
    let onward = neighbours(board).filter(|(_, next)| distances.get(next) == Some(&closer));
    let through = |(direction, next): (Direction, Board)| {
        all_solutions(&next, distances).into_iter().map(move |rest| format!("{}{rest}", direction.letter()))
    };
    onward.flat_map(through).collect()
}

fn letters(listing: &Listing, convention: Convention) -> Vec<String> {
    listing.solutions.iter().map(|moves| moves.letters(convention)).collect()
}

fn check(solver: &Solver, puzzle: &Puzzle, distances: &HashMap<Board, usize>) {
    let mut expected = all_solutions(puzzle.start(), distances);
    expected.sort();
    let hint = solver.hint(puzzle, &unhurried());
    let mut firsts: Vec<char> = expected.iter().filter_map(|moves| moves.chars().next()).collect();
    firsts.dedup();
    assert!(hint.complete);
    assert_eq!(
        hint.best_moves.iter().map(|slide| slide.direction().letter()).collect::<Vec<_>>(),
        firsts,
        "{puzzle:?}"
    );
    for slide in hint.best_moves {
        assert_eq!(puzzle.start().clone().slide(slide.direction()), Some(slide.tile()));
    }

    let listing = solver.list_solutions(puzzle, &unhurried(), Convention::Blank, Listing::MAX_LIMIT);
    assert_eq!((listing.move_count, listing.total), (Some(expected[0].len()), Some(expected.len() as u64)));
    assert_eq!(letters(&listing, Convention::Blank), expected, "{puzzle:?}");

    let mut for_tiles = letters(&listing, Convention::Tile);
    for_tiles.sort();
    for_tiles.truncate(2);
    let first_two = solver.list_solutions(puzzle, &unhurried(), Convention::Tile, 2);
    assert_eq!((first_two.total, letters(&first_two, Convention::Tile)), (listing.total, for_tiles));
}

#[test]
fn hints_and_lists_agree_with_brute_force() {
    let mut random = Random::new(6);
    // Those with a depth of 99 have every board in reach.
    for (size, depth) in
        [("3x3", 99), ("4x2", 99), ("2x2", 99), ("5x1", 99), ("4x4", 14), ("3x4", 18), ("9x8", 9)]
    {
        let goal = random.arrangement(shape(size));
        let distances = distances(&goal, depth);
        let mut boards: Vec<_> = distances.keys().collect();
        boards.sort_by_key(|&board| (distances[board], board.tiles()));
        let mut starts: Vec<_> = (0..40).map(|_| boards[random.below(boards.len())]).collect();
        starts.extend([boards[0], boards[boards.len() - 1]]);

        // With no room for tables, the searches have only linear conflict to go by.
        let (with_tables, without) = (Solver::new(), Solver::builder().max_memory(1 << 17).build());
        if let Some(id) = TableId::new(Layout::of_goal(&goal), Tier::Small) {
            with_tables.cache.preload(id, &|_| {}).unwrap();
        }
        for start in starts {
            let puzzle = Puzzle::new(start.clone(), goal.clone()).unwrap();
            check(&with_tables, &puzzle, &distances);
            if goal.shape().cells() > 10 {
                check(&without, &puzzle, &distances);
            }
        }
    }
}

/// The pattern tables prune duplicate paths.
#[test]
fn deep_counts_add_up_over_the_best_first_moves() {
    let (solver, goal, mut random) = (Solver::new(), Goal::Standard.board(shape("4x3")), Random::new(7));
    solver
        .cache
        .preload(TableId::for_goal(&goal, Tier::Small, Default::default()).unwrap(), &|_| {})
        .unwrap();
    let list = |start: Board| {
        let listing = solver.list_solutions(
            &Puzzle::with_goal(start, Goal::Standard),
            &unhurried(),
            Convention::Blank,
            1,
        );
        listing.move_count.zip(listing.total).unwrap()
    };
    for start in (0..20).map(|_| random.solvable_board(&goal)) {
        let (length, total) = list(start.clone());
        let closer = neighbours(&start).map(|(_, next)| list(next)).filter(|&(next, _)| next < length);
        assert_eq!(closer.map(|(_, total)| total).sum::<u64>(), total, "{start}");
    }
}

#[test]
fn known_lists() {
    let list = |start, goal| {
        Solver::new().list_solutions(
            &Puzzle::parse(start, goal).unwrap(),
            &unhurried(),
            Convention::Blank,
            100,
        )
    };
    assert_eq!(list("13524678.", "46758123.").total, Some(2));
    let hardest = list("867254301", "standard");
    assert_eq!((hardest.total, hardest.move_count, hardest.solutions.len()), (Some(40), Some(31), 40));
    assert_eq!(letters(&list("564178X23", "7568X4123"), Convention::Blank), ["URRULLDR"]);
    let unsolvable = list("12345687.", "standard");
    assert_eq!(
        (unsolvable.outcome, unsolvable.total, unsolvable.solutions.len()),
        (Outcome::Unsolvable, Some(0), 0)
    );
}

#[test]
fn without_a_proof_a_hint_follows_its_solution_and_there_is_no_list() {
    let goal = Goal::Standard.board(shape("8x8"));
    let (solver, puzzle) = (Solver::new(), Puzzle::new(Random::new(8).solvable_board(&goal), goal).unwrap());
    let hint = solver.hint(&puzzle, &stopped());
    assert_eq!((hint.solution.outcome(), hint.complete), (Outcome::Feasible, false));
    assert_eq!(
        hint.best_moves.iter().map(|slide| slide.direction()).collect::<Vec<_>>(),
        hint.solution.moves().unwrap()[..1]
    );

    let hint = solver.hint(&puzzle, &stopped().require_optimal(true));
    assert_eq!(
        (hint.solution.outcome(), hint.complete, hint.best_moves.len()),
        (Outcome::LimitReached, false, 0)
    );
    let listing = solver.list_solutions(&puzzle, &stopped(), Convention::Blank, 1);
    assert_eq!((listing.outcome, listing.move_count, listing.total), (Outcome::LimitReached, None, None));
}

#[test]
fn a_count_that_is_paused_at_every_look_at_the_clock_is_whole() {
    let puzzle = "867254301".parse::<Puzzle>().unwrap();
    let ((problem, _), resources) =
        (Instance::normalise(&puzzle, Default::default()).unwrap(), Resources::new(1, 1 << 30));
    let plain = crate::heuristic::AnyHeuristic::LinearConflict(problem.expect_numbered().layout());
    let mut count = crate::search::count(&plain, &problem, 31, Direction::ALL);
    let late = Budget::new(&resources, Some(Instant::now()), None);
    assert!(std::iter::from_fn(|| count.run(late).err()).count() > 0);
    let listing = Solver::new().list_solutions(&puzzle, &unhurried(), Convention::Blank, 1);
    assert_eq!((count.graph().total(), listing.move_count), (listing.total, Some(31)));
}

#[test]
fn a_count_that_runs_out_of_memory_keeps_the_first_solutions() {
    let puzzle = "0 11 10 9/8 7 6 5/4 3 1 2".parse::<Puzzle>().unwrap();
    let (problem, _) = Instance::normalise(&puzzle, Default::default()).unwrap();
    let solver = Solver::new();
    solver
        .cache
        .preload(TableId::for_goal(puzzle.goal(), Tier::Small, Default::default()).unwrap(), &|_| {})
        .unwrap();
    let length = solver.solve(&puzzle, &unhurried()).move_count().unwrap();
    let tables = solver.cache.resident(&Recipe::all_for(&problem)).unwrap();
    let [(all, total), (first, no_total)] = [1 << 30, 0].map(|bytes| {
        let mut count = crate::search::count(
            tables.heuristic(Some(problem.expect_numbered().layout())),
            &problem,
            length,
            Direction::ALL,
        );
        let ending = count.run(Budget::new(&Resources::new(1, bytes), None, None));
        assert_eq!(ending.err(), (bytes == 0).then_some(Limit::Memory));
        let graph = count.graph();
        (graph.solutions().collect::<Vec<_>>(), graph.total())
    });
    assert_eq!((total, no_total), (Some(all.len() as u64), None));
    assert!(!first.is_empty() && first.len() < all.len() && all.starts_with(&first));
}
