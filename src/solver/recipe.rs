//! The tables that could serve a search, and what each costs.

use std::fmt;
use std::time::Duration;

use crate::puzzle::{Form, Instance, Shape};
use crate::table::{OnDemandId, TableId, Tier};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Recipe {
    /// For distinct tiles and a whole goal.
    Set(TableId),
    OnDemand(OnDemandId),
}

impl Recipe {
    /// From the weakest to the strongest.
    pub fn all_for(instance: &Instance) -> Vec<Self> {
        match &instance.form {
            Form::Numbered(problem) => {
                let id = |tier| TableId::in_metric(problem.layout(), tier, instance.metric);
                Tier::ALL.into_iter().filter_map(id).map(Self::Set).collect()
            }
            Form::Pattern(pattern) => OnDemandId::all_of(pattern.colouring(), instance.metric)
                .into_iter()
                .map(Self::OnDemand)
                .collect(),
        }
    }

    /// Those that a caller gets by asking for tables. They are never replaced, so that counts stay the same.
    pub fn small_for(instance: &Instance) -> Option<Self> {
        Self::all_for(instance).into_iter().find(|recipe| recipe.tier() == Tier::Small)
    }

    /// Its name among the tables that can have files.
    pub fn id(&self) -> Option<TableId> {
        match *self {
            Self::Set(id) => Some(id),
            Self::OnDemand(_) => None,
        }
    }

    pub fn tier(&self) -> Tier {
        match self {
            Self::Set(id) => id.tier(),
            Self::OnDemand(id) => id.tier,
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Set(id) => id.layout().shape,
            Self::OnDemand(id) => id.colouring.shape(),
        }
    }

    pub fn is_catalog(&self) -> bool {
        self.id().is_some_and(TableId::is_catalog)
    }

    /// Whether they make way for other tables when memory is short.
    pub fn is_evictable(&self) -> bool {
        self.tier().is_automatic() && !self.id().is_some_and(TableId::is_tiny)
    }

    /// Whether they are built so soon that they need not wait for their turn.
    pub fn is_quick(&self) -> bool {
        self.id().map_or(self.tier() == Tier::Small, TableId::is_tiny)
    }

    /// Whether `other` is needless beside these.
    pub fn replaces(&self, other: &Self) -> bool {
        match (self, other) {
            _ if other.tier() == Tier::Small => self == other,
            (Self::Set(id), Self::Set(other)) => id.replaces(*other),
            (Self::OnDemand(id), Self::OnDemand(other)) => {
                id.tier >= other.tier && id.metric == other.metric && id.colouring == other.colouring
            }
            _ => false,
        }
    }

    pub fn build_time(&self, threads: usize) -> Duration {
        match self {
            Self::Set(id) => id.build_time(threads),
            Self::OnDemand(id) => id.build_time(),
        }
    }

    pub fn build_bytes(&self) -> usize {
        match self {
            Self::Set(id) => id.build_bytes(),
            Self::OnDemand(id) => id.build_bytes(),
        }
    }

    /// Roughly how many times faster they search than no tables do.
    pub fn strength(&self) -> u32 {
        match self.tier() {
            Tier::Small => 300,
            Tier::Large => 9000,
            Tier::Extra if self.is_catalog() => 36_000,
            Tier::Extra => 6000,
            Tier::Huge if self.shape().cells() <= 16 => 18_000,
            Tier::Huge => 72_000,
        }
    }
}

impl From<TableId> for Recipe {
    fn from(id: TableId) -> Self {
        Self::Set(id)
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set(id) => id.fmt(f),
            Self::OnDemand(id) => id.fmt(f),
        }
    }
}
