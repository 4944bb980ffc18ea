use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body::Frame;
use http_body_util::StreamBody;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::boards::{assert_solves, endless_proof, mixed, solved, walked};
use crate::client::{between, connect, connection, pb, read_all, solving, until};
use crate::common::{PATIENCE, Server};

#[track_caller]
fn assert_refused(status: &Status, flag: &str, may_retry: bool) {
    assert_eq!(status.code(), Code::ResourceExhausted, "{status}");
    assert!(status.message().contains(flag), "{status}");
    assert_eq!(status.get_details_retry_info().is_some(), may_retry);
    assert_eq!(
        status.metadata().get("grpc-retry-pushback-ms").unwrap(),
        if may_retry { "1000" } else { "-1" }
    );
}

/// On a busy machine a client can be idle for too long before its request has left. So `call` is made again, but only
/// while the server has begun no search.
async fn once_heard<T>(server: &Server, mut call: impl AsyncFnMut() -> Result<T, Status>) -> T {
    let started = Instant::now();
    loop {
        let status = match call().await {
            Ok(answer) => return answer,
            Err(status) => status,
        };
        let work = server.metric("busy_workers", &[]) + server.metric("nodes_expanded_total", &[]);
        assert!(work == 0.0 && started.elapsed() < PATIENCE, "{status}");
    }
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
    // Breadth-first search of the whole 3x3 graph fits in the default limit, and on no machine in a microsecond.
    let mut request = between("867254301", "");
    request.options.get_or_insert_default().set_algorithm(pb::Algorithm::Bfs);
    for (maximum, outcome) in [("1h", pb::Outcome::Optimal), ("1us", pb::Outcome::LimitReached)] {
        let server = Server::start(&["--max-time-limit", maximum]);
        assert_eq!(connect(&server).solve(request.clone()).await.unwrap().into_inner().outcome(), outcome);
    }
}

#[tokio::test]
async fn small_tables_keep_to_a_quarter_of_the_memory() {
    let server = Server::start(&["--max-memory", "64MiB"]);
    let (mut client, for_3x3) = (connect(&server), server.metric("table_bytes", &[]));
    // Each goal needs tables of its own, and together they pass 16 MiB.
    for blank in [0, 1, 3, 4, 6] {
        let mut goal = solved(3, 5);
        goal.tiles.swap(blank, 14);
        let (mut seeds, started) = (0.., Instant::now());
        loop {
            let start = walked(goal.clone(), 10_000, seeds.next().unwrap());
            let request = pb::SolveRequest { goal: Some(goal.clone()), ..solving(start) };
            let request = request.proven().within(Duration::from_millis(50));
            let stats = client.solve(request).await.unwrap().into_inner().stats.unwrap();
            if stats.heuristic == "small pattern tables" {
                break;
            }
            assert!(started.elapsed() < PATIENCE, "no tables came for {goal:?}");
        }
        let held = server.metric("table_bytes", &[]) - for_3x3;
        assert!(held <= f64::from(16 << 20), "{held} bytes");
    }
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
    let in_headers = client.solve_progress(endless_proof(PATIENCE).progress()).await.unwrap_err();
    assert_refused(&in_headers, "--max-queue", true);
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
    let call = async || connect(&server).solve(endless_proof(Duration::from_secs(2))).await;
    assert_eq!(once_heard(&server, call).await.into_inner().outcome(), pb::Outcome::LimitReached);
    assert!(server.metric("nodes_expanded_total", &[]) > 0.0);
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
    // The refusal comes in place of the headers, so clients can retry it.
    let refusal = loop {
        match client.solve_path(request.clone()).await {
            Ok(stream) => unread.push(stream),
            Err(refusal) => break refusal,
        }
        assert!(unread.len() < 100);
    };
    assert!(server.metric("stream_bytes", &[]) <= f64::from(8 << 20));
    let short = client.solve_path(between("867254301", "").path()).await.unwrap();
    assert_eq!(read_all(short.into_inner()).await.unwrap().len(), 32);
    assert_refused(&refusal, "--max-memory", true);
}

#[tokio::test]
async fn a_reader_that_never_returns_is_let_go_while_its_caller_makes_other_calls() {
    let server = Server::start(&["--stall-timeout", "300ms"]);
    let mut client = connect(&server);
    let _unread = client.solve_path(solving(mixed(30, 30, 1)).within(Duration::ZERO).path()).await.unwrap();
    let (started, mut failures) = (Instant::now(), 0);
    let mut call = async || failures += usize::from(client.solve(between("123.46758", "")).await.is_err());
    while server.metric("stream_bytes", &[]) > 0.0 {
        assert!(started.elapsed() < PATIENCE);
        call().await;
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    call().await;
    call().await;
    assert!(failures <= 1, "only one call can meet the closing connection, and {failures} failed");
}

#[tokio::test]
async fn a_batch_with_nothing_to_solve_is_ended() {
    let server = Server::start(&["--idle-timeout", "500ms"]);
    let (first, mut stream) = once_heard(&server, async || {
        let items =
            tokio_stream::once(endless_proof(Duration::from_secs(1)).item(0)).chain(tokio_stream::pending());
        let mut stream = connect(&server).solve_batch(items).await?.into_inner();
        Ok((stream.message().await?, stream))
    })
    .await;
    assert_eq!(first.unwrap().index, Some(0));
    assert_refused(&stream.message().await.unwrap_err(), "--idle-timeout", false);
}

#[tokio::test]
async fn a_batch_with_a_long_search_is_not_idle() {
    let (server, easy) = (Server::start(&["--idle-timeout", "500ms"]), between("123.46758", ""));
    let (first, mut stream, more) = once_heard(&server, async || {
        let (more, later) = tokio::sync::mpsc::channel(1);
        let items = tokio_stream::iter([endless_proof(PATIENCE / 2).item(0), easy.clone().item(1)]);
        let mut stream =
            connect(&server).solve_batch(items.chain(ReceiverStream::new(later))).await?.into_inner();
        Ok((stream.message().await?, stream, more))
    })
    .await;
    // Items are taken in order, so the long search has begun.
    assert_eq!(first.unwrap().index, Some(1));
    tokio::time::sleep(Duration::from_secs(1)).await;
    more.send(easy.item(2)).await.unwrap();
    assert_eq!(stream.message().await.unwrap().unwrap().index, Some(2));
}
