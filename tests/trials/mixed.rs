//! Many different requests.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tonic::Code;

use super::{Scale, memory_mib, peak_within};
use crate::boards::{assert_solves, distances, mixed, solved, walked};
use crate::client::pb::solve_batch_response::Answer;
use crate::client::{Client, between, connect, pb, read_all, solving};
use crate::common::{PATIENCE, Server};

/// Every shape up to 25 cells, each with goals whose blanks stand in different cells.
pub async fn shapes(scale: Scale) -> String {
    let server = Server::start(&["--max-memory", "128MiB"]);
    let mut client = connect(&server);
    let sides = (2..=12).flat_map(|width| (2..=12).map(move |height| (width, height)));
    let shapes: Vec<_> = sides.filter(|(width, height)| width * height <= 25).collect();
    let (mut calls, mut most_tables) = (0, 0.0_f64);
    for seed in 0..scale.pick(1, 12) {
        for &(width, height) in &shapes {
            let goal = mixed(width, height, seed);
            let start = walked(goal.clone(), 10_000, seed);
            let request = pb::SolveRequest { goal: Some(goal), ..solving(start) };
            let limit = Duration::from_millis(scale.pick(40, 150));
            assert_solves(&client.solve(request.within(limit)).await.unwrap().into_inner());
            most_tables = most_tables.max(server.metric("table_bytes", &[]) / f64::from(1 << 20));
            calls += 1;
        }
    }
    assert!(most_tables <= 64.0, "{most_tables} MiB of tables");
    let peak = peak_within(&server, 128.0);
    format!(
        "{calls} shapes and goals: tables at most {most_tables:.0} MiB, peak {peak:.0} MiB on a budget of 128"
    )
}

/// Calls of every kind, each checked against a breadth-first search.
pub async fn mixed_calls(scale: Scale) -> String {
    const CALLERS: usize = 32;
    const ROUNDS: usize = 10;
    let per_caller = scale.pick(10, 3125);
    let server = Server::start(&["--log-level", "warn"]);
    let mut known: Vec<_> = distances(&solved(3, 3)).into_iter().collect();
    known.sort();
    let known = Arc::new(known);
    let clients = [connect(&server), connect(&server)];

    let (started, mut memory) = (Instant::now(), Vec::new());
    for round in 0..ROUNDS {
        let mut callers = JoinSet::new();
        for caller in 0..CALLERS {
            let (known, mut client) = (Arc::clone(&known), clients[caller % 2].clone());
            let first = (round * CALLERS + caller) * per_caller;
            callers.spawn(async move {
                for number in first..first + per_caller {
                    let (tiles, distance) = &known[number * 7919 % known.len()];
                    let start = pb::Board { tiles: tiles.clone(), ..solved(3, 3) };
                    check_call(&mut client, number, solving(start), *distance).await;
                }
            });
        }
        callers.join_all().await;
        // The easy 4x4 boards pay toward their tables, which arrive sooner on a slower machine.
        memory.push(memory_mib(&server, "VmRSS:") - server.metric("table_bytes", &[]) / f64::from(1 << 20));
    }
    let (calls, early, late) = (ROUNDS * CALLERS * per_caller, memory[1], memory[ROUNDS - 1]);
    assert!(late.is_nan() || late < early + 16.0, "memory grew: {memory:?}");
    let seconds = started.elapsed().as_secs_f64();
    format!(
        "{calls} calls in {seconds:.0} s, none wrong; {early:.1} MiB after a fifth of them, {late:.1} MiB at the end, without tables"
    )
}

async fn check_call(client: &mut Client, number: usize, request: pb::SolveRequest, distance: i32) {
    let answer = match number % 16 {
        0 => {
            let status = client.solve(between("12345677.", "")).await.unwrap_err();
            return assert_eq!(status.code(), Code::InvalidArgument);
        }
        1 => {
            let answer = client.solve(between("21345678.", "")).await.unwrap().into_inner();
            return assert_eq!(answer.move_count, Some(-1));
        }
        2 => {
            let request = solving(walked(solved(4, 4), 30, number as u64)).within(PATIENCE);
            return assert_solves(&client.solve(request).await.unwrap().into_inner());
        }
        3 => {
            let steps =
                read_all(client.solve_path(request.path()).await.unwrap().into_inner()).await.unwrap();
            assert_eq!(steps.len() as i32, distance + 1);
            return assert_eq!(steps.last().unwrap().board.as_ref().unwrap().tiles, solved(3, 3).tiles);
        }
        4 => {
            let stream = client.solve_progress(request.progress()).await.unwrap().into_inner();
            read_all(stream).await.unwrap().pop().unwrap().best.unwrap()
        }
        5 => {
            let stream =
                client.solve_batch(tokio_stream::once(request.item(number))).await.unwrap().into_inner();
            match read_all(stream).await.unwrap().pop().unwrap().answer.unwrap() {
                Answer::Result(answer) => answer,
                Answer::Error(error) => panic!("{error:?}"),
            }
        }
        _ => client.solve(request).await.unwrap().into_inner(),
    };
    assert_eq!((answer.outcome(), answer.move_count), (pb::Outcome::Optimal, Some(distance)));
    assert_solves(&answer);
}
