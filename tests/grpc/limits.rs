use std::time::Duration;

use bytes::Bytes;
use http_body::Frame;
use http_body_util::StreamBody;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio_stream::StreamExt;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::boards::{assert_solves, endless_proof, mixed};
use crate::client::{between, connect, connection, pb, read_all, solving, until};
use crate::common::{PATIENCE, Server};

#[track_caller]
fn assert_refused(status: &Status, flag: &str, may_retry: bool) {
    assert_eq!(status.code(), Code::ResourceExhausted, "{status}");
    assert!(status.message().contains(flag), "{status}");
    assert_eq!(status.get_details_retry_info().is_some(), may_retry);
}

/// Calls `Solve` with these bytes, and perhaps never finishes the request.
async fn send_bytes(server: &Server, bytes: &'static [u8], finish: bool) -> Status {
    let frames = tokio_stream::once(Ok::<_, Status>(Frame::data(Bytes::from(bytes))));
    let frames = frames.chain(tokio_stream::pending().take(usize::from(!finish)));
    let request = http::Request::post(format!("{}/tilepath.v1.SolverService/Solve", server.url()))
        .header("content-type", "application/grpc")
        .body(tonic::body::Body::new(StreamBody::new(frames)));
    Status::from_header_map(connection().request(request.unwrap()).await.unwrap().headers()).unwrap()
}

#[tokio::test]
async fn the_server_reports_its_limits() {
    let server = Server::start(&["--threads", "3", "--max-time-limit", "7s", "--max-memory", "64MiB"]);
    let info = connect(&server).get_server_info(pb::GetServerInfoRequest {}).await.unwrap().into_inner();
    assert_eq!(info.version, env!("CARGO_PKG_VERSION"));
    assert_eq!((info.threads, info.max_side, info.max_memory), (3, 100, 64 << 20));
    assert_eq!(info.max_time_limit.unwrap().seconds, 7);
    assert!(info.tables.iter().any(|table| table.size == "3x3" && table.bytes > 0), "{:?}", info.tables);
}

#[tokio::test]
async fn the_default_time_limit_is_capped_by_the_maximum() {
    let server = Server::start(&["--max-time-limit", "50ms"]);
    let mut request = endless_proof(Duration::ZERO);
    request.options.as_mut().unwrap().time_limit = None;
    let answer = connect(&server).solve(request).await.unwrap().into_inner();
    assert!(answer.stats.unwrap().elapsed.unwrap().seconds < 9);
}

#[tokio::test]
async fn a_full_queue_refuses_hard_calls_and_answers_cheap_ones() {
    let server = Server::start(&["--threads", "1", "--max-queue", "1"]);
    let mut client = connect(&server);
    let _running = client.solve_progress(endless_proof(PATIENCE).progress()).await.unwrap();
    until("one searches", || server.metric("busy_workers", &[]) == 1.0).await;
    let _waiting = client.solve_progress(endless_proof(PATIENCE).progress()).await.unwrap();
    until("one waits", || server.metric("queue_depth", &[]) == 1.0).await;

    assert_refused(&client.solve(endless_proof(PATIENCE)).await.unwrap_err(), "--max-queue", true);
    for request in [between("867254301", ""), solving(mixed(6, 6, 1)).within(Duration::ZERO)] {
        assert_solves(&client.solve(request).await.unwrap().into_inner());
    }
}

#[tokio::test]
async fn polishing_yields_to_a_call_that_waits() {
    let server = Server::start(&["--threads", "1", "--max-time-limit", "1h"]);
    let mut client = connect(&server);
    let polishing = client.solve_progress(solving(mixed(10, 10, 1)).within(10 * PATIENCE).progress()).await;
    until("it searches", || server.metric("busy_workers", &[]) == 1.0).await;
    let _waiting = client.solve_progress(endless_proof(10 * PATIENCE).progress()).await.unwrap();
    let messages = tokio::time::timeout(PATIENCE, read_all(polishing.unwrap().into_inner())).await.unwrap();
    assert_solves(&messages.unwrap().pop().unwrap().best.unwrap());
}

#[tokio::test]
async fn a_large_message_is_refused() {
    let server = Server::start(&["--max-message-size", "2KiB"]);
    let mut client = connect(&server);
    let large = solving(mixed(50, 50, 1));
    assert_refused(&client.solve(large.clone()).await.unwrap_err(), "--max-message-size", false);
    let batch = client.solve_batch(tokio_stream::iter([large.item("large")])).await.unwrap();
    assert_refused(&read_all(batch.into_inner()).await.unwrap_err(), "--max-message-size", false);
}

