//! A number of slots for work, and a bounded queue for them.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Who asks for a slot. The classes share a pool evenly, and each may always run one job, even if that is one
/// more than the pool has slots. So neither can starve the other, however long its searches take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Call,
    /// A batch bounds its own items, so these take no room in the queue.
    BatchItem,
}

#[derive(Debug)]
pub(super) struct Pool {
    slots: usize,
    max_waiting: usize,
    state: Mutex<State>,
}

/// A rank, and then the order of arrival. The lowest goes first.
type Key = (usize, u64);

/// The arrays are indexed by class.
#[derive(Debug, Default)]
struct State {
    running: [usize; 2],
    waiting: [BTreeMap<Key, oneshot::Sender<()>>; 2],
    arrivals: u64,
}

impl Pool {
    pub fn new(slots: usize, max_waiting: usize) -> Arc<Self> {
        Arc::new(Self { slots, max_waiting, state: Mutex::default() })
    }

    /// Joins the queue. If that overfills it, the call with the highest rank is turned away.
    pub fn join(self: &Arc<Self>, class: Class, rank: usize) -> Waiter {
        let (grant, granted) = oneshot::channel();
        let mut state = self.state.lock();
        state.arrivals += 1;
        let key = (rank, state.arrivals);
        state.waiting[class as usize].insert(key, grant);
        self.fill_slots(&mut state);
        let calls = &mut state.waiting[Class::Call as usize];
        if calls.len() > self.max_waiting {
            calls.pop_last();
        }
        Waiter { pool: Arc::clone(self), class, key, granted: Some(granted) }
    }

    pub fn running(&self, class: Class) -> usize {
        self.state.lock().running[class as usize]
    }

    pub fn waiting(&self, class: Class) -> usize {
        self.state.lock().waiting[class as usize].len()
    }

    fn fill_slots(&self, state: &mut State) {
        loop {
            let has_room = state.running.iter().sum::<usize>() < self.slots;
            let may_run =
                |&class: &usize| !state.waiting[class].is_empty() && (has_room || state.running[class] == 0);
            let Some(class) = (0..2).filter(may_run).min_by_key(|&class| state.running[class]) else {
                return;
            };
            if state.waiting[class].pop_first().is_some_and(|(_, grant)| grant.send(()).is_ok()) {
                state.running[class] += 1;
            }
        }
    }

    fn release(&self, state: &mut State, class: Class) {
        state.running[class as usize] -= 1;
        self.fill_slots(state);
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
        granted.then(|| Permit { pool: Arc::clone(&self.pool), class: self.class })
    }

    pub fn was_turned_away(&self) -> bool {
        self.granted.is_none()
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        let Some(mut granted) = self.granted.take() else { return };
        let mut state = self.pool.state.lock();
        state.waiting[self.class as usize].remove(&self.key);
        if granted.try_recv().is_ok() {
            self.pool.release(&mut state, self.class);
        }
    }
}

/// The right to keep a thread busy, until this is dropped.
#[derive(Debug)]
pub(super) struct Permit {
    pool: Arc<Pool>,
    class: Class,
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.pool.release(&mut self.pool.state.lock(), self.class);
    }
}

#[cfg(test)]
mod tests {
    use super::Class::{BatchItem, Call};
    use super::*;

    #[tokio::test]
    async fn a_full_queue_turns_away_its_highest_rank() {
        let pool = Pool::new(1, 2);
        let running = pool.join(Call, 0).slot().await;
        let [mut hard, mut medium, mut easy] = [30, 20, 10].map(|rank| pool.join(Call, rank));
        assert!(hard.slot().await.is_none());

        drop(running);
        let running = easy.slot().await;
        assert_eq!((pool.running(Call), pool.waiting(Call)), (1, 1));
        drop(running);
        assert!(medium.slot().await.is_some());
    }

    #[tokio::test]
    async fn one_who_leaves_gives_back_a_slot_that_was_granted_meanwhile() {
        let pool = Pool::new(1, 2);
        let [granted, waiting, mut last] = [0; 3].map(|rank| pool.join(Call, rank));
        drop(waiting);
        drop(granted);
        drop(last.slot().await.unwrap());
        assert_eq!((pool.running(Call), pool.waiting(Call)), (0, 0));
    }

    #[test]
    fn calls_and_batches_share_the_slots() {
        let pool = Pool::new(4, 10);
        let mut items: Vec<_> = (0..10).map(|_| pool.join(BatchItem, 0)).collect();
        let _calls = [0; 5].map(|rank| pool.join(Call, rank));
        assert_eq!((pool.running(Call), pool.running(BatchItem)), (1, 4));
        items.drain(..4);
        assert_eq!((pool.running(Call), pool.running(BatchItem)), (2, 2));
    }
}
