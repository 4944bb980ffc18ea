//! The energy of a board of colours: how far each tile is from where it is drawn to.

use super::tuning;
use crate::approx::construct::{Spot, WorkingBoard};
use crate::approx::flow::Field;
use crate::budget::{Limit, Meter};
use crate::puzzle::Colouring;
use crate::puzzle::Direction::{Down, Left, Right, Up};

/// A colour that has at least one such part of the cells is common.
const MAX_AREAS: usize = 64;

/// The colours whose tiles are drawn to the nearest cell that wants them, each with its number of cells.
pub(super) fn common_colours(colouring: &Colouring) -> impl Iterator<Item = (u16, usize)> {
    let mut sizes = vec![0; colouring.counts().len()];
    colouring.wanted().iter().flatten().for_each(|&colour| sizes[usize::from(colour)] += 1);
    (0..).zip(sizes).filter(|&(_, size)| size > 1 && size * MAX_AREAS >= colouring.shape().cells())
}

/// A tile is named by its home in a numbering.
pub(super) struct Pull {
    /// By tile, the area that draws it. Without one, it is drawn to its home in the numbering.
    area_of: Box<Field<Option<u8>>>,
    /// For each area and cell, the nearest cell of the area.
    areas: Vec<Box<Field<Spot>>>,
    /// By the rows and columns that a tile has to go.
    energies: Box<Field<f32>>,
}

impl Pull {
    /// An upper bound on its size.
    pub const BYTES: usize = (MAX_AREAS + 4) * size_of::<Field<Spot>>();

    /// The free cells are an area too, for the tiles that the numbering sends there.
    pub fn new(colouring: &Colouring, meter: &mut Meter) -> Result<Self, Limit> {
        let (shape, wanted) = (colouring.shape(), colouring.wanted());
        let spot = |cell| Spot::of_cell(shape, cell);
        let mut pull = Self { area_of: Field::new(), areas: Vec::new(), energies: Field::new() };
        for kind in common_colours(colouring).map(|(colour, _)| Some(colour)).chain([None]) {
            meter.tick(4 * shape.cells() as u64)?;
            let Some(nearest) = shape.nearest_sources(|cell| wanted[cell] == kind) else { continue };
            let mut area = Field::new();
            for (cell, nearest) in nearest.into_iter().enumerate() {
                area[spot(cell)] = spot(nearest.into());
                if wanted[cell] == kind {
                    pull.area_of[spot(cell)] = Some(pull.areas.len() as u8);
                }
            }
            pull.areas.push(area);
        }
        for (rows, columns) in (0..shape.cells()).map(|cell| shape.row_and_column(cell)) {
            meter.tick(4)?;
            pull.energies[Spot::new(rows, columns)] = tuning::energy(rows, columns);
        }
        Ok(pull)
    }

    /// Where `tile` is drawn to from `place`.
    #[inline(always)]
    pub fn aim(&self, tile: Spot, place: Spot) -> Spot {
        self.area_of[tile].map_or(tile, |area| self.areas[usize::from(area)][place])
    }

    #[inline(always)]
    pub fn energy(&self, tile: Spot, place: Spot) -> f32 {
        let aim = self.aim(tile, place);
        self.energies[Spot::new(aim.row().abs_diff(place.row()), aim.column().abs_diff(place.column()))]
    }

    /// How far `tile` is from where it is drawn to.
    pub fn distance(&self, grid: &WorkingBoard, tile: Spot) -> usize {
        let place = grid.place_of(tile);
        self.aim(tile, place).distance(place)
    }

    /// The slope of the energy of the tile at `place`: by row, then by column.
    #[inline(always)]
    pub fn slopes(&self, grid: &WorkingBoard, place: Spot) -> [f32; 2] {
        if !grid.is_open(place) || place == grid.blank() {
            return [0.0; 2];
        }
        let after = |way| {
            self.energy(
                grid.tile_at(place),
                Some(place.step(way)).filter(|&it| grid.is_open(it)).unwrap_or(place),
            )
        };
        [(after(Down) - after(Up)) / 2.0, (after(Right) - after(Left)) / 2.0]
    }
}
