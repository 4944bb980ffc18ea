//! The sum of disjoint pattern tables (Korf and Felner, 2002), taken for the board and for its transpose.
//! The estimate is the greater sum.
//!
//! A move touches one group in each view, and changes that view's sum by 1. So the view with the greater sum is
//! looked up first: it rules out nearly all the moves that either would.

use super::{Cells, Heuristic};
use crate::puzzle::{Direction, Layout, Problem, Shape, Symmetry};
use crate::table::{Entry, Pattern, Placement, TableSet, order};

const VIEWS: [Symmetry; 2] = [Symmetry::IDENTITY, Symmetry::TRANSPOSE];
/// The most tiles that one move can pass in reading order: on 2x12, transposed.
const MAX_PASSED: usize = 11;

/// For boards of up to `CELLS` cells, a power of two, with up to `SLOTS` groups in both views together.
pub(crate) struct Additive<const CELLS: usize, const SLOTS: usize> {
    pub(super) tables: TableSet,
    /// By view, and then by tile.
    members: [[Member<CELLS>; CELLS]; 2],
    /// By view, the blank's cell and its direction.
    steps: [[[ViewMove; 4]; CELLS]; 2],

    /// Whether a move can pass more than [`Self::USUALLY_PASSED`] tiles.
    is_long: bool,
    blank_home: u8,
}

/// A tile's group in one view.
#[repr(align(64))]
struct Member<const CELLS: usize> {
    /// The change in rank when this tile passes another.
    passing: [i16; CELLS],
    slot: u8,
    pattern: Pattern,
}

/// All that a move does in one view, whatever the tiles. Cells are the board's, but for `changed` and `blank`.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct ViewMove {
    changed: u32,
    /// Where the blank goes.
    blank: u8,
    from: u8,
    /// 1 if the tile goes forward past `passed`, and -1 if back.
    sense: i16,
    /// Padded with the blank's cell, which changes no rank.
    passed: [u8; MAX_PASSED],
}

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Node<const CELLS: usize, const SLOTS: usize> {
    cells: [u8; CELLS],
    /// The groups of the two views, in turn.
    placements: [Placement; SLOTS],
    /// The greater first.
    sums: [u8; 2],
    /// The view with the greater sum.
    leading: u8,
    blank: u8,
}

/// A move under way in one view.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe {
    /// Until it is resolved, it has the parent's distance.
    placement: Placement,
    entry: Entry,
    set_number: u32,
    sum: u8,
    slot: u8,
    tile: u8,
    blank: u8,
    from: u8,
}

impl ViewMove {
    fn new(shape: Shape, view: Symmetry, to: usize, direction: Direction) -> Option<Self> {
        let from = (to < shape.cells()).then(|| shape.neighbour(to, direction))??;
        let (start, end) = (view.cell(shape, from), view.cell(shape, to));
        let mut step = Self {
            changed: 1 << start | 1 << end,
            blank: start as u8,
            from: from as u8,
            sense: if start < end { 1 } else { -1 },
            passed: [to as u8; MAX_PASSED],
        };
        let between = start.min(end) + 1..start.max(end);
        let passed = (0..shape.cells()).filter(|&cell| between.contains(&view.cell(shape, cell)));
        step.passed.iter_mut().zip(passed).for_each(|(slot, cell)| *slot = cell as u8);
        Some(step)
    }
}

impl<const CELLS: usize, const SLOTS: usize> Additive<CELLS, SLOTS> {
    /// As many as on the largest square. Reading a fixed number needs no loop.
    const USUALLY_PASSED: usize = CELLS.isqrt() - 1;
    /// On larger boards the index of rows is out of cache too, and its loads get a pass of their own.
    const FETCHES_LATER: bool = CELLS > 16;

    pub(super) fn new(tables: TableSet) -> Self {
        let Layout { shape, blank_home } = tables.header().id.layout();
        // A tile's group and its number there. The blank, and cells beyond the board, have none.
        let membership = |view: usize, tile: usize| {
            let home = (tile < shape.cells()).then(|| VIEWS[view].cell(shape, tile))?;
            let mut groups = tables.views()[view].iter().enumerate();
            groups.find_map(|(group, pattern)| Some((group, pattern.ordinal(home)?)))
        };
        let passing = |view, tile, other| match membership(view, tile).zip(membership(view, other)) {
            Some(((group, tile), (others_group, other))) if group == others_group => {
                order::passing(tile, other) as i16
            }
            _ => 0,
        };
        let member = |view: usize, tile| {
            let group = membership(view, tile).map_or(0, |(group, _)| group);
            Member {
                passing: std::array::from_fn(|other| passing(view, tile, other)),
                slot: (2 * group + view) as u8,
                pattern: tables.views()[view][group].clone(),
            }
        };
        let steps =
            |view, blank| Direction::ALL.map(|to| ViewMove::new(shape, view, blank, to).unwrap_or_default());
        Self {
            members: [0, 1].map(|view| std::array::from_fn(|tile| member(view, tile))),
            steps: VIEWS.map(|view| std::array::from_fn(|blank| steps(view, blank))),

            blank_home: blank_home as u8,
            is_long: shape.height() - 1 > Self::USUALLY_PASSED,
            tables,
        }
    }
}

