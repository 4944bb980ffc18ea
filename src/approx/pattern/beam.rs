//! A beam search on boards of colours, in which twins are alike and only wanted cells count.

use std::cmp::Reverse;

use super::pull::Pull;
use super::sweep::{Errand, Sweep};
use super::tree::{Bookmark, Node, Tree, slide_to};
use crate::approx::construct::{Placer, Spot, hauling_cost};
use crate::approx::flow::{Cutoff, Field, Pressure};
use crate::budget::{Limit, Meter};
use crate::puzzle::{Direction, Metric};

#[derive(Clone, Copy, Debug, Default)]
struct State {
    /// Relative to the board from which the beam last started.
    energy: f64,
    hash: u32,
    node: Node,
    /// How many cells want something other than what they hold.
    wrong: u16,
    /// A bit for each direction to try.
    onward: u8,
    errand: Errand,
}

/// What ranks states, beside their energy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    /// The cost of each move that the blank needs to reach the tile of its errand.
    pub drift: f32,
    /// The cost of each move that this tile then needs.
    pub guidance: f32,
    /// The reward for finishing a stage of the sweep.
    pub reward: f32,
    /// The share of the next stage's cost that is not held against a state that begins it.
    pub forgiveness: f32,
    /// The share of the pressure that counts.
    pub pressure: f32,
    /// The cost of sharing the blank's cell with all other states. It keeps the beam varied.
    pub crowding: f32,
    /// The energy that a move must gain to count as progress. Construction does better than slower gains.
    pub toll: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Open,
    /// The board meets the pattern.
    Met,
    /// Every move leads to a board that was seen before.
    Empty,
}

pub(super) struct ColourBeam<'a> {
    pub placer: Placer,
    pub pressure: Pressure,
    pull: &'a Pull,
    metric: Metric,
    /// Once it is set, each state has an errand of its own.
    pub sweep: Option<Sweep>,
    tree: Tree,
    /// The tree's newest level, each with its index there.
    states: Vec<(u32, State)>,
    best: usize,
    children: Vec<State>,
    ranks: Vec<f32>,
    cutoff: Cutoff,
    crowds: Box<Field<u32>>,
    /// The hashes of recent boards. Newer ones push older ones out, and a false match only loses a board.
    seen: Vec<u32>,
    salt: u32,
    /// The state that has got furthest since the beam last started, by stage and then energy.
    record: (State, Bookmark),
    idle_levels: usize,
}

impl<'a> ColourBeam<'a> {
    /// An upper bound on the bytes that each unit of width takes, if a state has this many children.
    pub const fn bytes_per_state(children: usize) -> usize {
        2 * (children + 2) * (size_of::<State>() + size_of::<f32>()) + 3 * Tree::HORIZON * size_of::<Node>()
    }

    pub fn new(placer: Placer, pull: &'a Pull, metric: Metric, max_width: usize, salt: u32) -> Self {
        Self {
            placer,
            pressure: Pressure::new(),
            pull,
            metric,
            sweep: None,
            tree: Tree::default(),
            states: Vec::new(),
            best: 0,
            children: Vec::new(),
            ranks: Vec::new(),
            cutoff: Cutoff::default(),
            crowds: Field::new(),
            seen: vec![0; (8 * max_width).max(1024).next_power_of_two()],
            salt,
            record: Default::default(),
            idle_levels: 0,
        }
    }

    /// Starts from the placer's board alone.
    pub fn restart(&mut self) {
        let Placer { grid, supply, .. } = &self.placer;
        let wrong = self.placer.bounds().spots().filter(|&cell| supply.is_wrong(grid, cell)).count() as u16;
        let errand = self.sweep.as_ref().map_or_else(Errand::default, |sweep| sweep.errand(&self.placer, 0));
        let root = State { wrong, onward: u8::MAX, errand, ..State::default() };
        self.tree.restart(grid);
        (self.states, self.best) = (vec![(0, root)], 0);
        (self.record, self.idle_levels) = ((root, Bookmark::default()), 0);
        self.forget_seen();
    }

    /// A board that was worth nothing may be on the way of a new errand.
    fn forget_seen(&mut self) {
        self.salt = mix(self.salt.wrapping_add(1));
    }

