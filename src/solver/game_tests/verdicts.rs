use super::*;
use crate::puzzle::Metric;

fn verify(start: &str, moves: &str, convention: Convention) -> Verification {
    Solver::new()
        .verify(&start.parse().unwrap(), moves, &VerifyOptions::new().convention(convention))
        .unwrap()
}

fn comparing(options: Options) -> VerifyOptions {
    VerifyOptions::new().compare(true).solve_options(options)
}

#[test]
fn each_attempt_gets_its_verdict_end_and_reason() {
    use Convention::{Blank, Tile};
    let (solved, not_solved) = ((Verdict::Solved, None), (Verdict::NotSolved, None));
    let illegal = |number| (Verdict::IllegalMove, Some(number));
    let cases = [
        ("RDR", Blank, solved, "12345678.", "solves the puzzle in 3 moves"),
        ("left up left", Tile, solved, "12345678.", "in 3 moves"),
        ("4 5 8", Blank, solved, "12345678.", "in 3 moves"),
        ("4 5 8", Tile, solved, "12345678.", "in 3 moves"),
        ("", Blank, not_solved, "123.46758", "3 tiles are out of place"),
        ("RD", Blank, not_solved, "1234567.8", "1 tile is out of place"),
        ("R3", Blank, illegal(3), "12346.758", "Move 3 (R) is illegal: the blank is in the right column"),
        (
            "D2",
            Tile,
            illegal(2),
            ".23146758",
            "Move 2 (D) is illegal: the blank is in the top row, so no tile can go down",
        ),
        ("LUL", Blank, illegal(1), "123.46758", "do solve the puzzle under the tile convention"),
        ("RDR", Tile, illegal(1), "123.46758", "do solve the puzzle under the blank convention"),
        ("4 8", Blank, illegal(2), "1234.6758", "tile 8 is not next to the blank"),
        // It is the cell before the blank's, but in another row.
        ("3", Blank, illegal(1), "123.46758", "tile 3 is not next to the blank"),
        ("4 0", Blank, illegal(2), "1234.6758", "are 1 to 8"),
        ("9", Blank, illegal(1), "123.46758", "are 1 to 8"),
    ];
    for (moves, convention, verdict, end, reason) in cases {
        let found = verify("123.46758", moves, convention);
        assert_eq!(
            ((found.verdict, found.illegal_move), found.end.to_string().as_str()),
            (verdict, end),
            "{moves}"
        );
        assert!(found.explanation.contains(reason), "{}", found.explanation);
        assert_eq!(found.explanation.contains("convention"), reason.contains("convention"), "{moves}");
    }
    assert_eq!(verify("123.46758", "R3D", Blank).move_count, 4);
    assert!(verify("1234.5786", "LU", Blank).explanation.contains("tile convention"));
    assert!(verify("12345687.", "L", Blank).explanation.contains("No sequence of moves"));
}

#[test]
fn a_comparison_gives_the_excess_only_of_a_solving_attempt() {
    let compare = |moves| {
        let found =
            Solver::new().verify(&"123.46758".parse().unwrap(), moves, &comparing(unhurried())).unwrap();
        (found.best.unwrap().move_count(), found.excess_moves)
    };
    assert_eq!(
        [compare("RDR"), compare("UDRDR"), compare("U")],
        [(Some(3), Some(0)), (Some(3), Some(2)), (Some(3), None)]
    );
}

#[test]
fn the_best_is_never_longer_than_the_attempt_even_with_no_time() {
    let start = Goal::Standard.board(shape("12x12"));
    let (mut end, mut random) = (start.clone(), Random::new(9));
    let draws = std::iter::repeat_with(|| Direction::from_index(random.below(4)));
    let attempt: String =
        draws.filter(|&way| end.slide(way).is_some()).take(600).map(Direction::letter).collect();
    let puzzle = Puzzle::new(start, end).unwrap();
    let compare = |options| Solver::new().verify(&puzzle, &attempt, &comparing(options)).unwrap();
    for options in [stopped(), Options::new().time_limit(Duration::ZERO)] {
        assert!(
            Solver::new().solve(&puzzle, &options).move_count().unwrap() > 600,
            "the attempt must be needed"
        );
        let found = compare(options);
        assert_eq!(
            (found.best.unwrap().moves().unwrap().to_string(), found.excess_moves),
            (attempt.clone(), Some(0))
        );
    }
    assert!(
        compare(Options::new().time_limit(Duration::from_millis(50))).best.unwrap().move_count().unwrap()
            <= 600
    );
    let found = compare(stopped().require_optimal(true));
    assert_eq!((found.best.unwrap().outcome(), found.excess_moves), (Outcome::LimitReached, None));
}

#[test]
fn a_verdict_follows_the_metric_twins_and_free_cells() {
    use Metric::{MultiTile as Multi, SingleTile as Single};
    let (plain, twins) = ((".12453786", ""), ("1122.3312", "11122233."));
    // After the moves: how many were written, the illegal one, the end, and a part of the explanation.
    for ((start, goal), metric, moves, count, illegal, end, reason) in [
        (plain, Multi, "R RDD", 2, None, "12345678.", "solves the puzzle in 2 moves"),
        (plain, Multi, "2 6", 2, None, "12345678.", "in 2 moves"),
        (plain, Multi, "1 2 6", 3, None, "12345678.", "in 3 moves"),
        (plain, Multi, "7 6 2 1", 4, None, "4.1752863", "After 4 legal moves"),
        (plain, Multi, "RD3L", 3, Some(2), "1.2453786", "Move 2 (D3) is illegal: it would slide 3 tiles"),
        (plain, Multi, "L2U2", 2, Some(1), ".12453786", "under the tile convention"),
        (plain, Multi, "2 5", 2, Some(2), "12.453786", "tile 5 is not in the blank's row or column"),
        (plain, Single, "2 6", 2, Some(1), ".12453786", "tile 2 is not next to the blank"),
        (twins, Single, "DRUULDDR", 8, None, "11122233.", "solves the puzzle in 8 moves"),
        (twins, Single, "2 1", 2, None, ".12123312", "After 2 legal moves"),
        (twins, Single, "1", 1, Some(1), "1122.3312", "more than one tile 1 is next to the blank"),
        (twins, Multi, "2 3", 2, Some(2), "112.23312", "more than one tile 3 is in the blank's row or"),
        (twins, Single, "4", 1, Some(1), "1122.3312", "there is no tile 4"),
        (("4132.5786", "top-row"), Single, "LURDD", 5, None, "1234857.6", "solves the puzzle"),
        (("4132.5786", "top-row"), Single, "LUR", 3, None, "1.3425786", "1 tile is out of place"),
        (("1234.5786", "123?????."), Single, "", 0, None, "1234.5786", "the blank is out of place"),
    ] {
        let puzzle = Puzzle::parse(start, goal).unwrap();
        let found = Solver::new().verify(&puzzle, moves, &VerifyOptions::new().metric(metric)).unwrap();
        assert_eq!(
            (found.move_count, found.illegal_move, &*found.end.text()),
            (count, illegal, end),
            "{moves}"
        );
        assert!(found.explanation.contains(reason), "{moves}: {}", found.explanation);
    }
}

#[test]
fn tile_numbers_stand_for_no_more_steps_than_letters_may() {
    let puzzle = Puzzle::with_goal(Goal::Standard.board(shape("100x1")), Goal::Standard);
    let options = VerifyOptions::new().metric(Metric::MultiTile);
    let error = Solver::new().verify(&puzzle, &"1 99 ".repeat(51_000), &options).unwrap_err();
    assert!(error.to_string().contains("more than 10000000"), "{error}");
}
