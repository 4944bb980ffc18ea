//! `--server` against answers that no real server can be made to give.

use std::convert::Infallible;
use std::net::TcpListener;

use bytes::Bytes;
use http::{HeaderMap, HeaderName, HeaderValue, Response};
use http_body_util::{BodyExt, Full};
use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};
use prost::Message;

use crate::run::{Ran, run};

/// The fields of `SolveResponse` that `solve` prints.
#[derive(Clone, Message)]
struct Answer {
    #[prost(int32, tag = "1")]
    outcome: i32,
    #[prost(int32, tag = "2")]
    move_count: i32,
    #[prost(string, tag = "3")]
    moves: String,
    #[prost(string, tag = "5")]
    explanation: String,
}

/// Runs `solve 123.46758` against a server that answers with these moves, as a feasible solution.
fn solve_answered_with(moves: &str, explanation: &str, flag: &str) -> Ran {
    let answer = Answer {
        outcome: 2,
        move_count: moves.len() as i32,
        moves: moves.into(),
        explanation: explanation.into(),
    };
    run_answered_with(&answer.encode_to_vec(), &["solve", "123.46758", flag])
}

/// Runs a command against a server that answers every call with this `message`.
fn run_answered_with(message: &[u8], args: &[&str]) -> Ran {
    let frame = Bytes::from([&[0][..], &(message.len() as u32).to_be_bytes(), message].concat());
    let respond = move |_| {
        let ok = HeaderMap::from_iter([(HeaderName::from_static("grpc-status"), HeaderValue::from(0))]);
        let body = Full::new(frame.clone()).with_trailers(std::future::ready(Some(Ok::<_, Infallible>(ok))));
        std::future::ready(Response::builder().header("content-type", "application/grpc").body(body))
    };

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    listener.set_nonblocking(true).unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.spawn(async move {
        let (socket, _) = tokio::net::TcpListener::from_std(listener).unwrap().accept().await.unwrap();
        let service = hyper::service::service_fn(respond);
        http2::Builder::new(TokioExecutor::new()).serve_connection(TokioIo::new(socket), service).await
    });
    run(&[args, &["--server", &address]].concat())
}

#[test]
fn an_answer_may_pass_the_default_receive_limit() {
    let moves = "RL".repeat(3 << 20) + "RDR";
    assert!(solve_answered_with(&moves, "", "--moves").exits(0) == format!("{}\n{moves}\n", moves.len()));
}

#[test]
fn moves_that_miss_the_goal_are_not_shown_as_a_path() {
    assert_eq!(solve_answered_with("RRR", "", "--path").says("do not lead to the goal").exits(1), "3\n");
}

#[test]
fn moves_that_leave_the_board_are_not_shown_as_tiles() {
    solve_answered_with("RRR", "", "--move-format=tiles").fails(1, "malformed");
}

#[test]
fn a_server_that_ignores_an_option_is_found_out() {
    solve_answered_with("RDR", "", "--metric=multi").fails(1, "ignored the multi-tile metric");
    // A `SolveResponse` with an outcome, and statistics that lack the counts.
    run_answered_with(&[8, 1, 66, 0], &["solve", "12345678.", "--weight=2"])
        .fails(1, "ignored the heuristic");
    // A `ScrambleResponse` with one board and nothing else.
    run_answered_with(&[10, 0], &["scramble", "--moves"]).fails(1, "ignored --moves");
    let watched = ["solve", "1 2 3 4 5/6 7 8 0 9", "--metric=multi"];
    // A `SolveProgressResponse` whose `best` is empty.
    run_answered_with(&[10, 0], &watched).fails(1, "ignored the multi-tile metric");
}

#[test]
fn a_servers_words_cannot_steer_the_terminal() {
    assert_eq!(solve_answered_with("RDR", "a\x1b[2J\nb", "--moves").stderr, "a\\u{1b}[2J\\nb\n");
}