impl<const CELLS: usize, const SLOTS: usize> Heuristic for Additive<CELLS, SLOTS> {
    type Cells = [u8; CELLS];
    type Node = Node<CELLS, SLOTS>;
    type Probe = Probe;

    const BATCH: usize = 16;
    const PARTS: usize = 2;

    fn root(&self, problem: &Problem) -> Self::Node {
        let (mut placements, mut sums) = ([Placement::default(); SLOTS], [0; 2]);
        for (view, problem) in [problem, &problem.turned(VIEWS[1])].into_iter().enumerate() {
            for (group, pattern) in self.tables.views()[view].iter().enumerate() {
                placements[2 * group + view] = pattern.place(self.tables.image(), problem);
                sums[view] += placements[2 * group + view].distance;
            }
        }
        let (leading, blank) = (u8::from(sums[1] > sums[0]), problem.blank() as u8);
        sums.rotate_left(leading.into());
        Node { cells: Cells::new(problem.homes()), placements, sums, leading, blank }
    }

    fn cells(node: &Self::Node) -> &[u8; CELLS] {
        &node.cells
    }

    fn blank(node: &Self::Node) -> usize {
        node.blank.into()
    }

    fn estimate(node: &Self::Node) -> u32 {
        node.sums[0].into()
    }

    #[inline(always)]
    fn probe(&self, node: &Self::Node, direction: Direction, part: usize, probe: &mut Probe) {
        let view = (usize::from(node.leading) ^ part) % 2;
        let step = &self.steps[view][usize::from(node.blank) % CELLS][direction.index()];
        let tile = node.cells.home(step.from.into());
        let Member { passing, slot, pattern } = &self.members[view][tile];
        let passing =
            |cells: &[u8]| cells.iter().map(|&cell| passing[node.cells.home(cell.into())]).sum::<i16>();
        let (usual, further) = step.passed.split_at(Self::USUALLY_PASSED);
        let passed = passing(usual) + if self.is_long { passing(further) } else { 0 };

        let mut placement = node.placements[usize::from(*slot)];
        placement.occupied ^= step.changed;
        placement.rank = placement.rank.wrapping_add_signed(passed * step.sense);
        (probe.placement, probe.slot, probe.tile) = (placement, *slot, tile as u8);
        (probe.blank, probe.from, probe.sum) =
            (step.blank, step.from, node.sums[part % 2] - placement.distance);
        probe.set_number = pattern.set_number(placement);
        if !Self::FETCHES_LATER {
            probe.entry =
                pattern.entry(self.tables.image(), probe.set_number, placement.rank, step.blank.into());
        }
    }

    #[inline(always)]
    fn fetch(&self, probe: &mut Probe) {
        if Self::FETCHES_LATER {
            let pattern = &self.members[usize::from(probe.slot) % 2][usize::from(probe.tile) % CELLS].pattern;
            probe.entry = pattern.entry(
                self.tables.image(),
                probe.set_number,
                probe.placement.rank,
                probe.blank.into(),
            );
        }
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Probe) -> u32 {
        probe.placement.distance = probe.entry.distance(self.tables.image(), probe.placement.distance);
        probe.sum += probe.placement.distance;
        probe.sum.into()
    }

    #[inline(always)]
    fn apply(&self, node: &mut Self::Node, [&first, &second]: [&Probe; 2]) -> u32 {
        let (to, leading) = (usize::from(node.blank), first.slot % 2);
        (node.cells[to % CELLS], node.cells[usize::from(first.from) % CELLS]) = (first.tile, self.blank_home);
        node.placements[usize::from(first.slot)] = first.placement;
        node.placements[usize::from(second.slot)] = second.placement;
        let overtakes = second.sum > first.sum;
        node.sums = [first.sum.max(second.sum), first.sum.min(second.sum)];
        (node.leading, node.blank) = (leading ^ u8::from(overtakes), first.from);
        first.sum.max(second.sum).into()
    }
}
