//! `--server` against a server that neither answers nor closes, and against one that only searches for long.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use hyper::server::conn::http2;
use hyper_util::rt::{TokioExecutor, TokioIo};

use crate::common::Server;
use crate::run::{HARD_5X5, Ran, command, finish, run_with, wait_until};

/// Passes calls on to `server`, and answers pings itself, as nginx does. It runs for as long as its runtime.
fn proxy(server: &Server) -> (String, tokio::runtime::Runtime) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let (address, url) = (listener.local_addr().unwrap().to_string(), server.url());
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.spawn(async move {
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        let upstream =
            hyper_util::client::legacy::Client::builder(TokioExecutor::new()).http2_only(true).build_http();
        let pass = hyper::service::service_fn(move |mut request: http::Request<hyper::body::Incoming>| {
            *request.uri_mut() = format!("{url}{}", request.uri().path()).parse().unwrap();
            upstream.request(request)
        });
        while let Ok((socket, _)) = listener.accept().await {
            let http = http2::Builder::new(TokioExecutor::new());
            tokio::spawn(http.serve_connection(TokioIo::new(socket), pass.clone()));
        }
    });
    (address, runtime)
}

#[track_caller]
fn check_gave_up(ran: &Ran) {
    ran.says("no answer from").says("may be suspended").exits(1);
    assert!(!ran.stderr.contains("TLS"), "{ran:#?}");
}

#[test]
fn every_command_gives_up_and_none_blames_tls() {
    let server = Server::start(&[]);
    let (proxied, _runtime) = proxy(&server);
    server.signal("STOP");
    let board = "123.46758";
    let commands = [
        &["solve", board][..],
        &["solve", HARD_5X5],
        &["solve", HARD_5X5, "--optimal"],
        &["hint", board],
        &["verify", board, "--moves", "RDR"],
        &["solutions", board],
        &["scramble"],
        &["batch"],
        &["health"],
    ];
    let mut calls = Vec::new();
    for address in [&server.address, &proxied] {
        calls.extend(commands.map(|args| [args, &["--server", address]].concat()));
    }
    // Only pings end these.
    calls.extend(
        [board, HARD_5X5]
            .map(|board| vec!["solve", board, "--time-limit", "1h", "--server", &server.address]),
    );
    let children: Vec<_> = calls.iter().map(|args| command(args).spawn().unwrap()).collect();
    for (args, ran) in calls.iter().zip(children.into_iter().map(finish)) {
        if args[0] == "health" { ran.fails(1, "in 5s") } else { check_gave_up(&ran) }
    }
}

#[test]
fn a_batch_gives_up_on_a_server_that_freezes_and_keeps_its_answers() {
    let server = Server::start(&[]);
    let (proxied, _runtime) = proxy(&server);
    let batches = [&server.address, &proxied].map(|address| {
        let mut child = command(&["batch", "--server", address, "--retry-for", "3s"]).spawn().unwrap();
        writeln!(child.stdin.as_mut().unwrap(), "123.46758").unwrap();
        let first = BufReader::new(child.stdout.as_mut().unwrap()).lines().nth(1).unwrap().unwrap();
        assert!(first.starts_with("0\toptimal\t3\t"));
        child
    });
    server.signal("STOP");
    let batches = batches.map(|mut child| {
        writeln!(child.stdin.as_mut().unwrap(), "867254301").unwrap();
        child
    });
    for ran in batches.map(finish) {
        // It was the missing heartbeats that told, and not the far slower pings.
        check_gave_up(ran.says("the batch is unfinished").says("nothing came for 3s"));
    }
}

#[test]
fn a_server_that_has_answered_and_then_dies_is_not_suspected_of_tls() {
    let server = Server::start(&[]);
    let child = command(&["hint", HARD_5X5, "--optimal", "--server", &server.address]).spawn().unwrap();
    wait_until(|| server.metric("busy_workers", &[]) > 0.0);
    server.signal("KILL");
    finish(child).fails(1, "the connection was lost");
}

#[test]
fn a_long_search_is_not_taken_for_a_frozen_server() {
    let server = Server::start(&["--threads", "1"]);
    let args = ["batch", "--server", &server.address, "--retry-for", "0s", "--optimal", "--time-limit", "5s"];
    assert_eq!(run_with(&args, HARD_5X5).columns(&["outcome"]), ["limit-reached"]);
}
