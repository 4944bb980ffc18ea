//! JSON, by the Connect protocol and by gRPC-Web. `.ci/checks/json.sh` has curl and `buf curl`.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, BASE64_STANDARD_NO_PAD, Engine};
use bytes::Bytes;
use http::{Method, Version};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use prost::Message;
use serde_json::{Value, json};
use tokio_stream::StreamExt;
use tonic::Status;
use tonic::body::Body;

use crate::boards::{endless_proof, lead_to, mixed, solved};
use crate::client::{between, pb, until};
use crate::common::{PATIENCE, Server};
use crate::plain_http::{Call, EASY, VERSIONS, framed, parse};

fn board(board: &pb::Board) -> Value {
    json!({ "width": board.width, "height": board.height, "tiles": board.tiles })
}

fn endless() -> Value {
    let start = board(&endless_proof(PATIENCE).start.unwrap());
    json!({ "start": start, "options": { "requireOptimal": true, "timeLimit": "3600s" } })
}

/// A body of unknown length, which may never end.
fn in_pieces(pieces: Vec<String>, ends: bool) -> Body {
    let frames = tokio_stream::iter(pieces).map(|piece| Ok::<_, Status>(Frame::data(Bytes::from(piece))));
    Body::new(StreamBody::new(frames.chain(tokio_stream::pending().take(usize::from(!ends)))))
}

