//! The sum of disjoint pattern tables (Korf and Felner, 2002), taken for the board and for its transpose.
//! The estimate is the greater sum.
//!
//! A move touches one group in each view. It changes that group's order only in the view where it is vertical.

use super::{Cells, Heuristic};
use crate::puzzle::{Direction, Problem, Symmetry};
use crate::table::{Entry, Pattern, Placement, TableSet, order};

/// The most tiles that one move can pass in reading order: on 2x12, transposed.
const MAX_PASSED: usize = 11;

/// For boards of up to `CELLS` cells, a power of two, with up to `GROUPS` groups a view.
pub(crate) struct Additive<const CELLS: usize, const GROUPS: usize> {
    pub(super) tables: TableSet,
    /// By tile, and then by view.
    members: [[Member; 2]; CELLS],
    /// By the blank's cell and its direction.
    steps: [[Step; 4]; CELLS],
    /// By view, the change in rank when one tile passes another of its group.
    passing: [[[i16; CELLS]; CELLS]; 2],
    /// How many of each step's `passed` to read. It is the same for all, so that the loop is predictable.
    passed_count: usize,
}

/// A tile's group in one view.
#[derive(Clone)]
struct Member {
    group: u8,
    pattern: Pattern,
}

/// All that a move does whatever the tiles.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Step {
    /// By view, the two cells that change.
    changed: [u32; 2],
    /// By view, where the blank goes.
    blank: [u8; 2],
    /// By view: 1 if the tile goes forward past `passed`, -1 if back, and 0 if it moves sideways.
    sense: [i16; 2],
    vertical_view: u8,
    /// Padded with the blank's cell, which changes no rank.
    passed: [u8; MAX_PASSED],
}

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Node<const CELLS: usize, const GROUPS: usize> {
    cells: [u8; CELLS],
    placements: [[Placement; GROUPS]; 2],
    sums: [u8; 2],
    blank: u8,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    /// By view. Until it is resolved, a placement has the parent's distance.
    placements: [Placement; 2],
    set_numbers: [u32; 2],
    entries: [Entry; 2],
    groups: [u8; 2],
    sums: [u8; 2],
    blank: [u8; 2],
    tile: u8,
}

impl<const CELLS: usize, const GROUPS: usize> Additive<CELLS, GROUPS> {
    pub(super) fn new(tables: TableSet) -> Self {
        let shape = tables.header().id.layout().shape;
        let views = [Symmetry::default(), Symmetry::TRANSPOSE];
        // A tile's group and its number there. The blank, and cells beyond the board, have none.
        let membership = |view: usize, tile: usize| {
            let home = (tile < shape.cells()).then(|| views[view].cell(shape, tile))?;
            tables.views()[view]
                .iter()
                .enumerate()
                .find_map(|(group, pattern)| Some((group, pattern.ordinal(home)?)))
        };
        let member = |view: usize, tile| {
            let group = membership(view, tile).map_or(0, |(group, _)| group);
            Member { group: group as u8, pattern: tables.views()[view][group].clone() }
        };
        let passing = |view, tile, other| match membership(view, tile).zip(membership(view, other)) {
            Some(((group, tile), (others_group, other))) if group == others_group => {
                order::passing(tile, other) as i16
            }
            _ => 0,
        };
        let step = |to: usize, direction: Direction| {
            let from = (to < shape.cells()).then(|| shape.neighbour(to, direction))??;
            let ends = views.map(|view| (view.cell(shape, from), view.cell(shape, to)));
            let vertical_view = usize::from(!direction.is_vertical());
            let (start, end) = ends[vertical_view];
            let mut step = Step {
                changed: ends.map(|(from, to)| 1 << from | 1 << to),
                blank: ends.map(|(from, _)| from as u8),
                sense: [0; 2],
                vertical_view: vertical_view as u8,
                passed: [to as u8; MAX_PASSED],
            };
            step.sense[vertical_view] = if start < end { 1 } else { -1 };
            let between = start.min(end) + 1..start.max(end);
            let passed =
                (0..shape.cells()).filter(|&cell| between.contains(&views[vertical_view].cell(shape, cell)));
            step.passed.iter_mut().zip(passed).for_each(|(slot, cell)| *slot = cell as u8);
            Some(step)
        };
        Self {
            members: std::array::from_fn(|tile| [0, 1].map(|view| member(view, tile))),
            steps: std::array::from_fn(|blank| {
                Direction::ALL.map(|direction| step(blank, direction).unwrap_or_default())
            }),
            passing: [0, 1].map(|view| {
                std::array::from_fn(|tile| std::array::from_fn(|other| passing(view, tile, other)))
            }),
            passed_count: shape.height() - 1,
            tables,
        }
    }
}

