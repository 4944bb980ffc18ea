use crate::puzzle::{Direction, Shape};
use crate::table::{Group, Pattern, Placement};

/// A tile, as its group's table sees it. All that a lookup needs is in half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Member {
    pub pattern: Pattern,
    /// By the blank's direction, how the tile's cell changes on the turned board.
    steps: [i8; 4],
    ordinal: u8,
    /// Where a node keeps the group's placement.
    pub slot: u8,
}

impl Member {
    pub fn new(shape: Shape, group: &Group, tile: usize, slot: usize) -> Self {
        let step =
            |way: Direction| group.symmetry.shape(shape).step(0, group.symmetry.direction(way.opposite()));
        Self {
            pattern: group.pattern,
            steps: Direction::ALL.map(|way| step(way) as i8),
            ordinal: group.ordinal(shape, tile).unwrap_or(0) as u8,
            slot: slot as u8,
        }
    }

    /// Slides this tile as the blank goes in `direction`. Returns the blank's new cell on the turned board.
    #[inline(always)]
    pub fn slide(&self, placement: &mut Placement, direction: Direction) -> u8 {
        let from = placement.cell(self.ordinal.into());
        placement.slide(self.ordinal.into(), self.steps[direction.index()]);
        from
    }
}
