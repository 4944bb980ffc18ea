//! The learned score, laid out for one layout so that a move costs one vector product for each cell.

use std::time::Duration;

use super::model::{Model, Term, crossed};
use super::pattern::Arrangement;
use super::{Code, EncodedMove, Encoding};
use crate::approx::Check;
use crate::budget::{Budget, Limit, Reservation};
use crate::puzzle::{Layout, Shape};
use crate::sys::simd::{Kernel, Page, Pages, Vector};

/// A [`Model`] applied to one layout.
#[derive(Debug)]
pub(in crate::approx) struct Score {
    grid: Encoding,
    kernel: Kernel,
    /// The rows of both axes, then padding so that every page is whole.
    rows: Vec<Vector>,
    /// By direction.
    lookups: [Lookup; 4],
    /// What the sum over the cells gets wrong: the terms of the sliding tile alone and with the blank.
    corrections: Vec<i32>,
    _memory: Reservation,
}

/// Where the tables for moves in one direction begin. Arrays are by axis.
#[derive(Clone, Copy, Debug, Default)]
struct Lookup {
    pages: [usize; 2],
    page_lengths: [usize; 2],
    corrections: usize,
}

/// One axis of a layout. A piece on it is named by its code: its place times `side`, plus its home.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Axis {
    side: usize,
    blank_home: usize,
}

/// The pages of an axis, in the order in which they are stored.
#[derive(Clone, Copy)]
enum Motion {
    /// The move is on the other axis. The page holds the rows themselves, crossed.
    Still,
    /// The tile's place falls by one. The page holds how the rows change.
    Falling,
    Rising,
}

impl Axis {
    fn codes(self) -> usize {
        self.side * self.side
    }

    /// The row of `term` for the piece at `place` with `home`, and each other piece in turn.
    fn rows(self, model: &Model, term: Term, place: usize, home: usize) -> impl Iterator<Item = Vector> {
        let (side, rows) = (self.side, model.rows(term));
        let others = (0..side).flat_map(move |place| (0..side).map(move |home| (place, home)));
        others.map(move |other| rows.get(Arrangement { places: [place, home, other.0, other.1], side }))
    }

    /// Appends a page for each motion and each tile. A page has a row for every other piece, which
    /// joins that piece's pair term with the tile and its term with the blank.
    fn append_pages(self, model: &Model, pages: &mut Vec<Vector>, check: Check) -> Result<(), Limit> {
        let (start, length) = (pages.len(), self.codes() * self.codes());
        let band = self.side * self.codes();
        // Touching fresh memory is slow enough to overrun a deadline.
        for _ in 0..3 * self.side {
            check()?;
            pages.resize(pages.len() + band, Vector::default());
        }
        let (still, moving) = pages[start..].split_at_mut(length);
        let (falling, rising) = moving.split_at_mut(length);
        // The tile and the blank trade places, so their rows change in opposite ways.
        let mut tile_less_blank = vec![Vector::default(); band];
        for place in 0..self.side {
            check()?;
            let blanks: Vec<Vector> = self.rows(model, Term::Blank, place, self.blank_home).collect();
            let pairs = (0..self.side).flat_map(|home| self.rows(model, Term::Pair, place, home));
            let rows = pairs.zip(blanks.iter().cycle());
            for ((index, (pair, &blank)), below) in (place * band..).zip(rows).zip(&mut tile_less_blank) {
                still[index] = Vector(crossed(combine(pair, blank, 1).0));
                let here = combine(pair, blank, -1);
                if place > 0 {
                    rising[index - band] = combine(here, *below, -1);
                    falling[index] = combine(*below, here, -1);
                }
                *below = here;
            }
        }
        Ok(())
    }
}

fn combine(a: Vector, b: Vector, sign: i16) -> Vector {
    Vector(std::array::from_fn(|lane| a.0[lane].wrapping_add(b.0[lane].wrapping_mul(sign))))
}

/// The rows of one axis that concern a single tile, by that tile's code.
struct OwnRows {
    axis: Axis,
    home: Vec<Vector>,
    /// By the blank's place, then the tile's code.
    blank: Vec<Vector>,
}

impl OwnRows {
    fn new(model: &Model, axis: Axis) -> Self {
        let blank = (0..axis.side).flat_map(|place| axis.rows(model, Term::Blank, place, axis.blank_home));
        let home = axis.rows(model, Term::Home, axis.blank_home, axis.blank_home);
        Self { axis, home: home.collect(), blank: blank.collect() }
    }

    /// A tile's distance from home on this axis, and its rows of the home and blank terms.
    fn get(&self, place: usize, home: usize, blank: usize) -> (usize, &Vector, &Vector) {
        let code = place * self.axis.side + home;
        (place.abs_diff(home), &self.home[code], &self.blank[blank * self.axis.codes() + code])
    }
}

impl Score {
    /// About how long [`new`](Self::new) takes.
    pub fn expected_setup(shape: Shape) -> Duration {
        Duration::from_nanos(200_000 + 120 * (shape.width().pow(4) + shape.height().pow(4)) as u64)
    }

