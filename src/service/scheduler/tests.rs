use super::*;
use crate::budget::{Budget, Limit, Resources};
use crate::solver::Algorithm;

const HOUR: Duration = Duration::from_secs(3600);

fn one_thread(max_queue: usize) -> Arc<Scheduler> {
    let budget = MemoryPool::new(64 << 20);
    Arc::new(Scheduler::new(1, max_queue, Arc::default(), Arc::new(StreamMemory::new(&budget)), &budget))
}

fn job() -> Job {
    Job {
        class: Class::Call,
        options: Options::new(),
        admitted: None,
        time_limit: HOUR,
        due: None,
        effort: 0,
        yields_after: None,
    }
}

fn needs_a_full_turn(_: &Options, turn: Turn) -> TurnResult<Turn> {
    TurnResult { answer: turn, is_final: false, bytes: 0 }
}

/// Fills the main pool with work that ends only when it is stopped or hurried.
async fn occupy(scheduler: &Arc<Scheduler>, job: Job) -> tokio::task::JoinHandle<Result<Turn, Refusal>> {
    let endless = |options: &Options, turn| {
        while !options.stop.as_ref().is_some_and(|stop| stop.is_stopped() || stop.is_hurried()) {
            std::thread::sleep(Duration::from_millis(1));
        }
        needs_a_full_turn(options, turn)
    };
    let shared = Arc::clone(scheduler);
    let task = tokio::spawn(async move { shared.run(job, endless).await });
    while scheduler.main.load().running == 0 {
        tokio::task::yield_now().await;
    }
    task
}

#[tokio::test]
async fn a_panic_fails_one_call_and_frees_its_slot() {
    let scheduler = one_thread(0);
    let failed = scheduler.run(job(), |_, _| -> TurnResult<()> { panic!("a bug in a search") }).await;
    assert_eq!(failed, Err(Refusal::Panicked));
    assert_eq!(scheduler.run(job(), needs_a_full_turn).await, Ok(Turn::Full));
}

#[tokio::test]
async fn a_full_queue_refuses_hard_calls_and_still_answers_cheap_ones() {
    let scheduler = one_thread(0);
    let _busy = occupy(&scheduler, job()).await;
    assert_eq!(scheduler.run(job(), needs_a_full_turn).await, Err(Refusal::QueueFull(0)));
    let cheap = |_: &Options, turn| TurnResult { answer: turn, is_final: true, bytes: 0 };
    assert_eq!(scheduler.run(job(), cheap).await, Ok(Turn::Try));
}

#[tokio::test]
async fn a_call_whose_time_runs_out_in_the_queue_answers_with_its_try() {
    let scheduler = one_thread(1);
    let _busy = occupy(&scheduler, Job { yields_after: Some(HOUR), ..job() }).await;
    // On a busy machine the time can run out before the call is in the queue. The next call then gets more.
    for millis in [50, 500, 5000, 60_000] {
        let (due, mut was_queued) = (Instant::now() + Duration::from_millis(millis), false);
        let mut call = std::pin::pin!(scheduler.run(Job { due: Some(due), ..job() }, needs_a_full_turn));
        let watched = std::future::poll_fn(|context| {
            was_queued |= scheduler.needy.get() == 1;
            call.as_mut().poll(context)
        });
        assert_eq!(watched.await, Ok(Turn::Try));
        if was_queued {
            return assert!(Instant::now() >= due && scheduler.needy.get() == 0);
        }
    }
    panic!("no call waited for a full turn");
}

#[tokio::test]
async fn polishing_yields_to_a_waiting_call() {
    let scheduler = one_thread(1);
    let polishing = occupy(&scheduler, Job { yields_after: Some(Duration::ZERO), ..job() }).await;
    assert_eq!(scheduler.run(job(), needs_a_full_turn).await, Ok(Turn::Full));
    assert_eq!(polishing.await.unwrap(), Ok(Turn::Full));
}

