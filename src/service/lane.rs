//! A number of slots for work, and a bounded line of those who wait for one.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::oneshot;

/// Who asks for a slot. The classes share a lane evenly, and each may always run one job, even if that is one
/// more than the lane has slots. So neither can starve the other, however long its searches take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Call,
    /// A batch bounds its own items, so these take no room in the line.
    BatchItem,
}

#[derive(Debug)]
pub(super) struct Lane {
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

impl Lane {
    pub fn new(slots: usize, max_waiting: usize) -> Arc<Self> {
        Arc::new(Self { slots, max_waiting, state: Mutex::default() })
    }

    /// Joins the line. If that overfills it, its last member is turned away.
    pub fn join(self: &Arc<Self>, class: Class, rank: usize) -> Place {
        let (grant, granted) = oneshot::channel();
        let mut state = self.state();
        state.arrivals += 1;
        let key = (rank, state.arrivals);
        state.waiting[class as usize].insert(key, grant);
        self.fill_slots(&mut state);
        let calls = &mut state.waiting[Class::Call as usize];
        if calls.len() > self.max_waiting {
            calls.pop_last();
        }
        Place { lane: Arc::clone(self), class, key, granted: Some(granted) }
    }

    pub fn running(&self, class: Class) -> usize {
        self.state().running[class as usize]
    }

    pub fn waiting(&self, class: Class) -> usize {
        self.state().waiting[class as usize].len()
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

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A place in the line. Dropping it leaves the line, so work whose caller has gone is skipped.
#[derive(Debug)]
pub(super) struct Place {
    lane: Arc<Lane>,
    class: Class,
    key: Key,
    /// `None` once the wait has ended.
    granted: Option<oneshot::Receiver<()>>,
}

impl Place {
    /// Waits for a slot. `None` if the line was full, and on every later call. Cancelling this keeps the place.
    pub async fn slot(&mut self) -> Option<Slot> {
        let granted = self.granted.as_mut()?.await.is_ok();
        self.granted = None;
        granted.then(|| Slot { lane: Arc::clone(&self.lane), class: self.class })
    }

    pub fn was_turned_away(&self) -> bool {
        self.granted.is_none()
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let Some(mut granted) = self.granted.take() else { return };
        let mut state = self.lane.state();
        state.waiting[self.class as usize].remove(&self.key);
        if granted.try_recv().is_ok() {
            self.lane.release(&mut state, self.class);
        }
    }
}

/// The right to keep a thread busy, until this is dropped.
#[derive(Debug)]
pub(super) struct Slot {
    lane: Arc<Lane>,
    class: Class,
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.lane.release(&mut self.lane.state(), self.class);
    }
}

#[cfg(test)]
mod tests {
    use super::Class::{BatchItem, Call};
    use super::*;

    #[tokio::test]
    async fn a_full_line_turns_away_its_highest_rank() {
        let lane = Lane::new(1, 2);
        let running = lane.join(Call, 0).slot().await;
        let [mut hard, mut medium, mut easy] = [30, 20, 10].map(|rank| lane.join(Call, rank));
        assert!(hard.slot().await.is_none());

        drop(running);
        let running = easy.slot().await;
        assert_eq!((lane.running(Call), lane.waiting(Call)), (1, 1));
        drop(running);
        assert!(medium.slot().await.is_some());
    }

    #[tokio::test]
    async fn one_who_leaves_gives_back_a_slot_that_was_granted_meanwhile() {
        let lane = Lane::new(1, 2);
        let [granted, waiting, mut last] = [0; 3].map(|rank| lane.join(Call, rank));
        drop(waiting);
        drop(granted);
        drop(last.slot().await.unwrap());
        assert_eq!((lane.running(Call), lane.waiting(Call)), (0, 0));
    }

    #[test]
    fn calls_and_batches_share_the_slots() {
        let lane = Lane::new(4, 10);
        let mut items: Vec<_> = (0..10).map(|_| lane.join(BatchItem, 0)).collect();
        let _calls = [0; 5].map(|rank| lane.join(Call, rank));
        assert_eq!((lane.running(Call), lane.running(BatchItem)), (1, 4));
        items.drain(..4);
        assert_eq!((lane.running(Call), lane.running(BatchItem)), (2, 2));
    }
}