#[tokio::test]
async fn every_unary_rpc_answers_over_both_versions_and_is_counted() {
    let server = Server::start(&[]);
    let rpcs = [
        ("Solve", EASY, "/moves", json!("RDR")),
        ("Hint", EASY, "/bestMoves/0/direction", json!("DIRECTION_RIGHT")),
        ("Verify", r#"{"start":{"text":"123.46758"},"moves":"RDR"}"#, "/verdict", json!("VERDICT_SOLVED")),
        ("ListSolutions", EASY, "/total", json!("1")),
        ("Scramble", r#"{"width":2,"height":2,"seed":"7"}"#, "/seed", json!("7")),
        ("GetServerInfo", "", "/maxTimeLimit", json!("60s")),
        ("/grpc.health.v1.Health/Check", "{}", "/status", json!("SERVING")),
    ];
    let proto = include_str!("../../proto/tilepath/v1/solver.proto");
    let unary = proto.lines().filter(|line| line.trim().starts_with("rpc ") && !line.contains("(stream "));
    assert_eq!(unary.count() + 1, rpcs.len());
    for version in VERSIONS {
        for (rpc, request, pointer, expected) in &rpcs {
            let reply = Call::json(&server, rpc, request).over(version).send().await;
            assert_eq!(reply.json(200).pointer(pointer), Some(expected), "{reply:?}");
            assert!(reply.headers.keys().all(|name| !name.as_str().starts_with("grpc")), "{reply:?}");
        }
    }
    until("all are counted", || server.metric("calls_total", &["code=\"OK\""]) == 14.0).await;
    assert_eq!(server.metric("calls_total", &["rpc=\"Solve\"", "outcome=\"optimal\""]), 2.0);
}

#[tokio::test]
async fn json_is_read_as_people_write_it() {
    let server = Server::start(&[]);
    for content_type in
        ["application/json; charset=utf-8", "Application/JSON", "application/json ;charset=\"UTF-8\""]
    {
        let reply = Call::new(&server, "Solve", content_type, EASY).send().await;
        assert_eq!(reply.json(200)["moves"], "RDR");
    }
    for request in [
        "\u{feff} {\"start\": {\"text\": \"123.46758\"}}\r\n",
        r#"{"start":{"text":"123.46758","width":null,"tiles":null},"goal":null,"options":{"algorithm":null}}"#,
        r#"{"start":{"tiles":[1,2,3,0,4,6,7,"5",8.0],"width":"3","height":3.0}}"#,
        r#"{"start":{"text":"123.46758"},"options":{"require_optimal":true,"time_limit":"59.5s","algorithm":1}}"#,
    ] {
        assert_eq!(Call::json(&server, "Solve", request).send().await.json(200)["moves"], "RDR", "{request}");
    }
    let chunked = in_pieces(EASY.chars().map(String::from).collect(), true);
    assert_eq!(Call::json(&server, "Solve", "").body(chunked).send().await.json(200)["moves"], "RDR");

    let solved = Call::json(&server, "Solve", r#"{"start":{"text":"12345678."}}"#).send().await.json(200);
    assert_eq!(solved["moveCount"], 0);
    let sent_back = json!({ "start": solved["start"], "goal": solved["goal"] });
    assert_eq!(Call::json(&server, "Solve", sent_back).send().await.json(200)["moveCount"], 0);
}

#[tokio::test]
async fn the_largest_boards_go_in_and_a_long_answer_comes_out_whole() {
    let server = Server::start(&[]);
    let (start, goal) = (mixed(100, 100, 1), solved(100, 100));
    let request = json!({ "start": board(&start), "goal": board(&goal), "options": { "timeLimit": "0s" } });
    for version in VERSIONS {
        let reply = Call::json(&server, "Solve", &request).over(version).send().await;
        assert_eq!(reply.header("content-length"), reply.body.len().to_string());
        assert!(lead_to(reply.json(200)["moves"].as_str().unwrap(), &start, &goal));
    }
    until("both are counted", || server.metric("calls_total", &[]) == 2.0).await;
    assert_eq!(server.metric("calls_total", &["code=\"OK\""]), 2.0);
    until("their memory is free", || server.metric("stream_bytes", &[]) == 0.0).await;
}

#[tokio::test]
async fn bad_json_is_told_its_field_and_the_remedy() {
    let server = Server::start(&[]);
    let (long_key, many) = (format!("{{\"{}\":1}}", "k".repeat(100_000)), "0,".repeat(1_000_000));
    let nested = format!("{}0{},", r#"{"":"#.repeat(120), "}".repeat(120)).repeat(4000);
    for (request, field, words) in [
        ("{start:{text:123}}", "request", "not JSON: key must be a string at line 1 column 2"),
        (r#"{"start":"#, "request", "not JSON"),
        ("{} {}", "request", "not JSON"),
        ("[]", "request", "[start, goal, options]"),
        (&"[".repeat(200), "request", "not JSON"),
        (r#"{"strat":{}}"#, "strat", "[start, goal, options]"),
        (r#"{"start":"123.46758"}"#, "start", "Board is an object with the fields [text, "),
        (r#"{"start":{"text":123046758}}"#, "start.text", "string"),
        (r#"{"start":{"tiles":[1,2.5]}}"#, "start.tiles", "int32"),
        (r#"{"start":{"width":99999999999}}"#, "start.width", "int32"),
        (r#"{"options":{"timeLimit":5}}"#, "options.timeLimit", "\"0.25s\""),
        (r#"{"options":{"timeLimit":"250ms"}}"#, "options.timeLimit", "\"0.25s\""),
        (r#"{"options":{"timeLimit":"-9223372036854775808.9s"}}"#, "options.timeLimit", "\"0.25s\""),
        (r#"{"options":{"algorithm":"astar"}}"#, "options.algorithm", "ALGORITHM_A_STAR"),
        (&long_key, &"k".repeat(100), "[start, goal, options]"),
        (&format!(r#"{{"start":{{"tiles":[{many}0]}}}}"#), "request", "more than any two boards"),
        (&format!(r#"{{"start":{{"tiles":[{nested}0]}}}}"#), "request", "more than any two boards"),
        // Commas in text are no values.
        (&format!(r#"{{"start":{{"text":"\"{many}"}}}}"#), "start.text", ""),
        (r#"{"start":{"text":"12345677."}}"#, "start.text", "7"),
    ] {
        let error = Call::json(&server, "Solve", request).send().await.error(400, "invalid_argument", words);
        let detail = &error["details"][0];
        assert_eq!(detail["type"], "google.rpc.BadRequest");
        assert_eq!(detail["debug"]["fieldViolations"][0]["field"], field, "{error}");
        let bytes = BASE64_STANDARD_NO_PAD.decode(detail["value"].as_str().unwrap()).unwrap();
        assert_eq!(tonic_types::pb::BadRequest::decode(&*bytes).unwrap().field_violations[0].field, field);
    }
    let not_utf8 = Call::new(&server, "Solve", "application/json", &b"{\"start\":{\"text\":\"\xff\"}}"[..]);
    not_utf8.send().await.error(400, "invalid_argument", "not JSON");
    assert_eq!(server.metric("calls_total", &["rpc=\"Solve\"", "INVALID_ARGUMENT"]), 20.0);
}

#[tokio::test]
async fn a_call_of_the_wrong_kind_is_told_what_to_use() {
    let server = Server::start(&[]);
    for version in VERSIONS {
        let call = |rpc| Call::json(&server, rpc, EASY).over(version);
        for rpc in ["SolvePath", "SolveProgress", "SolveBatch"] {
            call(rpc).send().await.error(415, "unimplemented", "call Solve");
        }
        call("/grpc.health.v1.Health/Watch").send().await.error(415, "unimplemented", "call Check");
        for rpc in ["solve", "/Solve", "/"] {
            call(rpc).send().await.error(
                404,
                "unimplemented",
                "/tilepath.v1.SolverService/ and one of Solve, ",
            );
        }
        for wrong in [
            "application/x-www-form-urlencoded",
            "text/plain;charset=UTF-8",
            "application/grpc-web+thrift",
            "",
        ] {
            let reply = call("Solve").header("content-type", wrong).send().await;
            reply.error(415, "unimplemented", "-H 'content-type: application/json'");
        }
        let reply = call("Solve").method(Method::GET).body(Body::empty()).send().await;
        assert_eq!((reply.status, reply.header("allow")), (405, "OPTIONS, POST"));
        let reply = call("Solve").header("connect-protocol-version", "2").send().await;
        reply.error(400, "invalid_argument", "connect-protocol-version");
    }
    let unknown = Call::json(&server, "/grpc.health.v1.Health/Check", r#"{"service":"other"}"#);
    unknown.send().await.error(404, "not_found", "");
}

#[tokio::test]
async fn the_timeout_header_is_the_deadline() {
    let server = Server::start(&["--max-time-limit", "1h"]);
    let call = |request: &dyn ToString, timeout| {
        Call::json(&server, "Solve", request.to_string()).header("connect-timeout-ms", timeout)
    };
    // A search answers just before it, unless the machine is too busy for that.
    let reply = tokio::time::timeout(PATIENCE, call(&endless(), "300").send()).await.unwrap();
    match reply.status {
        200 => assert_eq!(reply.json(200)["outcome"], "OUTCOME_LIMIT_REACHED"),
        _ => drop(reply.error(504, "deadline_exceeded", "")),
    }
    let unfinished = call(&"", "50").body(in_pieces(vec!["{".into()], false));
    unfinished.send().await.error(504, "deadline_exceeded", "deadline");
    assert_eq!(call(&EASY, "9999999999").send().await.json(200)["moves"], "RDR");
    for timeout in ["5s", "-1", "1.5", "", "99999999999"] {
        call(&EASY, timeout).send().await.error(400, "invalid_argument", "connect-timeout-ms");
    }
}

#[tokio::test]
async fn a_search_stops_when_its_caller_hangs_up() {
    let server = Server::start(&["--max-time-limit", "1h"]);
    for (version, calls) in VERSIONS.into_iter().zip([1.0, 2.0]) {
        let call = tokio::spawn(Call::json(&server, "Solve", endless()).over(version).send());
        until("it searches", || server.metric("busy_workers", &[]) == 1.0).await;
        call.abort();
        until("it has stopped", || server.metric("busy_workers", &[]) == 0.0).await;
        until("it is counted", || server.metric("calls_total", &["CANCELLED"]) == calls).await;
    }
}

#[tokio::test]
async fn tokens_and_logs_apply() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tokens, "secret\n").unwrap();
    let server = Server::start(&["--token-file", tokens.path().to_str().unwrap()]);
    for rpc in ["Solve", "SolvePath", "GetServerInfo", "Invented"] {
        let reply =
            Call::json(&server, rpc, "not even JSON").header("authorization", "Bearer wrong").send().await;
        reply.error(401, "unauthenticated", "Bearer TOKEN");
        assert_eq!(reply.header("www-authenticate"), "Bearer");
    }
    Call::json(&server, "/grpc.health.v1.Health/Check", "{}").send().await.json(200);

    let traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
    let call = Call::json(&server, "Solve", EASY).header("authorization", "Bearer secret");
    call.header("traceparent", traceparent).send().await.json(200);
    until("it is logged", || server.log().contains(traceparent)).await;
    assert_eq!(server.log().matches("UNAUTHENTICATED").count(), 4);
}

#[tokio::test]
async fn limits_apply() {
    let server = Server::start(&["--max-message-size", "2KiB", "--stall-timeout", "2s"]);
    for version in VERSIONS {
        let call = |body| Call::json(&server, "Solve", body).over(version);
        let chunked = call(String::new()).body(in_pieces(vec![" ".repeat(1000); 3], false));
        for large in [call(format!("{EASY:2049}")), chunked] {
            let reply = large.send().await;
            reply.error(429, "resource_exhausted", "--max-message-size");
            assert_eq!(reply.header("retry-after"), "");
        }
    }
    let health = Call::json(&server, "/grpc.health.v1.Health/Check", format!("{:1025}", "{}"));
    health.send().await.error(400, "out_of_range", "1024 bytes");
    let stalled = Call::json(&server, "Solve", "").body(in_pieces(vec!["{".into()], false));
    stalled.send().await.error(429, "resource_exhausted", "--stall-timeout");

    let server = Server::start(&["--max-memory", "16MiB"]);
    let reply = Call::json(&server, "Solve", " ".repeat(5 << 20)).send().await;
    let error = reply.error(429, "resource_exhausted", "--max-memory");
    assert_eq!(error["details"][0]["debug"], json!({ "retryDelay": "1s" }));
    assert_eq!(reply.header("retry-after"), "1");
}

#[test]
fn a_client_that_sends_all_before_it_reads_hears_its_refusal() {
    let server = Server::start(&["--max-message-size", "2KiB"]);
    let (mut socket, body) = (std::net::TcpStream::connect(&server.address).unwrap(), vec![b' '; 32 << 20]);
    let head = "POST /tilepath.v1.SolverService/Solve HTTP/1.1\r\nhost: localhost\r\nconnection: close";
    write!(socket, "{head}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n", body.len())
        .unwrap();
    socket.write_all(&body).unwrap();
    let mut response = String::new();
    socket.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 429") && response.contains("--max-message-size"), "{response}");
}

#[tokio::test]
async fn an_unread_reply_is_counted_in_memory_and_then_cut_short_of_its_length() {
    let server = Server::start(&["--stall-timeout", "2s"]);
    let request = json!({ "width": 50, "height": 50, "count": 100 });
    let unread = Call::json(&server, "Scramble", request).over(Version::HTTP_2).open().await;
    assert_eq!(unread.status(), 200);
    until("it is cut", || server.metric("calls_total", &["Scramble", "RESOURCE_EXHAUSTED"]) == 1.0).await;
    assert!(unread.into_body().collect().await.is_err());
    until("its memory is free", || server.metric("stream_bytes", &[]) == 0.0).await;
}

#[tokio::test]
async fn a_unary_call_may_be_protobuf() {
    let server = Server::start(&[]);
    let call = |start| Call::new(&server, "Solve", "application/proto", between(start, "").encode_to_vec());
    let reply = call("123.46758").send().await;
    assert_eq!(reply.header("content-type"), "application/proto");
    assert_eq!(pb::SolveResponse::decode(reply.body).unwrap().moves, "RDR");
    call("nonsense").send().await.error(400, "invalid_argument", "start.text");
}

#[tokio::test]
async fn streams_carry_json_in_every_protocol() {
    let server = Server::start(&[]);
    for (content_type, version, last) in [
        ("application/connect+json", Version::HTTP_11, Some((2, &b"{}"[..]))),
        ("application/connect+json", Version::HTTP_2, Some((2, b"{}"))),
        ("application/grpc-web+json", Version::HTTP_11, Some((0x80, b"grpc-status:0\r\n"))),
        ("application/grpc-web+json", Version::HTTP_2, Some((0x80, b"grpc-status:0\r\n"))),
        ("application/grpc+json", Version::HTTP_2, None),
    ] {
        let reply = Call::new(&server, "SolvePath", content_type, framed(0, EASY)).over(version).send().await;
        assert_eq!((reply.status, reply.header("content-type")), (200, content_type));
        let messages = reply.messages();
        let boards: Vec<_> =
            messages[..4].iter().map(|(_, step)| parse(step)["board"]["text"].clone()).collect();
        assert_eq!(boards, ["123.46758", "1234.6758", "1234567.8", "12345678."]);
        assert_eq!(messages.get(4).copied(), last);
    }

    // The first is refused in the headers, and the second after an answer.
    for (rpc, items, answers) in [("SolvePath", &["{"][..], 0), ("SolveBatch", &[EASY, "{"], 1)] {
        let body: Vec<_> = items.iter().flat_map(|item| framed(0, item)).collect();
        let reply = Call::new(&server, rpc, "application/connect+json", body).send().await;
        let (flags, end) = reply.messages()[answers];
        assert_eq!((reply.status, flags, &parse(end)["error"]["code"]), (200, 2, &json!("invalid_argument")));
    }
    let cut = Call::new(&server, "Solve", "application/grpc-web+json", framed(0, EASY)[..9].to_vec());
    assert!(cut.send().await.grpc_status().message().contains("middle of a message"));

    let text = "application/grpc-web-text+json";
    let call =
        Call::new(&server, "Solve", text, BASE64_STANDARD.encode(framed(0, EASY))).header("accept", text);
    let reply = call.send().await;
    let decoded: Vec<_> =
        reply.body.chunks(4).flat_map(|group| BASE64_STANDARD.decode(group).unwrap()).collect();
    assert_eq!(reply.header("content-type"), text);
    assert!(String::from_utf8_lossy(&decoded).contains(r#""moves":"RDR""#));
}
