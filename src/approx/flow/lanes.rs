//! Two-way traffic, for boards whose tiles mostly travel along one axis.
//!
//! On a mirrored board every tile is in its home row, and half of each row must pass the other half. So lines are
//! lanes that lead one way and the other in turn, and a tile has less energy in a lane that leads toward its home.

use super::cursor::Disorder;
use crate::approx::construct::Spot;

#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct LaneWeights {
    /// What a tile gains in a lane, for each cell that it must go along it.
    pub pull: f32,
    /// No more cells count than this many times the spread.
    pub reach: f32,
    /// What a tile loses for each lane between it and its home, in units of the most that it can gain.
    pub straying: f32,
    /// Lanes fade as the tiles' distances across them grow to one part in this many of those along them.
    pub contrast: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes {
    are_columns: bool,
    pull: f32,
    reach: i32,
    straying: f32,
}

impl Lanes {
    /// `None` if the tiles have about as far to go on both axes.
    pub fn new(weights: &LaneWeights, disorder: Disorder) -> Option<Self> {
        let [rows, columns] = disorder.spread_by_axis;
        let pull = weights.pull * (1.0 - weights.contrast * rows.min(columns) / rows.max(columns));
        let reach = weights.reach * disorder.spread;
        let straying = weights.straying * pull * reach;
        (pull > 0.0).then_some(Self { are_columns: rows > columns, pull, reach: reach as i32, straying })
    }

    #[inline(always)]
    pub fn energy(&self, tile: Spot, place: Spot) -> f32 {
        let [(home, home_lane), (at, lane)] = [tile, place].map(|spot| {
            let (row, column) = (spot.row() as i32, spot.column() as i32);
            if self.are_columns { (row, column) } else { (column, row) }
        });
        let way = (home - at).max(-self.reach).min(self.reach) * (1 - 2 * (lane & 1));
        self.pull * way as f32 + self.straying * (home_lane - lane).abs() as f32
    }
}
