//! The part of the energy that the blank gains by being somewhere, and must give back to leave.
//!
//! Most tiles want to move toward the centre, so a blank that walks to a corner lowers the energy and is
//! then trapped there. Only what it gains around closed loops lasts. The two parts are told apart as in a
//! fluid: the pressure solves a Poisson equation whose source is the divergence of the tiles' pull.

use super::cursor::Cursor;
use super::energy::Energy;
use super::field::Field;
use crate::approx::construct::{Region, Spot};
use crate::puzzle::Direction;

const ROW: usize = Spot::STRIDE;
const ROUNDS: usize = 8;
const MOMENTUM_KEPT: f32 = 0.6;

pub(super) struct Pressure {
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

    /// Follows the cursor's board, starting from the last solution.
    pub fn refresh(&mut self, cursor: &Cursor, energy: &Energy, region: Region) {
        self.measure_source(cursor, energy, region);
        self.level_lines(region);
        for round in 0..ROUNDS {
            self.relax(region, if round == 0 { 0.0 } else { MOMENTUM_KEPT });
        }
    }

    fn measure_source(&mut self, cursor: &Cursor, energy: &Energy, region: Region) {
        let source = self.source.as_mut_slice();
        source[region.top * ROW..(region.bottom + 1) * ROW].fill(0.0);
        let mut add_edge = |from: Spot, direction: Direction| {
            let to = from.step(direction);
            let there = energy.pull(cursor.tiles[to], from, direction);
            let back = energy.pull(cursor.tiles[from], to, direction.opposite());
            source[from.index()] += (there - back) / 2.0;
            source[to.index()] -= (there - back) / 2.0;
        };
        for row in region.top..=region.bottom {
            (region.left..region.right).for_each(|c| add_edge(Spot::new(row, c), Direction::Right));
        }
        for row in region.top..region.bottom {
            (region.left..=region.right).for_each(|c| add_edge(Spot::new(row, c), Direction::Down));
        }
    }

    /// Shifts whole rows and columns to their exact mean levels, which relaxation would take long to reach.
    fn level_lines(&mut self, region: Region) {
        let (mut rows, mut columns) = ([(0.0, 0.0); ROW], [(0.0, 0.0); ROW]);
        for row in region.top..=region.bottom {
            for column in region.left..=region.right {
                let (level, source) =
                    (self.level[Spot::new(row, column)], self.source[Spot::new(row, column)]);
                rows[row] = (rows[row].0 + level, rows[row].1 + source);
                columns[column] = (columns[column].0 + level, columns[column].1 + source);
            }
        }
        let shifts = |sums: &[(f32, f32); ROW], lines: std::ops::RangeInclusive<usize>, length: usize| {
            let (mut shifts, mut wanted, mut slope) = ([0.0; ROW], 0.0, 0.0);
            for line in lines {
                shifts[line] = (wanted - sums[line].0) / length as f32;
                slope -= sums[line].1;
                wanted += slope;
            }
            shifts
        };
        let row_shifts = shifts(&rows, region.top..=region.bottom, region.width());
        let column_shifts = shifts(&columns, region.left..=region.right, region.height());
        // Both shifts take out the old mean, so it goes back once.
        let mean = rows.iter().map(|sums| sums.0).sum::<f32>() / (region.width() * region.height()) as f32;
        for row in region.top..=region.bottom {
            for column in region.left..=region.right {
                self.level[Spot::new(row, column)] += row_shifts[row] + column_shifts[column] + mean;
            }
        }
    }

    /// One Jacobi step, in loops over plain slices so that they vectorise.
    fn relax(&mut self, region: Region, keep: f32) {
        let (level, momentum) = (self.level.as_mut_slice(), self.momentum.as_mut_slice());
        let (source, width) = (self.source.as_mut_slice(), region.width());
        let starts = (region.top..=region.bottom).map(|row| row * ROW + region.left);
        // Nothing flows through the edge, so the cells outside it mirror those inside.
        let (first, last) = (region.top * ROW + region.left, region.bottom * ROW + region.left);
        level.copy_within(first..first + width, first - ROW);
        level.copy_within(last..last + width, last + ROW);
        for start in starts.clone() {
            (level[start - 1], level[start + width]) = (level[start], level[start + width - 1]);
            let [here, up, down, left, right] =
                [start, start - ROW, start + ROW, start - 1, start + 1].map(|at| &level[at..][..width]);
            let (momentum, source) = (&mut momentum[start..][..width], &source[start..][..width]);
            for i in 0..width {
                let residual = source[i] + up[i] + down[i] + left[i] + right[i] - 4.0 * here[i];
                momentum[i] = keep * momentum[i] + 0.2 * (1.0 + keep) * residual;
            }
        }
        for start in starts {
            level[start..][..width].iter_mut().zip(&momentum[start..]).for_each(|(level, by)| *level += by);
        }
    }
}
