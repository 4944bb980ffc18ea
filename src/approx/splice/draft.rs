//! A path that brings the blank home but may leave tiles astray, and the splices that better it.

use super::beam::GapBeam;
use super::gap::Gap;
use super::parity::{self, Partners};
use super::prices::Prices;
use super::regime::Regime;
use super::route::{Route, places};
use super::score::Score;
use super::search::rivals;
use super::spur::add_spur;
use crate::approx::Check;
use crate::budget::Limit;
use crate::puzzle::{Direction, Problem, Random, undone};

/// So many strays are few on a path of any length.
const ALWAYS_FEW: usize = 20;
/// From this progress on, the prices pay for a long way to a stray.
const LATE: f32 = 0.7;
/// Then each pass adds a spur for so many strays, and one more, up to a limit.
const STRAYS_PER_SPUR: usize = 8;
/// What a pass that changes nothing adds to the progress.
const HASTE: f32 = 0.01;
/// The beam starts at about twice its least width. It narrows once the strays are few, and widens for the last ones.
pub(super) const MAX_WIDENING: usize = 8;
/// Double swaps are tried from this price of parity on, so many at a time.
const DOUBLE_SWAP_PRICE: f32 = 3.0;
const DOUBLE_SWAPS: usize = 16;

pub(super) struct Draft<'a> {
    /// Between two splices, both its points are at the end of `behind`, and so it holds what the path leaves unsolved.
    gap: Gap<'a>,
    behind: Route,
    /// The rest of the path, from its last move.
    ahead: Vec<Direction>,
    /// Whether the path leads from the problem's goal to its start.
    is_reversed: bool,
    /// As they were when last needed.
    partners: Partners,
    /// Progress beyond the clock's, for the passes that changed nothing.
    haste: f32,
    /// The length and the strays when the path last turned round.
    last_turn: (usize, i32),
    least_width: usize,
    random: Random,
    regime: &'static Regime,
    pub beam: GapBeam<'a>,
}

impl<'a> Draft<'a> {
    /// Starts from any legal `moves`, and a straight way home after them.
    pub fn new(
        problem: &Problem,
        moves: &[Direction],
        score: &'a Score,
        regime: &'static Regime,
        width: usize,
        seed: u64,
    ) -> Self {
        let gap = Gap::new(problem, &score.shifts);
        let mut route = Route::new(gap.blank, Vec::new());
        moves.iter().for_each(|&direction| route.go(direction));
        route.go_to(gap.blank_home);
        let (behind, beam) = (Route::new(gap.blank, Vec::new()), GapBeam::new(score, MAX_WIDENING * width));
        let mut draft = Self {
            gap,
            behind,
            ahead: Vec::new(),
            is_reversed: false,
            haste: 0.0,
            last_turn: (0, 0),
            least_width: width,
            partners: Partners::default(),
            random: Random::new(seed),
            regime,
            beam,
        };
        draft.put_ahead(&route.moves);
        draft
    }

    pub fn len(&self) -> usize {
        self.behind.moves.len() + self.ahead.len()
    }

    pub fn is_solution(&self) -> bool {
        self.gap.debt.strays == 0
    }

    pub fn moves(&self) -> Vec<Direction> {
        let mut route = Route::new(self.gap.blank, self.behind.moves.clone());
        self.ahead.iter().rev().for_each(|&direction| route.go(direction));
        if self.is_reversed { undone(&route.moves) } else { route.moves }
    }

    /// Tries to better the next stretch of the path, and goes on. At the path's end it turns round.
    pub fn splice(&mut self, progress: f32, check: Check) -> Result<(), Limit> {
        let (progress, regime) = (progress + self.haste, self.regime);
        let has_few = progress > LATE
            || (self.gap.debt.strays as usize) < self.len() / regime.moves_per_stray + ALWAYS_FEW;
        let prices = Prices::new(regime, progress, has_few);
        let widening =
            if has_few { 1.0 } else { regime.widening.0 } + regime.widening.1 * progress * progress;
        self.beam.width = (self.least_width as f32 * widening.min(MAX_WIDENING as f32)) as usize;
        if prices.parity > DOUBLE_SWAP_PRICE && self.gap.has_stray_near(self.gap.blank) {
            self.swap_pair(&prices);
        }
        let longest = if self.is_at_tip() { 0 } else { 1 + self.random.below(regime.longest_stretch) };
        let stretch = self.next_stretch(longest);
        let passes_stray = places(self.gap.blank, &stretch).any(|place| self.gap.has_stray_near(place));
        let mut stride = (regime.stride * stretch.len() as f32) as usize;
        if passes_stray || !has_few || self.is_solution() || self.random.below(regime.idle_odds) == 0 {
            // A long way has only mended its strays as seen from its end, so the next stretch starts near that.
            stride = self.replace(&stretch, &prices, check)?.saturating_sub(stride).max(stride);
        }
        if self.ahead.is_empty() {
            let spurs = if progress > LATE {
                1 + self.gap.debt.strays as usize / STRAYS_PER_SPUR
            } else {
                usize::from(!has_few)
            };
            self.turn_round(spurs.min(regime.most_spurs));
            return check();
        }
        for direction in self.next_stretch(1 + stride) {
            self.ahead.pop();
            self.gap.slide_goal(direction);
            self.gap.slide(direction);
            self.behind.go(direction);
        }
        Ok(())
    }

