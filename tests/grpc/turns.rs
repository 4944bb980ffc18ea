//! Searches that are paused for others.

use std::time::{Duration, Instant};

use tokio::task::JoinHandle;
use tokio::time::timeout;
use tonic::{Code, Response, Status};

use crate::boards::{assert_solves, endless_proof, mixed, solved};
use crate::client::pb::solve_batch_response::Answer;
use crate::client::{between, connect, pb, read_all, solving, until, with_deadline};
use crate::common::{PATIENCE, Server};

const HOUR: Duration = Duration::from_secs(3600);

type Pending = JoinHandle<Result<Response<pb::SolveResponse>, Status>>;

fn one_thread() -> Server {
    Server::start(&["--threads", "1", "--max-time-limit", "1h"])
}

fn start(server: &Server, request: impl tonic::IntoRequest<pb::SolveRequest> + Send + 'static) -> Pending {
    let mut client = connect(server);
    tokio::spawn(async move { client.solve(request).await })
}

async fn answer(call: Pending) -> pb::SolveResponse {
    timeout(PATIENCE, call).await.expect("no answer came").unwrap().unwrap().into_inner()
}

fn with(algorithm: pb::Algorithm, mut request: pb::SolveRequest) -> pb::SolveRequest {
    request.options.get_or_insert_default().set_algorithm(algorithm);
    request
}

/// It takes longer than a try, so it is answered only once it has had a thread.
fn needs_a_thread() -> pb::SolveRequest {
    with(pb::Algorithm::Bfs, between("867254301", "").within(HOUR))
}

/// A 4x4 board at that distance, up to 21, whose tree about doubles with each move.
fn breadth_first(distance: usize) -> pb::SolveRequest {
    let mut board = solved(4, 4);
    // Each move takes another tile from its home, or further from it.
    let path = [15, 14, 13, 12, 8, 4, 0, 1, 2, 3, 7, 11, 15, 14, 13, 12, 8, 4, 5, 6, 10, 9];
    path[..=distance].windows(2).for_each(|step| board.tiles.swap(step[0], step[1]));
    with(pb::Algorithm::Bfs, solving(board).within(HOUR))
}

/// It keeps its thread for as long as no new call waits.
fn polishing() -> pb::SolveRequest {
    solving(mixed(20, 20, 1)).within(HOUR)
}

