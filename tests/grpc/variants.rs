//! The multi-tile metric, move formats, twins and free cells.

use tonic::Streaming;

use crate::boards::lead_to;
use crate::client::{between, connect, pb, read_all, text};
use crate::common::Server;
use crate::games::{faulty_field, hinting, listing, scrambling};

/// A board whose one shortest solution is `RRDD`, in the multi-tile metric.
fn two_swipes(format: pb::MoveFormat) -> pb::SolveRequest {
    styled(between(".12453786", ""), pb::Metric::MultiTile.into(), format.into())
}

fn styled(request: pb::SolveRequest, metric: i32, move_format: i32) -> pb::SolveRequest {
    pb::SolveRequest {
        options: Some(pb::SolveOptions { metric, move_format, ..Default::default() }),
        ..request
    }
}

async fn messages<T>(response: tonic::Response<Streaming<T>>) -> Vec<T> {
    read_all(response.into_inner()).await.unwrap()
}

#[tokio::test]
async fn every_answer_follows_the_metric_and_the_format() {
    use pb::MoveFormat::{Compact, Letters, Tiles};
    let server = Server::start(&[]);
    let mut client = connect(&server);
    for (format, moves) in [(Letters, "RRDD"), (Compact, "R2D2"), (Tiles, "2 6")] {
        let request = || two_swipes(format);
        let pb::SolveRequest { start, goal, options } = request();
        let attempt = pb::VerifyRequest { start, goal, options, moves: moves.into(), compare: true };
        let check = client.verify(attempt).await.unwrap().into_inner();
        assert_eq!((check.verdict(), check.metric()), (pb::Verdict::Solved, pb::Metric::MultiTile));
        assert_eq!((check.move_count, check.excess_moves), (Some(2), Some(0)));
        let list = client.list_solutions(listing(request(), 0)).await.unwrap().into_inner();
        assert_eq!(
            (list.metric(), list.move_count, list.solutions),
            (pb::Metric::MultiTile, Some(2), vec![moves.into()])
        );

        let mut items =
            messages(client.solve_batch(tokio_stream::once(request().item(0))).await.unwrap()).await;
        let Some(pb::solve_batch_response::Answer::Result(item)) = items.remove(0).answer else { panic!() };
        for answer in [
            client.solve(request()).await.unwrap().into_inner(),
            messages(client.solve_progress(request().progress()).await.unwrap())
                .await
                .pop()
                .unwrap()
                .best
                .unwrap(),
            client.hint(hinting(request())).await.unwrap().into_inner().solution.unwrap(),
            check.best.unwrap(),
            item,
        ] {
            assert_eq!((answer.outcome(), answer.metric()), (pb::Outcome::Optimal, pb::Metric::MultiTile));
            assert_eq!((answer.move_count, answer.lower_bound, &*answer.moves), (Some(2), Some(2), moves));
            assert_eq!(answer.end, None);
        }
    }
}

#[tokio::test]
async fn a_path_and_a_hint_give_whole_slides() {
    let server = Server::start(&[]);
    let (mut client, request) = (connect(&server), two_swipes(pb::MoveFormat::Unspecified));
    let slide = |direction: pb::Direction, tile, from, to| pb::Move {
        direction: direction.into(),
        tile,
        from_cell: Some(from),
        to_cell: Some(to),
        count: 2,
    };
    let (right, down) = (slide(pb::Direction::Right, 2, 2, 1), slide(pb::Direction::Down, 6, 8, 5));
    let path = messages(client.solve_path(request.clone().path()).await.unwrap()).await;
    let steps = path.iter().map(|step| (step.step(), &*step.board.as_ref().unwrap().text, step.r#move));
    assert_eq!(
        Vec::from_iter(steps),
        [(0, ".12453786", None), (1, "12.453786", Some(right)), (2, "12345678.", Some(down))]
    );
    assert_eq!(client.hint(hinting(request)).await.unwrap().into_inner().best_moves, [right]);
}

#[tokio::test]
async fn a_goal_with_free_cells_can_be_sent_back_and_the_answer_shows_its_end() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let first = client.solve(between("4132.5786", "top-row")).await.unwrap().into_inner();
    let goal = first.goal.clone().unwrap();
    assert_eq!((&*goal.text, &*goal.tiles), ("123??????", &[1, 2, 3, -2, -2, -2, -2, -2, -2][..]));
    assert_eq!((&*first.moves, &*first.end.as_ref().unwrap().text), ("LURD", "1234.5786"));
    for goal in [pb::Board { text: String::new(), ..goal.clone() }, goal] {
        let request = pb::SolveRequest { start: first.start.clone(), goal: Some(goal), options: None };
        let again = client.solve(request).await.unwrap().into_inner();
        assert_eq!((&again.goal, &again.end), (&first.goal, &first.end));
    }
}

#[tokio::test]
async fn the_moves_of_a_scramble_lead_from_the_goal_to_its_boards() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let goal = client.solve(between("12345678.", "")).await.unwrap().into_inner().goal.unwrap();
    for (metric, distance) in
        [(pb::Metric::SingleTile, None), (pb::Metric::SingleTile, Some(9)), (pb::Metric::MultiTile, Some(9))]
    {
        let plain = pb::ScrambleRequest {
            distance,
            count: 5,
            seed: Some(1),
            metric: metric.into(),
            ..scrambling(3, 3, "")
        };
        let made = client
            .scramble(pb::ScrambleRequest { with_moves: true, ..plain.clone() })
            .await
            .unwrap()
            .into_inner();
        let without = client.scramble(plain).await.unwrap().into_inner();
        assert_eq!((&made.boards, made.moves.len(), without.moves.len()), (&without.boards, 5, 0));
        for (board, moves) in made.boards.iter().zip(&made.moves) {
            let joins = |a: &u8, b: &u8| metric == pb::Metric::MultiTile && a == b;
            assert!(lead_to(moves, &goal, board));
            assert!(distance.is_none() || moves.as_bytes().chunk_by(joins).count() == 9, "{moves}");
        }
    }
}

#[tokio::test]
async fn what_cannot_work_names_its_field() {
    let server = Server::start(&[]);
    let (mut client, tiles) = (connect(&server), pb::MoveFormat::Tiles.into());
    for (request, field) in [
        (styled(between("1122.3312", "11122233."), 0, tiles), "options.move_format"),
        (styled(between("123.46758", ""), 0, 4), "options.move_format"),
        (styled(between("123.46758", ""), 3, 0), "options.metric"),
    ] {
        assert_eq!(faulty_field(&client.solve(request).await.unwrap_err()), field);
    }
    let moving = || pb::ScrambleRequest { with_moves: true, ..scrambling(3, 3, "") };
    for (request, field) in [
        (pb::ScrambleRequest { goal: text("fringe"), ..moving() }, "goal"),
        (pb::ScrambleRequest { goal: text("11122233."), move_format: tiles, ..moving() }, "move_format"),
        (pb::ScrambleRequest { width: 100, height: 100, count: 3, ..moving() }, "count"),
        (pb::ScrambleRequest { metric: -1, ..moving() }, "metric"),
    ] {
        assert_eq!(faulty_field(&client.scramble(request).await.unwrap_err()), field);
    }
}
