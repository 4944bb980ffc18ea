//! A number of slots for work, a bounded queue for them, and the rule by which they are shared.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// A batch is held back for at most this much of the time that it has had beyond another's.
const MAX_LEAD: Duration = Duration::from_secs(1);

/// Who asks for a slot. Calls and batches share a pool evenly, and each kind may always run one job, even if that is
/// one more than the pool has slots. So neither can starve the other. The batches share their part evenly too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Call,
    /// An item of the batch that arrived then. A batch bounds its own items, so these take no room in the queue.
    BatchItem(Instant),
}

impl Class {
    fn kind(self) -> usize {
        usize::from(self != Self::Call)
    }
}

#[derive(Debug)]
pub(super) struct Pool {
    slots: usize,
    max_waiting: usize,
    state: Mutex<Occupancy>,
}

/// A place in the queue of one class. The lowest goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    is_paused_call: bool,
    rank: usize,
    arrival: u64,
}

#[derive(Debug, Default)]
struct Occupancy {
    /// The classes that run or wait.
    shares: BTreeMap<Class, Share>,
    /// Of calls, and of batches.
    running: [usize; 2],
    arrivals: u64,
}

#[derive(Debug, Default)]
struct Share {
    running: usize,
    waiting: BTreeMap<Key, oneshot::Sender<()>>,
    /// How long it has held slots. Of two batches that hold as many, the one that has had less goes first.
    used: Duration,
}

/// What a pool holds at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Load {
    pub running: usize,
    pub waiting_calls: usize,
    pub waiting_items: usize,
}

impl Pool {
    pub fn new(slots: usize, max_waiting: usize) -> Arc<Self> {
        Arc::new(Self { slots, max_waiting, state: Mutex::default() })
    }

    /// Joins the queue. If that overfills it, the call with the highest rank is turned away, but never a paused one.
    pub fn join(self: &Arc<Self>, class: Class, rank: usize) -> Waiter {
        let mut state = self.state.lock();
        let key = Key { is_paused_call: false, rank, arrival: state.next_arrival() };
        let waiter = self.enqueue(&mut state, class, key);
        self.fill_slots(&mut state);
        if let Some(Share { waiting, .. }) = state.shares.get_mut(&class).filter(|_| class == Class::Call)
            && waiting.len() > self.max_waiting
            && let Some(&last) = waiting.keys().rfind(|key| !key.is_paused_call)
        {
            waiting.remove(&last);
        }
        waiter
    }

    pub fn load(&self) -> Load {
        let state = self.state.lock();
        let waiting = |kind| state.of_kind(kind).map(|share| share.waiting.len()).sum();
        Load { running: state.running.iter().sum(), waiting_calls: waiting(0), waiting_items: waiting(1) }
    }

    fn enqueue(self: &Arc<Self>, state: &mut Occupancy, class: Class, key: Key) -> Waiter {
        let (grant, granted) = oneshot::channel();
        let used = state.least_used(class);
        let share = state.shares.entry(class).or_insert_with(|| Share { used, ..Share::default() });
        share.waiting.insert(key, grant);
        Waiter { pool: Arc::clone(self), class, key, granted: Some(granted) }
    }

    fn fill_slots(&self, Occupancy { shares, running, .. }: &mut Occupancy) {
        loop {
            let has_room = running.iter().sum::<usize>() < self.slots;
            let may_run = |(class, share): &(&Class, &mut Share)| {
                !share.waiting.is_empty() && (has_room || running[class.kind()] == 0)
            };
            let order = |(class, share): &(&Class, &mut Share)| {
                (running[class.kind()], class.kind(), share.running, share.used)
            };
            let Some((class, share)) = shares.iter_mut().filter(may_run).min_by_key(order) else { return };
            if share.waiting.pop_first().is_some_and(|(_, grant)| grant.send(()).is_ok()) {
                share.running += 1;
                running[class.kind()] += 1;
            }
        }
    }

    fn release(&self, state: &mut Occupancy, class: Class, held_for: Duration) {
        let most = state.least_used(class) + MAX_LEAD;
        state.running[class.kind()] -= 1;
        state.change(class, |share| {
            (share.running, share.used) = (share.running - 1, most.min(share.used + held_for));
        });
        self.fill_slots(state);
    }
}

impl Occupancy {
    fn next_arrival(&mut self) -> u64 {
        self.arrivals += 1;
        self.arrivals
    }

    fn of_kind(&self, kind: usize) -> impl Iterator<Item = &Share> {
        self.shares.iter().filter(move |(class, _)| class.kind() == kind).map(|(_, share)| share)
    }

    fn least_used(&self, like: Class) -> Duration {
        self.of_kind(like.kind()).map(|share| share.used).min().unwrap_or_default()
    }

    /// Changes the share of `class`, and forgets it if it then neither runs nor waits.
    fn change(&mut self, class: Class, change: impl FnOnce(&mut Share)) {
        let Some(share) = self.shares.get_mut(&class) else { return };
        change(share);
        if share.running == 0 && share.waiting.is_empty() {
            self.shares.remove(&class);
        }
    }
}

/// A place in the queue. Dropping it leaves the queue, so work whose caller has gone is skipped.
#[derive(Debug)]
pub(super) struct Waiter {
    pool: Arc<Pool>,
    class: Class,
    key: Key,
    /// `None` once the wait has ended.
    granted: Option<oneshot::Receiver<()>>,
}

impl Waiter {
    /// Waits for a slot. `None` if the queue was full, and on every later call. Cancelling this keeps the place.
    pub async fn slot(&mut self) -> Option<Permit> {
        let granted = self.granted.as_mut()?.await.is_ok();
        self.granted = None;
        granted.then(|| self.permit())
    }

