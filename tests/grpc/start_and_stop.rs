use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use tonic::Code;
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;

use crate::boards::{assert_solves, endless_proof, mixed};
use crate::client::{between, connect, health, health_client, pb, read_all, solving, until};
use crate::common::{PATIENCE, Server, tilepath};

#[test]
fn a_bad_setting_stops_the_start_and_names_its_flag() {
    let scratch = tempfile::TempDir::new().unwrap();
    std::fs::write(scratch.path().join("empty"), "").unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let taken = taken.local_addr().map(|address| (address.to_string(), taken)).unwrap();
    for flags in [
        &["--listen", &taken.0][..],
        &["--metrics-listen", &taken.0],
        &["--listen", "50051"],
        &["--threads", "0"],
        &["--max-memory", "plenty"],
        &["--max-time-limit", "0s"],
        &["--max-streams", "0"],
        &["--drain", "10"],
        &["--max-connection-age", "0s"],
        &["--preload", "4by4"],
        &["--preload", "4x4:sideways"],
        &["--preload", "9x9"],
        &["--token-file", "missing"],
        &["--token-file", "empty"],
        &["--tls-key", "empty"],
        &["--tls-cert", "empty", "--tls-key", "empty"],
    ] {
        let mut command = tilepath(scratch.path());
        command.current_dir(&scratch).env("TILEPATH_LISTEN", "127.0.0.1:0").arg("serve").args(flags);
        let output = command.output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{flags:?}");
        let first_line = error.lines().next().unwrap();
        assert!(first_line.starts_with("error: ") && first_line.contains(flags[0]), "{flags:?}: {error}");
    }
}

#[tokio::test]
async fn preloaded_tables_are_there_when_the_server_is_ready() {
    let server = Server::start(&["--preload", "5x2:snail,4x2"]);
    let info = connect(&server).get_server_info(pb::GetServerInfoRequest {}).await.unwrap().into_inner();
    for sizes in [["5x2", "2x5"], ["4x2", "2x4"]] {
        assert!(info.tables.iter().any(|table| sizes.contains(&table.size.as_str())), "{:?}", info.tables);
    }
    assert_eq!(health(&mut health_client(&server)).await, ServingStatus::Serving);
}

#[cfg(unix)]
#[tokio::test]
async fn while_tables_are_built_it_is_not_serving_and_can_be_stopped() {
    // The build cannot end while this test holds its lock.
    let tables = tempfile::TempDir::new().unwrap();
    let _other_builder = crate::other_builder::holding(&tables.path().join("3x4-blank0-large.lock"));
    let mut server = Server::spawn(&["--preload", "4x3", "--table-dir", tables.path().to_str().unwrap()]);
    until("it builds", || server.log().contains("preloading")).await;
    let log = server.log();
    server.address = log.split_whitespace().find_map(|word| word.strip_prefix("address=")).unwrap().into();
    assert_eq!(health(&mut health_client(&server)).await, ServingStatus::NotServing);
    server.signal("TERM");
    assert!(server.exit_status().success());
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn on_a_signal_searches_answer_with_their_best() {
    for signal in ["TERM", "INT"] {
        let mut server = Server::start(&["--threads", "2", "--max-time-limit", "1h", "--drain", "1h"]);
        let start = |request| {
            let mut client = connect(&server);
            tokio::spawn(async move { client.solve(request).await })
        };
        let polishing = start(solving(mixed(8, 8, 1)).within(10 * PATIENCE));
        let proving = start(endless_proof(10 * PATIENCE));
        let mut watch =
            health_client(&server).watch(HealthCheckRequest::default()).await.unwrap().into_inner();
        assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
        let idle_batch = connect(&server).solve_batch(tokio_stream::pending()).await.unwrap().into_inner();
        let _silent = TcpStream::connect(&server.address).unwrap();
        until("both search", || server.metric("busy_workers", &[]) == 2.0).await;

        server.signal(signal);
        assert_solves(&polishing.await.unwrap().unwrap().into_inner());
        assert_eq!(proving.await.unwrap().unwrap().into_inner().outcome(), pb::Outcome::LimitReached);
        assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
        assert_eq!(read_all(idle_batch).await.unwrap_err().code(), Code::Unavailable);
        assert!(server.exit_status().success());
    }
}

/// A server that has been told to stop, and a long path from it that nobody has read.
#[cfg(unix)]
async fn stopping_with_a_stalled_reader(drain: &str) -> (Server, tonic::Streaming<pb::SolvePathResponse>) {
    let server = Server::start(&["--drain", drain, "--stall-timeout", "1h"]);
    let request = solving(mixed(30, 30, 1)).within(Duration::ZERO).path();
    let stalled = connect(&server).solve_path(request).await.unwrap().into_inner();
    server.signal("TERM");
    (server, stalled)
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn while_it_drains_it_refuses_calls_and_waits_for_a_reader() {
    let (mut server, stalled) = stopping_with_a_stalled_reader("1h").await;
    until("the probe fails", || server.monitor("/healthz").starts_with("HTTP/1.1 503")).await;
    assert_eq!(health(&mut health_client(&server)).await, ServingStatus::NotServing);
    assert_eq!(connect(&server).solve(between("123.46758", "")).await.unwrap_err().code(), Code::Unavailable);
    drop(stalled);
    assert!(server.exit_status().success());
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_stalled_reader_delays_the_exit_only_until_the_drain_ends() {
    let (mut server, stalled) = stopping_with_a_stalled_reader("100ms").await;
    assert!(server.exit_status().success());
    assert!(read_all(stalled).await.is_err());
}