/// A proof that ends by its limit or once `is_done`, and has been paused for a call that keeps the only thread.
async fn paused_proof(
    scheduler: &Arc<Scheduler>,
    due: Option<Instant>,
    is_done: impl Fn() -> bool + Send + Sync + 'static,
) -> tokio::task::JoinHandle<Result<Result<(), Limit>, Refusal>> {
    let prove = move |options: &Options, _| {
        let resources = Resources::new(1, 0);
        let budget =
            Budget::new(&resources, None, options.stop.as_ref()).at_most(options.time_limit.unwrap());
        while budget.check().is_ok() && !is_done() {
            std::thread::sleep(Duration::from_millis(1));
        }
        TurnResult { answer: budget.check_without_waiting(), is_final: true, bytes: 0 }
    };
    let shared = Arc::clone(scheduler);
    let proof = tokio::spawn(async move { shared.run(Job { due, ..job() }, prove).await });
    while scheduler.main.load().running == 0 && !proof.is_finished() {
        tokio::task::yield_now().await;
    }
    std::mem::forget(scheduler.main.join(Class::Call, 0).slot().await);
    proof
}

#[tokio::test]
async fn a_paused_proof_that_never_gets_its_thread_back_still_goes_on() {
    let (scheduler, steps_left) = (one_thread(1), Arc::new(Mutex::new(usize::MAX)));
    let steps = Arc::clone(&steps_left);
    let step = move || {
        let mut left = steps.lock();
        *left -= 1;
        *left == 0
    };
    let proof = paused_proof(&scheduler, None, step).await;
    *steps_left.lock() = 30;
    assert_eq!(proof.await.unwrap(), Ok(Ok(())));
}

#[tokio::test]
async fn a_paused_proof_that_gets_no_try_either_runs_out_of_time_when_it_is_due() {
    let (scheduler, due) = (one_thread(1), Instant::now() + Duration::from_millis(500));
    let _no_tries = scheduler.quick.join(Class::Call, 0).slot().await;
    let proof = paused_proof(&scheduler, Some(due), || false).await;
    assert_eq!(proof.await.unwrap(), Ok(Err(Limit::Time)));
    assert!(Instant::now() >= due);
}

#[tokio::test]
async fn polishing_yields_to_a_proof_that_has_been_paused_for_half_its_time() {
    let scheduler = one_thread(1);
    let polishing = occupy(&scheduler, Job { yields_after: Some(Duration::ZERO), ..job() }).await;
    let (proof, since) = (Job { time_limit: 2 * WAIT_BEFORE_NEED, ..job() }, Instant::now());
    let (place, stop) = (scheduler.main.join(Class::Call, 0), StopHandle::new());
    assert!(scheduler.pause_until_next_turn(&proof, place, stop.pause()).await.is_some());
    assert!(since.elapsed() >= WAIT_BEFORE_NEED && scheduler.needy.get() == 0);
    assert_eq!(polishing.await.unwrap(), Ok(Turn::Full));
}

#[tokio::test]
async fn no_more_trees_are_held_than_there_are_threads() {
    let scheduler = one_thread(2);
    let bfs = Job { options: Options::new().algorithm(Algorithm::Bfs), ..job() };
    let [mut first, mut second, mut other] = [&bfs, &bfs, &job()].map(|job| Ticket::join(&scheduler, job));
    drop(other.slot().await.unwrap());
    // The first has begun, and is paused.
    drop(first.slot().await.unwrap());
    assert!(tokio::time::timeout(Duration::ZERO, second.slot()).await.is_err());
    assert_eq!((scheduler.main.load().running, scheduler.trees.load().waiting_calls), (0, 1));
    drop(first);
    assert!(second.slot().await.is_some());
}

#[tokio::test]
async fn a_search_stops_when_its_caller_leaves() {
    let scheduler = one_thread(1);
    occupy(&scheduler, job()).await.abort();
    assert_eq!(scheduler.run(job(), needs_a_full_turn).await, Ok(Turn::Full));
}
