//! Walks away from the goal until a board is proven to be in a range of distances.
//!
//! A move changes the distance by at most one. So a walk of as many moves as are still missing can fall short,
//! but never overshoots, and the climb is a series of such walks from the farthest board so far.

use std::ops::RangeInclusive;

use super::effort::{Effort, attempts};
use super::spread::Walk;
use super::{Call, Scramble};
use crate::budget::{Limit, Meter};
use crate::heuristic::AnyHeuristic;
use crate::proof::{Proof, Step};
use crate::puzzle::{Instance, Random};
use crate::search::{Quota, ida_star};
use crate::solver::driver::Driver;

/// The longest walk between two proofs.
const STRIDE: usize = 40;
/// A walk that gets off a local peak. It may overshoot, and is then dropped.
const ESCAPE: usize = 8;
/// After so many walks that gain nothing, the climb accepts a step down.
const PATIENCE: usize = 12;
/// Within its range, it settles for the distance that it has after so many.
const PATIENCE_IN_RANGE: usize = 3;

pub(super) struct Climber<'a> {
    call: Call<'a>,
    /// Each tile's cell in the goal.
    homes: Vec<usize>,
    /// How far apart the distances of the boards with one blank cell lie.
    step: usize,
    random: &'a mut Random,
    meter: Meter<'a>,
}

impl<'a> Climber<'a> {
    pub fn new(call: Call<'a>, random: &'a mut Random) -> Self {
        let goal = call.target.board();
        let mut homes = vec![0; goal.tiles().len()];
        goal.tiles().iter().enumerate().for_each(|(cell, &tile)| homes[usize::from(tile)] = cell);
        Self {
            call,
            homes,
            step: call.instance(goal).lengths().step(),
            random,
            meter: call.budget.meter(4096),
        }
    }

    pub fn board_in(&mut self, least: usize, most: usize) -> Result<Scramble, Limit> {
        for attempt in attempts(self.call.target, self.call.options, least, most) {
            match self.climb(attempt, least, most) {
                Err(_) if attempt.nodes.is_some() => self.call.budget.check()?,
                ending => return ending,
            }
        }
        unreachable!("the last attempt has no limit of its own")
    }

    fn climb(
        &mut self,
        Effort { gap, mut nodes }: Effort,
        least: usize,
        most: usize,
    ) -> Result<Scramble, Limit> {
        let Self { call, step, ref homes, ref mut random, ref mut meter } = *self;
        let mut distance_within = |walk: &Walk, lowest, highest| {
            let instance = call.instance(&walk.board);
            match &mut nodes {
                Some(nodes) => distance_by_nodes(call, &instance, lowest..=highest, nodes),
                None => Driver::new(call.solver, &instance, call.search, call.started)
                    .distance_within(lowest..=highest),
            }
        };
        let (is_easy, is_line) = (gap.is_none(), call.target.shape().is_line());
        let choices = if is_easy || is_line { most - least + 1 } else { step.min(most - least + 1) };
        let target = least + if choices > 1 { random.below(choices) } else { 0 };
        // Along a line, a walk is as long as its distance.
        let most = if is_line { target } else { most };
        // Where distances have a parity, every walk from here on has an even length, and so keeps that of the target.
        let mut walk = Walk::new(call, homes, random.matching_board(call.target));
        walk.wander(target % step, random);
        if let Some(gap) = gap {
            let length = most - (most - target) % step;
            // A range leaves room of its own, which needs no proof.
            walk = walk.spread([length, gap.max(length - target), step], gap == 0, random, meter)?;
        }
        let mut distance = distance_within(&walk, target % step, walk.len().min(target))?;
        let step_less = |distance: usize| distance.checked_sub(step).unwrap_or(distance);
        let mut failures = 0;
        while distance < target && (distance < least || failures < PATIENCE_IN_RANGE) {
            meter.tick(256)?;
            let moves = if failures % 2 == 1 {
                ESCAPE
            } else {
                (target - distance).min(if is_easy { STRIDE } else { ESCAPE })
            };
            let tries = match call.target.shape().is_small() {
                // The Manhattan distance says little of a board whose tiles have a choice of homes.
                _ if !call.target.is_plain() => 1,
                _ if !is_easy => 16,
                true => 1 + distance / 10,
                false => 1,
            };
            let wander = |_| {
                let mut longer = walk.clone();
                longer.wander(moves, random);
                longer
            };
            let candidate = (0..tries).map(wander).max_by_key(|walk| walk.manhattan).expect("there is a try");
            // Below the floor or above the target, the exact distance does not matter.
            let floor = if failures < PATIENCE { distance } else { step_less(distance) };
            let found = distance_within(&candidate, step_less(floor), (distance + moves).min(target + step))?;
            failures += 1;
            if (floor..=target).contains(&found) {
                failures = if found == distance { failures } else { 0 };
                (walk, distance) = (candidate, found);
            }
        }
        let steps = walk.steps();
        Ok((walk.board, Some(steps)))
    }
}

/// The distance, clamped to `range`. It takes what it uses from `nodes`, which is the same in every run.
fn distance_by_nodes(
    call: Call,
    instance: &Instance,
    range: RangeInclusive<usize>,
    nodes: &mut u64,
) -> Result<usize, Limit> {
    let heuristic = AnyHeuristic::without_tables(instance);
    let mut proof = Proof::new(ida_star(&heuristic, heuristic.pruning(), instance));
    while proof.lower_bound() < *range.end() {
        let (bound, before) = (proof.lower_bound().max(*range.start()), proof.nodes().total());
        let step = proof.step(bound, Quota { budget: call.budget.alone(), nodes: (*nodes).max(1) });
        *nodes = nodes.checked_sub(proof.nodes().total() - before + 1).ok_or(Limit::Time)?;
        match step {
            Step::Solved(_) => return Ok(bound),
            Step::Raised => {}
            Step::Paused(limit) => return Err(limit),
        }
    }
    Ok(*range.end())
}
