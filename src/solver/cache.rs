//! The tables in memory, and when better ones are worth fetching.
//!
//! Time spent searching without a better table counts toward its cost, and it is fetched once that is paid. So
//! one easy board never waits for a table, and many easy boards soon get one. Fetching runs on a thread of its
//! own, so that a cancelled call does not lose the work.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, io, panic, thread};

use foldhash::HashMap;
use parking_lot::{Condvar, Mutex};

use super::recipe::Recipe;
use crate::budget::{Budget, Limit, Reservation, Resources};
use crate::heuristic::AnyHeuristic;
use crate::puzzle::{Layout, Metric};
use crate::table::{TableId, TableSet, Tier};

/// How long a table that could not be had is left alone.
const RETRY_AFTER: Duration = Duration::from_secs(30);
/// What a long-lived solver searches before it loads a stored table.
const EAGER_PRICE: Duration = Duration::from_micros(100);
/// Calls with a shorter time limit do not pay toward building a catalog, or any busy server would.
const EXTRA_LIMIT: Duration = Duration::from_secs(60);
/// Callers can bring any number of goals with twins or free cells. These bound what is kept and begun for them.
const MAX_EVICTABLE: usize = 256;
const MAX_ACCOUNTS: usize = 1024;
const MAX_FETCHES: usize = 8;
const TINY_SLOTS: usize = (TableId::MAX_TINY_CELLS + 1) * TableId::MAX_TINY_CELLS;

/// Where tables outlive the process. It reports its own troubles, as the solver can do without it.
pub(crate) trait TableStore: fmt::Debug + Send + Sync {
    fn stored_bytes(&self, id: TableId) -> Option<u64>;

    fn load(&self, id: TableId) -> Option<TableSet>;

    fn load_or_build(&self, id: TableId, build: &dyn Fn() -> io::Result<TableSet>) -> io::Result<TableSet>;
}

pub(super) struct Resident {
    pub recipe: Recipe,
    pub bytes: usize,
    /// One for each layout that the tables serve, or the one of a pattern.
    heuristics: Vec<(Option<Layout>, AnyHeuristic)>,
    /// Large tables are the operator's choice, and lie outside the memory budget.
    _memory: Option<Reservation>,
}

impl Resident {
    #[inline]
    pub fn heuristic(&self, layout: Option<Layout>) -> &AnyHeuristic {
        let served = self.heuristics.iter().find(|(served, _)| *served == layout);
        &served.expect("tables are found by a layout that they serve").1
    }
}

/// Better tables than a search has now.
#[derive(Clone, Debug)]
pub(super) struct Offer {
    pub recipe: Recipe,
    /// About how long they take to fetch.
    pub cost: Duration,
    pub is_built: bool,
    /// How much longer searching without them is the better bet. `None` once they are on their way.
    pub unpaid: Option<Duration>,
}

#[derive(Default)]
struct Holdings {
    /// Each with the number of its last use.
    residents: HashMap<Recipe, (Arc<Resident>, u64)>,
    uses: u64,
    accounts: HashMap<Recipe, Account>,
}

#[derive(Default)]
struct Account {
    paid: Duration,
    fetching_since: Option<Instant>,
    failed_at: Option<Instant>,
}

impl Account {
    fn has_just_failed(&self) -> bool {
        self.failed_at.is_some_and(|failed| failed.elapsed() <= RETRY_AFTER)
    }
}

pub(super) struct TableCache {
    resources: Arc<Resources>,
    store: Option<Arc<dyn TableStore>>,
    long_lived: bool,
    /// Tiny tables stay for good, and are found without a lock: their searches take a microsecond.
    tiny: [[OnceLock<Arc<Resident>>; TINY_SLOTS]; Metric::ALL.len()],
    state: Mutex<Holdings>,
    fetched: Condvar,
    /// Small tables are built one at a time, and so are catalogs, which bounds the threads and memory that requests can set to work.
    building: [Mutex<()>; 2],
}

impl TableCache {
    pub fn new(resources: Arc<Resources>, store: Option<Arc<dyn TableStore>>, long_lived: bool) -> Arc<Self> {
        let tiny = Metric::ALL.map(|_| [const { OnceLock::new() }; TINY_SLOTS]);
        Arc::new(Self {
            resources,
            store,
            long_lived,
            tiny,
            state: Mutex::default(),
            fetched: Condvar::new(),
            building: Default::default(),
        })
    }

