//! Long work beside short work.

use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tokio::time::timeout;

use super::{Scale, percentiles};
use crate::boards::{assert_solves, endless_proof, mixed};
use crate::client::pb::solve_batch_response::Answer;
use crate::client::{Client, connect, pb, solving, until};
use crate::common::{PATIENCE, Server};

const HOUR: Duration = Duration::from_secs(3600);

/// Two endless proofs have both threads, and others ask for 4x4 and 7x7 boards.
pub async fn proofs(scale: Scale) -> String {
    let server = Server::start(&["--threads", "2", "--max-time-limit", "1h"]);
    let mut client = connect(&server);
    // The first boards bring the tables.
    prove_4x4(&mut client, 1000..scale.pick(1001, 1050)).await;
    let quiet = moves_of_7x7(&mut client, scale).await;

    let mut proofs = JoinSet::new();
    for mut client in [client.clone(), client.clone()] {
        proofs.spawn(async move { client.solve(endless_proof(HOUR)).await });
    }
    let both_run = || server.metric("busy_workers", &[]) == 2.0 && server.metric("queue_depth", &[]) == 0.0;
    until("both proofs run", both_run).await;
    let times = prove_4x4(&mut client, 0..scale.pick(4, 300)).await;
    let beside = moves_of_7x7(&mut client, scale).await;
    until("both proofs go on", both_run).await;
    assert!(proofs.try_join_next().is_none());
    format!(
        "uniform 4x4, all proven: {}; 7x7: {beside:.1} moves, and {quiet:.1} on a quiet server ({:+.1}%)",
        percentiles(times),
        100.0 * (beside / quiet - 1.0)
    )
}

/// The time of each. None can pass by waiting for a proof's end, or with what a try finds.
async fn prove_4x4(client: &mut Client, seeds: std::ops::Range<u64>) -> Vec<Duration> {
    let mut times = Vec::new();
    for seed in seeds {
        let (request, started) = (solving(mixed(4, 4, seed)).within(HOUR), Instant::now());
        let answer = timeout(2 * PATIENCE, client.solve(request)).await.expect("no thread came").unwrap();
        times.push(started.elapsed());
        assert_solves(answer.get_ref());
        assert_eq!(answer.get_ref().outcome(), pb::Outcome::Optimal);
    }
    times
}

/// The mean length.
async fn moves_of_7x7(client: &mut Client, scale: Scale) -> f64 {
    let (count, limit) = scale.pick((2, Duration::from_millis(200)), (20, Duration::from_secs(1)));
    let mut moves = 0;
    for seed in 0..count {
        let answer = client.solve(solving(mixed(7, 7, seed)).within(limit)).await.unwrap().into_inner();
        assert_solves(&answer);
        moves += answer.moves.len();
    }
    moves as f64 / count as f64
}

/// A batch of 20x20 boards has every thread, and a second batch wants first answers for 4x4 boards.
pub async fn batches(scale: Scale) -> String {
    let server = Server::start(&["--threads", "2", "--max-time-limit", "1h"]);
    let mut client = connect(&server);
    let slow = (0..8).map(|seed| solving(mixed(20, 20, seed)).within(HOUR).item(seed));
    let _slow = client.solve_batch(tokio_stream::iter(slow)).await.unwrap();
    let is_full =
        || server.metric("busy_workers", &[]) >= 2.0 && server.metric("batch_queue_depth", &[]) == 2.0;
    until("the first batch has both threads", is_full).await;

    let count = scale.pick(50, 5000);
    let quick: Vec<_> =
        (0..count).map(|id| solving(mixed(4, 4, id)).within(Duration::ZERO).item(id)).collect();
    let (started, mut first) = (Instant::now(), None);
    let mut answers = client.solve_batch(tokio_stream::iter(quick)).await.unwrap().into_inner();
    for _ in 0..count {
        let answer = timeout(PATIENCE, answers.message()).await.expect("no thread came").unwrap().unwrap();
        first.get_or_insert(started.elapsed());
        let Some(Answer::Result(result)) = answer.answer else { panic!("{answer:?}") };
        assert_solves(&result);
    }
    let all = started.elapsed();
    assert_eq!(server.metric("batch_items_total", &[]), count as f64, "a slow item was cut short");
    until("the first batch goes on", || is_full() && server.metric("paused_searches", &[]) == 0.0).await;
    format!("the second batch's first answer after {:.0?}, and all {count} after {all:.2?}", first.unwrap())
}
