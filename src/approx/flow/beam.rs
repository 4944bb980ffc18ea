//! A beam search whose states are only their latest moves.

use super::cursor::{Cursor, RecentMoves};
use super::cutoff::Cutoff;
use super::energy::Energy;
use super::field::Field;
use super::pressure::Pressure;
use super::stage::Placing;
use crate::approx::construct::{Region, Spot, WorkingBoard};
use crate::puzzle::Direction;
use crate::sys::with_best_instructions;

/// Thousands of stages in a row may need no move. If every child ran through them, a level would take
/// longer than a stop may.
const MAX_FINISHED_IN_LEVEL: usize = 50_000;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State {
    trail: RecentMoves,
    /// The energy, and rewards for finished stages, relative to the best state's.
    score: f32,
    pub blank: Spot,
    /// How many stages are finished. Their tiles move no more.
    pub stage: u16,
}

/// What ranks states, beside their energy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    /// The share of the pressure that counts.
    pub pressure: f32,
    /// The blank is drawn to this cell, by `drift` for each cell between them.
    pub waypoint: Spot,
    pub drift: f32,
    /// The cost of sharing the blank's cell with all other states. It keeps the beam varied.
    pub crowding: f32,
    /// The cost of each move that a state's stage still needs.
    pub guidance: f32,
    /// More guidance for the states that have finished the fewest stages.
    pub impatience: f32,
    /// The reward for finishing a stage.
    pub reward: f32,
    /// The share of the next stage's moves that is not held against a state that begins it.
    pub forgiveness: f32,
}

pub(super) struct Beam<'a> {
    pub cursor: Cursor,
    pub energy: Energy,
    pub pressure: Pressure,
    /// The cost of entering each cell, until the search is staged.
    pub tolls: Box<Field<f32>>,
    stages: &'a [Placing],
    /// How many stages may be finished before each cell closes, plus one. Zero for the wall.
    open_until: Box<Field<u16>>,
    /// In the order of a walk round their tree, so that each is near the last.
    states: Vec<State>,
    /// How many of `states` are in the beam. The rest is room to write in.
    live: usize,
    children: Vec<State>,
    ranks: Vec<f32>,
    crowds: Box<Field<u16>>,
    best: State,
    least_stage: u16,
    /// How many stages the newest children have finished, all together.
    finished_in_level: usize,
    cutoff: Cutoff,
    /// How many moves of the states' trails are not yet made on the grid.
    unsettled: u32,
}

impl<'a> Beam<'a> {
    /// An upper bound on the bytes that each unit of width takes.
    pub const BYTES_PER_STATE: usize = 8 * (2 * size_of::<State>() + size_of::<f32>());

    pub fn new(region: Region, stages: &'a [Placing], energy: Energy) -> Self {
        let mut open_until = Field::new();
        region.spots().for_each(|spot| open_until[spot] = u16::MAX);
        for (number, stage) in (1..).zip(stages) {
            stage.tiles.into_iter().for_each(|tile| open_until[tile] = number);
        }
        Self {
            cursor: Cursor::new(),
            energy,
            pressure: Pressure::new(),
            tolls: Field::new(),
            stages,
            open_until,
            states: vec![State::default()],
            live: 0,
            children: Vec::new(),
            ranks: Vec::new(),
            crowds: Field::new(),
            best: State::default(),
            least_stage: 0,
            finished_in_level: 0,
            cutoff: Cutoff::default(),
            unsettled: 0,
        }
    }

    pub fn best(&self) -> State {
        self.best
    }

    /// The fewest stages that any state has finished.
    pub fn least_stage(&self) -> usize {
        self.least_stage.into()
    }

    /// Starts from `grid` alone, where `stage` stages are finished.
    pub fn start(&mut self, grid: &WorkingBoard, region: Region, stage: usize) {
        self.cursor.load(grid, region);
        self.best = State { blank: grid.blank(), stage: stage as u16, ..State::default() };
        (self.states[0], self.live) = (self.best, 1);
        (self.least_stage, self.unsettled) = (self.best.stage, 0);
    }

    /// Makes the rest of the best state's moves on `grid`. The beam must then start again.
    pub fn settle(&mut self, grid: &mut WorkingBoard) {
        (0..std::mem::take(&mut self.unsettled)).rev().for_each(|age| grid.slide(self.best.trail.at(age)));
    }

    /// Goes one move deeper, keeps about `width` states, and makes on `grid` the move that this settles.
    /// Only a `STAGED` search finishes stages. Returns the number of states expanded.
    pub fn deepen<const STAGED: bool>(
        &mut self,
        grid: &mut WorkingBoard,
        width: usize,
        steering: &Steering,
    ) -> usize {
        let expanded = self.live;
        with_best_instructions(
            #[inline(always)]
            || {
                let count = self.expand::<STAGED>(steering);
                self.rank(count, steering);
                self.select(count, width);
                if STAGED {
                    let stages = self.states[..self.live].iter().map(|state| state.stage);
                    self.least_stage = stages.fold(u16::MAX, u16::min);
                }
                if self.unsettled == RecentMoves::UNSETTLED {
                    grid.slide(self.best.trail.at(RecentMoves::UNSETTLED));
                } else {
                    self.unsettled += 1;
                }
            },
        );
        expanded
    }