    #[inline]
    pub fn tiny(&self, layout: Layout, metric: Metric) -> Option<&Arc<Resident>> {
        self.tiny_slot(layout, metric)?.get()
    }

    /// Among shapes in normal form that are not lines, no two of these have the same number of cells.
    fn tiny_slot(
        &self,
        Layout { shape, blank_home }: Layout,
        metric: Metric,
    ) -> Option<&OnceLock<Arc<Resident>>> {
        self.tiny[metric as usize]
            .get(shape.cells() * TableId::MAX_TINY_CELLS + blank_home)
            .filter(|_| !shape.is_line())
    }

    /// The last of these tables that is in memory.
    pub fn resident(&self, recipes: &[Recipe]) -> Option<Arc<Resident>> {
        let mut state = self.state.lock();
        let (now, best) = (state.next_use(), recipes.iter().rfind(|it| state.residents.contains_key(it))?);
        let (resident, last_used) = state.residents.get_mut(best)?;
        *last_used = now;
        Some(Arc::clone(resident))
    }

    pub fn residents(&self) -> Vec<Arc<Resident>> {
        let mut residents: Vec<_> =
            self.state.lock().residents.values().map(|(resident, _)| Arc::clone(resident)).collect();
        residents.sort_by(|a, b| a.recipe.cmp(&b.recipe));
        residents
    }