#[tokio::test]
async fn bytes_that_are_no_request_are_invalid() {
    let server = Server::start(&[]);
    assert_eq!(send_bytes(&server, b"\0\0\0\0\x02\xff\xff", true).await.code(), Code::InvalidArgument);
}

#[tokio::test]
async fn too_many_streams_are_refused() {
    let server = Server::start(&["--max-streams", "1"]);
    let mut client = connect(&server);
    let _open = client.solve_batch(tokio_stream::pending()).await.unwrap();
    assert_refused(&client.solve(between("123.46758", "")).await.unwrap_err(), "--max-streams", true);
    connect(&server).solve(between("123.46758", "")).await.unwrap();
}

#[tokio::test]
async fn too_many_connections_are_refused() {
    let server = Server::start(&["--max-connections", "1"]);
    let first = TcpStream::connect(&server.address).await.unwrap();
    let status = connect(&server).solve(between("123.46758", "")).await.unwrap_err();
    assert_refused(&status, "--max-connections", true);

    drop(first);
    until("both have gone", || server.metric("connections", &[]) == 0.0).await;
    connect(&server).solve(between("123.46758", "")).await.unwrap();
}

#[tokio::test]
async fn a_silent_socket_is_closed_and_a_long_call_is_not() {
    let server = Server::start(&["--idle-timeout", "500ms"]);
    let mut silent = TcpStream::connect(&server.address).await.unwrap();
    let answer = connect(&server).solve(endless_proof(Duration::from_secs(2))).await.unwrap().into_inner();
    assert_eq!(answer.outcome(), pb::Outcome::LimitReached);
    assert_eq!(tokio::time::timeout(PATIENCE, silent.read(&mut [0])).await.unwrap().unwrap(), 0);
}

#[tokio::test]
async fn a_stalled_reader_or_sender_is_told_why_its_call_ended() {
    let server = Server::start(&["--stall-timeout", "500ms"]);
    let mut client = connect(&server);
    let stream = client.solve_path(solving(mixed(30, 30, 1)).within(Duration::ZERO).path()).await.unwrap();
    until("it is cut", || server.metric("calls_total", &["SolvePath", "RESOURCE_EXHAUSTED"]) == 1.0).await;
    assert_refused(&read_all(stream.into_inner()).await.unwrap_err(), "--stall-timeout", false);

    assert_refused(&send_bytes(&server, b"\0\0\0\0\x09half", false).await, "--stall-timeout", false);
}

#[tokio::test]
async fn unread_streams_stay_within_the_memory_budget() {
    let server = Server::start(&["--max-memory", "16MiB"]);
    let mut client = connect(&server);
    let request = solving(mixed(15, 15, 1)).within(Duration::ZERO).path();
    let mut unread = Vec::new();
    while server.metric("calls_total", &["RESOURCE_EXHAUSTED"]) == 0.0 {
        unread.push(client.solve_path(request.clone()).await.unwrap().into_inner());
        assert!(unread.len() < 100);
    }
    assert!(server.metric("stream_bytes", &[]) <= f64::from(8 << 20));
    let short = client.solve_path(between("867254301", "").path()).await.unwrap();
    assert_eq!(read_all(short.into_inner()).await.unwrap().len(), 32);
    assert_refused(&read_all(unread.pop().unwrap()).await.unwrap_err(), "--max-memory", true);
}

#[tokio::test]
async fn a_reader_that_never_returns_is_let_go_while_its_caller_makes_other_calls() {
    let server = Server::start(&["--stall-timeout", "300ms"]);
    let mut client = connect(&server);
    let _unread = client.solve_path(solving(mixed(30, 30, 1)).within(Duration::ZERO).path()).await.unwrap();
    let started = std::time::Instant::now();
    while server.metric("stream_bytes", &[]) > 0.0 {
        assert!(started.elapsed() < PATIENCE);
        // This client does not retry the one call that may meet the closing connection.
        let _ = client.solve(between("123.46758", "")).await;
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    client.solve(between("123.46758", "")).await.unwrap();
}

#[tokio::test]
async fn a_batch_with_nothing_to_solve_is_ended_and_one_with_a_long_search_is_not() {
    let server = Server::start(&["--idle-timeout", "500ms"]);
    let items =
        tokio_stream::once(endless_proof(Duration::from_secs(1)).item(0)).chain(tokio_stream::pending());
    let mut stream = connect(&server).solve_batch(items).await.unwrap().into_inner();
    assert_eq!(stream.message().await.unwrap().unwrap().index, Some(0));
    assert_refused(&stream.message().await.unwrap_err(), "--idle-timeout", false);
}
