use std::time::Duration;

use tonic::Code;

use crate::boards::{assert_solves, endless_proof, mixed, solved, walked};
use crate::client::pb::solve_batch_response::Answer;
use crate::client::{between, connect, pb, read_all, solving, until};
use crate::common::{PATIENCE, Server};

#[tokio::test]
async fn every_item_is_answered_once_and_a_bad_one_ends_nothing() {
    let server = Server::start(&["--threads", "2"]);
    let item = |index: u64| match index % 4 {
        0 => between("12345677.", ""),
        1 => solving(mixed(3, 3, index)),
        2 => solving(walked(solved(4, 4), 60, index)),
        _ => solving(mixed(6, 6, index)).within(Duration::from_millis(2)),
    };
    let items: Vec<_> = (0..200).map(|index| item(index).item(format!("item {index}"))).collect();
    let stream = connect(&server).solve_batch(tokio_stream::iter(items.clone())).await.unwrap();
    let mut answers = read_all(stream.into_inner()).await.unwrap();

    answers.sort_by_key(|answer| answer.index);
    assert_eq!(answers.len(), items.len());
    for (index, (answer, item)) in (0..).zip(answers.into_iter().zip(items)) {
        assert_eq!((answer.index, answer.id), (Some(index), item.id));
        match answer.answer.unwrap() {
            Answer::Error(error) => {
                assert_eq!((index % 4, Code::from(error.code)), (0, Code::InvalidArgument))
            }
            Answer::Result(result) => {
                assert_solves(&result);
                assert_eq!(result.start.unwrap().tiles, item.start.unwrap().tiles);
            }
        }
    }
    assert_eq!(server.metric("batch_items_total", &["error"]), 50.0);
}

#[tokio::test]
async fn an_empty_batch_is_fine() {
    let server = Server::start(&[]);
    let stream = connect(&server).solve_batch(tokio_stream::empty()).await.unwrap();
    assert_eq!(read_all(stream.into_inner()).await.unwrap(), []);
}

#[tokio::test]
async fn a_batch_that_is_not_read_stops_being_taken() {
    let server = Server::start(&["--stall-timeout", "500ms"]);
    let endless = (0u64..).map(|id| between("123.46758", "").item(id));
    let mut client = connect(&server);
    let _unread = client.solve_batch(tokio_stream::iter(endless)).await.unwrap();
    until("it stalls", || server.metric("calls_total", &["SolveBatch", "RESOURCE_EXHAUSTED"]) == 1.0).await;
    assert!(server.metric("batch_items_total", &[]) < 10_000.0);
}

#[tokio::test]
async fn a_batch_uses_every_thread_and_starves_no_call() {
    let server = Server::start(&["--threads", "2", "--max-time-limit", "1h"]);
    let mut client = connect(&server);
    let items = (0..50).map(|id| endless_proof(10 * PATIENCE).item(id));
    let batch = client.solve_batch(tokio_stream::iter(items)).await.unwrap();
    until("both threads are busy", || server.metric("busy_workers", &[]) == 2.0).await;

    // Breadth-first search of the whole 3x3 graph takes longer than a short try.
    let mut request = between("867254301", "").within(10 * PATIENCE);
    request.options.as_mut().unwrap().set_algorithm(pb::Algorithm::Bfs);
    let answer = tokio::time::timeout(PATIENCE, client.solve(request)).await.unwrap().unwrap();
    assert_eq!(answer.into_inner().move_count, Some(31));

    drop(batch);
    until("its searches stop", || server.metric("busy_workers", &[]) == 0.0).await;
}

#[tokio::test]
async fn a_cheap_item_does_not_wait_for_the_proofs_of_another_batch() {
    let server = Server::start(&["--threads", "1", "--max-time-limit", "1h"]);
    let mut client = connect(&server);
    let proofs = (0..2).map(|id| endless_proof(10 * PATIENCE).item(id));
    let _hard = client.solve_batch(tokio_stream::iter(proofs)).await.unwrap();
    until("the thread is busy", || server.metric("busy_workers", &[]) >= 1.0).await;

    let cheap = solving(walked(solved(4, 4), 3, 1)).item("cheap");
    let stream = client.solve_batch(tokio_stream::once(cheap)).await.unwrap().into_inner();
    let answers = tokio::time::timeout(PATIENCE, read_all(stream)).await.unwrap().unwrap();
    assert!(
        matches!(&answers[0].answer, Some(Answer::Result(result)) if result.outcome() == pb::Outcome::Optimal)
    );
}