/// Starts `request`, and then a call that takes its thread for good.
async fn paused(server: &Server, request: tonic::Request<pb::SolveRequest>) -> (Pending, Pending) {
    let proof = start(server, request);
    until("it searches", || server.metric("busy_workers", &[]) == 1.0 || proof.is_finished()).await;
    let other = start(server, polishing());
    until("it is paused", || server.metric("paused_searches", &[]) == 1.0 || proof.is_finished()).await;
    (proof, other)
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_long_proof_makes_way() {
    let server = one_thread();
    for kind in ["IDA*", "listing", "hint", "verify", "scramble"] {
        let (mut client, endless) = (connect(&server), endless_proof(HOUR));
        let pb::SolveRequest { start: board, options, .. } = endless.clone();
        let proof = tokio::spawn(async move {
            match kind {
                "IDA*" => drop(
                    client.solve(with(pb::Algorithm::IdaStar, solving(board.unwrap()).within(HOUR))).await,
                ),
                "listing" => {
                    let request = pb::ListSolutionsRequest { start: board, options, ..Default::default() };
                    drop(client.list_solutions(request).await);
                }
                "hint" => drop(client.hint(pb::HintRequest { start: board, goal: None, options }).await),
                "verify" => {
                    let request =
                        pb::VerifyRequest { start: board, options, compare: true, ..Default::default() };
                    drop(client.verify(request).await);
                }
                _ => {
                    let (goal, time_limit) = (Some(solved(5, 5)), options.unwrap().time_limit);
                    let request =
                        pb::ScrambleRequest { goal, distance: Some(150), time_limit, ..Default::default() };
                    drop(client.scramble(request).await);
                }
            }
        });
        until("it searches", || server.metric("busy_workers", &[]) == 1.0).await;
        assert_eq!(answer(start(&server, needs_a_thread())).await.move_count, Some(31), "{kind}");
        assert!(!proof.is_finished(), "{kind}");
        proof.abort();
        until("all is calm", || {
            server.metric("busy_workers", &[]) + server.metric("queue_depth", &[]) == 0.0
        })
        .await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_proof_that_is_paused_repeats_no_node() {
    let server = one_thread();
    let nodes = |answer: pb::SolveResponse| (answer.move_count, answer.stats.unwrap().nodes_expanded);
    // A search that ends within its first turn is never paused. So the boards get harder, until one is.
    for request in (16..=21).map(breadth_first) {
        let (proof, other) = paused(&server, tonic::Request::new(request.clone())).await;
        let was_paused = server.metric("paused_searches", &[]) == 1.0;
        other.abort();
        let (shared, alone) = (answer(proof).await, answer(start(&server, request)).await);
        assert_eq!(nodes(shared), nodes(alone));
        if was_paused {
            return;
        }
        until("all is calm", || server.metric("busy_workers", &[]) == 0.0).await;
    }
    panic!("no proof was paused");
}

#[tokio::test(flavor = "multi_thread")]
async fn searches_whose_trees_fit_one_at_a_time_are_all_proven() {
    let server = Server::start(&["--threads", "1", "--max-time-limit", "1h", "--max-memory", "128MiB"]);
    let calls: Vec<_> = (0..8).map(|_| start(&server, breadth_first(17))).collect();
    for call in calls {
        assert_eq!(answer(call).await.move_count, Some(17));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_paused_call_ends_at_its_time_limit_or_its_deadline() {
    // With more time than this, the other call would end early for it.
    let time = Duration::from_secs(1);
    for request in [tonic::Request::new(endless_proof(time)), with_deadline(endless_proof(HOUR), time)] {
        let server = one_thread();
        let (proof, other) = paused(&server, request).await;
        match timeout(PATIENCE, proof).await.unwrap().unwrap() {
            Ok(answer) => assert!(answer.get_ref().explanation.contains("out of time"), "{answer:?}"),
            // On a busy machine the reply can take longer than the time that is kept for it.
            Err(status) => assert_eq!(status.code(), Code::DeadlineExceeded, "{status}"),
        }
        assert!(!other.is_finished());
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_paused_call_ends_when_its_caller_leaves() {
    let server = one_thread();
    let (proof, _other) = paused(&server, tonic::Request::new(endless_proof(HOUR))).await;
    proof.abort();
    // A search counts its nodes when it returns.
    until("it has ended", || server.metric("nodes_expanded_total", &[]) > 0.0).await;
    until("it has left", || server.metric("paused_searches", &[]) + server.metric("queue_depth", &[]) == 0.0)
        .await;
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_paused_call_answers_when_the_server_stops() {
    let mut server = Server::start(&["--threads", "1", "--max-time-limit", "1h", "--drain", "1h"]);
    let (proof, other) = paused(&server, tonic::Request::new(endless_proof(HOUR))).await;
    server.signal("TERM");
    assert!(answer(proof).await.explanation.contains("was stopped"));
    assert_solves(&answer(other).await);
    assert!(server.exit_status().success());
}

#[tokio::test(flavor = "multi_thread")]
async fn items_of_batches_that_share_a_thread_each_have_their_whole_time() {
    let (server, limit, started) = (one_thread(), Duration::from_secs(1), Instant::now());
    let batch = async || {
        let item =
            tokio_stream::once(with(pb::Algorithm::IdaStar, solving(mixed(7, 7, 1)).within(limit)).item(0));
        let answers = read_all(connect(&server).solve_batch(item).await.unwrap().into_inner()).await.unwrap();
        let Some(Answer::Result(result)) = &answers[0].answer else { panic!("{answers:?}") };
        assert!(result.explanation.contains("out of time"), "{result:?}");
    };
    tokio::join!(batch(), batch());
    // They overlap only while the thread changes hands.
    assert!(started.elapsed() > limit * 3 / 2);
}
