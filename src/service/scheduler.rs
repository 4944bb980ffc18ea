//! Decides when each search runs, and for how long.
//!
//! A search runs in the main pool, which has a slot for each allowed thread. While a call waits for one, it
//! gets a short try in the quick pool, easiest first, and that is all that a cheap call needs. A call whose
//! time runs out in the queue answers with what its try found.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::time::{sleep, sleep_until};

use super::pool::{Class, Permit, Pool, Waiter};
use super::{Lifecycle, Refusal, StreamMemory};
use crate::budget::StopHandle;
use crate::solver::Options;

const LONGEST_TRY: Duration = Duration::from_millis(10);
const SHORTEST_TRY: Duration = Duration::from_millis(1);
/// Tries are so short that this many may wait for one, whatever the size of the queue.
const MIN_QUICK_QUEUE: usize = 64;
/// How long past its time limit a call may still wait for its first turn.
const PATIENCE: Duration = Duration::from_secs(1);
/// A batch always has items waiting, so an item gets a try only after this wait, and calls go before it.
const BATCH_WAIT_BEFORE_TRY: Duration = Duration::from_millis(100);
/// How often a polishing search looks whether others wait.
const YIELD_CHECK: Duration = Duration::from_millis(10);

/// What the scheduler knows of a piece of work.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub class: Class,
    /// The scheduler sets their time limit and stop handle for each turn.
    pub options: Options,
    /// Notified once the job has a full turn, or has had its try and has a place in the queue.
    pub admitted: Option<Arc<tokio::sync::Notify>>,
    /// The longest that one turn may take.
    pub time_limit: Duration,
    /// When the answer is due, if waiting counts.
    pub due: Option<Instant>,
    /// A guess at the work's size, for ordering alone.
    pub effort: usize,
    /// How long it runs before it yields to waiting calls. `None` if ending early would leave no answer.
    pub yields_after: Option<Duration>,
}

impl Job {
    fn note_admission(&self) {
        self.admitted.as_ref().inspect(|admitted| admitted.notify_one());
    }

    fn time_left(&self) -> Duration {
        let until_due = self.due.map(|due| due.saturating_duration_since(Instant::now()));
        until_due.map_or(self.time_limit, |left| left.min(self.time_limit))
    }

    /// Waits until `lateness` after the answer is due.
    async fn overdue(&self, lateness: Duration) {
        match self.due {
            Some(due) => sleep_until((due + lateness).into()).await,
            None => std::future::pending().await,
        }
    }
}

/// Which run of a job this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    /// A few milliseconds. A full turn follows unless the answer is final.
    Try,
    Full,
}

/// What one turn found.
#[derive(Debug)]
pub(crate) struct TurnResult<T> {
    pub answer: T,
    /// Whether more time could not better it.
    pub is_final: bool,
    /// About how much memory it holds.
    pub bytes: usize,
}

#[derive(Debug)]
pub(crate) struct Scheduler {
    pub(super) main: Arc<Pool>,
    pub(super) quick: Arc<Pool>,
    max_queue: usize,
    /// How many calls wait for a full turn, because their try did not settle them.
    needy: AtomicUsize,
    /// How many searches have been told to make way for those calls.
    yielding: AtomicUsize,
    lifecycle: Arc<Lifecycle>,
    memory: Arc<StreamMemory>,
}

impl Scheduler {
    pub fn new(
        threads: usize,
        max_queue: usize,
        lifecycle: Arc<Lifecycle>,
        memory: Arc<StreamMemory>,
    ) -> Self {
        Self {
            main: Pool::new(threads, max_queue),
            quick: Pool::new(threads.div_ceil(4), max_queue.max(MIN_QUICK_QUEUE)),
            max_queue,
            needy: AtomicUsize::new(0),
            yielding: AtomicUsize::new(0),
            lifecycle,
            memory,
        }
    }

    /// Runs `work` on a worker thread, once or twice. Dropping the future stops it.
    pub async fn run<T, W>(&self, job: Job, work: W) -> Result<T, Refusal>
    where
        T: Send + 'static,
        W: Fn(&Options, Turn) -> TurnResult<T> + Send + Sync + 'static,
    {
        let work = Arc::new(work);
        let mut place = self.main.join(job.class, 0);
        let (slot, turn) = self.first_slot(&job, &mut place).await?;
        let first = self.take_turn(slot, turn, &job, &work).await?;
        if turn == Turn::Full || first.is_final || job.time_left() <= LONGEST_TRY {
            return Ok(first.answer);
        }

        let _held = self.memory.hold_if_large(first.bytes)?;
        if place.was_turned_away() {
            place = self.main.join(job.class, 0);
        }
        // No search yields to a batch's item, or a batch would cut its own searches short.
        let needy = (job.class == Class::Call).then(|| {
            self.needy.fetch_add(1, Relaxed);
            uncount_on_drop(&self.needy)
        });
        let slot = tokio::select! {
            biased;
            () = self.lifecycle.stopping() => return Ok(first.answer),
            slot = place.slot() => slot.ok_or(Refusal::QueueFull(self.max_queue))?,
            // This is reached only if the queue has not turned the job away.
            () = async {
                job.note_admission();
                job.overdue(Duration::ZERO).await;
            } => return Ok(first.answer),
        };
        drop(needy);
        if job.time_left() <= LONGEST_TRY {
            return Ok(first.answer);
        }
        Ok(self.take_turn(slot, Turn::Full, &job, &work).await?.answer)
    }

