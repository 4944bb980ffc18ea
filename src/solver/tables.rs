//! The tables of one call: those that it holds, and the next better ones.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use super::cache::{Offer, Resident, TableCache};
use super::policy::Upgrade;
use crate::budget::{Budget, Limit};
use crate::heuristic::AnyHeuristic;
use crate::puzzle::Layout;
use crate::table::{TableId, Tier};

/// Roughly how many times faster tables search than linear conflict does.
fn strength(tier: Option<Tier>, layout: Layout) -> u32 {
    match tier {
        None => 1,
        Some(Tier::Small) => 300,
        Some(Tier::Large) => 9000,
        Some(Tier::Extra) => 36_000,
        Some(Tier::Huge) if layout.shape.cells() <= 16 => 18_000,
        Some(Tier::Huge) => 72_000,
    }
}

pub(super) struct Tables<'a> {
    /// `None` if the call can use no better tables than it has.
    cache: Option<&'a Arc<TableCache>>,
    layout: Layout,
    limit: Duration,
    held: Option<Cow<'a, Arc<Resident>>>,
    without: AnyHeuristic,
    offer: Option<Offer>,
    /// Time spent searching that has not yet been counted toward the offer.
    owed: Duration,
}

impl<'a> Tables<'a> {
    #[inline]
    pub fn new(cache: Option<&'a Arc<TableCache>>, layout: Layout, limit: Duration) -> Self {
        let held = cache.and_then(|cache| cache.tiny(layout)).map(Cow::Borrowed);
        let cache = cache.filter(|_| held.is_none() && layout.shape.cells() <= TableId::MAX_CELLS);
        let without = AnyHeuristic::LinearConflict(layout);
        let mut tables = Self { cache, layout, limit, held, without, offer: None, owed: Duration::ZERO };
        tables.refresh();
        tables
    }

    pub fn heuristic(&self) -> &AnyHeuristic {
        self.held.as_ref().map_or(&self.without, |held| held.heuristic(self.layout))
    }

    pub fn upgrade(&self) -> Option<Upgrade> {
        let Offer { id, cost, is_built, unpaid } = self.offer?;
        let speed_up = strength(Some(id.tier()), self.layout) / strength(self.tier(), self.layout);
        Some(Upgrade {
            cost,
            speed_up,
            is_built,
            unpaid: unpaid.map(|unpaid| unpaid.saturating_sub(self.owed)),
        })
    }

    /// The memory that the next better tables need, if they must be built.
    pub fn bytes_to_build(&self) -> usize {
        self.offer.filter(|offer| offer.is_built).map_or(0, |offer| offer.id.build_bytes())
    }

    pub fn tier(&self) -> Option<Tier> {
        self.held.as_ref().map(|held| held.id.tier())
    }

    pub fn count_search(&mut self, time: Duration) {
        self.owed += time;
    }

    /// Takes the best tables in memory. Returns whether they are new.
    #[inline]
    pub fn refresh(&mut self) -> bool {
        let Some(cache) = self.cache else { return false };
        self.pay();
        let better = cache.resident(self.layout).filter(|resident| Some(resident.id.tier()) > self.tier());
        let is_new = better.is_some();
        self.held = better.map(Cow::Owned).or(self.held.take());
        self.offer = if self.heuristic().is_exact() {
            None
        } else {
            cache.offer(self.layout, self.tier(), self.limit)
        };
        is_new
    }

    pub fn fetch(&self) {
        self.cache.zip(self.offer).inspect(|(cache, offer)| cache.fetch(offer.id));
    }

    /// Waits until the tables that are on their way have come, or failed to.
    pub fn wait(&self, budget: Budget) -> Result<(), Limit> {
        self.cache.zip(self.offer).map_or(Ok(()), |(cache, offer)| cache.wait_for(offer.id, budget))
    }

    fn pay(&mut self) {
        let time = std::mem::take(&mut self.owed);
        self.cache.zip(self.offer).inspect(|(cache, offer)| cache.pay(*offer, time));
    }
}

impl Drop for Tables<'_> {
    fn drop(&mut self) {
        self.pay();
    }
}