    /// Writes the children and the first part of their ranks, and returns their number.
    #[inline(always)]
    fn expand<const STAGED: bool>(&mut self, steering: &Steering) -> usize {
        let room = (3 * self.live + 1).max(Cutoff::FEW);
        if self.children.len() < room {
            self.states.resize(room, State::default());
            self.children.resize(room, State::default());
            self.ranks.resize(room, 0.0);
        }
        let mut count = 0;
        self.finished_in_level = 0;
        // Backward, because the cursor is still at the last level's far end.
        for index in (0..self.live).rev() {
            let state = self.states[index];
            self.cursor.visit::<STAGED>(state.trail);
            self.add_child::<STAGED>(state, Direction::Down, steering, &mut count);
            self.add_child::<STAGED>(state, Direction::Left, steering, &mut count);
            self.add_child::<STAGED>(state, Direction::Right, steering, &mut count);
            self.add_child::<STAGED>(state, Direction::Up, steering, &mut count);
        }
        // Every open cell has two open neighbours, so the last state has a child.
        self.cursor.advance(self.children[count - 1].trail.at(0));
        count
    }

    #[inline(always)]
    fn add_child<const STAGED: bool>(
        &mut self,
        parent: State,
        direction: Direction,
        steering: &Steering,
        count: &mut usize,
    ) {
        let blank = parent.blank.step(direction);
        let goes_back = (self.unsettled > 0) & (parent.trail.at(0) == direction.opposite());
        let is_legal = !goes_back & (parent.stage < self.open_until[blank]);
        if STAGED && !is_legal {
            return;
        }
        let toll = if STAGED { 0.0 } else { self.tolls[blank] };
        let score = parent.score + self.energy.change::<STAGED>(&self.cursor, direction) + toll;
        let mut child = State { trail: parent.trail.then(direction), score, blank, stage: parent.stage };
        let guidance = if STAGED { self.guide(&mut child, steering) } else { 0.0 };
        // An illegal child is written too and then overwritten, which is faster than a branch.
        self.children[*count] = child;
        self.ranks[*count] = child.score + guidance;
        *count += usize::from(is_legal);
    }

    /// Finishes the stages that a child of the cursor's state can, and returns the cost of its next.
    #[inline(always)]
    fn guide(&mut self, child: &mut State, steering: &Steering) -> f32 {
        let (cursor, begun) = (&self.cursor, child.stage);
        let place_of =
            |tile| if cursor.places[tile] == child.blank { cursor.blank } else { cursor.places[tile] };
        while let Some(stage) = self.stages.get(usize::from(child.stage)) {
            let places = stage.tiles.map(place_of);
            if places != stage.tiles {
                let moves = stage.moves_left(places, child.blank) as f32;
                if child.stage != begun {
                    child.score -= steering.forgiveness * steering.guidance * moves;
                }
                let impatience = if child.stage == self.least_stage { steering.impatience } else { 0.0 };
                return (steering.guidance + impatience) * moves;
            }
            if self.finished_in_level >= MAX_FINISHED_IN_LEVEL {
                return 0.0;
            }
            self.finished_in_level += 1;
            child.stage += 1;
            child.score -= steering.reward;
        }
        // The last stage is finished, which beats anything else.
        -1e6
    }

    /// Adds to the ranks what depends on the blank's cell.
    #[inline(always)]
    fn rank(&mut self, count: usize, steering: &Steering) {
        let (children, ranks) = (&self.children[..count], &mut self.ranks[..count]);
        let (crowds, pressure) = (&mut *self.crowds, &self.pressure);
        children.iter().for_each(|child| crowds[child.blank] += 1);
        let crowding = steering.crowding / (count as f32).sqrt();
        for (child, rank) in children.iter().zip(ranks.iter_mut()) {
            *rank += steering.pressure * pressure.at(child.blank)
                + crowding * f32::from(crowds[child.blank]).sqrt()
                + steering.drift * child.blank.distance(steering.waypoint) as f32
                + child.trail.jitter();
        }
        children.iter().for_each(|child| crowds[child.blank] = 0);
    }

    /// Finds the best child, and keeps about `width` of the lowest that share its settled moves, in order.
    #[inline(always)]
    fn select(&mut self, count: usize, width: usize) {
        let (children, ranks) = (&self.children[..count], &self.ranks[..count]);
        let (best, limit) = self.cutoff.find(&self.ranks, count, width);
        let best = children[best];
        let (settled, mut kept) = (best.trail.at(RecentMoves::UNSETTLED), 0);
        let states = &mut self.states[..count];
        for (child, &rank) in children.iter().zip(ranks) {
            states[kept] = State { score: child.score - best.score, ..*child };
            kept += usize::from((rank <= limit) & (child.trail.at(RecentMoves::UNSETTLED) == settled));
        }
        (self.best, self.live) = (best, kept);
    }
}
