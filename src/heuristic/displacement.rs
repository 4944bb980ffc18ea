//! The two heuristics that a course begins with: misplaced tiles, and Manhattan distance.
//!
//! Twins and free cells make neither exact at 0 alone. So the estimate is the greatest of the cells that lack their
//! tile, the tiles' travel, and 1 while the blank is not where it may end. For distinct tiles that is the usual value.

use std::marker::PhantomData;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cells, Heuristic};
use crate::puzzle::{Colouring, Direction, Instance};

pub(super) struct Displacement<C> {
    colouring: Arc<Colouring>,
    /// The row and the column of each cell.
    coordinates: Vec<[u8; 2]>,
    /// By colour, the places that want it. There are none if its travel does not count.
    homes: Vec<SmallVec<[[u8; 2]; 1]>>,
    blank_home: Option<usize>,
    cells: PhantomData<C>,
}

#[derive(Clone)]
pub(super) struct Node<C> {
    /// The colour in each cell.
    cells: C,
    state: State,
}

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    blank: u16,
    lacking: u16,
    travel: u32,
    estimate: u32,
}

impl<C> Displacement<C> {
    pub fn misplaced_tiles(colouring: Arc<Colouring>) -> Self {
        let shape = colouring.shape();
        let place = |cell| <[usize; 2]>::from(shape.row_and_column(cell)).map(|it| it as u8);
        let (homes, blank_home) = (vec![SmallVec::new(); colouring.counts().len()], colouring.blank_home());
        let coordinates = (0..shape.cells()).map(place).collect();
        Self { colouring, coordinates, homes, blank_home, cells: PhantomData }
    }

    /// Each tile travels to the nearest cell that wants it, unless it may end in a free one.
    pub fn manhattan(colouring: Arc<Colouring>) -> Self {
        let (spare, mut heuristic) = (colouring.spare(), Self::misplaced_tiles(colouring));
        for (wanted, &place) in heuristic.colouring.wanted().iter().zip(&heuristic.coordinates) {
            if let Some(colour) = wanted.map(usize::from).filter(|&colour| colour != 0 && spare[colour] == 0)
            {
                heuristic.homes[colour].push(place);
            }
        }
        heuristic
    }

    #[inline(always)]
    fn travel(&self, cell: usize, colour: usize) -> u32 {
        let [row, column] = self.coordinates[cell];
        let steps = self.homes[colour].iter().map(|home| home[0].abs_diff(row) + home[1].abs_diff(column));
        steps.min().unwrap_or(0).into()
    }

    /// 1 if `cell` wants a tile, and not one of `colour`.
    #[inline(always)]
    fn lacks(&self, cell: usize, colour: usize) -> u16 {
        let wanted = self.colouring.wanted()[cell].map_or(0, usize::from);
        (wanted != 0 && wanted != colour).into()
    }

    #[inline(always)]
    fn state(&self, blank: usize, lacking: u16, travel: u32) -> State {
        let is_astray = self.blank_home.is_some_and(|home| home != blank);
        State {
            blank: blank as u16,
            lacking,
            travel,
            estimate: travel.max(lacking.into()).max(is_astray.into()),
        }
    }
}

impl<C: Cells> Heuristic for Displacement<C> {
    type Cells = C;
    type Node = Node<C>;
    type Probe = State;

    const BATCH: usize = 4;

    fn root(&self, instance: &Instance) -> Node<C> {
        let colours = instance.colours();
        let cells = || colours.iter().map(|&colour| usize::from(colour)).enumerate();
        let lacking = cells().map(|(cell, colour)| self.lacks(cell, colour)).sum();
        let travel = cells().map(|(cell, colour)| self.travel(cell, colour)).sum();
        Node { cells: C::new(&colours), state: self.state(instance.blank(), lacking, travel) }
    }

    fn cells(node: &Node<C>) -> &C {
        &node.cells
    }

    fn blank(node: &Node<C>) -> usize {
        node.state.blank.into()
    }

    fn estimate(node: &Node<C>) -> u32 {
        node.state.estimate
    }

    #[inline(always)]
    fn probe(&self, node: &Node<C>, direction: Direction, _part: usize, probe: &mut State) {
        let (State { lacking, travel, .. }, to) = (node.state, Self::blank(node));
        let from = self.colouring.shape().step(to, direction);
        let colour = node.cells.home(from);
        let lacking = lacking + self.lacks(to, colour) + self.lacks(from, 0)
            - self.lacks(to, 0)
            - self.lacks(from, colour);
        *probe = self.state(from, lacking, travel + self.travel(to, colour) - self.travel(from, colour));
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut State) -> u32 {
        probe.estimate
    }

    #[inline(always)]
    fn apply(&self, node: &mut Node<C>, _: Direction, [&probe, _]: [&State; 2]) -> u32 {
        node.cells.swap(Self::blank(node), probe.blank.into());
        node.state = probe;
        probe.estimate
    }
}