    pub fn was_turned_away(&self) -> bool {
        self.granted.is_none()
    }

    fn slot_at_once(mut self) -> Result<Permit, Self> {
        match self.granted.take_if(|granted| granted.try_recv().is_ok()) {
            Some(_) => Ok(self.permit()),
            None => Err(self),
        }
    }

    fn permit(&self) -> Permit {
        Permit { pool: Arc::clone(&self.pool), class: self.class, key: self.key, since: Instant::now() }
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        let Some(mut granted) = self.granted.take() else { return };
        let mut state = self.pool.state.lock();
        state.change(self.class, |share| drop(share.waiting.remove(&self.key)));
        if granted.try_recv().is_ok() {
            self.pool.release(&mut state, self.class, Duration::ZERO);
        }
    }
}

/// The right to keep a thread busy, until this is dropped.
#[derive(Debug)]
pub(super) struct Permit {
    pool: Arc<Pool>,
    class: Class,
    key: Key,
    since: Instant,
}

impl Permit {
    /// Gives up the slot and queues for it again. It comes straight back unless another has a better claim.
    ///
    /// A call goes behind all other calls. An item keeps its place, so that a batch finishes what it has begun.
    pub fn offer_to_others(self) -> Result<Self, Waiter> {
        let mut state = self.pool.state.lock();
        let key = match self.class {
            Class::Call => Key { is_paused_call: true, rank: 0, arrival: state.next_arrival() },
            Class::BatchItem(_) => self.key,
        };
        let waiter = self.pool.enqueue(&mut state, self.class, key);
        drop(state);
        drop(self);
        waiter.slot_at_once()
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.pool.release(&mut self.pool.state.lock(), self.class, self.since.elapsed());
    }
}

#[cfg(test)]
mod tests {
    use super::Class::{BatchItem, Call};
    use super::*;

    fn batches() -> [Class; 2] {
        let now = Instant::now();
        [now, now + Duration::from_secs(1)].map(BatchItem)
    }

    fn run(pool: &Arc<Pool>, class: Class) -> Permit {
        pool.join(class, 0).slot_at_once().unwrap()
    }

    #[tokio::test]
    async fn a_full_queue_turns_away_its_highest_rank() {
        let pool = Pool::new(1, 2);
        let running = run(&pool, Call);
        let [mut hard, mut medium, mut easy] = [30, 20, 10].map(|rank| pool.join(Call, rank));
        assert!(hard.slot().await.is_none());

        drop(running);
        let running = easy.slot().await;
        assert_eq!(pool.load(), Load { running: 1, waiting_calls: 1, waiting_items: 0 });
        drop(running);
        assert!(medium.slot().await.is_some());
    }

    #[test]
    fn one_who_leaves_gives_back_a_slot_that_was_granted_meanwhile() {
        let pool = Pool::new(1, 2);
        let [granted, waiting, last] = [0; 3].map(|rank| pool.join(Call, rank));
        drop(waiting);
        drop(granted);
        drop(last.slot_at_once().unwrap());
        assert!(pool.load() == Load::default() && pool.state.lock().shares.is_empty());
    }

    #[test]
    fn calls_and_batches_share_the_slots() {
        let (pool, [batch, _]) = (Pool::new(4, 10), batches());
        let mut items: Vec<_> = (0..10).map(|_| pool.join(batch, 0)).collect();
        let _calls = [0; 5].map(|rank| pool.join(Call, rank));
        assert_eq!(pool.state.lock().running, [1, 4]);
        items.drain(..4);
        assert_eq!(pool.state.lock().running, [2, 2]);
    }

    #[tokio::test]
    async fn a_paused_call_goes_behind_new_ones_and_is_never_turned_away() {
        let pool = Pool::new(1, 2);
        let alone = run(&pool, Call).offer_to_others().unwrap();
        let first = pool.join(Call, 0);
        let paused = alone.offer_to_others().unwrap_err();
        let [second, mut surplus] = [0; 2].map(|rank| pool.join(Call, rank));
        assert!(surplus.slot().await.is_none());

        drop(first.slot_at_once().unwrap());
        let second = second.slot_at_once().unwrap().offer_to_others().unwrap_err();
        drop(paused.slot_at_once().unwrap());
        second.slot_at_once().unwrap();
    }

    #[test]
    fn a_batch_gives_way_to_another_until_they_are_even_and_never_to_itself() {
        let (pool, [first, second]) = (Pool::new(4, 0), batches());
        let running = [(); 4].map(|()| run(&pool, first));
        let _own = pool.join(first, 0);
        let running = running.map(|slot| slot.offer_to_others().unwrap());

        let _others = [0; 4].map(|rank| pool.join(second, rank));
        let _offered = running.map(Permit::offer_to_others);
        assert_eq!([first, second].map(|batch| pool.state.lock().shares[&batch].running), [2, 2]);
    }

    #[test]
    fn batches_that_share_one_slot_have_it_for_as_long_and_not_as_often() {
        let (pool, [slow, quick]) = (Pool::new(1, 0), batches());
        let mut long = run(&pool, slow);
        let items = [0; 5].map(|rank| pool.join(quick, rank));
        long.since -= MAX_LEAD;
        let paused = long.offer_to_others().unwrap_err();
        for item in items {
            // Its slot is granted, and is given back unused.
            assert_eq!(pool.state.lock().shares[&quick].running, 1);
            drop(item);
        }
        paused.slot_at_once().unwrap();
    }
}
