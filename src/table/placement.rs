use super::order;
use super::rows::CellSet;

const MAX_TILES: usize = 8;
const EACH_BYTE: u64 = u64::MAX / 255;

/// By a tile and the set of those that follow it in reading order, what they add to the rank, up to a constant.
static RANKS: [[u16; 1 << MAX_TILES]; MAX_TILES] = {
    let (mut ranks, mut entry) = ([[0u16; 1 << MAX_TILES]; MAX_TILES], 0);
    while entry < MAX_TILES << MAX_TILES {
        let (tile, following) = (entry >> MAX_TILES, entry % (1 << MAX_TILES));
        if following != 0 {
            let first = following.trailing_zeros() as usize;
            ranks[tile][following] =
                ranks[tile][following ^ 1 << first].wrapping_sub(order::passing(tile, first) as u16);
        }
        entry += 1;
    }
    ranks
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

    /// Moves a tile to a free cell. The distance stays as it was.
    #[inline(always)]
    pub fn slide(&mut self, tile: usize, to: u8) {
        let (from, ranks) = (self.cell(tile), &RANKS[tile % MAX_TILES]);
        let change = ranks[self.tiles_after(to)].wrapping_sub(ranks[self.tiles_after(from)]);
        self.rank = self.rank.wrapping_add(change);
        self.cells ^= u64::from(from ^ to) << (tile % MAX_TILES * 8);
        self.occupied ^= 1u32.wrapping_shl(from.into()) | 1u32.wrapping_shl(to.into());
    }

    /// Compares all the bytes at once: the sum carries into the top bit of each that is greater than `cell`.
    #[inline(always)]
    fn tiles_after(self, cell: u8) -> usize {
        const GATHER_TOP_BITS: u64 = 0x0002_0408_1020_4081;
        let greater = self.cells.wrapping_add(EACH_BYTE * u64::from(cell ^ 0x7f)) & (EACH_BYTE << 7);
        (greater.wrapping_mul(GATHER_TOP_BITS) >> 56) as usize
    }
}
