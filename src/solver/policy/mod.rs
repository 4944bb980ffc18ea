//! How a call spends its time. This reads no clock and runs no search: the driver does what it says.

mod state;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(super) use state::{CallState, Last, Prospect, Stage, Upgrade};

use crate::budget::Limit;

/// A part of the time that is left.
struct Share {
    percent: u32,
    at_most: Duration,
}

/// The default time limits.
pub(super) const TIME_TO_PROVE: Duration = Duration::from_secs(10);
pub(super) const TIME_TO_SHORTEN: Duration = Duration::from_secs(1);
/// While the caller's own solution is the best, it gets one such part of each spell of shortening.
pub(super) const KNOWN_SHORTENING_PARTS: u32 = 4;
pub(super) const UNLIMITED_KNOWN_SHORTENING: Duration = Duration::from_secs(1);
/// A solution is built row by row beside the caller's only if that is over this many times the bound.
pub(super) const CONSTRUCTION_MAY_WIN: usize = 2;

const FIRST_TRY_IF_SMALL: Share = Share { percent: 60, at_most: Duration::from_secs(2) };
const FIRST_TRY: Share = Share { percent: 3, at_most: Duration::from_millis(50) };
const FIRST_TRY_IF_HOPELESS: Share = Share { percent: 1, at_most: Duration::from_millis(2) };
const FIRST_ANSWER_IF_SMALL: Share = Share { percent: 100, at_most: Duration::from_millis(30) };
const FIRST_ANSWER: Share = Share { percent: 5, at_most: Duration::from_millis(30) };
const FIRST_ANSWER_IF_HOPELESS: Share = Share { percent: 0, at_most: Duration::ZERO };
const LIGHT_PROOF: Share = Share { percent: 33, at_most: Duration::MAX };
const ATTEMPT: Share = Share { percent: 75, at_most: Duration::MAX };
const SHORTENING_BEFORE_AN_ATTEMPT: Share = Share { percent: 20, at_most: Duration::MAX };

/// Shares of a call with no limit are taken of this: longer than anyone waits, and short enough to add up.
const AGES: Duration = Duration::from_secs(1 << 30);
/// What an answer still needs after the search: it is turned back, and replayed.
const REPLAY_TIME_PER_MOVE: Duration = Duration::from_nanos(3);
/// Time is kept for an attempt if a solution shorter by this many steps of length would bring the proof within reach.
const HOPED_SHORTENING: usize = 2;
/// An attempt is given up when its forecast is this many times the time that it has.
const GIVE_UP_FACTOR: u32 = 3;
/// The last iteration mostly ends within one such part of its tree.
const LAST_ITERATION_PARTS: u32 = 3;
/// Before an iteration this long, the beam search gets one part in `SHORTENING_PARTS` of its time. A solution as
/// short as the bound makes the last and longest iteration needless.
const LONG_ITERATION: Duration = Duration::from_millis(40);
const SHORTENING_PARTS: u32 = 16;
/// Before an iteration that may be skipped it gets more, as skipping is dear if a shorter solution exists.
const SHORTENING_PARTS_BEFORE_A_SKIP: u32 = 4;
/// Then a sample chooses the end to search from. It looks no further than so many iterations ahead.
const SAMPLED_AHEAD: usize = 4;
/// It is a node wide for each `TIME_PER_WIDTH` of the proof, and takes at most one such part of the proof's time.
const TIME_PER_WIDTH: Duration = Duration::from_millis(15);
const SAMPLE_WIDTHS: (usize, usize) = (32, 1024);
const SAMPLING_PARTS: u32 = 4;
/// It is taken again when it can be this many times wider.
const RESAMPLING_FACTOR: usize = 3;
/// Tailoring takes about a tenth of a second and saves a third of the search, so it pays from here on.
const TAILORED_SEARCH: Duration = Duration::from_millis(400);
/// A long search pauses this often, to tell of its progress.
const LONGEST_STEP: Duration = Duration::from_secs(1);
/// A plan is made once an iteration would take this long. Its solution is all that its parts have to beat, so the
/// beam search first gets one such part of the proof's time, within these limits.
const PLANNED_ITERATION: Duration = Duration::from_millis(500);
const PLANNING_PARTS: u32 = 200;
const PLANNING_GROWTH: u32 = 3;
const PLANNING_TIME: (Duration, Duration) = (Duration::from_millis(1500), Duration::from_secs(20));
/// While tables are on their way, a search looks for them after each such part of their cost.
const FETCH_PARTS: u32 = 16;
const SHORTEST_LOOK: Duration = Duration::from_micros(500);
/// A call waits at most this many times the cost of its first tables, and at most half of its limit.
const PATIENCE: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Begin {
        stage: Stage,
        until: Duration,
    },
    /// Takes a step of the proof.
    Search {
        bound: usize,
        until: Duration,
    },
    /// Finds a first solution whatever the time, and then shorter ones.
    Shorten {
        until: Duration,
    },
    /// Estimates the tree of `bound` from both ends.
    Sample {
        bound: usize,
        width: usize,
        until: Duration,
    },
    /// Chooses the partitions that suit the tree of `bound`.
    Tailor {
        bound: usize,
        until: Duration,
    },
    /// Sends for the better tables.
    Fetch,
    Wait {
        until: Duration,
    },
    /// The rest of the proof is for a plan.
    HandOver,
    Finish,
}