    /// A slot in whichever pool has one first.
    async fn first_slot(&self, job: &Job, place: &mut Waiter) -> Result<(Permit, Turn), Refusal> {
        let quick_slot = async {
            let mut rank = job.effort;
            if job.class == Class::BatchItem {
                // With so short a limit no full turn would follow, and each item is promised its whole time.
                if job.time_limit <= LONGEST_TRY {
                    return None;
                }
                sleep(BATCH_WAIT_BEFORE_TRY).await;
                rank += usize::MAX / 2;
            }
            self.quick.join(Class::Call, rank).slot().await
        };
        let either = async {
            tokio::select! {
                biased;
                Some(slot) = place.slot() => Some((slot, Turn::Full)),
                Some(slot) = quick_slot => Some((slot, Turn::Try)),
                else => None,
            }
        };
        tokio::select! {
            biased;
            () = self.lifecycle.stopping() => Err(Refusal::Stopping),
            slot = either => slot.ok_or(Refusal::QueueFull(self.max_queue)),
            () = job.overdue(PATIENCE), if job.class == Class::Call => Err(Refusal::NoThread),
        }
    }

    async fn take_turn<T, W>(
        &self,
        slot: Permit,
        turn: Turn,
        job: &Job,
        work: &Arc<W>,
    ) -> Result<TurnResult<T>, Refusal>
    where
        T: Send + 'static,
        W: Fn(&Options, Turn) -> TurnResult<T> + Send + Sync + 'static,
    {
        if turn == Turn::Full {
            job.note_admission();
        }
        let time = match turn {
            Turn::Try => job.time_left().min(self.try_length()),
            Turn::Full => job.time_left(),
        };
        let stop = scopeguard::guard(StopHandle::new(), |stop| stop.stop());
        let options = job.options.clone().time_limit(time).stop_handle(StopHandle::clone(&stop));
        let (work, span) = (Arc::clone(work), tracing::Span::current());
        // The slot travels with the work, so it is free only when the thread is.
        let mut worker = tokio::task::spawn_blocking(move || {
            let _slot = slot;
            span.in_scope(|| work(&options, turn))
        });
        let finished = tokio::select! {
            biased;
            finished = &mut worker => finished,
            () = self.lifecycle.stopping() => {
                stop.stop();
                worker.await
            }
            _yielding = self.asked_to_yield(job), if turn == Turn::Full => {
                stop.hurry();
                tokio::select! {
                    finished = &mut worker => return finished.map_err(|_| Refusal::Panicked),
                    () = self.lifecycle.stopping() => stop.stop(),
                }
                worker.await
            }
        };
        finished.map_err(|_| Refusal::Panicked)
    }

    /// Tries get shorter as their queue grows, so that it keeps moving.
    fn try_length(&self) -> Duration {
        (LONGEST_TRY / (1 + self.quick.waiting(Class::Call)) as u32).max(SHORTEST_TRY)
    }

    /// Waits until this job should make way. Only as many yield as there are calls in need.
    async fn asked_to_yield(&self, job: &Job) -> impl Sized {
        let Some(grace) = job.yields_after else { return std::future::pending().await };
        sleep(grace).await;
        loop {
            // If batches hold no more slots than calls do, an item's slot would go to the next item.
            let frees_a_slot = job.class == Class::Call
                || self.main.running(Class::BatchItem) > self.main.running(Class::Call);
            let claim = |yielding| (yielding < self.needy.load(Relaxed)).then_some(yielding + 1);
            if frees_a_slot && self.yielding.fetch_update(Relaxed, Relaxed, claim).is_ok() {
                return uncount_on_drop(&self.yielding);
            }
            sleep(YIELD_CHECK).await;
        }
    }
}

/// Takes one from `count` when it is dropped.
fn uncount_on_drop(count: &AtomicUsize) -> impl Sized {
    scopeguard::guard(count, |count| _ = count.fetch_sub(1, Relaxed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::MemoryPool;

    const HOUR: Duration = Duration::from_secs(3600);

    fn one_thread(max_queue: usize) -> Arc<Scheduler> {
        let memory = Arc::new(StreamMemory::new(&MemoryPool::new(1 << 20)));
        Arc::new(Scheduler::new(1, max_queue, Arc::default(), memory))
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
        while scheduler.main.running(Class::Call) == 0 {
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
        let _busy = occupy(&scheduler, job()).await;
        // On a busy machine the time can run out before the call is in the queue. The next call then gets more.
        for millis in [50, 500, 5000, 60_000] {
            let (due, mut was_queued) = (Instant::now() + Duration::from_millis(millis), false);
            let mut call = std::pin::pin!(scheduler.run(Job { due: Some(due), ..job() }, needs_a_full_turn));
            let watched = std::future::poll_fn(|context| {
                was_queued |= scheduler.needy.load(Relaxed) == 1;
                call.as_mut().poll(context)
            });
            assert_eq!(watched.await, Ok(Turn::Try));
            if was_queued {
                return assert!(Instant::now() >= due && scheduler.needy.load(Relaxed) == 0);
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

    #[tokio::test]
    async fn a_search_stops_when_its_caller_leaves() {
        let scheduler = one_thread(1);
        occupy(&scheduler, job()).await.abort();
        assert_eq!(scheduler.run(job(), needs_a_full_turn).await, Ok(Turn::Full));
    }
}