    /// Sends all states on one errand.
    pub fn send(&mut self, errand: Errand) {
        if self.errand().tile != errand.tile {
            self.forget_seen();
        }
        self.states.iter_mut().for_each(|(_, state)| state.errand = errand);
    }

    /// That of the best state.
    pub fn errand(&self) -> Errand {
        let best = self.states.iter().find(|(index, _)| *index as usize == self.best);
        best.map(|(_, state)| state.errand).unwrap_or_default()
    }

    pub fn width(&self) -> usize {
        self.states.len()
    }

    /// How many levels ago a state last got further than any before.
    pub fn idle_levels(&self) -> usize {
        self.idle_levels
    }

    pub fn has_progressed(&self) -> bool {
        self.record.1.is_past_the_start()
    }

    /// Makes the placer's board that of the best state.
    pub fn visit_best(&mut self) {
        self.tree.visit(&mut self.placer.grid, self.best);
    }

    /// Makes the placer's board that of the state that got furthest. The beam must then restart.
    pub fn rewind(&mut self) {
        self.tree.rewind(&mut self.placer.grid, &self.record.1);
    }

    /// Goes one move deeper, and keeps about `width` states.
    pub fn deepen(&mut self, width: usize, steering: &Steering, meter: &mut Meter) -> Result<Level, Limit> {
        self.children.clear();
        self.ranks.clear();
        // Backward, because the board is still at the last level's far end.
        for position in (0..self.states.len()).rev() {
            let ((index, state), before) = (self.states[position], self.children.len());
            self.tree.visit(&mut self.placer.grid, index as usize);
            if let Some(stop) = self.add_children(index, state, steering) {
                slide_to(&mut self.placer.grid, stop);
                return Ok(Level::Met);
            }
            meter.tick(4 + (self.children.len() - before) as u64)?;
        }
        if self.children.is_empty() {
            return Ok(Level::Empty);
        }
        self.charge_for_crowds(steering.crowding);
        self.select(width);
        self.keep_record();
        if self.tree.is_due_to_settle() {
            self.visit_best();
            let settled = self.tree.ancestor(self.best);
            self.states.retain(|&(index, _)| self.tree.ancestor(index as usize) == settled);
            self.tree.settle();
        }
        Ok(Level::Open)
    }

    /// Lists the moves from the placer's board. If one meets the pattern, returns where it takes the blank.
    #[inline]
    fn add_children(&mut self, index: u32, state: State, steering: &Steering) -> Option<Spot> {
        let pull = self.pull;
        let start = self.placer.grid.blank();
        for way in Direction::ALL.into_iter().filter(|way| state.onward >> way.index() & 1 == 1) {
            let (energy, node) =
                (state.energy + f64::from(steering.toll), Node { parent: index, blank: start });
            let mut slid = State { energy, node, onward: onward(way, self.metric), ..state };
            let (mut place, mut touches_stage) = (self.placer.grid.place_of(state.errand.tile), false);
            for _ in 0..self.metric.reach() {
                let Placer { grid, supply, .. } = &self.placer;
                let (to, from, stage) = (slid.node.blank, slid.node.blank.step(way), state.errand.stage);
                if !grid.is_open(from)
                    || self.sweep.as_ref().is_some_and(|sweep| sweep.is_closed(from, stage))
                {
                    break;
                }
                let is_wrong = |cell, colour| u16::from(supply.wanted(cell).is_some_and(|it| it != colour));
                let tile = grid.tile_at(from);
                let colour = supply.colour(tile);
                slid.energy += f64::from(pull.energy(tile, to)) - f64::from(pull.energy(tile, from));
                slid.hash ^= key(colour, to) ^ key(colour, from);
                slid.wrong += is_wrong(to, colour) + is_wrong(from, 0);
                slid.wrong -= is_wrong(to, 0) + is_wrong(from, colour);
                slid.node.blank = from;
                if slid.wrong == 0 {
                    return Some(from);
                }
                let cell = state.errand.cell;
                let is_nearer = || hauling_cost(to, cell) < hauling_cost(place, cell);
                if tile == slid.errand.tile
                    || self.sweep.is_some() && supply.wanted(cell) == Some(colour) && is_nearer()
                {
                    (slid.errand.tile, place) = (tile, to);
                }
                touches_stage |=
                    self.sweep.as_ref().is_some_and(|it| it.is_in(to, stage) || it.is_in(from, stage));
                let hash = slid.hash ^ self.salt;
                if self.seen[hash as usize & (self.seen.len() - 1)] == hash {
                    continue;
                }
                let (mut child, mut place) = (slid, place);
                if let Some(sweep) = self.sweep.as_ref().filter(|_| touches_stage) {
                    slide_to(&mut self.placer.grid, from);
                    child.errand = sweep.errand(&self.placer, stage);
                    place = self.placer.grid.place_of(child.errand.tile);
                    slide_to(&mut self.placer.grid, start);
                }
                let (reaching, hauling) = child.errand.moves_left(place, from);
                let cost = steering.drift * reaching + steering.guidance * hauling;
                if child.errand.stage != stage {
                    let finished = f32::from((child.errand.stage - stage).min(3));
                    child.energy -= f64::from(steering.reward * finished + steering.forgiveness * cost);
                }
                let jitter = (hash >> 22) as f32 * 1e-5;
                let pressure = steering.pressure * self.pressure.at(from);
                self.ranks.push((child.energy - self.record.0.energy) as f32 + cost + pressure + jitter);
                self.children.push(child);
            }
        }
        None
    }

