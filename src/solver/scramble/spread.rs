//! A random walk whose bound keeps up with its length. Its end lies between the two from the goal, so the less they
//! differ, the less is left to prove.

use super::Call;
use crate::budget::{Limit, Meter};
use crate::puzzle::{Board, Direction, Metric, Random, onward_moves};
use crate::search::by_crossings;

/// How often a walk backs out of a dead end before it gives up.
const DEAD_ENDS: usize = 2000;
const DEAD_ENDS_WHERE_PROOFS_ARE_DEAR: usize = 500_000;
const DEAD_ENDS_WHERE_BOUNDS_ARE_DEAR: usize = 30;

#[derive(Clone)]
pub(super) struct Walk<'a> {
    call: Call<'a>,
    /// Each tile's cell in the goal.
    homes: &'a [usize],
    pub board: Board,
    /// Each a direction, and how many tiles slid.
    moves: Vec<(Direction, u8)>,
    /// It means nothing if tiles have a choice of homes.
    pub manhattan: usize,
}

impl<'a> Walk<'a> {
    /// From a board that matches the goal.
    pub fn new(call: Call<'a>, homes: &'a [usize], board: Board) -> Self {
        Self { call, homes, board, moves: Vec::new(), manhattan: 0 }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    pub fn steps(&self) -> Vec<Direction> {
        self.moves
            .iter()
            .flat_map(|&(direction, count)| std::iter::repeat_n(direction, count.into()))
            .collect()
    }

    /// Goes on to `length` moves, with a bound that is at most `gap` less. If it cannot, it gives the longest such walk that
    /// it found a multiple of `step` short.
    pub fn spread(
        mut self,
        [length, gap, step]: [usize; 3],
        is_last_resort: bool,
        random: &mut Random,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (cells, metric) = (self.board.tiles().len(), self.call.search.metric);
        let has_manhattan = self.call.target.is_plain() && metric == Metric::SingleTile;
        let patience = match has_manhattan {
            false => DEAD_ENDS_WHERE_BOUNDS_ARE_DEAR,
            true if is_last_resort && !self.board.shape().is_small() => DEAD_ENDS_WHERE_PROOFS_ARE_DEAR,
            true => DEAD_ENDS,
        };
        // The gap opens evenly, so that a board is as hard at one end of its solution as at the other.
        let wanted = |moves: usize| moves - (gap.min(length) as u64 * moves as u64 / length as u64) as usize;
        let (mut best, mut dead_ends) = (self.clone(), 0usize);
        meter.tick(cells as u64 / 16 + 1)?;
        'walk: while self.len() < length {
            let mut onward = onward_moves(&self.board, self.moves.last().map(|last| last.0), metric);
            while !onward.is_empty() {
                self.make(onward.swap_remove(random.below(onward.len())));
                let bound = match wanted(self.len()) {
                    _ if has_manhattan => self.manhattan,
                    same if same == wanted(self.len() - 1) => same,
                    _ => meter
                        .tick(cells as u64)
                        .map(|()| by_crossings(&self.call.instance(&self.board)).estimate())?,
                };
                meter.tick(1)?;
                if bound >= wanted(self.len()) {
                    continue 'walk;
                }
                self.take_back(1);
            }
            self.take_back((length - self.len()) % step);
            if self.len() > best.len() {
                meter.tick((cells + self.len()) as u64 / 256)?;
                (best, dead_ends) = (self.clone(), 0);
            }
            dead_ends += 1;
            if dead_ends > patience {
                return Ok(best);
            }
            // Mostly a step or two back, and now and then a long way.
            self.take_back(1 << dead_ends.trailing_zeros());
        }
        Ok(self)
    }

    /// Makes `length` random moves, whatever they do to the bound.
    pub fn wander(&mut self, length: usize, random: &mut Random) {
        let mut last = None;
        for _ in 0..length {
            let onward = onward_moves(&self.board, last, self.call.search.metric);
            let next = onward[random.below(onward.len())];
            self.make(next);
            last = Some(next.0);
        }
    }

    fn make(&mut self, next: (Direction, u8)) {
        self.slide(next);
        self.moves.push(next);
    }

    fn take_back(&mut self, moves: usize) {
        for _ in 0..moves {
            let Some((direction, count)) = self.moves.pop() else { return };
            self.slide((direction.opposite(), count));
        }
    }

    fn slide(&mut self, (direction, count): (Direction, u8)) {
        let shape = self.board.shape();
        for slide in (0..count).filter_map(|_| self.board.make_move(direction)) {
            let distance = |cell| shape.distance(cell, self.homes[usize::from(slide.tile())]);
            self.manhattan =
                (self.manhattan + distance(slide.to_cell())).saturating_sub(distance(slide.from_cell()));
        }
    }
}
