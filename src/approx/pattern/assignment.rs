//! Sends tiles to cells that will take them, so that the sum of their squared distances is low.
//!
//! Squares spread the travel evenly, and many short ways take fewer moves than a few long ones.

use crate::budget::{Limit, Meter};
use crate::puzzle::{PatternProblem, Problem, Random, Shape, Tiles};

/// A piece tries to swap homes with this many that follow it in its group, and as many drawn at random.
const PARTNERS: usize = 12;
const MAX_PASSES: usize = 24;
/// Numberings are made of all combinations of this many of the cheapest swaps.
const SWAPS: usize = 6;

/// At most `count` numberings that can be solved, the cheapest first, and at least one.
pub(super) fn numberings(
    pattern: &PatternProblem,
    count: usize,
    meter: &mut Meter,
) -> Result<Vec<Problem>, Limit> {
    let mut assignment = Assignment::new(pattern, meter)?;
    assignment.polish(meter)?;
    let swaps = assignment.cheapest_swaps(meter)?;
    let combinations = (0..1 << swaps.len()).map(|set: usize| {
        Vec::from_iter(swaps.iter().enumerate().filter(|(bit, _)| set >> bit & 1 == 1).map(|(_, &swap)| swap))
    });
    let mut ranked =
        Vec::from_iter(combinations.filter_map(|swaps| Some((assignment.cost_of(&swaps)?, swaps))));
    ranked.sort_unstable();
    let mut found = Vec::new();
    for (_, swaps) in ranked {
        meter.tick(pattern.shape().cells() as u64)?;
        let mut homes = assignment.homes.clone();
        swaps.into_iter().for_each(|(a, b)| homes.swap(a, b));
        found.extend(
            Problem::from_homes(pattern.shape(), pattern.blank(), homes).filter(|it| !found.contains(it)),
        );
        if found.len() == count {
            break;
        }
    }
    if found.is_empty() {
        found.push(pattern.numbering());
    }
    Ok(found)
}

/// A piece, which is a tile or the blank, is named by the cell in which it starts.
struct Assignment<'a> {
    pattern: &'a PatternProblem,
    homes: Tiles,
    /// The row and column of each cell.
    points: Vec<[i32; 2]>,
    random: Random,
}

impl<'a> Assignment<'a> {
    fn new(pattern: &'a PatternProblem, meter: &mut Meter) -> Result<Self, Limit> {
        let shape = pattern.shape();
        let points = (0..shape.cells()).map(|cell| point(shape, cell)).collect();
        let mut this =
            Self { pattern, homes: (0..shape.cells() as u16).collect(), points, random: Random::new(0) };
        let (mut wanting, mut free) = (vec![Vec::new(); pattern.colouring().counts().len()], Vec::new());
        for (cell, wanted) in pattern.colouring().wanted().iter().enumerate() {
            wanted.map_or(&mut free, |colour| &mut wanting[usize::from(colour)]).push(cell);
        }
        let mut spare = Vec::new();
        for (mut pieces, mut cells) in this.by_colour().into_iter().zip(wanting) {
            if pieces.len() > cells.len() {
                this.sort_by_nearness(&mut pieces, &cells, meter)?;
                spare.extend(pieces.drain(cells.len()..));
            }
            this.pair_by_halving(&mut pieces, &mut cells, meter)?;
        }
        this.pair_by_halving(&mut spare, &mut free, meter)?;
        Ok(this)
    }