/// The next action of a call that does not have its whole answer yet.
pub(super) fn choose(state: &CallState) -> Action {
    if state.is_exact && state.stage.is_none() && state.last == Last::Progress {
        // This takes a microsecond, and weighing it up would add a tenth.
        return Action::Search { bound: state.lower_bound, until: state.limit };
    }
    if state.needs_tables && !state.has_tables {
        return match state.upgrade.filter(|_| state.last == Last::Progress && state.now <= state.limit) {
            Some(Upgrade { unpaid: Some(_), .. }) => Action::Fetch,
            Some(_) => Action::Wait { until: state.limit },
            None => Action::Finish,
        };
    }
    let action = state.stage.and_then(|(stage, ends)| state.go_on(stage, ends));
    let begin = || state.next_stage().map(|(stage, until)| Action::Begin { stage, until });
    action.or_else(begin).unwrap_or(Action::Finish)
}

impl Stage {
    /// Whether it only betters an answer that the caller would accept, and so yields when others wait.
    pub fn is_optional(self, prospect: Option<Prospect>) -> bool {
        prospect.is_some() && !matches!(self, Self::FirstTry | Self::FirstAnswer)
    }
}

impl CallState {
    fn next_stage(&self) -> Option<(Stage, Duration)> {
        use {Prospect::*, Stage::*};
        let stage = self.stage.map(|(stage, _)| stage);
        let Some(prospect) = self.prospect else { return stage.is_none().then_some((Proof, self.limit)) };
        let attempt = |is_last| self.is_within_reach(0).then_some((Attempt { is_last }, self.after(ATTEMPT)));
        let last_shortening = (Shortening { is_last: true }, self.end());
        let shortening = || match self.hoped_proof_time(HOPED_SHORTENING * self.forecast.step) < self.left() {
            true => (Shortening { is_last: false }, self.after(SHORTENING_BEFORE_AN_ATTEMPT)),
            false => last_shortening,
        };
        Some(match (stage, prospect) {
            (None, Small) => (FirstTry, self.after(FIRST_TRY_IF_SMALL)),
            (None, Light | Open) => (FirstTry, self.after(FIRST_TRY)),
            (None, Hopeless) => (FirstTry, self.after(FIRST_TRY_IF_HOPELESS)),
            (Some(FirstTry), Small) => (FirstAnswer, self.after(FIRST_ANSWER_IF_SMALL)),
            (Some(FirstTry), Light | Open) => (FirstAnswer, self.after(FIRST_ANSWER)),
            (Some(FirstTry), Hopeless) => (FirstAnswer, self.after(FIRST_ANSWER_IF_HOPELESS)),
            _ if self.is_hurried || self.left().is_zero() => return None,
            // On a small board the beam has found by now nearly all that it will.
            (Some(FirstAnswer), Small) => (Proof, self.end()),
            (Some(FirstAnswer), Light) => (LightProof, self.after(LIGHT_PROOF)),
            (Some(FirstAnswer | LightProof), _) => attempt(false).unwrap_or_else(shortening),
            (Some(Attempt { is_last: false }), _) => shortening(),
            (Some(Shortening { is_last: false }), _) => attempt(true).unwrap_or(last_shortening),
            (Some(Attempt { is_last: true }), _) => last_shortening,
            (Some(Shortening { is_last: true }), Hopeless) | (Some(Proof), _) => return None,
            (Some(Shortening { is_last: true }), _) => (Proof, self.end()),
        })
    }