    fn charge_for_crowds(&mut self, crowding: f32) {
        let (children, crowds) = (&self.children, &mut *self.crowds);
        children.iter().for_each(|child| crowds[child.node.blank] += 1);
        let crowding = crowding / (children.len() as f32).sqrt();
        for (child, rank) in children.iter().zip(&mut self.ranks) {
            *rank += crowding * (crowds[child.node.blank] as f32).sqrt();
        }
        children.iter().for_each(|child| crowds[child.node.blank] = 0);
    }

    /// Makes the next level of the best child and about `width` of the lowest, each board once.
    fn select(&mut self, width: usize) {
        let count = self.children.len();
        self.ranks.resize(count.max(Cutoff::FEW), 0.0);
        let (best, limit) = self.cutoff.find(&self.ranks, count, width);
        self.states.clear();
        for (index, (child, &rank)) in self.children.iter().zip(&self.ranks).enumerate() {
            let (hash, mask) = (child.hash ^ self.salt, self.seen.len() - 1);
            let is_low = rank <= limit && self.states.len() < width + width / 8;
            if index == best {
                self.best = self.states.len();
            } else if !is_low || self.seen[hash as usize & mask] == hash {
                continue;
            }
            self.seen[hash as usize & mask] = hash;
            self.states.push((self.states.len() as u32, *child));
        }
        self.tree.push_level(self.states.iter().map(|(_, state)| state.node));
    }

    fn keep_record(&mut self) {
        /// More than rounding can add up to.
        const MARGIN: f64 = 0.01;
        self.idle_levels += 1;
        let key = |state: &State| (Reverse(state.errand.stage), state.energy);
        let lowest = self.states.iter().reduce(|a, b| if key(&b.1) < key(&a.1) { b } else { a });
        let (stage, energy) = key(&self.record.0);
        if let Some(&(index, state)) = lowest.filter(|(_, state)| key(state) < (stage, energy - MARGIN)) {
            (self.record.0, self.idle_levels) = (state, 0);
            self.tree.mark(index as usize, &mut self.record.1);
        }
    }
}

/// A bit for each direction that may follow `way`. A slide is never followed by one in the same line.
#[inline(always)]
fn onward(way: Direction, metric: Metric) -> u8 {
    !(1 << way.opposite().index() | u8::from(metric == Metric::MultiTile) << way.index())
}

#[inline(always)]
fn key(colour: u16, place: Spot) -> u32 {
    mix(u32::from(colour) << 16 | place.index() as u32)
}

#[inline(always)]
fn mix(value: u32) -> u32 {
    let product = u64::from(value ^ 0x9e37_79b9) * u64::from(value.rotate_left(13) ^ 0x85eb_ca6b);
    (product ^ product >> 32) as u32
}
