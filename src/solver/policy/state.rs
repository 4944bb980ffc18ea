//! All that the policy knows of a call. Times count from the call's start.

use std::time::Duration;

use crate::budget::Limit;
use crate::proof::Forecast;
use crate::puzzle::{Form, Instance};

/// A board is lightly scrambled if its Manhattan distance is at most this, and at most its number of cells.
const LIGHT_DISTANCE: usize = 1000;
/// Above this Manhattan distance a proof is out of reach, unless the board is only lightly scrambled.
const HOPELESS_DISTANCE: usize = 150;
/// A pattern with no more different boards than this is nearly always proven, at any size.
const FEW_BOARDS: f64 = 1e9;

#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct CallState {
    /// `None` if nothing but a proof is an answer.
    pub prospect: Option<Prospect>,
    /// Whether the beam search may help a proof.
    pub may_shorten: bool,
    /// Whether a sample may choose the end to search from.
    pub may_sample: bool,
    /// Whether it hands its long iteration over to others.
    pub is_planning: bool,
    /// For a part of a planned proof, the time that it should take.
    pub expected: Option<Duration>,
    /// For such a part, the bound of the unit at hand.
    pub unit_bound: Option<usize>,
    pub limit: Duration,
    pub now: Duration,
    /// Whether the call was stopped or others wait, so that it should end as soon as it has an answer.
    pub is_hurried: bool,

    /// The stage, and when it ends.
    pub stage: Option<(Stage, Duration)>,
    pub last: Last,
    pub best: Option<usize>,
    pub lower_bound: usize,
    /// The lower bound at which the beam search last ran.
    pub shortened_at: Option<usize>,
    /// The time that that run was given.
    pub last_shortening: Duration,
    /// The bound and the width of the last sample with the tables at hand.
    pub sampled: Option<(usize, usize)>,
    /// The bound for which the search at hand was tailored.
    pub tailored: Option<usize>,
    pub forecast: Forecast,
    pub in_iteration: Duration,

    pub has_tables: bool,
    /// Whether it may not search without them.
    pub needs_tables: bool,
    /// Whether the call began with the distance of every board.
    pub is_exact: bool,
    pub upgrade: Option<Upgrade>,
    /// The time spent searching with the tables at hand, and waiting for any.
    pub searched: Duration,
    pub waited: Duration,
}

impl CallState {
    /// A call that has just begun, needs a proof, and has no tables. Its lengths lie 2 apart.
    pub fn new(limit: Duration, lower_bound: usize) -> Self {
        Self {
            prospect: None,
            may_shorten: false,
            may_sample: false,
            is_planning: false,
            expected: None,
            unit_bound: None,
            limit,
            now: Duration::ZERO,
            is_hurried: false,
            stage: None,
            last: Last::Progress,
            best: None,
            lower_bound,
            shortened_at: None,
            last_shortening: Duration::ZERO,
            sampled: None,
            tailored: None,
            forecast: Forecast::new(lower_bound, 2),
            in_iteration: Duration::ZERO,
            has_tables: false,
            needs_tables: false,
            is_exact: false,
            upgrade: None,
            searched: Duration::ZERO,
            waited: Duration::ZERO,
        }
    }

    /// Forgets what was learnt with weaker tables.
    pub fn take_tables(&mut self, lower_bound: usize) {
        (self.has_tables, self.lower_bound, self.forecast) =
            (true, lower_bound, Forecast::new(lower_bound, self.forecast.step));
        (self.sampled, self.tailored) = (None, None);
        (self.searched, self.in_iteration) = (Duration::ZERO, Duration::ZERO);
        if self.last == Last::Paused(Limit::Memory) {
            self.last = Last::Progress;
        }
    }

    /// Why a call that has nothing left to try ends without its answer.
    pub fn limit_met(&self) -> Limit {
        match self.last {
            Last::Paused(limit) => limit,
            // Nothing else keeps small tables from being built.
            Last::Progress if self.needs_tables && !self.has_tables && self.upgrade.is_none() => {
                Limit::Memory
            }
            Last::Progress => Limit::Time,
        }
    }

    /// The share of a long proof that is done, and the time that it still needs.
    pub fn progress(&self) -> Option<(f64, Duration)> {
        let has_given_up = matches!(self.stage, Some((Stage::Shortening { .. }, _)));
        let whole = self.forecast.proof_of(self.sampled.and(self.best).filter(|_| !has_given_up)?);
        // A proof that has passed its estimate is not about to end.
        let left = whole.saturating_sub(self.in_iteration).max(self.in_iteration / 16);
        Some((self.now.div_duration_f64(self.now.saturating_add(left)), left))
    }
}

/// How likely a proof is, as far as a glance at the board tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) enum Prospect {
    Small,
    Light,
    Open,
    Hopeless,
}

impl Prospect {
    pub fn of(instance: &Instance, lower_bound: usize) -> Self {
        let (shape, distance) = match &instance.form {
            Form::Numbered(problem) => (problem.shape(), problem.manhattan()),
            Form::Pattern(pattern) if pattern.colouring().boards() <= FEW_BOARDS => return Self::Small,
            // A slide does about the work of two steps.
            Form::Pattern(pattern) => (pattern.shape(), lower_bound * instance.metric.reach().min(2)),
        };
        match (shape.cells(), distance) {
            _ if shape.is_small() => Self::Small,
            (cells, distance) if distance <= cells.min(LIGHT_DISTANCE) => Self::Light,
            (_, ..=HOPELESS_DISTANCE) => Self::Open,
            _ => Self::Hopeless,
        }
    }
}

/// The stages of a call, in order. One that needs a proof has only the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) enum Stage {
    /// A try at a proof, which settles easy boards of any size.
    FirstTry,
    /// A short solution, which tells how far the proof has to go.
    FirstAnswer,
    /// More proving for a lightly scrambled board, where the first answer can be far off.
    LightProof,
    /// A proof that the forecast says will fit. It is given up if it clearly will not.
    Attempt { is_last: bool },
    /// Shorter solutions. Unless it is the last, it keeps time for another attempt.
    Shortening { is_last: bool },
    /// Proving to the end. Even if it fails, it may raise the bound.
    Proof,
}

/// What the last action came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::solver) enum Last {
    /// A stage began, or the search ended an iteration.
    Progress,
    /// The action ran until this limit.
    Paused(Limit),
}

/// Better tables than the call has.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct Upgrade {
    /// About how long they take to fetch.
    pub cost: Duration,
    /// Roughly how many times faster they search.
    pub speed_up: u32,
    /// Whether they must be built, which needs the cores, and not only read.
    pub is_built: bool,
    /// How much longer searching without them is the better bet. `None` once they are on their way.
    pub unpaid: Option<Duration>,
}
