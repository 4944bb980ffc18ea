//! Manhattan distance with linear conflict (Hansson, Mayer and Yung, 1992), for any size and with no table.
//!
//! Of the tiles that stand in their home row, only an increasing subsequence can stay in it; each of the others
//! must leave and come back, for two more moves. The same holds for columns. Counting pairs would overestimate.

use std::marker::PhantomData;

use super::{Cells, Heuristic};
use crate::puzzle::{Direction, Instance, Layout};

const ROWS: usize = 0;
const COLUMNS: usize = 1;

pub(super) struct LinearConflict<C> {
    layout: Layout,
    /// The row and the column of each cell.
    coordinates: Vec<[u8; 2]>,
    cells: PhantomData<C>,
}

#[derive(Clone)]
pub(super) struct Node<C> {
    cells: C,
    blank: u16,
    estimate: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    blank: u16,
    estimate: u32,
}

/// A longest increasing subsequence under way, by patience sorting: a bit for the top of each pile.
#[derive(Clone, Copy, Default)]
struct Piles(u128);

impl Piles {
    #[inline(always)]
    fn add(&mut self, value: u8) {
        let bit = 1 << (value % 128);
        let above = self.0 & u128::wrapping_neg(bit);
        self.0 = self.0 ^ (above & above.wrapping_neg()) | bit;
    }

    #[inline(always)]
    fn longest(self) -> u32 {
        self.0.count_ones()
    }
}

impl<C: Cells> LinearConflict<C> {
    pub fn new(layout: Layout) -> Self {
        let (width, height) = (layout.shape.width() as u8, layout.shape.height() as u8);
        let mut coordinates = Vec::with_capacity(layout.shape.cells());
        (0..height).for_each(|row| coordinates.extend((0..width).map(|column| [row, column])));
        Self { layout, coordinates, cells: PhantomData }
    }

    /// The cells of one row or column.
    #[inline(always)]
    fn line(&self, axis: usize, line: u8) -> impl Iterator<Item = usize> {
        let (width, height, line) =
            (self.layout.shape.width(), self.layout.shape.height(), usize::from(line));
        let (first, stride, length) =
            if axis == ROWS { (line * width, 1, width) } else { (line, width, height) };
        (0..length).map(move |place| first + place * stride)
    }

    /// If the tile at `cell` belongs in this line, its place there.
    #[inline(always)]
    fn place_in(&self, cells: &C, cell: usize, axis: usize, line: u8) -> Option<u8> {
        let home = cells.home(cell);
        (home != self.layout.blank_home && self.coordinates[home][axis] == line)
            .then(|| self.coordinates[home][1 - axis])
    }

    /// Whether a tile that belongs at `place` of a line, and stands at its `cell`, makes one more tile leave it.
    #[inline(always)]
    fn adds_conflict(&self, cells: &C, axis: usize, cell: usize, place: u8) -> bool {
        let line = self.coordinates[cell][axis];
        let (mut with, mut without) = (Piles::default(), Piles::default());
        for other in self.line(axis, line) {
            if other == cell {
                with.add(place);
            } else if let Some(place) = self.place_in(cells, other, axis, line) {
                with.add(place);
                without.add(place);
            }
        }
        with.longest() == without.longest()
    }
}

impl<C: Cells> Heuristic for LinearConflict<C> {
    type Cells = C;
    type Node = Node<C>;
    type Probe = Probe;

    const BATCH: usize = 4;

    fn root(&self, instance: &Instance) -> Node<C> {
        let problem = instance.expect_numbered();
        let cells = C::new(problem.homes());
        let leaving = |(axis, line): (usize, u8)| {
            let mut piles = Piles::default();
            let places = self.line(axis, line).filter_map(|cell| self.place_in(&cells, cell, axis, line));
            places.map(|place| piles.add(place)).count() as u32 - piles.longest()
        };
        let rows = (0..problem.shape().height() as u8).map(|row| (ROWS, row));
        let columns = (0..problem.shape().width() as u8).map(|column| (COLUMNS, column));
        let estimate = problem.manhattan() as u32 + 2 * rows.chain(columns).map(leaving).sum::<u32>();
        Node { cells, blank: problem.blank() as u16, estimate }
    }

    fn cells(node: &Node<C>) -> &C {
        &node.cells
    }

    fn blank(node: &Node<C>) -> usize {
        node.blank.into()
    }

    fn estimate(node: &Node<C>) -> u32 {
        node.estimate
    }

    #[inline(always)]
    fn probe(&self, node: &Node<C>, direction: Direction, _part: usize, probe: &mut Probe) {
        let to = usize::from(node.blank);
        let from = self.layout.shape.step(to, direction);
        // The tile leaves one line for the next, and keeps its order in the line that it moves along.
        let axis = if direction.is_vertical() { ROWS } else { COLUMNS };
        let home = self.coordinates[node.cells.home(from)];
        let [before, after] =
            [from, to].map(|cell| u32::from(self.coordinates[cell][axis].abs_diff(home[axis])));
        let mut estimate = node.estimate + after - before;
        if before == 0 || after == 0 {
            let cell = if before == 0 { from } else { to };
            if self.adds_conflict(&node.cells, axis, cell, home[1 - axis]) {
                estimate = estimate + 2 * before - 2 * after;
            }
        }
        *probe = Probe { blank: from as u16, estimate };
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Probe) -> u32 {
        probe.estimate
    }

    #[inline(always)]
    fn apply(&self, node: &mut Node<C>, _: Direction, [probe, _]: [&Probe; 2]) -> u32 {
        node.cells.swap(node.blank.into(), probe.blank.into());
        (node.blank, node.estimate) = (probe.blank, probe.estimate);
        probe.estimate
    }
}
