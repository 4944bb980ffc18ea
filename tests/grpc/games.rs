//! The messages of `Hint`, `Verify`, `ListSolutions` and `Scramble`.

use std::time::Duration;

use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::boards::{assert_solves, distances, endless_proof, mixed, solved};
use crate::client::{between, connect, pb, solving, text};
use crate::common::Server;

pub fn hinting(request: pb::SolveRequest) -> pb::HintRequest {
    pb::HintRequest { start: request.start, goal: request.goal, options: request.options }
}

pub fn listing(request: pb::SolveRequest, limit: i32) -> pb::ListSolutionsRequest {
    pb::ListSolutionsRequest { start: request.start, goal: request.goal, options: request.options, limit }
}

pub fn faulty_field(status: &Status) -> String {
    assert_eq!(status.code(), Code::InvalidArgument, "{status}");
    status.get_details_bad_request().unwrap().field_violations.remove(0).field
}

#[tokio::test]
async fn a_hint_names_the_tile_to_touch() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let mut request = between("123.46758", "");
    request.options.get_or_insert_default().set_move_convention(pb::MoveConvention::Tile);
    let hint = client.hint(hinting(request)).await.unwrap().into_inner();
    let expected = pb::Move {
        direction: pb::Direction::Left.into(),
        tile: 4,
        from_cell: Some(4),
        to_cell: Some(3),
        count: 1,
    };
    assert_eq!((hint.best_moves, hint.complete), (vec![expected], Some(true)));
    assert_eq!(hint.solution.unwrap().moves, "LUL");

    let hint =
        client.hint(hinting(solving(mixed(9, 9, 1)).within(Duration::ZERO))).await.unwrap().into_inner();
    assert_eq!((hint.best_moves.len(), hint.complete), (1, Some(false)));
    assert_solves(&hint.solution.unwrap());
}

#[tokio::test]
async fn verify_gives_each_verdict() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let attempt = |moves: &str, compare| pb::VerifyRequest {
        start: text("123.46758"),
        moves: moves.into(),
        compare,
        ..Default::default()
    };
    for (moves, verdict, count, illegal, end, excess) in [
        ("RDR", pb::Verdict::Solved, 3, None, "12345678.", Some(0)),
        ("up, down, right, down, right", pb::Verdict::Solved, 5, None, "12345678.", Some(2)),
        ("", pb::Verdict::NotSolved, 0, None, "123.46758", None),
        ("RDD", pb::Verdict::IllegalMove, 3, Some(3), "1234567.8", None),
    ] {
        let checked = client.verify(attempt(moves, true)).await.unwrap().into_inner();
        assert_eq!(
            (checked.verdict(), checked.move_count, checked.illegal_move),
            (verdict, Some(count), illegal)
        );
        assert_eq!((checked.end.unwrap().text.as_str(), checked.excess_moves), (end, excess));
        assert_eq!(checked.best.unwrap().moves, "RDR");
    }
    let checked = client.verify(attempt("LUL", false)).await.unwrap().into_inner();
    assert!(checked.best.is_none() && checked.explanation.contains("tile convention"), "{checked:?}");
    assert_eq!(faulty_field(&client.verify(attempt("RQ", false)).await.unwrap_err()), "moves");
}

#[tokio::test]
async fn the_longest_answer_can_be_sent_back_to_be_verified() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let answer = client.solve(solving(mixed(100, 100, 1)).within(Duration::ZERO)).await.unwrap().into_inner();
    let attempt = pb::VerifyRequest {
        start: answer.start,
        goal: answer.goal,
        moves: answer.moves,
        ..Default::default()
    };
    let checked = client.verify(attempt).await.unwrap().into_inner();
    assert_eq!((checked.verdict(), checked.move_count), (pb::Verdict::Solved, answer.move_count));
}

#[tokio::test]
async fn solutions_are_counted_and_listed() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    for (request, outcome, moves, total, listed) in [
        (listing(between("13524678.", "46758123."), 0), pb::Outcome::Optimal, Some(22), Some(2), 2),
        (listing(between("867254301", ""), 7), pb::Outcome::Optimal, Some(31), Some(40), 7),
        (listing(between("21345678.", ""), 0), pb::Outcome::Unsolvable, Some(-1), Some(0), 0),
        (listing(endless_proof(Duration::from_millis(20)), 0), pb::Outcome::LimitReached, None, None, 0),
    ] {
        let list = client.list_solutions(request).await.unwrap().into_inner();
        assert_eq!(
            (list.outcome(), list.move_count, list.total, list.solutions.len()),
            (outcome, moves, total, listed)
        );
        assert!(list.solutions.is_sorted());
        assert_eq!(list.explanation.is_empty(), outcome == pb::Outcome::Optimal);
    }
    for limit in [-1, 10_001] {
        let status = client.list_solutions(listing(between("867254301", ""), limit)).await.unwrap_err();
        assert_eq!(faulty_field(&status), "limit");
    }
}

pub fn scrambling(width: i32, height: i32, goal: &str) -> pb::ScrambleRequest {
    pb::ScrambleRequest { width, height, goal: text(goal), ..Default::default() }
}

#[tokio::test]
async fn a_scramble_is_at_its_distance_and_its_seed_repeats_it() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let request = pb::ScrambleRequest { distance: Some(14), count: 20, ..scrambling(3, 2, "") };
    let first = client.scramble(request.clone()).await.unwrap().into_inner();
    let distances = distances(&solved(3, 2));
    assert_eq!((first.boards.len(), first.complete), (20, Some(true)));
    assert!(first.boards.iter().all(|board| distances[&board.tiles] == 14));
    assert!((0..1 << 53).contains(&first.seed.unwrap()));
    assert_eq!(
        client.scramble(pb::ScrambleRequest { seed: first.seed, ..request }).await.unwrap().into_inner(),
        first
    );

    let sized_by_goal =
        pb::ScrambleRequest { seed: Some(-5), distance: Some(0), ..scrambling(0, 0, "0 1/2 3/4 5") };
    let scrambles = client.scramble(sized_by_goal).await.unwrap().into_inner();
    assert_eq!((scrambles.seed, scrambles.boards[0].text.as_str()), (Some(-5), "0 1/2 3/4 5"));
}

#[tokio::test]
async fn a_bad_scramble_names_its_field() {
    let server = Server::start(&[]);
    let too_long = Some(Duration::from_secs(61).try_into().unwrap());
    for (request, field) in [
        (scrambling(0, 0, ""), "width"),
        (scrambling(3, 0, "snail"), "height"),
        (scrambling(1, 1, ""), "width"),
        (scrambling(4, 0, "123.46758"), "width"),
        (scrambling(4, 4, "123.46758"), "goal.text"),
        (pb::ScrambleRequest { distance: Some(32), ..scrambling(3, 3, "") }, "distance"),
        (pb::ScrambleRequest { distance: Some(-1), ..scrambling(3, 3, "") }, "distance"),
        (pb::ScrambleRequest { count: -1, ..scrambling(3, 3, "") }, "count"),
        (pb::ScrambleRequest { count: i32::MAX, ..scrambling(3, 3, "") }, "count"),
        (pb::ScrambleRequest { count: 26, ..scrambling(100, 100, "") }, "count"),
        (pb::ScrambleRequest { time_limit: too_long, ..scrambling(3, 3, "") }, "time_limit"),
    ] {
        assert_eq!(faulty_field(&connect(&server).scramble(request).await.unwrap_err()), field);
    }
}