    /// Puts the cheapest way that a search finds in the place of `stretch`, and gives its length.
    fn replace(&mut self, stretch: &[Direction], prices: &Prices, check: Check) -> Result<usize, Limit> {
        self.ahead.truncate(self.ahead.len() - stretch.len());
        stretch.iter().for_each(|&direction| self.gap.slide_goal(direction));
        let salt = self.random.below(1 << 31) as u32;
        let rivals =
            rivals(&mut self.gap, &mut self.beam, stretch, prices, self.regime.patience, salt, check);
        let best = self.cheapest(stretch, rivals.as_deref().unwrap_or_default(), prices);
        self.put_ahead(best);
        let length = best.len();
        rivals.map(|_| length)
    }

    /// Puts `moves`, which lead to the blank's home in the gap, before the rest of the path.
    fn put_ahead(&mut self, moves: &[Direction]) {
        self.ahead.extend(moves.iter().rev());
        moves.iter().rev().for_each(|direction| self.gap.slide_goal(direction.opposite()));
    }

    /// Whether the next move undoes the last, as at the end of a spur.
    fn is_at_tip(&self) -> bool {
        self.ahead.last().is_some_and(|next| self.behind.moves.last() == Some(&next.opposite()))
    }

    /// The next moves, but not past a tip.
    fn next_stretch(&self, longest: usize) -> Vec<Direction> {
        let mut last = None;
        let is_onward = |next: &Direction| last.replace(*next) != Some(next.opposite());
        self.ahead.iter().rev().copied().take(longest).take_while(is_onward).collect()
    }

    /// Of equals it takes a rival, so that the path keeps changing.
    fn cheapest<'m>(
        &mut self,
        own: &'m [Direction],
        rivals: &'m [Vec<Direction>],
        prices: &Prices,
    ) -> &'m [Direction] {
        let Self { gap, partners, .. } = self;
        let mut bill = |moves: &[Direction], partners: &Partners| {
            gap.after(moves, |gap| {
                (gap.debt, if prices.parity > 0.0 { partners.updated(gap) } else { Partners::default() })
            })
        };
        let (mut owed, mut best) = (None, (own.len() as f32 + 0.01, own));
        for rival in rivals.iter().filter(|&rival| rival != own) {
            let owed = *owed.get_or_insert_with(|| {
                let debt;
                (debt, *partners) = bill(own, partners);
                debt
            });
            let (debt, paired) = bill(rival, partners);
            let cost =
                rival.len() as f32 + prices.of_change(debt.since(owed), paired.steps() - partners.steps());
            if cost < best.0 {
                best = (cost, rival);
            }
        }
        best.1
    }

    /// Mends the parity of an odd cycle near the blank, and of its partner, if that is worth its moves.
    fn swap_pair(&mut self, prices: &Prices) {
        self.partners = self.partners.updated(&self.gap);
        let Some(ends) = self.partners.near(self.gap.blank, Gap::REACH + 1) else { return };
        let draw = |_| parity::double_swap(self.gap.shape, self.gap.blank, ends, &mut self.random);
        let loops: Vec<_> = (0..DOUBLE_SWAPS).map(draw).collect();
        let best = self.cheapest(&[], &loops, &prices.for_double_swaps(self.regime));
        self.put_ahead(best);
    }

    /// The next pass goes the other way, which is the first way of the reversed problem.
    fn turn_round(&mut self, spurs: usize) {
        let now = (self.len(), self.gap.debt.strays);
        if std::mem::replace(&mut self.last_turn, now) == now && self.haste < 1.0 {
            self.haste += HASTE;
        }
        self.gap.reverse();
        self.is_reversed ^= true;
        let mut path = undone(&std::mem::take(&mut self.behind.moves));
        for _ in 0..spurs {
            add_spur(&self.gap, &mut path, &mut self.random);
        }
        path.reverse();
        self.ahead = path;
    }
}
