//! `SolvePath` and `SolveProgress`.

use std::time::{Duration, Instant};

use tonic::Code;

use crate::boards::{assert_solves, endless_proof, lead_to, mixed};
use crate::client::{between, connect, pb, read_all, solving, until, with_deadline};
use crate::common::{PATIENCE, Server};

async fn path(server: &Server, request: pb::SolvePathRequest) -> Vec<pb::SolvePathResponse> {
    read_all(connect(server).solve_path(request).await.unwrap().into_inner()).await.unwrap()
}

fn letter(step: &pb::SolvePathResponse) -> &'static str {
    ["?", "U", "D", "L", "R"][step.r#move.unwrap().direction as usize]
}

#[tokio::test]
async fn a_path_has_every_board_from_start_to_goal() {
    let server = Server::start(&[]);
    let steps = path(&server, between("13524678.", "46758123.").path()).await;
    assert_eq!(steps.len(), 23);
    let summary = steps[0].summary.as_ref().unwrap();
    assert_eq!((summary.move_count, summary.moves.as_str()), (Some(22), ""));
    assert_eq!((steps[0].step, steps[0].r#move, &steps[0].board), (Some(0), None, &summary.start));
    assert_eq!(steps[22].board, summary.goal);

    for (number, pair) in (1..).zip(steps.windows(2)) {
        let (before, after) = (pair[0].board.as_ref().unwrap(), pair[1].board.as_ref().unwrap());
        let made = pair[1].r#move.unwrap();
        assert_eq!((pair[1].step, &pair[1].summary), (Some(number), &None));
        assert!(lead_to(letter(&pair[1]), before, after));
        assert_eq!(before.tiles[made.from_cell.unwrap() as usize], made.tile);
        assert_eq!(after.tiles[made.to_cell.unwrap() as usize], made.tile);
    }
}

#[tokio::test]
async fn a_path_with_no_moves_is_one_message() {
    let server = Server::start(&[]);
    for (request, outcome) in [
        (between("12345678.", ""), pb::Outcome::Optimal),
        (between("21345678.", ""), pb::Outcome::Unsolvable),
        (endless_proof(Duration::from_millis(20)), pb::Outcome::LimitReached),
    ] {
        let steps = path(&server, request.path()).await;
        assert_eq!((steps.len(), steps[0].summary.as_ref().unwrap().outcome()), (1, outcome));
    }
}

#[tokio::test]
async fn a_long_path_without_boards_replays() {
    let server = Server::start(&[]);
    let request = solving(mixed(30, 30, 1)).within(Duration::ZERO).path();
    let steps = path(&server, pb::SolvePathRequest { omit_boards: true, ..request }).await;
    let summary = steps[0].summary.as_ref().unwrap();
    assert!(steps.len() > 10_000 && steps.iter().all(|step| step.board.is_none()));
    let moves: String = steps[1..].iter().map(letter).collect();
    assert_solves(&pb::SolveResponse { moves, ..summary.clone() });
}

#[tokio::test]
async fn an_unread_path_holds_no_worker_and_a_dropped_one_holds_nothing() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    let request = solving(mixed(30, 30, 1)).within(Duration::ZERO).path();
    let mut stream = client.solve_path(request).await.unwrap().into_inner();
    stream.message().await.unwrap().unwrap();
    assert_eq!(server.metric("busy_workers", &[]), 0.0);
    assert!(server.metric("stream_bytes", &[]) > 0.0);

    drop(stream);
    until("its memory is free", || server.metric("stream_bytes", &[]) == 0.0).await;
    until("it is counted", || server.metric("calls_total", &["SolvePath", "CANCELLED"]) == 1.0).await;
    assert_solves(&client.solve(between("123.46758", "")).await.unwrap().into_inner());
}

#[tokio::test]
async fn a_path_that_outlasts_its_deadline_is_deadline_exceeded() {
    let server = Server::start(&[]);
    let request = with_deadline(solving(mixed(100, 100, 1)).path(), Duration::from_millis(600));
    let read = async { read_all(connect(&server).solve_path(request).await?.into_inner()).await };
    assert_eq!(read.await.unwrap_err().code(), Code::DeadlineExceeded);
}

#[cfg(unix)]
#[tokio::test]
async fn progress_only_improves_and_ends_with_the_answer() {
    let server = Server::start(&["--max-time-limit", "1h"]);
    let request = solving(mixed(7, 7, 1)).within(10 * PATIENCE).progress();
    let started = Instant::now();
    let stream =
        connect(&server).solve_progress(pb::SolveProgressRequest { omit_moves: true, ..request }).await;
    let (mut stream, mut messages) = (stream.unwrap().into_inner(), Vec::new());
    while messages.len() < 3 {
        messages.push(stream.message().await.unwrap().unwrap());
    }
    // A server that stops has its searches answer with their best.
    server.signal("TERM");
    messages.extend(read_all(stream).await.unwrap());
    assert!(messages.len() as f64 <= 2.0 + 20.0 * started.elapsed().as_secs_f64());

    let (last, earlier) = messages.split_last().unwrap();
    assert!(last.done);
    assert_solves(last.best.as_ref().unwrap());
    assert!(earlier.iter().all(|message| !message.done && message.best.as_ref().unwrap().moves.is_empty()));
    let states: Vec<_> = messages.iter().map(|message| message.best.as_ref().unwrap()).collect();
    assert!(states.is_sorted_by_key(|best| best.lower_bound));
    assert!(states.is_sorted_by_key(|best| -best.move_count.unwrap_or(i32::MAX)));
}

#[tokio::test]
async fn progress_on_an_easy_board_is_one_message() {
    let server = Server::start(&[]);
    let stream = connect(&server).solve_progress(between("12345678.", "123.46758").progress()).await;
    let messages = read_all(stream.unwrap().into_inner()).await.unwrap();
    assert_eq!((messages.len(), messages[0].done), (1, true));
    assert_eq!(messages[0].best.as_ref().unwrap().moves, "LUL");
}

#[tokio::test]
async fn leaving_a_progress_stream_stops_its_search() {
    let server = Server::start(&["--max-time-limit", "1h"]);
    let mut client = connect(&server);
    let stream = client.solve_progress(endless_proof(10 * PATIENCE).progress()).await.unwrap();
    until("it searches", || server.metric("busy_workers", &[]) == 1.0).await;
    drop(stream);
    until("it has stopped", || server.metric("busy_workers", &[]) == 0.0).await;
}
