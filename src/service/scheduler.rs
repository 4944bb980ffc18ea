//! Decides when each search runs, and for how long.
//!
//! A search runs in the main pool, which has a slot for each allowed thread. While a call waits for one, it
//! gets a short try in the quick pool, easiest first, and that is all that a cheap call needs. A call whose
//! time runs out in the queue answers with what its try found.
//!
//! A search makes way for those who wait. A call that only polishes its answer ends early. A proof, or an item of a
//! batch, is paused on its thread, loses nothing, and queues for its next turn.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::time::{sleep, sleep_until};

use super::pauses::{Count, Pauses};
use super::pool::{Class, Permit, Pool, Waiter};
use super::{Lifecycle, Refusal, StreamMemory};
use crate::budget::{MemoryPool, Pause, StopHandle};
use crate::solver::Options;

const LONGEST_TRY: Duration = Duration::from_millis(10);
const SHORTEST_TRY: Duration = Duration::from_millis(1);
/// Tries are so short that this many may wait for one, whatever the size of the queue.
const MIN_QUICK_QUEUE: usize = 64;
/// How long past its time limit a call may still wait for its first turn.
const PATIENCE: Duration = Duration::from_secs(1);
/// A batch's item or a paused call mostly waits, so it gets a try only after this long, and new calls go before it.
const WAIT_BEFORE_LATE_TRY: Duration = Duration::from_millis(100);
/// How long a search keeps its thread before it can be paused.
const SHORTEST_TURN: Duration = Duration::from_millis(50);
/// How often a search looks whether others wait.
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
    /// How long a call runs before it ends early for waiting calls. `None` if that would leave no answer.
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
    needy: Count,
    /// How many calls will make way for those: they can be paused, or have been told to end early.
    yielding: Count,
    pub(super) pauses: Pauses,
    lifecycle: Arc<Lifecycle>,
    memory: Arc<StreamMemory>,
}

impl Scheduler {
    pub fn new(
        threads: usize,
        max_queue: usize,
        lifecycle: Arc<Lifecycle>,
        memory: Arc<StreamMemory>,
        budget: &Arc<MemoryPool>,
    ) -> Self {
        Self {
            main: Pool::new(threads, max_queue),
            quick: Pool::new(threads.div_ceil(4), max_queue.max(MIN_QUICK_QUEUE)),
            max_queue,
            needy: Count::default(),
            yielding: Count::default(),
            pauses: Pauses::new(budget),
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
        // No call ends early for a batch's item, as a batch always has one waiting.
        let needy = (job.class == Class::Call).then(|| self.needy.add());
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
            match job.class {
                Class::Call => self.quick.join(Class::Call, job.effort).slot().await,
                // With so short a limit no full turn would follow, and each item is promised its whole time.
                Class::BatchItem(_) if job.time_limit <= LONGEST_TRY => None,
                Class::BatchItem(_) => self.late_try(job.effort).await,
            }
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

    /// A slot in the quick pool that no new call wants.
    async fn late_try(&self, effort: usize) -> Option<Permit> {
        sleep(WAIT_BEFORE_LATE_TRY).await;
        self.quick.join(Class::Call, effort.saturating_add(usize::MAX / 2)).slot().await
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
        let seat = Arc::new(Mutex::new(Some(slot)));
        let seated = scopeguard::guard(Arc::clone(&seat), |seat| *seat.lock() = None);
        let mut worker = tokio::task::spawn_blocking(move || {
            let _seated = seated;
            span.in_scope(|| work(&options, turn))
        });
        let sharing = async {
            tokio::select! {
                never = self.make_way(job, &seat, &stop) => match never {},
                () = job.overdue(Duration::ZERO) => stop.pause().end_and_catch_up(),
            }
            std::future::pending::<Infallible>().await
        };
        tokio::select! {
            biased;
            finished = &mut worker => return finished.map_err(|_| Refusal::Panicked),
            () = self.lifecycle.stopping() => stop.stop(),
            never = sharing, if turn == Turn::Full => match never {},
        }
        worker.await.map_err(|_| Refusal::Panicked)
    }

    /// Tries get shorter as their queue grows, so that it keeps moving.
    fn try_length(&self) -> Duration {
        (LONGEST_TRY / (1 + self.quick.load().waiting_calls) as u32).max(SHORTEST_TRY)
    }

    /// Has a running job make way for others, for as long as it lasts.
    async fn make_way(&self, job: &Job, seat: &Seat, stop: &StopHandle) -> Infallible {
        if let Some(grace) = job.yields_after.filter(|_| job.class == Class::Call) {
            sleep(grace).await;
            // Only as many end early as there are calls in need for which no proof can be paused.
            let _yielding = keep_trying(|| self.yielding.add_if_below(self.needy.get())).await;
            stop.hurry();
            // One that still runs after this has gone on to a proof, as a hint does for its other moves.
            sleep(grace).await;
        }
        sleep(YIELD_CHECK).await;
        let _room = keep_trying(|| self.pauses.room()).await;
        loop {
            let yielding = (job.class == Class::Call).then(|| self.yielding.add());
            sleep(SHORTEST_TURN).await;
            let place = keep_trying(|| offer_to_others(seat)).await;
            drop(yielding);
            let slot = self.pause_until_next_turn(job, place, stop.pause()).await;
            *seat.lock() = slot;
        }
    }

    /// New calls go before a paused one, and may never stop coming. So meanwhile it creeps on in the quick pool.
    async fn pause_until_next_turn(&self, job: &Job, mut place: Waiter, pause: &Pause) -> Option<Permit> {
        let _paused = self.pauses.count.add();
        let tries = async {
            loop {
                pause.begin();
                if job.class != Class::Call {
                    return std::future::pending::<Infallible>().await;
                }
                if let Some(_slot) = self.late_try(0).await {
                    pause.end();
                    sleep(self.try_length()).await;
                }
            }
        };
        let slot = tokio::select! {
            biased;
            slot = place.slot() => slot,
            never = tries => match never {},
        };
        pause.end();
        slot
    }
}

/// The slot of a running search. It is empty while the search is paused, and once it has ended.
type Seat = Mutex<Option<Permit>>;

/// The search's place in the queue, if another has taken its slot.
fn offer_to_others(seat: &Seat) -> Option<Waiter> {
    let mut seat = seat.lock();
    seat.take()?.offer_to_others().map(|kept| *seat = Some(kept)).err()
}

async fn keep_trying<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    loop {
        match attempt() {
            Some(found) => return found,
            None => sleep(YIELD_CHECK).await,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Budget, Limit, Resources};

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
    async fn a_search_stops_when_its_caller_leaves() {
        let scheduler = one_thread(1);
        occupy(&scheduler, job()).await.abort();
        assert_eq!(scheduler.run(job(), needs_a_full_turn).await, Ok(Turn::Full));
    }
}
