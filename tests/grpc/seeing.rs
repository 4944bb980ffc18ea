//! Metrics and logs.

use std::time::Duration;

use tonic::Request;

use crate::boards::mixed;
use crate::client::{between, connect, solving, until};
use crate::common::Server;

const TRACEPARENT: &str = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

fn traced<T>(message: T, traceparent: &str) -> Request<T> {
    let mut request = Request::new(message);
    request.metadata_mut().insert("traceparent", traceparent.parse().unwrap());
    request
}

#[tokio::test]
async fn metrics_count_calls_by_rpc_code_and_outcome() {
    let server = Server::start(&[]);
    let mut client = connect(&server);
    for start in ["123.46758", "867254301", "21345678.", "nonsense"] {
        let _ = client.solve(between(start, "")).await;
    }
    client.solve(solving(mixed(8, 8, 1)).within(Duration::ZERO)).await.unwrap();

    for (label, count) in [
        ("outcome=\"optimal\"", 2.0),
        ("outcome=\"unsolvable\"", 1.0),
        ("outcome=\"feasible\"", 1.0),
        ("code=\"OK\"", 4.0),
        ("code=\"INVALID_ARGUMENT\"", 1.0),
    ] {
        assert_eq!(server.metric("calls_total", &["rpc=\"Solve\"", label]), count, "{label}");
    }
    assert_eq!(server.metric("call_duration_seconds_count", &["rpc=\"Solve\""]), 5.0);
    assert!(server.metric("nodes_expanded_total", &[]) >= 31.0);
    assert!(server.metric("table_bytes", &[]) > 0.0);
    assert!(server.monitor("/healthz").starts_with("HTTP/1.1 200"));
    assert!(server.monitor("/other").starts_with("HTTP/1.1 404"));
}

#[tokio::test]
async fn json_logs_carry_the_traceparent() {
    let server = Server::start(&["--log-format", "json"]);
    connect(&server).solve(traced(between("123.46758", ""), TRACEPARENT)).await.unwrap();
    until("it is logged", || server.log().contains("call finished") && server.log().ends_with('\n')).await;
    let lines: Vec<serde_json::Value> =
        server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let call = lines.iter().find(|line| line["rpc"] == "Solve").unwrap();
    assert_eq!([&call["traceparent"], &call["code"], &call["outcome"]], [TRACEPARENT, "OK", "optimal"]);
}

#[tokio::test]
async fn a_callers_text_cannot_forge_a_log_line() {
    let server = Server::start(&[]);
    let request = between("1 2\n3 \u{1b}[2J\r\nERROR\u{2028}forged", "");
    connect(&server).solve(traced(request, "forged code=\"OK\"")).await.unwrap_err();
    until("it is logged", || server.log().contains("INVALID_ARGUMENT")).await;
    let log = server.log();
    assert!(log.lines().all(|line| line.starts_with("20") && !line.contains(char::is_control)), "{log}");
    assert!(!log.contains("traceparent"), "{log}");
}
