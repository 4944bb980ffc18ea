//! The short form of each load trial. `cargo bench --bench load` runs them in full, and prints their figures.

use crate::trials::{self, Scale};

#[tokio::test(flavor = "multi_thread")]
async fn cheap_calls_are_answered_while_every_worker_is_busy() {
    trials::busy(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn endless_proofs_make_way_for_other_calls() {
    trials::proofs(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_slow_batch_makes_way_for_another() {
    trials::batches(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn under_overload_each_call_is_answered_or_refused() {
    trials::overload(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn greedy_searches_stay_within_the_budget_and_give_it_back() {
    println!("{}", trials::memory(Scale::Short).await);
}

#[tokio::test(flavor = "multi_thread")]
async fn abandoned_searches_free_their_workers() {
    trials::abandoned(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn stalled_readers_and_silent_sockets_hold_up_nobody() {
    trials::stalled(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn tables_for_many_shapes_stay_within_the_budget() {
    trials::shapes(Scale::Short).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn mixed_calls_are_all_answered_rightly() {
    trials::mixed_calls(Scale::Short).await;
}
