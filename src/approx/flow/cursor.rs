//! One board that visits each state of the beam in turn, so that no state needs a board of its own.

use super::field::Field;
use super::trail::{Slides, Steps, Trail, pull};
use crate::approx::construct::{Region, Spot, WorkingBoard};
use crate::puzzle::Direction;

/// What is still to be solved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disorder {
    pub manhattan: usize,
    pub tiles: usize,
    /// The root mean square of the tiles' distances.
    pub spread: f32,
    /// The same in rows alone, and in columns alone.
    pub spread_by_axis: [f32; 2],
}

pub(super) struct Cursor<T> {
    /// The blank's cell holds a stale tile.
    pub tiles: Box<Field<Spot>>,
    /// Where each tile is.
    pub places: Box<Field<Spot>>,
    pub blank: Spot,
    trail: T,
}

impl Cursor<Steps> {
    /// Goes one move deeper.
    #[inline(always)]
    pub fn advance(&mut self, direction: Direction) {
        let from = self.blank.step(direction);
        pull::<true>(&mut self.tiles, &mut self.places, from, self.blank);
        (self.blank, self.trail) = (from, self.trail.then(direction.index() as u8));
    }
}

impl Cursor<Slides> {
    /// Goes one move deeper, by a slide of no tiles.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.trail = self.trail.ending_at(self.blank);
    }
}

impl<T: Trail> Cursor<T> {
    pub fn new() -> Self {
        Self { tiles: Field::new(), places: Field::new(), blank: Spot::default(), trail: T::default() }
    }

    /// Copies `region` from `grid`, and forgets the trail.
    pub fn load(&mut self, grid: &WorkingBoard, region: Region) {
        (self.blank, self.trail) = (grid.blank(), T::starting_at(grid.blank()));
        region.spots().for_each(|place| self.tiles[place] = grid.tile_at(place));
        self.track(region);
    }

    /// Goes to another state of the same depth. `places` is left stale unless it is `TRACKED`.
    #[inline(always)]
    pub fn visit<const TRACKED: bool>(&mut self, trail: T) {
        self.blank = self.trail.lead::<TRACKED>(trail, &mut self.tiles, &mut self.places, self.blank);
        self.trail = trail;
    }

    /// Brings `places` up to date for the tiles in `region`.
    pub fn track(&mut self, region: Region) {
        region
            .spots()
            .filter(|&place| place != self.blank)
            .for_each(|place| self.places[self.tiles[place]] = place);
    }

    /// How far from home the tiles in `region` are.
    pub fn disorder(&self, region: Region) -> Disorder {
        let (mut manhattan, mut squares) = (0, [0; 3]);
        for row in region.top..=region.bottom {
            // Small integers vectorise, and the blank's stale tile hardly counts.
            let tiles = &self.tiles.as_slice()[Spot::new(row, region.left).index()..][..region.width()];
            for (tile, column) in tiles.iter().zip(region.left as i16..) {
                let (rows, columns) =
                    ((tile.row() as i16 - row as i16).abs(), (tile.column() as i16 - column).abs());
                manhattan += i32::from(rows + columns);
                for (sum, distance) in squares.iter_mut().zip([rows + columns, rows, columns]) {
                    *sum += i32::from(distance) * i32::from(distance);
                }
            }
        }
        let tiles = region.cells();
        let [spread, spread_by_axis @ ..] = squares.map(|sum| (sum as f32 / tiles as f32).sqrt());
        Disorder { tiles, manhattan: manhattan as usize, spread, spread_by_axis }
    }
}
