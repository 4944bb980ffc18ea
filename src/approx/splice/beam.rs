//! A beam search across a gap. As in the flow, a state is only its latest moves, and all share one board.

use super::gap::{Debt, Gap};
use super::prices::Prices;
use super::score::Score;
use crate::approx::construct::Spot;
use crate::approx::flow::{Cutoff, Field, Steps, Trail, pull};
use crate::puzzle::Direction;

const HORIZON: usize = Steps::UNSETTLED as usize;
const REMEMBERED: usize = 1 << 12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State {
    trail: Steps,
    pub score: f32,
    /// The moves made, plus the price of the debt that they added.
    pub cost: f32,
    /// Equal for equal boards.
    pub hash: u32,
    pub blank: Spot,
    pub depth: u16,
}

impl State {
    #[inline(always)]
    fn child(&self, direction: Direction, tiles: &Field<Spot>, score: &Score, prices: &Prices) -> Self {
        let blank = self.blank.step(direction);
        let tile = tiles[blank];
        let (before, after) = (score.shifts.between(blank, tile), score.shifts.between(self.blank, tile));
        Self {
            trail: self.trail.then(direction.index() as u8),
            score: self.score + score.change(tiles, self.blank, direction, before),
            cost: self.cost + 1.0 + prices.roughly(Debt::of_change(before, after)),
            hash: self.hash.wrapping_add(hash_of_move(tile, self.blank, blank)),
            blank,
            depth: self.depth + 1,
        }
    }
}

pub(super) struct GapBeam<'a> {
    score: &'a Score,
    /// At most what it was made with.
    pub width: usize,
    /// In the order of a walk round their tree, so that the board has little way to go between them.
    states: Vec<State>,
    children: Vec<State>,
    ranks: Vec<f32>,
    cutoff: Cutoff,
    /// The hashes of recent states, to drop doubles.
    seen: Vec<u32>,
    settled: Vec<Direction>,
    /// The state that the gap's board shows.
    shown: State,
    pub expanded: u64,
}

impl<'a> GapBeam<'a> {
    pub fn bytes(width: usize) -> usize {
        4 * REMEMBERED + Self::room(width) * (2 * size_of::<State>() + size_of::<f32>())
    }

    /// The cutoff may keep an eighth more than the width, and a child is written before it is counted.
    fn room(width: usize) -> usize {
        4 * width + Cutoff::FEW
    }

    pub fn new(score: &'a Score, width: usize) -> Self {
        Self {
            score,
            width,
            states: Vec::new(),
            children: vec![State::default(); Self::room(width)],
            ranks: vec![0.0; Self::room(width)],
            cutoff: Cutoff::default(),
            seen: vec![0; REMEMBERED],
            settled: Vec::new(),
            shown: State::default(),
            expanded: 0,
        }
    }

    /// Until the beam [ends](Self::end), the gap is good for nothing else. `salt` decides ties.
    pub fn begin(&mut self, gap: &Gap, salt: u32) -> State {
        self.shown = State { blank: gap.blank, hash: salt, ..State::default() };
        self.settled.clear();
        self.states.clear();
        self.states.push(self.shown);
        self.shown
    }

    /// Leaves the gap as it was.
    pub fn end(&mut self, gap: &mut Gap) {
        let mut blank = self.shown.blank;
        for direction in self.path(&self.shown, HORIZON + 1).into_iter().rev() {
            let next = blank.step(direction.opposite());
            pull::<false>(&mut gap.tiles, &mut gap.places, next, blank);
            blank = next;
        }
        gap.tiles[blank] = blank;
    }

    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The moves to any state that the beam has had since it began.
    pub fn path_to(&self, state: &State) -> Vec<Direction> {
        self.path(state, HORIZON)
    }

    fn path(&self, state: &State, unsettled: usize) -> Vec<Direction> {
        let depth = usize::from(state.depth);
        let latest = (0..depth.min(unsettled) as u32).rev().map(|age| state.trail.code(age).into());
        let older = self.settled[..depth.saturating_sub(unsettled)].iter().copied();
        older.chain(latest.map(Direction::from_index)).collect()
    }

    /// Goes one move deeper, and gives the state with the lowest score. The board has at least two rows and columns.
    pub fn deepen(&mut self, gap: &mut Gap, prices: &Prices) -> State {
        let count = self.expand(gap, prices);
        let (best, limit) = self.cutoff.find(&self.ranks, count, self.width);
        let (best, mut kept) = (self.children[best], 0);
        let oldest = |state: &State| state.trail.code(HORIZON as u32);
        if usize::from(best.depth) > HORIZON {
            self.settled.push(Direction::from_index(oldest(&best).into()));
        }
        for index in 0..count {
            let child = self.children[index];
            self.children[kept] = child;
            kept += usize::from((self.ranks[index] <= limit) & (oldest(&child) == oldest(&best)));
        }
        let is_new = |state: &&State| {
            let key = state.hash.wrapping_add(state.depth.into());
            std::mem::replace(&mut self.seen[(key >> 16) as usize % REMEMBERED], key) != key
        };
        self.states.clear();
        self.states.extend(self.children[..kept].iter().filter(is_new).take(self.width + self.width / 4));
        if self.states.is_empty() {
            self.states.push(best);
        }
        best
    }

    fn expand(&mut self, gap: &mut Gap, prices: &Prices) -> usize {
        let (score, mut count, first) = (self.score, 0, self.states[0]);
        if first.depth > 0 {
            // The board must be as deep as the states. Any move will do, and the first state's is the likeliest to stay.
            let last = Direction::from_index(first.trail.code(0).into());
            let way = if gap.is_on_board(self.shown.blank.step(last)) { last } else { last.opposite() };
            let next = self.shown.blank.step(way);
            pull::<false>(&mut gap.tiles, &mut gap.places, next, self.shown.blank);
            self.shown = State { trail: self.shown.trail.then(way.index() as u8), blank: next, ..first };
        }
        for state in &self.states {
            self.shown.trail.lead::<false>(state.trail, &mut gap.tiles, &mut gap.places, self.shown.blank);
            self.shown = *state;
            let children = [
                state.child(Direction::Down, &gap.tiles, score, prices),
                state.child(Direction::Left, &gap.tiles, score, prices),
                state.child(Direction::Right, &gap.tiles, score, prices),
                state.child(Direction::Up, &gap.tiles, score, prices),
            ];
            let back = if state.depth == 0 { 4 } else { 3 - state.trail.code(0) };
            for (code, child) in (0..).zip(children) {
                // A little noise breaks ties.
                (self.children[count], self.ranks[count]) =
                    (child, child.score + (child.hash >> 16) as f32 / 4e6);
                count += usize::from((code != back) & gap.is_on_board(child.blank));
            }
        }
        self.expanded += self.states.len() as u64;
        count
    }
}

/// A board's hash is the sum of each tile's place times a number that looks random.
#[inline(always)]
fn hash_of_move(tile: Spot, to: Spot, from: Spot) -> u32 {
    let mixed = (tile.index() as u32).wrapping_mul(0x9E37_79B9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B).wrapping_mul(to.index().wrapping_sub(from.index()) as u32)
}