    /// Of `recipes`, the tables that can be had soonest by a call with this time `limit`. On a tie, the last.
    pub fn offer<'r>(
        &self,
        recipes: impl DoubleEndedIterator<Item = &'r Recipe>,
        limit: Duration,
    ) -> Option<Offer> {
        let offer = |recipe: &Recipe| {
            let (tier, build_time) = (recipe.tier(), recipe.build_time(self.resources.cores.total()));
            if tier == Tier::Extra && recipe.build_bytes() > self.allowance() {
                return None;
            }
            let stored = recipe.id().filter(|id| id.is_stored()).zip(self.store.as_ref());
            let load_cost = stored.and_then(|(id, store)| Some(id.load_cost(store.stored_bytes(id)?)));
            let (cost, price) = match load_cost {
                Some(cost) if self.long_lived && tier <= Tier::Large => (cost, EAGER_PRICE),
                Some(cost) => (cost, cost),
                None if tier.is_automatic() && (!recipe.is_catalog() || limit >= EXTRA_LIMIT) => {
                    (build_time, build_time)
                }
                None => return None,
            };
            let mut state = self.state.lock();
            let is_busy = recipe.id().is_none() && state.fetches() >= MAX_FETCHES;
            let account = Some(state.account(recipe))
                .filter(|it| !it.has_just_failed() && (!is_busy || it.fetching_since.is_some()))?;
            let unpaid = account.fetching_since.is_none().then(|| price.saturating_sub(account.paid));
            // Tables that are overdue may take as long again.
            let due = cost.max(account.fetching_since.map_or(Duration::ZERO, |since| since.elapsed()));
            Some((
                unpaid.unwrap_or_default() + due,
                Offer { recipe: recipe.clone(), cost, is_built: load_cost.is_none(), unpaid },
            ))
        };
        recipes.rev().filter_map(offer).min_by_key(|&(due, _)| due).map(|(_, offer)| offer)
    }

    /// Searches need the rest of the memory.
    fn allowance(&self) -> usize {
        self.resources.memory.capacity() / 4
    }

    pub fn is_stored(&self, id: TableId) -> bool {
        self.store.as_ref().is_some_and(|store| store.stored_bytes(id).is_some())
    }

    /// Counts time that was spent for want of the tables on offer, and fetches them once they are paid for.
    pub fn pay(self: &Arc<Self>, offer: &Offer, time: Duration) {
        self.state.lock().account(&offer.recipe).paid += time;
        if offer.unpaid.is_some_and(|unpaid| time >= unpaid) {
            self.fetch(&offer.recipe);
        }
    }

    /// Waits within `budget` until a fetch has succeeded or failed.
    pub fn wait_for(&self, recipe: &Recipe, budget: Budget) -> Result<(), Limit> {
        self.resources.cores.rest(|| {
            let mut state = self.state.lock();
            while state.accounts.get(recipe).is_some_and(|account| account.fetching_since.is_some()) {
                budget.check_without_waiting()?;
                self.fetched.wait_for(&mut state, Duration::from_millis(1));
            }
            Ok(())
        })
    }

    /// Loads or builds tables of any tier on the calling thread.
    pub fn preload(&self, id: TableId, progress: &(dyn Fn(f64) + Sync)) -> io::Result<()> {
        if self.state.lock().holds(&id.into()) {
            return Ok(());
        }
        let build = || self.build(&id.into(), || TableSet::build(id, &self.resources.cores, progress));
        self.admit(match &self.store {
            Some(store) if id.is_stored() => store.load_or_build(id, &build),
            _ => build(),
        }?)
    }

    /// Has tables loaded or built in the background.
    pub fn fetch(self: &Arc<Self>, recipe: &Recipe) {
        let mut state = self.state.lock();
        if state.holds(recipe) {
            return;
        }
        let account = state.account(recipe);
        if account.fetching_since.is_some() || account.has_just_failed() {
            return;
        }
        let (cache, recipe) = (Arc::clone(self), recipe.clone());
        let fetch = move || {
            let fetched =
                panic::catch_unwind(panic::AssertUnwindSafe(|| cache.fetch_now(&recipe))).unwrap_or(false);
            let failed_at = (!fetched).then(Instant::now);
            *cache.state.lock().account(&recipe) = Account { failed_at, ..Account::default() };
            cache.fetched.notify_all();
        };
        match thread::Builder::new().name("tables".into()).spawn(fetch) {
            Ok(_) => account.fetching_since = Some(Instant::now()),
            Err(_) => account.failed_at = Some(Instant::now()),
        }
    }

    /// Never builds a large table. Returns whether the tables are now in memory.
    pub fn fetch_now(&self, recipe: &Recipe) -> bool {
        if self.state.lock().holds(recipe) {
            return true;
        }
        let admitted = match recipe {
            &Recipe::Set(id) if id.tier().is_automatic() => self.preload(id, &|_| {}),
            &Recipe::Set(id) => match self.store.as_ref().and_then(|store| store.load(id)) {
                Some(tables) => self.admit(tables),
                None => return false,
            },
            Recipe::OnDemand(id) => {
                self.build(recipe, || id.build(&self.resources.cores)).and_then(|tables| {
                    self.house(
                        recipe.clone(),
                        tables.memory_bytes(),
                        vec![(None, AnyHeuristic::on_demand(tables))],
                    )
                })
            }
        };
        admitted.inspect_err(|error| tracing::warn!("going on without the {recipe}: {error}")).is_ok()
    }

    /// Runs `build` with the turn, the memory and the core that it needs.
    fn build<T>(&self, recipe: &Recipe, build: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        let is_automatic = recipe.tier().is_automatic();
        let _turn = (is_automatic && !recipe.is_quick())
            .then(|| self.building[usize::from(recipe.is_catalog())].lock());
        let _memory = is_automatic.then(|| self.reserve(recipe.build_bytes())).transpose()?;
        let _core = self.resources.cores.occupy();
        build()
    }

    pub fn admit(&self, tables: TableSet) -> io::Result<()> {
        let (id, tables) = (tables.header().id, Arc::new(tables));
        let served = Layout::all_normal(id.layout().shape).filter(|&layout| id.serves(layout));
        let heuristics =
            served.map(|layout| (Some(layout), AnyHeuristic::of_tables(Arc::clone(&tables), layout)));
        self.house(id.into(), tables.memory_bytes(), heuristics.collect())
    }

    fn house(
        &self,
        recipe: Recipe,
        bytes: usize,
        heuristics: Vec<(Option<Layout>, AnyHeuristic)>,
    ) -> io::Result<()> {
        let memory = recipe.tier().is_automatic().then(|| self.reserve(bytes)).transpose()?;
        let resident = Arc::new(Resident { recipe: recipe.clone(), bytes, heuristics, _memory: memory });
        if let Some(slot) = recipe.id().and_then(|id| self.tiny_slot(id.layout(), id.metric())) {
            slot.get_or_init(|| Arc::clone(&resident));
        }
        let mut state = self.state.lock();
        if !state.holds(&recipe) {
            let now = state.next_use();
            state.residents.retain(|old, _| !recipe.replaces(old));
            state.residents.insert(recipe.clone(), (resident, now));
        }
        while (state.evictable_bytes() > self.allowance() || state.evictable().count() > MAX_EVICTABLE)
            && state.evict(Some(&recipe))
        {}
        Ok(())
    }

    /// Reserves memory, if need be at the cost of the small tables that were used longest ago.
    fn reserve(&self, bytes: usize) -> io::Result<Reservation> {
        loop {
            match self.resources.memory.reserve_of_all(bytes) {
                Ok(reservation) => return Ok(reservation),
                Err(_) if self.evict_for(bytes) => {}
                Err(_) => {
                    return Err(io::Error::new(
                        io::ErrorKind::OutOfMemory,
                        "the memory limit leaves no room",
                    ));
                }
            }
        }
    }

    /// Drops one set of small tables, unless dropping them all would still leave no room for `bytes`.
    fn evict_for(&self, bytes: usize) -> bool {
        let (mut state, memory) = (self.state.lock(), &self.resources.memory);
        bytes + memory.used() <= memory.capacity() + state.evictable_bytes() && state.evict(None)
    }
}

