//! Compression. `.ci/checks/python-and-node-clients.sh` has a real gRPC client's.

use std::time::Duration;

use prost::Message;
use tonic::Code;
use tonic_health::pb::HealthCheckResponse;
use tonic_health::pb::health_check_response::ServingStatus;

use crate::boards::{assert_solves, mixed, solved, walked};
use crate::client::{between, pb, solving};
use crate::common::Server;
use crate::plain_http::{Call, EASY, framed, gunzip, gzip, parse};

const HEALTH: &str = "/grpc.health.v1.Health/Check";

fn packed(server: &Server, rpc: &str, body: Vec<u8>) -> Call {
    Call::new(server, rpc, "application/grpc", body).header("grpc-encoding", "gzip")
}

fn packed_json(server: &Server, rpc: &str, body: Vec<u8>) -> Call {
    Call::new(server, rpc, "application/json", body).header("content-encoding", "gzip")
}

#[tokio::test]
async fn every_service_and_protocol_accepts_it() {
    let server = Server::start(&[]);
    let easy = between("123.46758", "").encode_to_vec();
    for content_type in ["application/grpc", "application/grpc-web"] {
        let call = packed(&server, "Solve", framed(1, gzip(&easy))).header("content-type", content_type);
        let reply = call.send().await;
        assert_eq!(pb::SolveResponse::decode(reply.messages()[0].1).unwrap().moves, "RDR");
        assert_eq!(reply.header("grpc-accept-encoding"), "gzip");
    }
    for empty in [framed(1, gzip("")), framed(1, ""), framed(0, "")] {
        let reply = packed(&server, HEALTH, empty).send().await;
        assert_eq!(
            HealthCheckResponse::decode(reply.messages()[0].1).unwrap().status(),
            ServingStatus::Serving
        );
    }
    // Field 7 asks for the list of services.
    let reflection = "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo";
    let reply = packed(&server, reflection, framed(1, gzip([7 << 3 | 2, 0]))).send().await;
    assert!(String::from_utf8_lossy(&reply.body).contains("SolverService"));

    let mixed_items = [framed(1, gzip(&easy)), framed(0, &easy)].concat().repeat(500);
    let reply = packed(&server, "SolveBatch", mixed_items).send().await;
    assert_eq!((reply.grpc_status().code(), reply.messages().len()), (Code::Ok, 1000));

    assert_eq!(packed_json(&server, "Solve", gzip(EASY)).send().await.json(200)["moves"], "RDR");
    assert_eq!(packed_json(&server, HEALTH, Vec::new()).send().await.json(200)["status"], "SERVING");
    let stream = Call::new(&server, "SolvePath", "application/connect+json", framed(1, gzip(EASY)));
    assert_eq!(stream.header("connect-content-encoding", "gzip").send().await.messages().len(), 5);
}

#[tokio::test]
async fn only_long_messages_are_packed_and_only_when_allowed() {
    let server = Server::start(&[]);
    let long = solving(mixed(30, 30, 1)).within(Duration::ZERO);
    for (request, accepted, is_packed) in [
        (&long, "identity, deflate, gzip", true),
        (&long, "deflate", false),
        (&between("867254301", ""), "gzip", false),
    ] {
        let call = Call::new(&server, "Solve", "application/grpc", framed(0, request.encode_to_vec()));
        let reply = call.header("grpc-accept-encoding", accepted).send().await;
        let [(flags, message)] = reply.messages()[..] else { panic!("{reply:?}") };
        assert_eq!(flags, u8::from(is_packed));
        assert!(!is_packed || reply.header("grpc-encoding") == "gzip");
        let message = if is_packed { gunzip(message) } else { message.to_vec() };
        assert_solves(&pb::SolveResponse::decode(&*message).unwrap());
    }

    // Only the first step, with the summary, has boards.
    let path = pb::SolvePathRequest { omit_boards: true, ..solving(walked(solved(30, 30), 9, 1)).path() };
    let call = Call::new(&server, "SolvePath", "application/connect+proto", framed(0, path.encode_to_vec()));
    let reply = call.header("connect-accept-encoding", "gzip").send().await;
    let messages = reply.messages();
    assert_eq!((reply.header("connect-content-encoding"), messages[0].0, messages[1].0), ("gzip", 1, 0));
    let summary = pb::SolvePathResponse::decode(&*gunzip(messages[0].1)).unwrap().summary.unwrap();
    assert_eq!(messages.len(), summary.move_count() as usize + 2);

    let scramble = r#"{"width":20,"height":20,"count":300,"seed":1}"#;
    let accepting = |accepted| Call::json(&server, "Scramble", scramble).header("accept-encoding", accepted);
    let plain = accepting("br, gzip;q=0").send().await;
    for call in [accepting("deflate, GZIP;q=0.5"), packed_json(&server, "Scramble", gzip(scramble))] {
        let reply = call.send().await;
        assert!(reply.header("content-encoding") == "gzip" && reply.body.len() < plain.body.len() * 2 / 3);
        assert_eq!(parse(&gunzip(&reply.body)), plain.json(200));
    }
}

#[tokio::test]
async fn the_limits_count_bytes_after_unpacking() {
    let padded = |bytes: usize| gzip(EASY.to_owned() + &" ".repeat(bytes - EASY.len()));
    let large = |bytes: usize| framed(1, gzip(between(&" ".repeat(bytes), "").encode_to_vec()));
    let server = Server::start(&["--max-message-size", "1MiB"]);
    packed_json(&server, "Solve", padded(1 << 20)).send().await.json(200);
    let reply = packed_json(&server, "Solve", padded((1 << 20) + 1)).send().await;
    reply.error(429, "resource_exhausted", "--max-message-size");
    for rpc in ["Solve", "SolveBatch"] {
        let status = packed(&server, rpc, large(2 << 20)).send().await.grpc_status();
        assert!(status.code() == Code::ResourceExhausted && status.message().contains("--max-message-size"));
    }
    assert_eq!(packed(&server, HEALTH, large(2000)).send().await.grpc_status().code(), Code::OutOfRange);

    let server = Server::start(&["--max-memory", "16MiB"]);
    let status = packed(&server, "Solve", large(5 << 20)).send().await.grpc_status();
    assert!(
        status.code() == Code::ResourceExhausted && status.message().contains("--max-memory"),
        "{status}"
    );
}

#[tokio::test]
async fn what_is_not_gzip_is_refused() {
    let server = Server::start(&[]);
    let whole = gzip(EASY);
    for broken in [EASY.as_bytes(), &whole[..whole.len() - 1], &[&whole[..], b"more"].concat()] {
        packed_json(&server, "Solve", broken.to_vec()).send().await.error(
            400,
            "invalid_argument",
            "does not unpack",
        );
    }
    let other = Call::json(&server, "Solve", EASY).header("content-encoding", "br");
    other.send().await.error(501, "unimplemented", "gzip");
    let reply = packed(&server, "Solve", framed(1, "")).header("grpc-encoding", "snappy").send().await;
    assert_eq!(
        (reply.grpc_status().code(), reply.header("grpc-accept-encoding")),
        (Code::Unimplemented, "gzip")
    );
    for content_type in ["application/grpc", "application/grpc+json"] {
        let unannounced = Call::new(&server, "Solve", content_type, framed(1, &whole));
        assert_eq!(unannounced.send().await.grpc_status().code(), Code::Internal);
    }
}
