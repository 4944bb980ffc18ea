//! How disordered a board is: about the sum of the tiles' squared distances, plus linear conflicts.
//!
//! Squares make far tiles go first, and keep the others from settling early in their way.

use super::field::Field;
use super::lanes::Lanes;
use crate::approx::construct::Spot;
use crate::puzzle::Direction;

#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct EnergyWeights {
    /// A tile that is `d` cells from home along one axis has the energy `d.powf(power) + linear * d`.
    pub power: f32,
    pub linear: f32,
    /// The energy of a tile at home, where it is only in the way until its neighbours are too.
    pub arrival: f32,
    /// The energy of two nearby tiles that are in their home row or column, in the wrong order.
    pub conflict: f32,
}

pub(super) struct Energy {
    /// The change when a tile takes a step, by how far ahead its home then is (a wrapping byte).
    steps: [f32; 256],
    /// The mean of the steps into and out of such a place.
    slopes: [f32; 256],
    arrival: f32,
    conflict: f32,
    pub lanes: Option<Lanes>,
    /// How much more than the others each tile counts.
    pub urgency: Box<Field<f32>>,
}

impl Energy {
    pub fn new(weights: &EnergyWeights) -> Self {
        let mut energy = Self {
            steps: [0.0; 256],
            slopes: [0.0; 256],
            arrival: 0.0,
            conflict: 0.0,
            lanes: None,
            urgency: Field::new(),
        };
        energy.reweigh(weights);
        energy
    }

    pub fn reweigh(&mut self, weights: &EnergyWeights) {
        let of = |offset: f32| offset.abs().powf(weights.power) + weights.linear * offset.abs();
        for (ahead, step) in self.steps.iter_mut().enumerate() {
            let ahead = f32::from(ahead as i8);
            *step = of(ahead) - of(ahead + 1.0);
        }
        self.slopes =
            std::array::from_fn(|ahead| (self.steps[ahead] + self.steps[(ahead + 255) % 256]) / 2.0);
        (self.arrival, self.conflict) = (weights.arrival, weights.conflict);
    }

    /// The slope of the distance term of `tile` at `place`: by row, then by column.
    #[inline(always)]
    pub fn slopes(&self, tile: Spot, place: Spot) -> [f32; 2] {
        let weight = 1.0 + self.urgency[tile];
        [Direction::Up, Direction::Left].map(|way| self.slopes[usize::from(ahead(tile, place, way))] * weight)
    }

    /// The change in the distance term alone, when the blank moves from `blank` in `direction`.
    #[inline(always)]
    pub fn pull(&self, tiles: &Field<Spot>, blank: Spot, direction: Direction) -> f32 {
        self.steps[usize::from(ahead(tiles[blank.step(direction)], blank, direction))]
    }

    /// The change when the blank moves from `blank` in `direction`. Urgency counts if it is `URGENT`, and lanes if not.
    #[inline(always)]
    pub fn change<const URGENT: bool>(&self, tiles: &Field<Spot>, blank: Spot, direction: Direction) -> f32 {
        let (to, from) = (blank, blank.step(direction));
        let tile = tiles[from];
        let ahead = ahead(tile, to, direction);
        let mut pull = self.steps[usize::from(ahead)];
        if URGENT {
            pull *= 1.0 + self.urgency[tile];
        } else if let Some(lanes) = &self.lanes {
            pull += lanes.energy(tile, to) - lanes.energy(tile, from);
        }
        // The rest applies only to a tile that enters or leaves its home row or column.
        if ahead.wrapping_add(1) > 1 {
            return pull;
        }
        let (place, sign) = if ahead == 0 { (to, 1.0) } else { (from, -1.0) };
        let conflicts = f32::from(conflicts(tiles, tile, place, direction.is_vertical()));
        pull + sign * (self.conflict * conflicts + self.arrival * f32::from(u8::from(place == tile)))
    }
}

/// How far beyond `blank` the home of `tile` lies, as the tile travels when the blank goes in `direction`.
#[inline(always)]
fn ahead(tile: Spot, blank: Spot, direction: Direction) -> u8 {
    let (rows, columns) = (tile.row().wrapping_sub(blank.row()), tile.column().wrapping_sub(blank.column()));
    [rows.wrapping_neg(), columns, columns.wrapping_neg(), rows][direction.index()] as u8
}

/// How many tiles within two cells of `place` share its home row (or column), but in the wrong order.
#[inline(always)]
fn conflicts(tiles: &Field<Spot>, tile: Spot, place: Spot, in_row: bool) -> u8 {
    let forward = if in_row { Direction::Right } else { Direction::Down };
    let shares =
        |other: Spot| if in_row { other.row() == tile.row() } else { other.column() == tile.column() };
    let (mut after, mut before, mut count) = (place, place, 0);
    for _ in 0..2 {
        (after, before) = (after.step(forward), before.step(forward.opposite()));
        let (later, earlier) = (tiles[after], tiles[before]);
        count += u8::from(shares(later) & (later < tile)) + u8::from(shares(earlier) & (earlier > tile));
    }
    count
}