    /// The next action of `stage`, unless that is over.
    fn go_on(&self, stage: Stage, ends: Duration) -> Option<Action> {
        let left = ends.saturating_sub(self.now);
        let in_reach = self.upgrade.filter(|upgrade| upgrade.cost < left);
        match (stage, self.last) {
            (Stage::FirstAnswer | Stage::Shortening { .. }, Last::Paused(_)) => None,
            (Stage::Shortening { is_last: false }, _) if self.should_fetch(in_reach) => Some(Action::Fetch),
            (Stage::FirstAnswer | Stage::Shortening { .. }, _) => Some(Action::Shorten { until: ends }),
            // With better tables, a best-first search needs far less memory.
            (_, Last::Paused(Limit::Memory)) => in_reach.map(|upgrade| match upgrade.unpaid {
                Some(_) => Action::Fetch,
                None => Action::Wait { until: ends },
            }),
            (_, Last::Paused(limit)) if limit != Limit::Time || left.is_zero() => None,
            _ if self.should_fetch(in_reach) => Some(Action::Fetch),
            (Stage::Attempt { .. }, _) if self.proof_time(0) / GIVE_UP_FACTOR > left => None,
            _ => Some(self.prove(ends, in_reach)),
        }
    }

    fn should_fetch(&self, in_reach: Option<Upgrade>) -> bool {
        in_reach.is_some_and(|upgrade| upgrade.unpaid.is_some() && self.is_outgrown(upgrade))
    }

    /// Tables that could not arrive in time are only paid toward, for the sake of later calls.
    fn prove(&self, ends: Duration, in_reach: Option<Upgrade>) -> Action {
        let within = |time: Duration| ends.min(self.now.saturating_add(time));
        let is_outgrown = in_reach.is_some_and(|upgrade| self.is_outgrown(upgrade));
        if let Some(time) = in_reach.and_then(|upgrade| self.time_to_wait(upgrade, is_outgrown)) {
            return Action::Wait { until: within(time.min(LONGEST_STEP)) };
        }
        // Whatever the time, so that a unit's nodes depend only on its bound and the tables.
        if let Some(bound) = self.unit_bound.filter(|&bound| self.tailored != Some(bound)) {
            return Action::Tailor { bound, until: ends };
        }
        let iteration = self.next_iteration();
        let is_long = iteration.min(ends.saturating_sub(self.now)) > LONG_ITERATION;
        if is_long
            && !is_outgrown
            && let Some(action) = self.prepare(iteration.min(self.left()), within)
        {
            return action;
        }
        let step = match self.upgrade {
            Some(Upgrade { cost, unpaid: None, .. }) => SHORTEST_LOOK.max(cost / FETCH_PARTS),
            Some(Upgrade { unpaid: Some(unpaid), .. }) if in_reach.is_some() => unpaid,
            _ => LONGEST_STEP,
        };
        // An iteration may prove long though the forecast did not say so.
        let longest = if is_long { LONGEST_STEP } else { LONG_ITERATION };
        Action::Search { bound: self.next_bound(), until: within(step.min(longest)) }
    }

    /// A search only slows the building of its tables. Waiting cannot make the answer worse if there is no deadline or the
    /// work is kept, and is the better bet if there are no tables yet.
    fn time_to_wait(&self, upgrade: Upgrade, is_outgrown: bool) -> Option<Duration> {
        let is_worth_it =
            !self.has_tables || self.expected.is_some() || (upgrade.is_built && self.left() == AGES);
        let is_due = upgrade.unpaid.is_none() && (is_outgrown || self.searched >= upgrade.cost / FETCH_PARTS);
        let patience = (upgrade.cost * PATIENCE).min(self.limit / 2).saturating_sub(self.waited);
        (is_worth_it && is_due && !patience.is_zero()).then_some(patience)
    }

