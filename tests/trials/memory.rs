//! Searches that take all the memory that they can get.

use std::time::Duration;

use tokio::task::JoinSet;

use super::{Scale, memory_mib, peak_within};
use crate::boards::{assert_solves, mixed};
use crate::client::{connect, pb, solving, until};
use crate::common::{PATIENCE, Server};

/// A* and breadth-first searches of large boards run at once, and beside them others ask for 100x100 solutions.
pub async fn memory(scale: Scale) -> String {
    let mut figures = Vec::new();
    let boards = [20, 100, 6].map(|side| mixed(side, side, 1));
    for &(budget, searches) in scale.pick(&[(128, 3)][..], &[(128, 3), (512, 6), (128, 12)]) {
        let flags = format!("--max-memory {budget}MiB --threads {searches} --max-time-limit 1h");
        let server = Server::start(&flags.split(' ').collect::<Vec<_>>());
        let (idle, reserved) = (memory_mib(&server, "VmRSS:"), server.metric("memory_reserved_bytes", &[]));
        for round in 0..scale.pick(3, 12) {
            exhaust(&server, &boards, round, searches).await;
            until("nothing is reserved", || server.metric("memory_reserved_bytes", &[]) == reserved).await;
        }
        let peak = peak_within(&server, 1.1 * f64::from(budget));
        let afterwards = memory_mib(&server, "VmRSS:");
        assert!(peak.is_nan() || afterwards < idle + f64::from(budget) / 4.0, "{afterwards} MiB are kept");
        figures.push(format!("peak {peak:.0} MiB on a budget of {budget}, and {afterwards:.0} afterwards"));
    }
    figures.join("; ")
}

/// Runs `searches` that end only for want of memory, and as many that need a first answer for the largest board.
pub async fn exhaust(server: &Server, boards: &[pb::Board], round: usize, searches: usize) {
    let largest = boards.iter().max_by_key(|board| board.tiles.len()).unwrap();
    let mut calls = JoinSet::new();
    for number in round..round + searches {
        let mut greedy = solving(boards[number % boards.len()].clone()).within(10 * PATIENCE);
        let algorithm = if number % 2 == 0 { pb::Algorithm::AStar } else { pb::Algorithm::Bfs };
        greedy.options.as_mut().unwrap().set_algorithm(algorithm);
        let mut client = connect(server);
        calls.spawn(async move {
            let answer = client.solve(greedy).await.unwrap().into_inner();
            assert!(answer.explanation.contains("out of memory"), "{}", answer.explanation);
        });

        let (mut client, any) =
            (connect(server), solving(largest.clone()).within(Duration::from_millis(300)));
        calls.spawn(async move {
            match client.solve(any).await {
                Ok(answer) => assert_solves(answer.get_ref()),
                // A full server may have no room for the reply, and a busy one no thread in time.
                Err(status) => assert_eq!(status.code(), tonic::Code::ResourceExhausted, "{status}"),
            }
        });
    }
    calls.join_all().await;
}
