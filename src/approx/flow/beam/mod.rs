//! A beam search whose states are only their latest moves.

mod slides;
mod steps;

use super::cursor::Cursor;
use super::cutoff::Cutoff;
use super::energy::Energy;
use super::field::Field;
use super::pace::Pace;
use super::pressure::Pressure;
use super::stage::Placing;
use super::trail::Trail;
use crate::approx::construct::{Region, Spot, WorkingBoard};
use crate::sys::with_best_instructions;

/// Thousands of stages in a row may need no move. If every child ran through them, a level would take
/// longer than a stop may.
const MAX_FINISHED_IN_LEVEL: usize = 50_000;

/// The moves of one metric.
pub(super) trait Expand: Trail {
    /// What it keeps from one level to the next.
    type Scratch: Default;

    /// Writes the children and the first part of their ranks, and returns their number. There is at least one.
    fn expand<const STAGED: bool>(beam: &mut TrailBeam<Self>, steering: &Steering, pace: &Pace) -> usize;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct State<T> {
    trail: T,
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
    /// The most tiles that a multi-tile move may slide.
    pub reach: usize,
    /// The cost of each tile that a multi-tile move slides. Below zero, it stirs the board.
    pub friction: f32,
}

pub(super) struct TrailBeam<'a, T: Expand> {
    pub cursor: Cursor<T>,
    pub energy: Energy,
    pub pressure: Pressure,
    /// The cost of entering each cell, until the search is staged.
    pub tolls: Box<Field<f32>>,
    stages: &'a [Placing],
    /// How many stages may be finished before each cell closes, plus one. Zero for the wall.
    open_until: Box<Field<u16>>,
    /// In the order of a walk round their tree, so that each is near the last.
    states: Vec<State<T>>,
    /// How many of `states` are in the beam. The rest is room to write in.
    live: usize,
    children: Vec<State<T>>,
    ranks: Vec<f32>,
    crowds: Box<Field<u16>>,
    best: State<T>,
    least_stage: u16,
    /// How many stages the newest children have finished, all together.
    finished_in_level: usize,
    cutoff: Cutoff,
    scratch: T::Scratch,
    /// How many moves of the states' trails are not yet made on the grid.
    unsettled: u32,
}

impl<'a, T: Expand> TrailBeam<'a, T> {
    /// An upper bound on the bytes that each unit of width takes.
    pub const BYTES_PER_STATE: usize = 8 * (2 * size_of::<State<T>>() + size_of::<f32>());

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
            scratch: T::Scratch::default(),
            unsettled: 0,
        }
    }

    pub fn best(&self) -> State<T> {
        self.best
    }

    /// The fewest stages that any state has finished.
    pub fn least_stage(&self) -> usize {
        self.least_stage.into()
    }

    /// Starts from `grid` alone, where `stage` stages are finished.
    pub fn start(&mut self, grid: &WorkingBoard, region: Region, stage: usize) {
        self.cursor.load(grid, region);
        self.best = State {
            trail: T::starting_at(grid.blank()),
            score: 0.0,
            blank: grid.blank(),
            stage: stage as u16,
        };
        (self.states[0], self.live) = (self.best, 1);
        (self.least_stage, self.unsettled) = (self.best.stage, 0);
    }

    /// Makes the rest of the best state's moves on `grid`. The beam must then start again.
    pub fn settle(&mut self, grid: &mut WorkingBoard) {
        (0..std::mem::take(&mut self.unsettled)).rev().for_each(|age| self.best.trail.play(age, grid));
    }

    /// Goes one move deeper, keeps about the pace's width of states, and makes on `grid` the move that this settles.
    /// Only a `STAGED` search finishes stages. Returns the number of states expanded.
    pub fn deepen<const STAGED: bool>(
        &mut self,
        grid: &mut WorkingBoard,
        pace: &Pace,
        steering: &Steering,
    ) -> usize {
        let expanded = self.live;
        with_best_instructions(
            #[inline(always)]
            || {
                self.finished_in_level = 0;
                let count = T::expand::<STAGED>(self, steering, pace);
                self.rank(count, steering);
                self.select(count, pace.width());
                if STAGED {
                    let stages = self.states[..self.live].iter().map(|state| state.stage);
                    self.least_stage = stages.fold(u16::MAX, u16::min);
                }
                if self.unsettled == T::UNSETTLED {
                    self.best.trail.play(T::UNSETTLED, grid);
                } else {
                    self.unsettled += 1;
                }
            },
        );
        expanded
    }

    /// Makes sure that `count` children can be written.
    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        let room = count.max(Cutoff::FEW);
        if self.children.len() < room {
            self.states.resize(room, State::default());
            self.children.resize(room, State::default());
            self.ranks.resize(room, 0.0);
        }
    }

    /// Finishes the stages that a child of the cursor's state can, and returns the cost of its next.
    /// `moved` says where the child's move takes the tile in a cell.
    #[inline(always)]
    fn guide(
        &mut self,
        child: &mut State<T>,
        steering: &Steering,
        moved: impl Fn(Spot) -> Spot,
        moves_left: impl Fn(&Placing, [Spot; 2]) -> f32,
    ) -> f32 {
        let (cursor, begun) = (&self.cursor, child.stage);
        while let Some(stage) = self.stages.get(usize::from(child.stage)) {
            let places = stage.tiles.map(|tile| moved(cursor.places[tile]));
            if places != stage.tiles {
                let moves = moves_left(stage, places);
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
        let (settled, mut kept) = (best.trail.code(T::UNSETTLED), 0);
        let states = &mut self.states[..count];
        for (child, &rank) in children.iter().zip(ranks) {
            states[kept] = State { score: child.score - best.score, ..*child };
            kept += usize::from((rank <= limit) & (child.trail.code(T::UNSETTLED) == settled));
        }
        (self.best, self.live) = (best, kept);
    }
}