    /// The score of `layout`, whose sides are at most [`MAX_SIDE`](super::model::MAX_SIDE).
    pub fn new(model: &Model, layout: Layout, budget: Budget, check: Check) -> Result<Self, Limit> {
        let sides = [layout.shape.width(), layout.shape.height()];
        let grid = Encoding::new(layout);
        let blank_home = grid.places(layout.blank_home);
        let axes = [0, 1].map(|axis| Axis { side: sides[axis], blank_home: blank_home[axis] });
        let distinct_axes = &axes[..if axes[0] == axes[1] { 1 } else { 2 }];
        let page_lengths = axes.map(Axis::codes);
        let tiles = page_lengths[0] * page_lengths[1];
        let padding = size_of::<Page>() / size_of::<Vector>();
        let row_count = distinct_axes.iter().map(|axis| 3 * axis.codes().pow(2)).sum::<usize>() + padding;
        let _memory =
            budget.memory().reserve(row_count * size_of::<Vector>() + 4 * tiles * size_of::<i32>())?;

        let mut rows = Vec::with_capacity(row_count);
        let mut starts = [0; 2];
        for (start, axis) in starts.iter_mut().zip(distinct_axes) {
            *start = rows.len();
            axis.append_pages(model, &mut rows, check)?;
        }
        rows.resize(row_count, Vector::default());
        let pages = |axis: usize, motion: Motion| starts[axis] + motion as usize * page_lengths[axis].pow(2);
        let motions = [
            [Motion::Still, Motion::Falling],
            [Motion::Rising, Motion::Still],
            [Motion::Falling, Motion::Still],
            [Motion::Still, Motion::Rising],
        ];
        let lookups = std::array::from_fn(|direction| Lookup {
            pages: [0, 1].map(|axis| pages(axis, motions[direction][axis])),
            page_lengths,
            corrections: direction * tiles,
        });
        let corrections = vec![0; 4 * tiles];
        let mut score = Self { grid, kernel: Kernel::select(), rows, lookups, corrections, _memory };
        score.fill_corrections(model, &axes.map(|axis| OwnRows::new(model, axis)), check)?;
        Ok(score)
    }

    fn fill_corrections(&mut self, model: &Model, own: &[OwnRows; 2], check: Check) -> Result<(), Limit> {
        let shape = self.grid.layout.shape;
        let own_terms = |tile: [usize; 2], home: [usize; 2], blank: [usize; 2]| {
            let [x, y] = [0, 1].map(|axis| own[axis].get(tile[axis], home[axis], blank[axis]));
            let products = x.1.dot(&Vector(crossed(y.1.0))).wrapping_add(x.2.dot(&Vector(crossed(y.2.0))));
            model.distance(y.0, x.0).wrapping_add(products)
        };
        let code = |at: [usize; 2], home: [usize; 2]| [0, 1].map(|i| at[i] * own[i].axis.side + home[i]);
        let homes: Vec<_> = (0..shape.cells()).map(|cell| self.grid.places(cell)).collect();
        for blank_cell in 0..shape.cells() {
            check()?;
            let blank = homes[blank_cell];
            let blank_code = code(blank, homes[self.grid.layout.blank_home]);
            for (direction, tile_cell) in shape.neighbours(blank_cell) {
                let (tile, lookup) = (homes[tile_cell], self.lookups[direction.index()]);
                for &home in &homes {
                    let tile_code = code(tile, home);
                    let (Pages { low, high, .. }, index) = self.pages(&lookup, tile_code);
                    let summed = |[x, y]: [usize; 2]| low[x].dot(&high[y]);
                    let wanted = own_terms(blank, home, tile).wrapping_sub(own_terms(tile, home, blank));
                    self.corrections[index] =
                        wanted.wrapping_sub(summed(tile_code)).wrapping_sub(summed(blank_code));
                }
            }
        }
        Ok(())
    }

    /// The pages for a move of the tile with `code`, and the index of its correction.
    #[inline]
    fn pages(&self, lookup: &Lookup, code: [usize; 2]) -> (Pages<'_>, usize) {
        let page = |axis: usize| {
            let start = lookup.pages[axis] + code[axis] * lookup.page_lengths[axis];
            self.rows[start..].first_chunk().expect("the rows end in a page of padding")
        };
        (
            Pages { low: page(0), high: page(1), offsets: &self.grid.offsets },
            lookup.corrections + code[1] * lookup.page_lengths[0] + code[0],
        )
    }

    pub fn grid(&self) -> &Encoding {
        &self.grid
    }

    /// How much the score rises when `step` is made on `board`. Only differences are ever needed.
    #[inline]
    pub fn change(&self, board: &[Code], step: &EncodedMove) -> i32 {
        let (pages, correction) = self.pages_of_step(board, step);
        self.kernel.sum_of_dots(pages, board).wrapping_add(self.corrections[correction])
    }

    /// How much more it rises on `board` than on `other`, where `step` moves the same tile. `other` becomes `board`.
    #[inline]
    pub fn mend_change(&self, other: &mut [Code], board: &[Code], step: &EncodedMove) -> i32 {
        self.kernel.mend_sum(self.pages_of_step(board, step).0, other, board)
    }

    #[inline]
    fn pages_of_step(&self, board: &[Code], step: &EncodedMove) -> (Pages<'_>, usize) {
        self.pages(
            &self.lookups[usize::from(step.direction & 3)],
            self.grid.piece(board, step.tile_cell.into()),
        )
    }
}
