use super::rows::CellSet;

/// Where a group's tiles stand, and their distance from home.
///
/// It is one word, because a word that is read soon after its parts were written waits for all loads before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placement(u64);

impl Placement {
    const RANK_AT: u32 = 32;
    const DISTANCE_AT: u32 = 56;

    #[inline(always)]
    pub(super) fn new(occupied: CellSet, rank: usize, distance: u8) -> Self {
        Self(u64::from(occupied) | (rank as u64) << Self::RANK_AT | u64::from(distance) << Self::DISTANCE_AT)
    }

    #[inline(always)]
    pub fn occupied(self) -> CellSet {
        self.0 as CellSet
    }

    /// Of the order in which the tiles are read.
    #[inline(always)]
    pub(super) fn rank(self) -> u16 {
        (self.0 >> Self::RANK_AT) as u16
    }

    #[inline(always)]
    pub fn distance(self) -> u8 {
        (self.0 >> Self::DISTANCE_AT) as u8
    }

    /// After a tile has gone from one of `cells` to the other. The distance is still the old one.
    #[inline(always)]
    pub fn moved(self, cells: CellSet, rank_change: i32) -> Self {
        Self((self.0 ^ u64::from(cells)).wrapping_add_signed(i64::from(rank_change) << Self::RANK_AT))
    }

    /// With a distance that has fallen by 1, and then risen by `rise`.
    #[inline(always)]
    pub fn settled(self, rise: u8) -> Self {
        Self(self.0.wrapping_add(u64::from(rise).wrapping_sub(1) << Self::DISTANCE_AT))
    }
}
