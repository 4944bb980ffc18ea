//! Work that a stop or a limit cuts short is never passed off as whole.

use std::time::Duration;

use tokio_stream::StreamExt;
use tonic::{Code, Request};

use crate::boards::{endless_proof, mixed};
use crate::client::{between, connect, pb, solving, until};
use crate::common::{PATIENCE, Server};

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_stop_leaves_a_batchs_running_items_unanswered() {
    let mut server = Server::start(&["--threads", "2", "--max-time-limit", "1h"]);
    let items = [
        endless_proof(10 * PATIENCE).item("proving"),
        solving(mixed(8, 8, 1)).within(10 * PATIENCE).item("shortening"),
        between("123.46758", "").item("easy"),
    ];
    let mut answers = connect(&server).solve_batch(tokio_stream::iter(items)).await.unwrap().into_inner();
    assert_eq!(answers.message().await.unwrap().unwrap().id, "easy");
    until("both search", || server.metric("busy_workers", &[]) == 2.0).await;

    server.signal("TERM");
    assert_eq!(answers.message().await.unwrap_err().code(), Code::Unavailable);
    assert!(server.exit_status().success());
}

#[tokio::test]
async fn only_a_batch_that_asks_gets_heartbeats() {
    let server = Server::start(&["--max-time-limit", "1h"]);
    let (sender, items) = tokio::sync::mpsc::unbounded_channel();
    let items = tokio_stream::wrappers::UnboundedReceiverStream::new(items);
    let mut plain = connect(&server).solve_batch(items).await.unwrap().into_inner();

    let mut request = Request::new(tokio_stream::once(endless_proof(10 * PATIENCE).item("")));
    request.metadata_mut().insert("tilepath-heartbeat", "on".parse().unwrap());
    let beating = connect(&server).solve_batch(request).await.unwrap().into_inner();
    let beats: Vec<_> = beating.take(2).map(Result::unwrap).collect().await;
    assert_eq!(beats, vec![pb::SolveBatchResponse::default(); 2]);

    sender.send(between("123.46758", "").item("first")).unwrap();
    assert_eq!(plain.message().await.unwrap().unwrap().id, "first");
}

#[tokio::test]
async fn a_list_that_runs_out_of_time_says_so() {
    let server = Server::start(&["--threads", "1"]);
    let list = async |limit, time| {
        let pb::SolveRequest { start, goal, options } = between("0 11 10 9/8 7 6 5/4 3 1 2", "").within(time);
        let request = pb::ListSolutionsRequest { start, goal, options, limit };
        connect(&server).list_solutions(request).await.unwrap().into_inner()
    };
    let all = list(10_000, PATIENCE).await;
    assert_eq!((all.complete, all.total), (Some(true), Some(all.solutions.len() as i64)));
    assert_eq!(all.explanation, "");

    // The count takes several times as long as the proof, so a search by halves soon ends between the two.
    for limit in [10_000, 1] {
        let mut time = Duration::from_millis(1);
        let cut = 'search: {
            for _ in 0..1000 {
                let listing = list(limit, time).await;
                match (listing.outcome(), listing.total) {
                    (pb::Outcome::Optimal, None) => break 'search listing,
                    (pb::Outcome::Optimal, Some(_)) => time /= 2,
                    _ => {
                        assert_eq!((listing.complete, listing.solutions.len()), (Some(false), 0));
                        time = PATIENCE.min(time * 3 / 2);
                    }
                }
            }
            panic!("no limit fell between the proof and the end of the count");
        };
        assert!(all.solutions.starts_with(&cut.solutions) && cut.explanation.contains("ran out of time"));
        assert_eq!((cut.complete, cut.explanation.contains("cut short")), (Some(limit == 1), limit != 1));
    }
}