impl<const CELLS: usize, const GROUPS: usize> Heuristic for Additive<CELLS, GROUPS> {
    type Cells = [u8; CELLS];
    type Node = Node<CELLS, GROUPS>;
    type Probe = Probe;

    const BATCH: usize = 24;

    fn root(&self, problem: &Problem) -> Self::Node {
        let mut placements = [[Placement::default(); GROUPS]; 2];
        for (view, problem) in [problem, &problem.turned(Symmetry::TRANSPOSE)].into_iter().enumerate() {
            for (placement, pattern) in placements[view].iter_mut().zip(&self.tables.views()[view]) {
                *placement = pattern.place(self.tables.image(), problem);
            }
        }
        let sums = placements.map(|view| view.iter().map(|placement| placement.distance).sum());
        Node { cells: Cells::new(problem.homes()), placements, sums, blank: problem.blank() as u8 }
    }

    fn cells(node: &Self::Node) -> &[u8; CELLS] {
        &node.cells
    }

    fn blank(node: &Self::Node) -> usize {
        node.blank.into()
    }

    fn estimate(node: &Self::Node) -> u32 {
        node.sums[0].max(node.sums[1]).into()
    }

    #[inline(always)]
    fn probe(&self, node: &Self::Node, direction: Direction, probe: &mut Probe) {
        let step = &self.steps[usize::from(node.blank) % CELLS][direction.index()];
        let tile = node.cells.home(step.blank[0].into());
        let passing = &self.passing[usize::from(step.vertical_view) % 2][tile];
        let mut passed = 0;
        for &cell in step.passed.iter().take(self.passed_count) {
            passed += passing[node.cells.home(cell.into())];
        }

        (probe.blank, probe.tile) = (step.blank, tile as u8);
        for view in 0..2 {
            let Member { group, pattern } = &self.members[tile][view];
            let mut placement = node.placements[view][usize::from(*group)];
            placement.occupied ^= step.changed[view];
            placement.rank = placement.rank.wrapping_add_signed(passed * step.sense[view]);
            (probe.placements[view], probe.groups[view]) = (placement, *group);
            probe.set_numbers[view] = pattern.set_number(placement);
        }
    }

    #[inline(always)]
    fn fetch(&self, probe: &mut Probe) {
        for view in 0..2 {
            let pattern = &self.members[usize::from(probe.tile) % CELLS][view].pattern;
            let (set_number, rank) = (probe.set_numbers[view], probe.placements[view].rank);
            probe.entries[view] =
                pattern.entry(self.tables.image(), set_number, rank, probe.blank[view].into());
        }
    }

    #[inline(always)]
    fn resolve(&self, node: &Self::Node, probe: &mut Probe) -> u32 {
        for view in 0..2 {
            let before = probe.placements[view].distance;
            let after = probe.entries[view].distance(self.tables.image(), before);
            probe.placements[view].distance = after;
            probe.sums[view] = node.sums[view] - before + after;
        }
        probe.sums[0].max(probe.sums[1]).into()
    }

    #[inline(always)]
    fn apply(&self, node: &mut Self::Node, probe: &Probe) {
        Cells::swap(&mut node.cells, node.blank.into(), probe.blank[0].into());
        for view in 0..2 {
            node.placements[view][usize::from(probe.groups[view])] = probe.placements[view];
        }
        (node.sums, node.blank) = (probe.sums, probe.blank[0]);
    }
}