    /// What is still to do before a long iteration.
    fn prepare(&self, iteration: Duration, within: impl Fn(Duration) -> Duration) -> Option<Action> {
        if self.is_due_to_shorten() {
            let parts = if self.may_skip() { SHORTENING_PARTS_BEFORE_A_SKIP } else { SHORTENING_PARTS };
            return Some(Action::Shorten { until: within(iteration / parts) });
        }
        let bound = (self.best?.checked_sub(self.forecast.step)?)
            .min(self.lower_bound + SAMPLED_AHEAD * self.forecast.step);
        // The best solution may be too long, so only the next iteration but one is counted on.
        let proof = self
            .forecast
            .iteration(bound.min(self.lower_bound + self.forecast.step))
            .max(iteration)
            .min(self.left());
        let width = (proof.div_duration_f64(TIME_PER_WIDTH) as usize).clamp(SAMPLE_WIDTHS.0, SAMPLE_WIDTHS.1);
        let is_sampled =
            self.sampled.is_some_and(|last| last.0 == bound && width < RESAMPLING_FACTOR * last.1);
        if self.may_sample && !is_sampled && bound >= self.lower_bound {
            return Some(Action::Sample { bound, width, until: within(proof / SAMPLING_PARTS) });
        }
        if is_sampled && self.tailored != Some(bound) && within(proof) > self.now + TAILORED_SEARCH {
            return Some(Action::Tailor { bound, until: within(proof) });
        }
        if !self.is_planning || iteration < PLANNED_ITERATION {
            return None;
        }
        let time = self.planning_time();
        Some(if self.last_shortening < time / 2 {
            // In growing rounds, since each shorter solution leaves less to prove.
            Action::Shorten {
                until: within((PLANNING_GROWTH * self.last_shortening).clamp(PLANNING_TIME.0, time)),
            }
        } else {
            Action::HandOver
        })
    }

    fn planning_time(&self) -> Duration {
        (self.proof_time(0) / PLANNING_PARTS).clamp(PLANNING_TIME.0, PLANNING_TIME.1)
    }

    fn is_due_to_shorten(&self) -> bool {
        self.may_shorten && self.shortened_at != Some(self.lower_bound)
    }

    /// Once the beam search has had its try, its best is most likely shortest. Then only the iteration just below it
    /// is needed, and the one before that is skipped.
    fn next_bound(&self) -> usize {
        let skips = self.shortened_at == Some(self.lower_bound) && self.may_skip();
        self.lower_bound + if skips { self.forecast.step } else { 0 }
    }

    /// A proof that may not end in time is better off with a higher bound.
    fn may_skip(&self) -> bool {
        let is_sure_to_end = self.proof_time(0) < self.left() / GIVE_UP_FACTOR && !self.is_planning;
        is_sure_to_end && self.best == Some(self.lower_bound + 2 * self.forecast.step)
    }

    fn next_iteration(&self) -> Duration {
        self.forecast.iteration(self.lower_bound).max(self.in_iteration)
    }

    /// Whether the proof is clearly sooner done by fetching better tables.
    fn is_outgrown(&self, upgrade: Upgrade) -> bool {
        let unknown = || self.next_iteration() / LAST_ITERATION_PARTS;
        let mut time = self.best.map_or_else(unknown, |best| self.forecast.proof_of(best));
        if self.has_tables && upgrade.is_built {
            // That is dear, and the best solution may be too long. So the beam search goes first, and only the
            // next two iterations count.
            let sure = self.forecast.iteration(self.lower_bound + self.forecast.step);
            time = match self.is_due_to_shorten() {
                true => Duration::ZERO,
                // A plan stakes everything on its best solution anyway.
                false if self.is_planning && self.last_shortening >= self.planning_time() / 2 => time,
                false => time.min(sure),
            };
        }
        let time = self.expected.unwrap_or(time);
        time - time / upgrade.speed_up > upgrade.cost
    }

    fn is_within_reach(&self, shorter_by: usize) -> bool {
        self.proof_time(shorter_by) < self.left()
    }

    /// The time to prove a solution that is `shorter_by` so many moves than the best. A call that has tables
    /// does not count on better ones, which may be late.
    fn proof_time(&self, shorter_by: usize) -> Duration {
        Self { upgrade: self.upgrade.filter(|_| !self.has_tables), ..*self }.hoped_proof_time(shorter_by)
    }

    /// The same, if better tables come as they should.
    fn hoped_proof_time(&self, shorter_by: usize) -> Duration {
        let time =
            self.best.map_or(Duration::MAX, |best| self.forecast.proof_of(best.saturating_sub(shorter_by)));
        self.upgrade.map_or(time, |upgrade| time.min((time / upgrade.speed_up).saturating_add(upgrade.cost)))
    }

    /// The last moment to search.
    fn end(&self) -> Duration {
        self.limit.saturating_sub(REPLAY_TIME_PER_MOVE * self.best.unwrap_or(0) as u32)
    }

    fn left(&self) -> Duration {
        self.end().saturating_sub(self.now).min(AGES)
    }

    fn after(&self, share: Share) -> Duration {
        self.now + (self.left() * share.percent / 100).min(share.at_most)
    }
}