    fn by_colour(&self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.pattern.colouring().counts().len()];
        self.pattern
            .colours()
            .iter()
            .enumerate()
            .for_each(|(piece, &it)| groups[usize::from(it)].push(piece));
        groups
    }

    /// Puts first the pieces that are nearest to a few of `cells`.
    fn sort_by_nearness(
        &self,
        pieces: &mut [usize],
        cells: &[usize],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let sample = cells.iter().step_by(1 + cells.len() / PARTNERS);
        pieces.sort_by_cached_key(|&piece| sample.clone().map(|&cell| self.square(piece, cell)).min());
        meter.tick((PARTNERS * pieces.len()) as u64)
    }

    /// Splits both lists across their longer extent, and pairs the halves in the same way.
    fn pair_by_halving(
        &mut self,
        pieces: &mut [usize],
        cells: &mut [usize],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if pieces.len() <= 1 {
            pieces.iter().zip(cells).for_each(|(&piece, cell)| self.homes[piece] = *cell as u16);
            return Ok(());
        }
        meter.tick(2 * pieces.len() as u64)?;
        let extent = |axis: usize| {
            let places = pieces.iter().chain(&*cells).map(|&cell| self.points[cell][axis]);
            places.clone().max().unwrap_or(0) - places.min().unwrap_or(0)
        };
        let (axis, half) = (usize::from(extent(1) > extent(0)), pieces.len() / 2);
        for list in [&mut *pieces, &mut *cells] {
            list.select_nth_unstable_by_key(half, |&cell| (self.points[cell][axis], cell));
        }
        self.pair_by_halving(&mut pieces[..half], &mut cells[..half], meter)?;
        self.pair_by_halving(&mut pieces[half..], &mut cells[half..], meter)
    }

    /// Swaps homes for as long as that gains much.
    fn polish(&mut self, meter: &mut Meter) -> Result<(), Limit> {
        for _ in 0..MAX_PASSES {
            let mut gained = 0;
            self.for_pairs(meter, |this, a, b| {
                let change = this.change(a, b);
                if change < 0 && this.may_swap(a, b) {
                    this.homes.swap(a, b);
                    gained -= i64::from(change);
                }
            })?;
            let costs = self.homes.iter().enumerate().map(|(piece, &home)| self.cost(piece, home));
            if gained <= costs.map(i64::from).sum::<i64>() / 200 {
                break;
            }
        }
        Ok(())
    }

    fn cheapest_swaps(&mut self, meter: &mut Meter) -> Result<Vec<(usize, usize)>, Limit> {
        let mut cheapest: Vec<(i32, (usize, usize))> = Vec::new();
        self.for_pairs(meter, |this, a, b| {
            let swap = (this.change(a, b), (a.min(b), a.max(b)));
            if let Err(rank @ ..SWAPS) = cheapest.binary_search(&swap)
                && this.may_swap(a, b)
            {
                cheapest.insert(rank, swap);
                cheapest.truncate(SWAPS);
            }
        })?;
        Ok(cheapest.into_iter().map(|(_, swap)| swap).collect())
    }

    /// Visits pairs of twins, and pairs that end in free cells: all in a small group, and some in a large one.
    fn for_pairs(
        &mut self,
        meter: &mut Meter,
        mut visit: impl FnMut(&mut Self, usize, usize),
    ) -> Result<(), Limit> {
        let is_spare =
            |&piece: &usize| self.pattern.colouring().wanted()[usize::from(self.homes[piece])].is_none();
        let spare = (0..self.homes.len()).filter(is_spare).collect();
        for mut group in self.by_colour().into_iter().chain([spare]) {
            // Pieces whose homes lie side by side are the likeliest to gain.
            let axis = self.random.below(2);
            group.sort_by_cached_key(|&piece| {
                let home = self.points[usize::from(self.homes[piece])];
                (home[axis] / 4, home[1 - axis])
            });
            let offsets = (1..=PARTNERS).filter(|&offset| offset <= group.len() / 2);
            let far = if group.len() > 2 * PARTNERS { PARTNERS } else { 0 };
            let drawn = (0..far).map(|_| 1 + self.random.below(group.len() - 1));
            for offset in Vec::from_iter(offsets.chain(drawn)) {
                meter.tick(group.len() as u64)?;
                let partners = group[offset..].iter().chain(&group[..offset]);
                group.iter().zip(partners).for_each(|(&a, &b)| visit(self, a, b));
            }
        }
        Ok(())
    }

    /// What these swaps add to the cost, if they can be made in turn.
    fn cost_of(&mut self, swaps: &[(usize, usize)]) -> Option<i32> {
        let (mut cost, mut is_allowed) = (0, true);
        for &(a, b) in swaps {
            is_allowed &= self.may_swap(a, b);
            cost += self.change(a, b);
            self.homes.swap(a, b);
        }
        swaps.iter().rev().for_each(|&(a, b)| self.homes.swap(a, b));
        is_allowed.then_some(cost)
    }

    fn may_swap(&self, a: usize, b: usize) -> bool {
        let takes = |home: u16, piece: usize| {
            self.pattern.colouring().wanted()[usize::from(home)]
                .is_none_or(|it| it == self.pattern.colours()[piece])
        };
        takes(self.homes[a], b) && takes(self.homes[b], a)
    }

    #[inline]
    fn change(&self, a: usize, b: usize) -> i32 {
        let (home_a, home_b) = (self.homes[a], self.homes[b]);
        self.cost(a, home_b) + self.cost(b, home_a) - self.cost(a, home_a) - self.cost(b, home_b)
    }

    /// The blank's way home is part of any solution's moves, and so costs nothing.
    #[inline]
    fn cost(&self, piece: usize, home: u16) -> i32 {
        if piece == self.pattern.blank() { 0 } else { self.square(piece, home.into()) }
    }

    #[inline]
    fn square(&self, a: usize, b: usize) -> i32 {
        let (a, b) = (self.points[a], self.points[b]);
        (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2)
    }
}

fn point(shape: Shape, cell: usize) -> [i32; 2] {
    let (row, column) = shape.row_and_column(cell);
    [row as i32, column as i32]
}
