use super::*;
use crate::puzzle::Problem;

fn options(distance: Option<usize>, count: usize) -> ScrambleOptions {
    ScrambleOptions { seed: Some(1), distance, count, search: unhurried(), ..ScrambleOptions::new() }
}

fn boards(solver: &Solver, goal: &Board, distance: Option<usize>, count: usize) -> Vec<Board> {
    let scrambles = solver.scramble(goal, &options(distance, count)).unwrap();
    assert!(scrambles.complete && scrambles.boards.len() == count);
    scrambles.boards
}

/// Checks that `boards` are evenly spread over `kinds` different ones, to within four standard deviations.
#[track_caller]
fn assert_uniform(boards: &[Board], kinds: usize) {
    let mut counts = HashMap::new();
    boards.iter().for_each(|board| *counts.entry(board).or_insert(0.0) += 1.0);
    assert_eq!(counts.len(), kinds);
    let (expected, freedom) = (boards.len() as f64 / kinds as f64, (kinds - 1) as f64);
    let chi_squared: f64 = counts.values().map(|count: &f64| (count - expected).powi(2) / expected).sum();
    assert!((chi_squared - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "{chi_squared}");
}

#[test]
fn scrambles_pass_a_chi_squared_test() {
    let solver = Solver::new();
    assert_uniform(&boards(&solver, &Goal::Standard.board(shape("3x2")), None, 10_000), 360);
    assert_uniform(&boards(&solver, &Goal::Snail.board(shape("1x20")), None, 10_000), 20);
    assert_uniform(&boards(&solver, &Goal::Standard.board(shape("3x3")), Some(30), 10_000), 221);
}

#[test]
fn none_is_unsolvable_at_any_size() {
    let (solver, mut random) = (Solver::new(), Random::new(2));
    let sides = || (1..=12).chain([37, 99, 100]);
    for shape in sides().flat_map(|width| sides().filter_map(move |height| Shape::new(width, height).ok())) {
        let goal = random.arrangement(shape);
        let reachable = (shape.cells() <= 6).then(|| distances(&goal, 99));
        for board in boards(&solver, &goal, None, 8) {
            assert!(reachable.as_ref().is_none_or(|reachable| reachable.contains_key(&board)));
            assert!(Puzzle::new(board, goal.clone()).unwrap().is_solvable());
        }
    }
}

/// Callers store seeds. These boards must never change.
#[test]
fn a_seed_gives_the_same_boards_in_every_release() {
    let first_two = |size| {
        let boards = boards(&Solver::new(), &Goal::Standard.board(shape(size)), None, 2);
        format!("{}, {}", boards[0], boards[1])
    };
    assert_eq!(
        ["3x3", "4x4", "3x2", "5x1"].map(first_two),
        [
            "85642.317, 16573.284",
            "5 3 6 7/12 9 4 13/11 14 0 1/2 10 8 15, 12 4 7 11/2 6 15 10/9 0 5 1/3 14 13 8",
            "5 4 0/1 3 2, 2 5 1/0 3 4",
            "1 2 3 4 0/, 1 2 3 0 4/"
        ]
    );
}

#[test]
fn a_picked_seed_is_exact_in_json_and_repeats_its_boards() {
    let (solver, goal) = (Solver::new(), Goal::Standard.board(shape("5x5")));
    let [first, second] = [(); 2].map(|()| solver.scramble(&goal, &ScrambleOptions::default()).unwrap());
    assert!(first.seed < 1 << 53 && first.seed != second.seed);
    let again = ScrambleOptions { seed: Some(first.seed), ..ScrambleOptions::default() };
    assert_eq!(solver.scramble(&goal, &again).unwrap().boards, first.boards);
}

#[test]
fn distances_agree_with_brute_force() {
    let (solver, mut random) = (Solver::new(), Random::new(3));
    let sizes = [
        ("3x3", 99),
        ("4x2", 99),
        ("2x3", 99),
        ("2x2", 99),
        ("2x1", 99),
        ("1x100", 99),
        ("4x3", 16),
        ("4x4", 13),
        ("7x5", 9),
    ];
    for (size, depth) in sizes {
        let goal = random.arrangement(shape(size));
        let distances = distances(&goal, depth);
        let farthest = *distances.values().max().unwrap();
        for distance in 0..=farthest {
            for board in boards(&solver, &goal, Some(distance), 10) {
                assert_eq!(distances.get(&board), Some(&distance), "{board} to {goal}");
            }
        }
        if depth == 99 {
            let error = ScrambleError::Distance { distance: farthest + 1, farthest, shape: goal.shape() };
            assert_eq!(solver.scramble(&goal, &options(Some(farthest + 1), 1)).unwrap_err(), error);
        }
    }
}

#[test]
fn far_boards_are_as_far_as_asked_with_or_without_tables() {
    let solver = Solver::new();
    for (size, distance) in [("4x3", 45), ("6x2", 63), ("4x4", 41), ("5x5", 50), ("10x10", 60)] {
        let goal = Goal::Standard.board(shape(size));
        for board in boards(&solver, &goal, Some(distance), 3) {
            let puzzle = Puzzle::with_goal(board, Goal::Standard);
            assert_eq!(
                solver.solve(&puzzle, &unhurried().require_optimal(true)).move_count(),
                Some(distance)
            );
        }
    }
    let (goal, no_tables) =
        (Goal::Standard.board(shape("4x3")), Solver::builder().max_memory(1 << 17).build());
    assert_eq!(boards(&no_tables, &goal, Some(30), 5), boards(&solver, &goal, Some(30), 5));
}

#[test]
fn a_level_is_in_its_range_and_its_moves_make_it() {
    let (solver, mut random) = (Solver::new(), Random::new(6));
    for (size, twins, metric, least, most) in [
        ("3x3", 0, Metric::SingleTile, 8, 13),
        ("3x3", 3, Metric::MultiTile, 3, 6),
        ("1x30", 0, Metric::SingleTile, 4, 9),
        ("4x4", 0, Metric::SingleTile, 20, 31),
        ("4x4", 0, Metric::MultiTile, 0, 9),
        ("5x5", 2, Metric::SingleTile, 11, 16),
        ("9x7", 0, Metric::SingleTile, 39, 46),
        ("9x7", 0, Metric::MultiTile, 3, 5),
    ] {
        let (goal, _) = super::variants::random_goal(&mut random, shape(size), twins, 0);
        let options = options(None, 5).metric(metric).min_distance(least).max_distance(most).distinct(true);
        let levels = solver.scramble(&goal, &options).unwrap();
        assert_eq!(std::collections::HashSet::<_>::from_iter(&levels.boards).len(), 5);
        let with_moves = solver.scramble(&goal, &options.with_moves(true)).unwrap();
        assert_eq!(with_moves.boards, levels.boards);
        for (board, moves) in levels.boards.iter().zip(&with_moves.moves) {
            let puzzle = Puzzle::new(goal.clone(), board.clone()).unwrap();
            let shortest =
                solver.solve(&puzzle, &unhurried().metric(metric).require_optimal(true)).move_count();
            assert!((least..=most).contains(&shortest.unwrap()), "{puzzle:?}");
            assert!(puzzle.is_solved_by(moves) && moves.length(metric) <= most, "{puzzle:?}");
        }
    }
    let in_range =
        solver.scramble(&Goal::Standard.board(shape("3x3")), &options(None, 10_000).min_distance(30));
    assert_uniform(&in_range.unwrap().boards, 223);
}

#[test]
fn levels_are_harder_than_their_manhattan_distance() {
    let goal = Goal::Standard.board(shape("6x6"));
    let manhattan =
        |board| Problem::renumber(&Puzzle::new(board, goal.clone()).unwrap()).unwrap().manhattan();
    let sum: usize = boards(&Solver::new(), &goal, Some(36), 10).into_iter().map(manhattan).sum();
    assert!(sum <= 10 * 31, "{sum}");
}

/// On these, a typical board would take minutes to prove.
#[test]
fn a_level_that_proves_too_hard_gives_way_to_an_easier_one_on_any_number_of_threads() {
    for (size, distance) in [("6x6", 120), ("2x100", 120), ("2x20", 42)] {
        let goal = Goal::Standard.board(shape(size));
        let [one, four] = [1, 4]
            .map(|threads| boards(&Solver::builder().threads(threads).build(), &goal, Some(distance), 2));
        assert_eq!(one, four);
    }
}

#[test]
fn a_walk_never_undoes_its_last_move() {
    for metric in Metric::ALL {
        let (goal, options) =
            (Goal::Snail.board(shape("6x5")), options(None, 4).metric(metric).walk(200).with_moves(true));
        let walks = Solver::new().scramble(&goal, &options).unwrap();
        assert_eq!(walks.moves.len(), 4);
        for (board, moves) in walks.boards.iter().zip(&walks.moves) {
            assert!(Puzzle::new(goal.clone(), board.clone()).unwrap().is_solved_by(moves));
            assert!(
                moves.length(metric) == 200 && moves.windows(2).all(|pair| pair[0] != pair[1].opposite())
            );
        }
    }
}

#[test]
fn limits_are_refused_or_end_the_call() {
    let scramble = |size, options| Solver::new().scramble(&Goal::Standard.board(shape(size)), &options);
    let refusal = |size, distance, count| scramble(size, options(distance, count)).unwrap_err().to_string();
    assert!(refusal("3x3", Some(32), 1).contains("none is more than 31 away"));
    assert!(refusal("4x4", Some(81), 1).contains("none is more than 80 away"));
    assert!(refusal("100x100", Some(usize::MAX), 1).contains("no 100x100 board"));
    assert!(refusal("3x3", None, 10_001).contains("at most 10000 of 3x3"));
    assert!(refusal("100x100", None, 26).contains("at most 25 of 100x100"));

    for search in [stopped(), Options::new().time_limit(Duration::from_millis(20))] {
        let scrambles = scramble("6x6", ScrambleOptions { search, ..options(Some(400), 2) }).unwrap();
        assert!(!scrambles.complete && scrambles.boards.is_empty());
    }
    let search = Options::new().time_limit(Duration::ZERO);
    assert!(scramble("3x3", ScrambleOptions { search, ..options(Some(31), 1) }).unwrap().complete);
}

#[test]
fn a_zero_limit_gives_the_first_board() {
    let search = Options::new().time_limit(Duration::ZERO);
    let options = ScrambleOptions { search, ..options(Some(25), 5) };
    let scrambles = Solver::new().scramble(&Goal::Standard.board(shape("4x4")), &options).unwrap();
    assert_eq!((scrambles.boards.len(), scrambles.complete), (1, false));
}
