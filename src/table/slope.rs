//! A slope table: for each placement of a group, which slides bring it nearer to home.
//!
//! It is a pattern table turned inside out, and nine times as large. One entry answers for every move from a board, so
//! a search never looks up the moves that it cuts. An entry has a bit for each border between two cells. The blank
//! is on the free side of that border, so the entry needs no region.

use super::rows::{CellSet, Grid, cells_of};
use super::walk::{LEADS_HOME, Position};
use super::{Address, Group, Lookup, Pattern};
use crate::puzzle::{Direction, Problem, Shape};
use crate::sys::prefetch;

/// A board of so many cells has at most 24 borders.
pub(crate) const MAX_SLOPE_CELLS: usize = 16;
pub(super) const ENTRY_BYTES: usize = 3;

/// The two cells of each border, in the order of an entry's bits.
pub(super) fn borders(shape: Shape) -> impl Iterator<Item = CellSet> {
    let border = move |cell, direction| shape.neighbour(cell, direction).map(|next| 1 << cell | 1 << next);
    (0..shape.cells())
        .flat_map(move |cell| [Direction::Right, Direction::Down].map(|it| border(cell, it)))
        .flatten()
}

/// Where an entry lies in its image.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SlopeEntry(u32);

impl Group {
    /// The bit of this group's entries that stands for the border between two cells of the board.
    pub fn border_bit(&self, shape: Shape, cells: [usize; 2]) -> u32 {
        let turned: CellSet = cells.iter().map(|&cell| 1 << self.symmetry.cell(shape, cell)).sum();
        borders(self.pattern.shape).position(|border| border == turned).map_or(0, |place| 1 << place)
    }
}

impl Lookup {
    #[inline(always)]
    pub fn standing(&self, address: Address, occupied: u16, rank: u16) -> Standing {
        let entry = SlopeEntry(8 * address.first_word_of(rank) + self.index.first_byte(occupied));
        Standing { occupied, rank, entry }
    }

    /// Starts to load an entry.
    #[inline(always)]
    pub fn fetch_slopes(&self, SlopeEntry(at): SlopeEntry) {
        prefetch(&self.image, at as usize);
    }

    /// The borders across which a slide leads downhill. The top byte means nothing.
    #[inline(always)]
    pub fn slopes(&self, SlopeEntry(at): SlopeEntry) -> u32 {
        let bytes = &self.image[at as usize..at as usize + 4];
        u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
    }
}

/// Where a group stands.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub occupied: u16,
    /// Of the order in which the tiles are read.
    pub rank: u16,
    pub entry: SlopeEntry,
}

impl Standing {
    #[inline(always)]
    fn new(lookup: &Lookup, pattern: &Pattern, position: Position) -> Self {
        let Position { placement, .. } = position;
        let standing = lookup.standing(pattern.address, placement.occupied() as u16, placement.rank());
        lookup.fetch_slopes(standing.entry);
        standing
    }
}

/// Finds the distances of groups by walking downhill. They take turns, so that their loads overlap.
pub(crate) struct Descent {
    grid: Grid,
    borders: Vec<CellSet>,
}

impl Descent {
    pub fn new(shape: Shape) -> Self {
        Self { grid: Grid::new(shape), borders: borders(shape).collect() }
    }

    /// Where each of `groups` stands in `problem`, and how far that is from home.
    pub fn place<const N: usize>(
        &self,
        groups: &[Group; N],
        lookup: &Lookup,
        problem: &Problem,
    ) -> [(Standing, u8); N] {
        let mut walks = groups.each_ref().map(|Group { pattern, symmetry }| {
            let position = Position::new(pattern, &problem.turned(*symmetry));
            Some((position, Standing::new(lookup, pattern, position)))
        });
        let mut starts = walks.map(|walk| (walk.map(|(_, standing)| standing).unwrap_or_default(), 0u8));
        while walks.iter().any(Option::is_some) {
            for ((walk, group), (_, distance)) in walks.iter_mut().zip(groups).zip(&mut starts) {
                let next = walk.and_then(|(at, standing)| {
                    self.downhill(&group.pattern, at, lookup.slopes(standing.entry))
                });
                *walk = next.map(|next| (next, Standing::new(lookup, &group.pattern, next)));
                *distance = distance.checked_add(next.is_some().into()).expect(LEADS_HOME);
            }
        }
        starts
    }

    /// `None` at home.
    fn downhill(&self, pattern: &Pattern, at: Position, slopes: u32) -> Option<Position> {
        let region = self.grid.region(at.placement.occupied(), at.blank.into());
        let mut borders = cells_of(slopes).map_while(|bit| self.borders.get(bit));
        let Some(border) = borders.find(|&border| border & region != 0) else {
            assert_eq!((at.placement.occupied(), at.placement.rank()), (pattern.tiles, 0), "{LEADS_HOME}");
            return None;
        };
        let [from, to] = [border & !region, border & region].map(|cell| cell.trailing_zeros() as u8);
        Some(at.after(at.cells.iter().position(|&cell| cell == from)?, to))
    }
}
