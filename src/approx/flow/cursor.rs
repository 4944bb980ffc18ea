//! One board that visits each state of the beam in turn, so that no state needs a board of its own.

use super::field::Field;
use crate::approx::construct::{Region, Spot, WorkingBoard};
use crate::puzzle::Direction;

/// What is still to be solved.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disorder {
    pub manhattan: usize,
    pub tiles: usize,
    /// The root mean square of the tiles' distances.
    pub spread: f32,
}

/// The latest 32 moves that led to a state, two bits each, the newest lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RecentMoves(u64);

impl RecentMoves {
    /// The states of a beam may differ in this many moves. Older ones are settled.
    pub const UNSETTLED: u32 = 30;

    #[inline(always)]
    pub fn then(self, direction: Direction) -> Self {
        Self(self.0 << 2 | direction.index() as u64)
    }

    /// The move that `age` others have followed.
    #[inline(always)]
    pub fn at(self, age: u32) -> Direction {
        Direction::from_index((self.0 >> (2 * age)) as usize)
    }

    /// A small number that looks random, to break ties.
    #[inline(always)]
    pub fn jitter(self) -> f32 {
        f32::from((self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16) / (1 << 18) as f32
    }

    /// How many moves ago two trails of the same length parted.
    #[inline(always)]
    fn parted(self, other: Self) -> u32 {
        (u64::BITS - (self.0 ^ other.0).leading_zeros()).div_ceil(2)
    }
}

pub(super) struct Cursor {
    /// The blank's cell holds a stale tile.
    pub tiles: Box<Field<Spot>>,
    /// Where each tile is.
    pub places: Box<Field<Spot>>,
    pub blank: Spot,
    trail: RecentMoves,
}

impl Cursor {
    pub fn new() -> Self {
        Self {
            tiles: Field::new(),
            places: Field::new(),
            blank: Spot::default(),
            trail: RecentMoves::default(),
        }
    }

    /// Copies `region` from `grid`, and forgets the trail.
    pub fn load(&mut self, grid: &WorkingBoard, region: Region) {
        (self.blank, self.trail) = (grid.blank(), RecentMoves::default());
        region.spots().for_each(|place| self.tiles[place] = grid.tile_at(place));
        self.track(region);
    }

    /// Goes one move deeper.
    #[inline(always)]
    pub fn advance(&mut self, direction: Direction) {
        let (from, to) = (self.blank.step(direction), self.blank);
        self.tiles[to] = self.tiles[from];
        self.places[self.tiles[to]] = to;
        (self.blank, self.trail) = (from, self.trail.then(direction));
    }

    /// Goes to another state of the same depth, by way of their common ancestor. `places` is left stale
    /// unless it is `TRACKED`.
    #[inline(always)]
    pub fn visit<const TRACKED: bool>(&mut self, trail: RecentMoves) {
        let parted = self.trail.parted(trail);
        let (tiles, places, mut blank) = (&mut *self.tiles, &mut *self.places, self.blank);
        let mut slide = |direction: u64| {
            let next = blank.step_by_index(direction as usize);
            let tile = tiles[next];
            tiles[blank] = tile;
            if TRACKED {
                places[tile] = blank;
            }
            blank = next;
        };
        // Inverting a move's bits gives its opposite.
        let mut back = !self.trail.0;
        for _ in 0..parted {
            slide(back);
            back >>= 2;
        }
        let mut forth = trail.0.rotate_right(2 * parted);
        for _ in 0..parted {
            forth = forth.rotate_left(2);
            slide(forth);
        }
        (self.blank, self.trail) = (blank, trail);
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
        let (mut manhattan, mut squares) = (0, 0);
        for row in region.top..=region.bottom {
            // Small integers vectorise, and the blank's stale tile hardly counts.
            let tiles = &self.tiles.as_slice()[Spot::new(row, region.left).index()..][..region.width()];
            for (tile, column) in tiles.iter().zip(region.left as i16..) {
                let distance = (tile.row() as i16 - row as i16).abs() + (tile.column() as i16 - column).abs();
                manhattan += i32::from(distance);
                squares += i32::from(distance) * i32::from(distance);
            }
        }
        let tiles = region.cells();
        Disorder { tiles, manhattan: manhattan as usize, spread: (squares as f32 / tiles as f32).sqrt() }
    }
}
