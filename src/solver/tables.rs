//! The tables of one call: those that it holds, and the next better ones.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use super::cache::{Offer, Resident, TableCache};
use super::policy::Upgrade;
use super::recipe::Recipe;
use super::{Algorithm, Options};
use crate::budget::{Budget, Limit};
use crate::heuristic::AnyHeuristic;
use crate::puzzle::{Instance, Layout, Problem};
use crate::table::Tier;

pub(super) struct Tables<'a> {
    /// `None` if the call can use no better tables than it has.
    cache: Option<&'a Arc<TableCache>>,
    recipes: Vec<Recipe>,
    /// A pattern has none.
    layout: Option<Layout>,
    limit: Duration,
    held: Held<'a>,
    offer: Option<Offer>,
    /// Time spent searching that has not yet been counted toward the offer.
    owed: Duration,
}

enum Held<'a> {
    Tables(Cow<'a, Arc<Resident>>),
    None(AnyHeuristic),
}

impl<'a> Tables<'a> {
    #[inline]
    pub fn new(cache: &'a Arc<TableCache>, instance: &Instance, options: &Options) -> Self {
        let (limit, is_named) = (options.time_limit_for(instance.shape()), options.names_tables());
        let is_informed = options.algorithm != Algorithm::Bfs && (is_named || !options.is_textbook());
        let cache = is_informed.then_some(cache);
        let layout = instance.numbered().map(Problem::layout);
        let tiny = cache.zip(layout).and_then(|(cache, layout)| cache.tiny(layout, instance.metric));
        let recipes = match cache.is_some() && tiny.is_none() {
            true if is_named => Recipe::small_for(instance).into_iter().collect(),
            true => Recipe::all_for(instance),
            false => Vec::new(),
        };
        let held = tiny.map_or_else(
            || Held::None(AnyHeuristic::without_tables(instance)),
            |tiny| Held::Tables(Cow::Borrowed(tiny)),
        );
        let cache = cache.filter(|_| !recipes.is_empty());
        let mut tables = Self { cache, recipes, layout, limit, held, offer: None, owed: Duration::ZERO };
        tables.refresh();
        tables
    }

    pub fn heuristic(&self) -> &AnyHeuristic {
        match &self.held {
            Held::Tables(held) => held.heuristic(self.layout),
            Held::None(heuristic) => heuristic,
        }
    }

    pub fn upgrade(&self) -> Option<Upgrade> {
        let &Offer { ref recipe, cost, is_built, unpaid } = self.offer.as_ref()?;
        let speed_up = recipe.strength() / self.recipe().map_or(1, Recipe::strength);
        Some(Upgrade {
            cost,
            speed_up,
            is_built,
            unpaid: unpaid.map(|unpaid| unpaid.saturating_sub(self.owed)),
        })
    }

    /// The memory that the next better tables need, if they must be built.
    pub fn bytes_to_build(&self) -> usize {
        self.offer.as_ref().filter(|offer| offer.is_built).map_or(0, |offer| offer.recipe.build_bytes())
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        if let Held::Tables(held) = &self.held { Some(&held.recipe) } else { None }
    }

    pub fn tier(&self) -> Option<Tier> {
        self.recipe().map(Recipe::tier)
    }

    pub fn count_search(&mut self, time: Duration) {
        self.owed += time;
    }

    /// Takes the best tables in memory. Returns whether they are new.
    #[inline]
    pub fn refresh(&mut self) -> bool {
        let Some(cache) = self.cache else { return false };
        self.pay();
        let better =
            cache.resident(&self.recipes).filter(|resident| Some(resident.recipe.tier()) > self.tier());
        let is_new = better.map(|better| self.held = Held::Tables(Cow::Owned(better))).is_some();
        let better = self.recipes.iter().filter(|recipe| Some(recipe.tier()) > self.tier());
        self.offer = if self.heuristic().is_exact() { None } else { cache.offer(better, self.limit) };
        is_new
    }

    pub fn fetch(&self) {
        self.cache.zip(self.offer.as_ref()).inspect(|(cache, offer)| cache.fetch(&offer.recipe));
    }

    /// Waits until the tables that are on their way have come, or failed to.
    pub fn wait(&self, budget: Budget) -> Result<(), Limit> {
        self.cache
            .zip(self.offer.as_ref())
            .map_or(Ok(()), |(cache, offer)| cache.wait_for(&offer.recipe, budget))
    }

    fn pay(&mut self) {
        let time = std::mem::take(&mut self.owed);
        self.cache.zip(self.offer.as_ref()).inspect(|(cache, offer)| cache.pay(offer, time));
    }
}

impl Drop for Tables<'_> {
    fn drop(&mut self) {
        self.pay();
    }
}
