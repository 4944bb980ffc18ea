//! The part of the energy that the blank gains by being somewhere, and must give back to leave.
//!
//! Most tiles want to move toward the centre, so a blank that walks to a corner lowers the energy and is
//! then trapped there. Only what it gains around closed loops lasts. The two parts are told apart as in a
//! fluid: the pressure solves a Poisson equation whose source is the divergence of the tiles' pull.

use super::field::Field;
use crate::approx::construct::{Region, Spot};
use crate::sys::with_best_instructions;

const ROW: usize = Spot::STRIDE;
const ROUNDS: usize = 8;
const MOMENTUM_KEPT: f32 = 0.6;

pub(in crate::approx) struct Pressure {
    level: Box<Field<f32>>,
    source: Box<Field<f32>>,
    /// The latest change of each level. Keeping some of it makes relaxation converge much sooner.
    momentum: Box<Field<f32>>,
}

impl Pressure {
    pub fn new() -> Self {
        Self { level: Field::new(), source: Field::new(), momentum: Field::new() }
    }

    #[inline]
    pub fn at(&self, spot: Spot) -> f32 {
        self.level[spot]
    }

    /// Follows the `slopes` of the energy of the tile in each cell, by row and by column. It starts from the last solution.
    pub fn refresh(&mut self, slopes: impl Fn(Spot) -> [f32; 2], region: Region) {
        with_best_instructions(
            #[inline(always)]
            || {
                self.measure_source(slopes, region);
                self.level_lines(region);
                for round in 0..ROUNDS {
                    self.relax(region, if round == 0 { 0.0 } else { MOMENTUM_KEPT });
                }
            },
        );
    }

    /// Crossing an edge moves one of its two tiles the other way, so it costs minus their mean slope.
    #[inline(always)]
    fn measure_source(&mut self, slopes: impl Fn(Spot) -> [f32; 2], region: Region) {
        let (source, width) = (self.source.as_mut_slice(), region.width());
        let (mut above, mut vertical, mut horizontal) = ([0.0; ROW], [0.0; ROW], [0.0; ROW]);
        // The edge before each cell of a row. Those at its ends stay zero.
        let mut edges = [0.0; ROW];
        for row in region.top..=region.bottom {
            for i in 0..width {
                let place = Spot::new(row, region.left + i);
                [vertical[i], horizontal[i]] = slopes(place);
            }
            for i in 1..width {
                edges[i] = -(horizontal[i - 1] + horizontal[i]) / 2.0;
            }
            let (upper, here) = source[(row - 1) * ROW + region.left..].split_at_mut(ROW);
            let share = if row == region.top { 0.0 } else { -0.5 };
            for (i, (upper, here)) in upper[..width].iter_mut().zip(here).enumerate() {
                let edge = share * (above[i] + vertical[i]);
                *upper += edge;
                *here = edges[i + 1] - edges[i] - edge;
            }
            above = vertical;
        }
    }

    /// Shifts whole rows and columns to their exact mean levels, which relaxation would take long to reach.
    #[inline(always)]
    fn level_lines(&mut self, region: Region) {
        let (width, height) = (region.width(), region.height());
        let (row_levels, column_levels) = line_sums(self.level.as_mut_slice(), region);
        let (row_sources, column_sources) = line_sums(self.source.as_mut_slice(), region);
        let row_shifts = shifts(&row_levels[..height], &row_sources, width);
        let column_shifts = shifts(&column_levels[..width], &column_sources, height);
        // Both shifts take out the old mean, so it goes back once.
        let mean = row_levels.iter().sum::<f32>() / (width * height) as f32;
        for (start, row_shift) in row_starts(region).zip(row_shifts) {
            for (level, column_shift) in
                self.level.as_mut_slice()[start..][..width].iter_mut().zip(&column_shifts)
            {
                *level += row_shift + mean + column_shift;
            }
        }
    }

    /// One Jacobi step, in loops over plain slices so that they vectorise.
    #[inline(always)]
    fn relax(&mut self, region: Region, keep: f32) {
        let (level, momentum) = (self.level.as_mut_slice(), self.momentum.as_mut_slice());
        let (source, width) = (self.source.as_mut_slice(), region.width());
        // Nothing flows through the edge, so the cells outside it mirror those inside.
        let (first, last) = (region.top * ROW + region.left, region.bottom * ROW + region.left);
        level.copy_within(first..first + width, first - ROW);
        level.copy_within(last..last + width, last + ROW);
        for start in row_starts(region) {
            (level[start - 1], level[start + width]) = (level[start], level[start + width - 1]);
            let [here, up, down, left, right] =
                [start, start - ROW, start + ROW, start - 1, start + 1].map(|at| &level[at..][..width]);
            let (momentum, source) = (&mut momentum[start..][..width], &source[start..][..width]);
            for i in 0..width {
                let residual = source[i] + up[i] + down[i] + left[i] + right[i] - 4.0 * here[i];
                momentum[i] = keep * momentum[i] + 0.2 * (1.0 + keep) * residual;
            }
        }
        for start in row_starts(region) {
            level[start..][..width].iter_mut().zip(&momentum[start..]).for_each(|(level, by)| *level += by);
        }
    }
}

#[inline(always)]
fn row_starts(region: Region) -> impl Iterator<Item = usize> {
    (region.top..region.bottom + 1).map(move |row| row * ROW + region.left)
}

/// The sums of each row of `region`, and of each column, from its first.
#[inline(always)]
fn line_sums(values: &[f32], region: Region) -> ([f32; ROW], [f32; ROW]) {
    let (mut rows, mut columns) = ([0.0; ROW], [0.0; ROW]);
    for (start, sum) in row_starts(region).zip(&mut rows) {
        let row = &values[start..][..region.width()];
        columns.iter_mut().zip(row).for_each(|(column, value)| *column += value);
        *sum = row.iter().sum();
    }
    (rows, columns)
}

/// Solves the equation in one dimension, for the sums of lines of `length` cells. Returns what to add to
/// the cells of each.
fn shifts(levels: &[f32], sources: &[f32], length: usize) -> [f32; ROW] {
    let (mut shifts, mut wanted, mut slope) = ([0.0; ROW], 0.0, 0.0);
    for ((shift, level), source) in shifts.iter_mut().zip(levels).zip(sources) {
        *shift = (wanted - level) / length as f32;
        slope -= source;
        wanted += slope;
    }
    shifts
}
