//! Decides when each search runs, and for how long.
//!
//! A search runs in the main pool, which has a slot for each allowed thread. While a call waits for one, it
//! gets a short try in the quick pool, easiest first, and that is all that a cheap call needs. A call whose
//! time runs out in the queue answers with what its try found.
//!
//! A search makes way for those who wait. A call that only polishes its answer ends early. A proof, or an item of a
//! batch, is paused on its thread, loses nothing, and queues for its next turn.

mod ticket;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ticket::Ticket;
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
/// A paused call has waited at least this long, and half of its time left, before others end early for it.
const WAIT_BEFORE_NEED: Duration = Duration::from_secs(1);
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
    /// A slot for each search that may hold a tree of boards, running or paused.
    pub(super) trees: Arc<Pool>,
    max_queue: usize,
    /// How many calls wait for a full turn, because their try did not settle them, or they have been paused for long.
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
            trees: Pool::new(threads, max_queue),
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
        let mut place = Ticket::join(self, &job);
        let (slot, turn) = self.first_slot(&job, &mut place).await?;
        let first = self.take_turn(slot, turn, &job, &work).await?;
        if turn == Turn::Full || first.is_final || job.time_left() <= LONGEST_TRY {
            return Ok(first.answer);
        }

        let _held = self.memory.hold_if_large(first.bytes)?;
        if place.was_turned_away() {
            place = Ticket::join(self, &job);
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
    async fn first_slot(&self, job: &Job, place: &mut Ticket) -> Result<(Permit, Turn), Refusal> {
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
        // Those who only polish would otherwise keep the threads for all of its time.
        let insists = async {
            let left = job.time_left();
            sleep(WAIT_BEFORE_NEED.max(left / 2)).await;
            let _needy = (job.class == Class::Call && left > WAIT_BEFORE_NEED).then(|| self.needy.add());
            std::future::pending::<Infallible>().await
        };
        let slot = tokio::select! {
            biased;
            slot = place.slot() => slot,
            never = tries => match never {},
            never = insists => match never {},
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
mod tests;
