//! Callers that leave, run out of time, or stop reading.

use std::time::{Duration, Instant};

use tokio::net::TcpStream;
use tonic::Code;

use super::{Scale, peak_within, percentiles};
use crate::boards::{assert_solves, endless_proof, mixed};
use crate::client::{between, connect, read_all, solving, until, with_deadline};
use crate::common::{PATIENCE, Server};

/// Searches are cancelled, or have deadlines that are too short.
pub async fn abandoned(scale: Scale) -> String {
    let server = Server::start(&["--max-time-limit", "1h"]);
    let client = connect(&server);
    let workers = || server.metric("busy_workers", &[]);
    let hard = |number: u64| match number % 2 {
        0 => endless_proof(10 * PATIENCE),
        _ => solving(mixed(5 + number as i32 % 11, 7, number)).within(10 * PATIENCE),
    };

    let mut after_cancel = Vec::new();
    for number in 0..scale.pick(20, 1000) {
        let (mut client, request) = (client.clone(), hard(number));
        let call = tokio::spawn(async move { client.solve(request).await });
        until("it searches", || workers() == 1.0).await;
        tokio::time::sleep(Duration::from_millis(number % 20)).await;
        let cancelled = Instant::now();
        call.abort();
        until("the worker is free", || workers() == 0.0).await;
        after_cancel.push(cancelled.elapsed());
    }

    let (mut after_deadline, mut exceeded) = (Vec::new(), 0);
    for number in 0..scale.pick(40, 1000) {
        let timeout = Duration::from_micros(1 + 1000 * (number % 40));
        let request = with_deadline(hard(number), timeout);
        let deadline = Instant::now() + timeout;
        if let Err(status) = client.clone().solve(request).await {
            assert_eq!(status.code(), Code::DeadlineExceeded, "{status}");
            exceeded += 1;
        }
        until("the worker is free", || workers() == 0.0).await;
        after_deadline.push(deadline.elapsed());
    }
    format!(
        "worker free after a cancel: {}; after a deadline: {}; {exceeded} DEADLINE_EXCEEDED, the rest answered",
        percentiles(after_cancel),
        percentiles(after_deadline)
    )
}

/// Path readers that never read, and sockets that never speak.
pub async fn stalled(scale: Scale) -> String {
    let count = scale.pick(100, 1000);
    rlimit::increase_nofile_limit(4096).unwrap();
    let server = Server::start(&["--max-memory", "512MiB", "--stall-timeout", "1h", "--idle-timeout", "1h"]);
    let long_path = solving(mixed(20, 20, 1)).within(Duration::ZERO).path();
    let mut stragglers = Vec::new();
    for _ in 0..count {
        let reader = connect(&server).solve_path(long_path.clone()).await.unwrap();
        stragglers.push((reader, TcpStream::connect(&server.address).await.unwrap()));
    }
    until("all are connected", || server.metric("connections", &[]) == 2.0 * f64::from(count)).await;

    let (mut client, mut times) = (connect(&server), Vec::new());
    for _ in 0..count {
        let started = Instant::now();
        let path = client.solve_path(between("867254301", "").path()).await.unwrap();
        assert_eq!(read_all(path.into_inner()).await.unwrap().len(), 32);
        times.push(started.elapsed());
    }
    assert_solves(
        &client.solve(solving(mixed(50, 50, 1)).within(Duration::ZERO)).await.unwrap().into_inner(),
    );
    assert_eq!(server.metric("calls_total", &["RESOURCE_EXHAUSTED"]), 0.0);
    let peak = peak_within(&server, 256.0);

    drop(stragglers);
    until("their memory is free", || server.metric("stream_bytes", &[]) == 0.0).await;
    format!("others' 3x3 SolvePath: {}; peak {peak:.0} MiB on a budget of 512", percentiles(times))
}