impl Holdings {
    fn next_use(&mut self) -> u64 {
        self.uses += 1;
        self.uses
    }

    fn account(&mut self, recipe: &Recipe) -> &mut Account {
        if self.accounts.len() >= MAX_ACCOUNTS {
            self.accounts.retain(|recipe, account| recipe.id().is_some() || account.fetching_since.is_some());
        }
        self.accounts.entry(recipe.clone()).or_default()
    }

    fn fetches(&self) -> usize {
        self.accounts.values().filter(|account| account.fetching_since.is_some()).count()
    }

    /// Whether these tables, or better ones that stay as long, are in memory.
    fn holds(&self, recipe: &Recipe) -> bool {
        self.residents.keys().any(|held| held.replaces(recipe))
    }

    fn evictable(&self) -> impl Iterator<Item = &(Arc<Resident>, u64)> {
        self.residents.values().filter(|(resident, _)| resident.recipe.is_evictable())
    }

    fn evictable_bytes(&self) -> usize {
        self.evictable().map(|(resident, _)| resident.bytes).sum()
    }

    /// Drops the small tables that were used longest ago, if there are any but `keep`.
    fn evict(&mut self, keep: Option<&Recipe>) -> bool {
        let candidates = self.evictable().filter(|(resident, _)| Some(&resident.recipe) != keep);
        let oldest =
            candidates.min_by_key(|(_, last_used)| *last_used).map(|(resident, _)| resident.recipe.clone());
        oldest.is_some_and(|recipe| self.residents.remove(&recipe).is_some())
    }
}

impl fmt::Debug for TableCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableCache").field("store", &self.store).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Shape;

    #[test]
    fn the_small_tables_used_longest_ago_go_first() {
        let ids = TableId::all_of(Shape::new(3, 4).unwrap()).filter(|id| id.tier() == Tier::Small);
        let [a, b, c, d] = ids.collect::<Vec<_>>().try_into().unwrap();
        let build = |id| TableSet::build(id, &Resources::new(1, 0).cores, &|_| {}).unwrap();
        // Tables may hold a quarter of the memory, and so two and a half sets.
        let cache = TableCache::new(Arc::new(Resources::new(1, 10 * build(a).memory_bytes())), None, false);
        let after_admitting = |id| {
            cache.admit(build(id)).unwrap();
            cache.residents().iter().filter_map(|resident| resident.recipe.id()).collect::<Vec<_>>()
        };
        after_admitting(a);
        assert_eq!(after_admitting(b), [a, b]);
        cache.resident(&[a.into()]);
        assert_eq!(after_admitting(c), [a, c]);
        assert_eq!(after_admitting(d), [c, d]);
    }
}
