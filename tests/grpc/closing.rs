//! What readers get when their connection is closed, by a stop or by its age, and what the log says of them.

use std::time::Duration;

use http_body_util::BodyExt;
use serde_json::json;
use tonic::Streaming;

use crate::boards::{endless_proof, mixed};
use crate::client::{between, connect, pb, read_all, solving, until};
use crate::common::Server;
use crate::plain_http::{Call, VERSIONS, parse};

/// Longer than a closing connection with nothing to read is kept.
const PAUSE: Duration = Duration::from_secs(3);

/// A path that is longer than its reader's window, and short enough for the server to have buffered all the rest.
async fn unread_path(server: &Server) -> Streaming<pb::SolvePathResponse> {
    let request = solving(mixed(8, 8, 1)).within(Duration::ZERO).path();
    connect(server).solve_path(request).await.unwrap().into_inner()
}

fn logged_codes(server: &Server) -> Vec<String> {
    let code = |line: &str| Some(line.split_once(" code=\"")?.1.split_once('"')?.0.to_owned());
    server.log().lines().filter_map(code).collect()
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_slow_reader_gets_all_of_the_drain() {
    let mut server = Server::start(&["--drain", "1h", "--stall-timeout", "1h", "--log-level", "debug"]);
    let path = unread_path(&server).await;
    server.signal("TERM");
    tokio::time::sleep(PAUSE).await;
    assert!(logged_codes(&server).is_empty(), "{}", server.log());

    let steps = read_all(path).await.unwrap();
    assert!(steps.iter().map(prost::Message::encoded_len).sum::<usize>() > 64 << 10);
    assert!(server.exit_status().success());
    assert_eq!(logged_codes(&server), ["OK"]);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn so_does_the_reader_of_one_long_reply() {
    let mut server = Server::start(&["--drain", "1h", "--stall-timeout", "1h", "--log-level", "debug"]);
    let mut replies = Vec::new();
    for version in VERSIONS {
        let call = Call::json(&server, "Scramble", json!({ "width": 5, "height": 5, "count": 700 }));
        replies.push(call.over(version).open().await);
    }
    server.signal("TERM");
    tokio::time::sleep(PAUSE).await;
    for reply in replies {
        let body = reply.collect().await.unwrap().to_bytes();
        assert!(body.len() > 64 << 10);
        assert_eq!(parse(&body)["boards"].as_array().unwrap().len(), 700);
    }
    assert!(server.exit_status().success());
    assert_eq!(logged_codes(&server), ["OK", "OK"]);
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_call_that_the_exit_cuts_off_is_logged_unavailable() {
    for (drain, signals) in [("100ms", &["TERM"][..]), ("1h", &["TERM", "INT"])] {
        let mut server = Server::start(&["--drain", drain, "--stall-timeout", "1h"]);
        let path = unread_path(&server).await;
        signals.iter().for_each(|signal| server.signal(signal));
        assert!(server.exit_status().success());
        assert!(read_all(path).await.is_err());
        assert_eq!(logged_codes(&server), ["UNAVAILABLE"]);
    }
}

#[tokio::test]
async fn a_call_whose_reader_leaves_is_logged_cancelled() {
    let server = Server::start(&[]);
    drop(unread_path(&server).await);
    until("it is logged", || !logged_codes(&server).is_empty()).await;
    assert_eq!(logged_codes(&server), ["CANCELLED"]);
}

#[tokio::test]
async fn an_old_connection_is_closed_but_its_calls_finish_first() {
    let server =
        Server::start(&["--max-connection-age", "50ms", "--idle-timeout", "1h", "--stall-timeout", "1h"]);
    let (path, mut client) = (unread_path(&server).await, connect(&server));
    let answer = client.solve(endless_proof(PAUSE)).await.unwrap().into_inner();
    assert_eq!(answer.outcome(), pb::Outcome::LimitReached);
    read_all(path).await.unwrap();

    until("both have closed", || server.metric("connections", &[]) == 0.0).await;
    client.solve(between("123.46758", "")).await.unwrap();
}
