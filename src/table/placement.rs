use super::order;
use super::rows::CellSet;

const MAX_TILES: usize = 8;
const EACH_BYTE: u64 = u64::MAX / 255;

/// By a tile and a set of others, how the rank changes when it goes forward past them in reading order.
static PASSING: [[u16; 1 << MAX_TILES]; MAX_TILES] = {
    let (mut changes, mut entry) = ([[0u16; 1 << MAX_TILES]; MAX_TILES], 0);
    while entry < MAX_TILES << MAX_TILES {
        let (tile, others) = (entry >> MAX_TILES, entry % (1 << MAX_TILES));
        if others != 0 {
            let first = others.trailing_zeros() as usize;
            changes[tile][others] =
                changes[tile][others ^ 1 << first].wrapping_add(order::passing(tile, first) as u16);
        }
        entry += 1;
    }
    changes
};

/// Where the tiles of a group stand, and their distance from home.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(crate) struct Placement {
    /// A byte for each tile's cell.
    cells: u64,
    pub(super) occupied: CellSet,
    pub rank: u16,
    pub distance: u8,
}

impl Placement {
    /// From the tiles' numbers and cells, in reading order.
    pub(super) fn new(tiles: impl DoubleEndedIterator<Item = (usize, usize)> + Clone) -> Self {
        let cells = tiles.clone().map(|(tile, cell)| (cell as u64) << (8 * tile)).sum();
        let occupied = tiles.clone().map(|(_, cell)| 1 << cell).sum();
        Self { cells, occupied, rank: order::rank(tiles.map(|(tile, _)| tile)) as u16, distance: 0 }
    }

    #[inline(always)]
    pub fn cell(self, tile: usize) -> u8 {
        (self.cells >> (tile % MAX_TILES * 8)) as u8
    }

    /// Moves a tile by `step` cells in reading order, to a free one. The distance stays as it was.
    #[inline(always)]
    pub fn slide(&mut self, tile: usize, step: i8) {
        const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;
        let (from, step) = (u64::from(self.cell(tile)), i64::from(step));
        let to = from.wrapping_add_signed(step);
        // All the bytes are compared at once: the sum carries into the top bit of each that is greater than `cell`.
        let after = |cell: u64| self.cells.wrapping_add(EACH_BYTE.wrapping_mul(cell ^ 0x7f));
        let passed = ((after(from) ^ after(to)) & EACH_BYTE << 7).wrapping_mul(GATHER_TOP_BITS) >> 56;
        let change = PASSING[tile % MAX_TILES][passed as usize].wrapping_mul((step >> 63 | 1) as u16);
        self.rank = self.rank.wrapping_add(change);
        self.cells ^= (from ^ to) << (tile % MAX_TILES * 8);
        self.occupied ^= 1u32.wrapping_shl(from as u32) ^ 1u32.wrapping_shl(to as u32);
    }
}
