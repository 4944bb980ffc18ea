//! Tokens. TLS is checked with real certificates and grpcurl, in `.ci/checks/tls.sh`.

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use tonic::{Code, Status};
use tonic_health::pb::health_check_response::ServingStatus;

use crate::client::{connection, health, health_client, until};
use crate::common::Server;

/// The status of a call with one empty message.
async fn call(server: &Server, path: &str, authorization: Option<&str>) -> Code {
    let mut request =
        http::Request::post(format!("{}/{path}", server.url())).header("content-type", "application/grpc");
    if let Some(value) = authorization {
        request = request.header("authorization", value);
    }
    let request = request.body(tonic::body::Body::new(Full::new(Bytes::from_static(&[0; 5])))).unwrap();
    let (head, body) = connection().request(request).await.unwrap().into_parts();
    let body = body.collect().await.unwrap();
    Status::from_header_map(body.trailers().unwrap_or(&head.headers)).unwrap().code()
}

#[tokio::test]
async fn every_rpc_but_health_needs_a_token() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tokens, "first-secret\r\nsecond-secret\r\n").unwrap();
    let server = Server::start(&["--token-file", tokens.path().to_str().unwrap(), "--log-level", "debug"]);

    let proto = include_str!("../../proto/tilepath/v1/solver.proto");
    let methods = proto.lines().filter_map(|line| line.trim().strip_prefix("rpc ")?.split('(').next());
    let mut paths: Vec<_> = methods.map(|method| format!("tilepath.v1.SolverService/{method}")).collect();
    assert_eq!(paths.len(), 9);
    paths.extend(
        ["v1", "v1alpha"].map(|v| format!("grpc.reflection.{v}.ServerReflection/ServerReflectionInfo")),
    );
    for path in &paths {
        for wrong in [None, Some("Bearer wrong-secret"), Some("first-secret"), Some("Bearer ")] {
            assert_eq!(call(&server, path, wrong).await, Code::Unauthenticated, "{path} {wrong:?}");
        }
        let code = call(&server, path, Some("Bearer second-secret")).await;
        assert!([Code::Ok, Code::InvalidArgument].contains(&code), "{path}: {code:?}");
    }
    assert_eq!(health(&mut health_client(&server)).await, ServingStatus::Serving);

    until("all is logged", || server.log().contains("Health")).await;
    assert!(server.log().contains("UNAUTHENTICATED") && !server.log().contains("secret"));
}

#[cfg(unix)]
#[tokio::test]
async fn sighup_reads_the_tokens_again_and_keeps_the_old_ones_if_the_new_are_bad() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tokens, "old-secret").unwrap();
    let server = Server::start(&["--token-file", tokens.path().to_str().unwrap()]);
    let info = "tilepath.v1.SolverService/GetServerInfo";
    for (text, logged, good, bad) in [
        ("new-secret\ntwo secret words", "keeping the old tokens", "Bearer old-secret", "Bearer new-secret"),
        ("new-secret", "reloaded the tokens", "Bearer new-secret", "Bearer old-secret"),
    ] {
        std::fs::write(&tokens, text).unwrap();
        server.signal("HUP");
        until(logged, || server.log().contains(logged)).await;
        assert_eq!(call(&server, info, Some(good)).await, Code::Ok);
        assert_eq!(call(&server, info, Some(bad)).await, Code::Unauthenticated);
    }
    assert!(server.log().contains("line 2") && !server.log().contains("secret"), "{}", server.log());
}

#[cfg(unix)]
#[tokio::test]
async fn sighup_with_nothing_to_reload_does_no_harm() {
    let server = Server::start(&[]);
    server.signal("HUP");
    until("it is logged", || server.log().contains("no tokens or certificates")).await;
    assert_eq!(health(&mut health_client(&server)).await, ServingStatus::Serving);
}

#[tokio::test]
async fn only_an_open_port_beyond_loopback_is_warned_of() {
    for (address, is_open) in [("127.0.0.1:0", false), ("0.0.0.0:0", true)] {
        let server = Server::start(&["--listen", address]);
        until("it has logged its start", || server.log().contains("started")).await;
        assert_eq!(server.log().contains("neither TLS nor tokens"), is_open);
    }
}

#[tokio::test]
async fn an_unknown_method_is_unimplemented_and_adds_no_series() {
    let server = Server::start(&[]);
    assert_eq!(call(&server, "tilepath.v1.SolverService/Invented", None).await, Code::Unimplemented);
    assert_eq!(server.metric("calls_total", &["rpc=\"unknown\""]), 1.0);
}
