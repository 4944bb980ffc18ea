//! The constants of the beam on colours, fitted on seeded uniform boards of sparse and dense patterns.

use super::beam::Steering;
use crate::puzzle::Metric;

/// The pressure is brought up to date after one step of the blank for this many cells.
pub(super) const CELLS_PER_STEP_BETWEEN_SURVEYS: usize = 5;
/// The steering is set again after this many levels, and more if the blank has far to go.
pub(super) const LEVELS_BETWEEN_STEERINGS: usize = 10;
/// The next errand is chosen among this many tiles that are not in place.
pub(super) const ERRAND_DRAWS: usize = 64;

/// How far from their places the tiles are.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disorder {
    pub cells: usize,
    pub misplaced: usize,
    pub distance: usize,
    pub squares: usize,
}

impl Disorder {
    /// Whether many tiles are just out of place. Choosing among them freely would leave stragglers everywhere.
    pub fn calls_for_sweep(self) -> bool {
        10 * self.misplaced > self.cells && (self.squares as f32) < 1.8 * self.misplaced as f32
    }

    fn per_cell(self) -> f32 {
        self.distance as f32 / self.cells as f32
    }
}

/// Of a tile that has this far to go. Far tiles count more, so they go first and take nearer ones along.
pub(super) fn energy(rows: usize, columns: usize) -> f32 {
    let length = ((rows as f32).powf(2.5) + (columns as f32).powf(2.5)).powf(0.4);
    0.5 * length.powf(1.7) + 0.5 * (rows + columns) as f32
}

/// How good an errand it is to fetch a tile that is `distance` from its place, and `away` from the blank.
pub(super) fn errand_worth(distance: usize, away: usize, is_under_way: bool) -> isize {
    2 * (distance + usize::from(is_under_way)) as isize - away as isize
}

/// For an errand whose tile is `distance` from its place. Where many tiles must move, the blank needs little leading.
pub(super) fn descent_steering(width: usize, disorder: Disorder, distance: usize) -> Steering {
    let (bulk, narrowness) = (disorder.per_cell(), (width as f32 / 32.0).powf(-0.2));
    let slope = energy(distance.max(1), 0) - energy(distance.max(1) - 1, 0);
    Steering {
        drift: narrowness * (0.05 + 0.3 * slope / (1.0 + 2.5 * bulk)),
        guidance: narrowness * 0.05 * slope,
        pressure: bulk.min(1.0),
        crowding: 0.3 + bulk,
        toll: 0.25,
        ..Steering::default()
    }
}

/// The guidance grows while a stage waits.
pub(super) fn sweep_steering(width: usize, disorder: Disorder, idle_levels: usize) -> Steering {
    let guidance = 2.0 * (width as f32 / 32.0).powf(-0.2) * (1.0 + (idle_levels as f32 / 30.0).powi(2));
    Steering {
        drift: guidance,
        guidance,
        reward: 2.0,
        forgiveness: 0.6,
        pressure: (0.2 * disorder.per_cell()).min(0.6),
        crowding: 0.4,
        toll: 0.0,
    }
}

/// How many levels without progress show that a beam has stalled, if its errands have been this long. In a descent,
/// the blank must first give back what it gained by the pressure.
pub(super) fn patience(errand_steps: usize, disorder: Disorder, is_sweeping: bool) -> usize {
    let climb = if is_sweeping { 0 } else { 3 * disorder.distance / disorder.cells.isqrt().max(1) };
    30 + 3 * errand_steps + climb
}

/// About how many cells the blank crosses in a move.
pub(super) fn steps_per_move(metric: Metric) -> usize {
    if metric == Metric::SingleTile { 1 } else { 3 }
}
