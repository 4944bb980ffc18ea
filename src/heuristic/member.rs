//! How a move changes the placement of the one group that holds the moving tile.

use super::Bytes;
use crate::puzzle::{Direction, Shape, Symmetry};
use crate::sys::Below;
use crate::table::{Address, Entry, Group, Lookup, MAX_GROUPS, Placement, is_direct, order};

/// The most tiles that one move can pass in reading order: on 2x12, transposed.
const MAX_PASSED: usize = 11;

/// A tile, as its group's table sees it. It fills one cache line.
#[repr(C, align(64))]
pub(super) struct Member<const CELLS: usize, const GROUPS: usize = MAX_GROUPS> {
    pub address: Address,
    symmetry: Below<{ Symmetry::COUNT }>,
    /// The group's number in its partition.
    pub slot: Below<GROUPS>,
    /// The change in rank when this tile passes another.
    passing: [i16; CELLS],
}

impl<const CELLS: usize, const GROUPS: usize> Member<CELLS, GROUPS> {
    pub fn new(shape: Shape, group: &Group, tile: usize, slot: usize) -> Self {
        let ordinals = |other| group.ordinal(shape, tile).zip(group.ordinal(shape, other));
        let passing =
            std::array::from_fn(|other| ordinals(other).map_or(0, |(a, b)| order::passing(a, b) as i16));
        let (symmetry, slot) = (Below::new(group.symmetry.index()), Below::new(slot));
        Self { address: group.pattern.address, symmetry, slot, passing }
    }
}

/// All that a move does on a turned board, whatever the tiles.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct TurnedMove<const CELLS: usize> {
    /// On the turned board, the cells that the tile leaves and reaches.
    cells: u32,
    /// 1 if the tile goes forward past `passed`, and -1 if back.
    sense: i8,
    /// Cells of the board itself. It is padded with the blank's, which changes no rank.
    passed: [Below<CELLS>; MAX_PASSED],
}

impl<const CELLS: usize> TurnedMove<CELLS> {
    fn new(shape: Shape, symmetry: Symmetry, blank: usize, tile: usize) -> Self {
        let (from, to) = (symmetry.cell(shape, tile), symmetry.cell(shape, blank));
        let mut passed = [Below::new(blank); MAX_PASSED];
        let between =
            (from.min(to) + 1..from.max(to)).map(|cell| symmetry.inverse().cell(symmetry.shape(shape), cell));
        passed.iter_mut().zip(between).for_each(|(slot, cell)| *slot = Below::new(cell));
        Self { cells: 1 << from | 1 << to, sense: if from < to { 1 } else { -1 }, passed }
    }
}

/// Every move of one shape, by the blank's cell and its direction.
pub(super) struct MoveTable<const CELLS: usize> {
    turned: [[[TurnedMove<CELLS>; Symmetry::COUNT]; 4]; CELLS],
    from: [[Below<CELLS>; 4]; CELLS],
    /// Whether a move can pass more than [`Self::USUALLY_PASSED`] tiles.
    is_long: bool,
}

impl<const CELLS: usize> MoveTable<CELLS> {
    /// As many as on the largest square. Reading a fixed number needs no loop.
    const USUALLY_PASSED: usize = CELLS.isqrt() - 1;

    pub fn new(shape: Shape, partitions: &[Vec<Group>]) -> Self {
        let from = |blank, direction| (blank < shape.cells()).then(|| shape.neighbour(blank, direction))?;
        let turned = |blank, direction| {
            let turned = |it, tile| TurnedMove::new(shape, Symmetry::from_index(it), blank, tile);
            std::array::from_fn(|it| from(blank, direction).map(|tile| turned(it, tile)).unwrap_or_default())
        };
        let is_long = |group: &Group| group.symmetry.shape(shape).width() - 1 > Self::USUALLY_PASSED;
        Self {
            turned: std::array::from_fn(|blank| Direction::ALL.map(|direction| turned(blank, direction))),
            from: std::array::from_fn(|blank| {
                Direction::ALL.map(|it| Below::new(from(blank, it).unwrap_or(0)))
            }),
            is_long: partitions.iter().flatten().any(is_long),
        }
    }

    /// The cell of the tile that slides.
    #[inline(always)]
    pub fn from(&self, blank: Below<CELLS>, direction: Direction) -> Below<CELLS> {
        self.from[blank.get()][direction.index()]
    }

    /// What a slide of `member` changes for its group: the two cells on the turned board, and the rank.
    #[inline(always)]
    pub fn change<const GROUPS: usize>(
        &self,
        cells: &Bytes<CELLS>,
        (blank, direction): (Below<CELLS>, Direction),
        member: &Member<CELLS, GROUPS>,
    ) -> (u32, i32) {
        let turned = &self.turned[blank.get()][direction.index()][member.symmetry.get()];
        let passing = |cell: &Below<CELLS>| member.passing[cells[cell.get()].get()];
        let (usual, further) = turned.passed.split_at(Self::USUALLY_PASSED);
        let mut passed = i32::from(usual.iter().map(passing).sum::<i16>());
        if self.is_long {
            passed += further.iter().map(|cell| i32::from(passing(cell))).sum::<i32>();
        }
        (turned.cells, passed * i32::from(turned.sense))
    }

    /// Returns `placement` after `member` has slid, and begins to look it up.
    #[inline(always)]
    pub fn slide<const GROUPS: usize>(
        &self,
        lookup: &Lookup,
        cells: &Bytes<CELLS>,
        slide: (Below<CELLS>, Direction),
        member: &Member<CELLS, GROUPS>,
        placement: Placement,
    ) -> (Placement, Entry) {
        let (changed, rank_change) = self.change(cells, slide, member);
        let moved = placement.moved(changed, rank_change);
        let blank = (changed & placement.occupied()).trailing_zeros() as u8;
        (moved, lookup.begin(is_direct(CELLS), member.address, moved, blank))
    }
}
