//! How a move changes the placement of the one group that holds the moving tile.

use super::Cells;
use crate::puzzle::{Direction, Shape, Symmetry};
use crate::table::{Group, Pattern, Placement, order};

/// The most tiles that one move can pass in reading order: on 2x12, transposed.
const MAX_PASSED: usize = 11;

/// A tile, as its group's table sees it. `CELLS` is a power of two.
#[repr(C, align(64))]
pub(super) struct Member<const CELLS: usize> {
    pub pattern: Pattern,
    symmetry: u8,
    /// Where a node keeps the group's placement.
    pub slot: u8,
    /// The change in rank when this tile passes another.
    passing: [i16; CELLS],
}

impl<const CELLS: usize> Member<CELLS> {
    pub fn new(shape: Shape, group: &Group, tile: usize, slot: usize) -> Self {
        let ordinals = |other| group.ordinal(shape, tile).zip(group.ordinal(shape, other));
        let passing =
            std::array::from_fn(|other| ordinals(other).map_or(0, |(a, b)| order::passing(a, b) as i16));
        Self { pattern: group.pattern, symmetry: group.symmetry.index() as u8, slot: slot as u8, passing }
    }
}

/// All that a move does on a turned board, whatever the tiles.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct TurnedMove {
    /// On the turned board, the cells that the tile leaves and reaches.
    from: u8,
    to: u8,
    /// 1 if the tile goes forward past `passed`, and -1 if back.
    sense: i16,
    /// Cells of the board itself. It is padded with the blank's, which changes no rank.
    passed: [u8; MAX_PASSED],
}

impl TurnedMove {
    fn new(shape: Shape, symmetry: Symmetry, blank: usize, direction: Direction) -> Option<Self> {
        let tile = shape.neighbour(blank, direction).filter(|_| blank < shape.cells())?;
        let (from, to) = (symmetry.cell(shape, tile), symmetry.cell(shape, blank));
        let mut passed = [blank as u8; MAX_PASSED];
        let between =
            (from.min(to) + 1..from.max(to)).map(|cell| symmetry.inverse().cell(symmetry.shape(shape), cell));
        passed.iter_mut().zip(between).for_each(|(slot, cell)| *slot = cell as u8);
        Some(Self { from: from as u8, to: to as u8, sense: if from < to { 1 } else { -1 }, passed })
    }
}

/// Every move of one shape.
pub(super) struct MoveTable<const CELLS: usize> {
    /// By the blank's cell, its direction, and the symmetry.
    turned: [[[TurnedMove; Symmetry::COUNT]; 4]; CELLS],
    /// By direction, how the blank's cell changes.
    steps: [i8; 4],
    /// Whether a move can pass more than [`Self::USUALLY_PASSED`] tiles.
    is_long: bool,
}

impl<const CELLS: usize> MoveTable<CELLS> {
    /// As many as on the largest square. Reading a fixed number needs no loop.
    const USUALLY_PASSED: usize = CELLS.isqrt() - 1;

    pub fn new(shape: Shape, partitions: &[Vec<Group>]) -> Self {
        let turned = |blank, direction| {
            std::array::from_fn(|it| {
                TurnedMove::new(shape, Symmetry::from_index(it), blank, direction).unwrap_or_default()
            })
        };
        let is_long = |group: &Group| group.symmetry.shape(shape).width() - 1 > Self::USUALLY_PASSED;
        Self {
            turned: std::array::from_fn(|blank| Direction::ALL.map(|direction| turned(blank, direction))),
            steps: Direction::ALL.map(|direction| shape.step(0, direction) as i8),
            is_long: partitions.iter().flatten().any(is_long),
        }
    }

    /// The cell of the tile that slides.
    #[inline(always)]
    pub fn from(&self, blank: u8, direction: Direction) -> u8 {
        blank.wrapping_add_signed(self.steps[direction.index()])
    }

    /// Moves `placement` as `member` slides. Returns the blank's new cell on the turned board.
    #[inline(always)]
    pub fn slide(
        &self,
        cells: &[u8; CELLS],
        blank: u8,
        direction: Direction,
        member: &Member<CELLS>,
        placement: &mut Placement,
    ) -> u8 {
        let by_symmetry = &self.turned[usize::from(blank) % CELLS][direction.index()];
        let turned = &by_symmetry[usize::from(member.symmetry) % Symmetry::COUNT];
        let passing =
            |passed: &[u8]| passed.iter().map(|&cell| member.passing[cells.home(cell.into())]).sum::<i16>();
        let (usual, further) = turned.passed.split_at(Self::USUALLY_PASSED);
        let passed = passing(usual) + if self.is_long { passing(further) } else { 0 };
        placement.occupied ^= 1u32.wrapping_shl(turned.from.into()) ^ 1u32.wrapping_shl(turned.to.into());
        placement.rank = placement.rank.wrapping_add_signed(passed * turned.sense);
        turned.from
    }
}
