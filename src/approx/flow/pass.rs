//! One solution: a free descent while tiles are far from home, then a sweep that fixes them in order.

use super::beam::{Expand, TrailBeam};
use super::cursor::Disorder;
use super::energy::Energy;
use super::lanes::Lanes;
use super::pace::Pace;
use super::stage::{Placing, stages};
use super::tuning::{Tuning, WAYPOINT_DRAWS};
use crate::approx::construct::{Region, Spot, WorkingBoard};
use crate::budget::Limit;
use crate::puzzle::{Direction, Problem, Random, Shape};

/// On a mirrored or transposed board no short loop gains anything, until the blank has stirred the tiles for a while.
const IDLE_MOVES_PER_TILE: usize = 8;

/// The bytes of a pass apart from its states: its fields, its stages, and room for a constructed path.
pub(super) fn fixed_bytes(shape: Shape) -> usize {
    (1 << 19) + shape.cells() * (size_of::<Placing>() + 4 * (shape.width() + shape.height()))
}

/// The solution of one pass.
#[derive(Clone, Debug)]
pub(in crate::approx) struct Passage {
    pub moves: Vec<Direction>,
    /// How many of them came before the sweep.
    pub descent: usize,
}

/// Solves a problem that is larger than 2x2 and no single line. Short of time, it finishes by
/// construction. It gives `None` only if it is stopped.
pub(super) fn solve<T: Expand>(
    problem: &Problem,
    tuning: &Tuning,
    pace: &mut Pace,
    seed: u64,
) -> Option<Passage> {
    let (grid, region) = (WorkingBoard::new(problem), Region::whole(problem.shape()));
    let (stages, last_square) = stages(region, grid.blank_home(), grid.blank(), T::METRIC);
    let mut beam = TrailBeam::<T>::new(region, &stages, Energy::new(&tuning.descent.weights));
    beam.start(&grid, region, 0);
    let mut pass = Pass { grid, beam, pace, tuning, stages: &stages, region, random: Random::new(seed) };
    let (ending, descent) = (pass.descend(), pass.grid.moves().len());
    match ending.and_then(|()| pass.sweep()) {
        // The sweep's first moves may undo the descent's last.
        Ok(()) | Err(Limit::Time) => {
            pass.finish(last_square).map(|moves| Passage { descent: descent.min(moves.len()), moves })
        }
        Err(Limit::Stopped | Limit::Memory) => None,
    }
}

struct Pass<'a, 'p, T: Expand> {
    /// The board after the settled moves.
    grid: WorkingBoard,
    beam: TrailBeam<'a, T>,
    tuning: &'a Tuning,
    pace: &'a mut Pace<'p>,
    stages: &'a [Placing],
    /// Holds every open cell of every state.
    region: Region,
    random: Random,
}

impl<T: Expand> Pass<'_, '_, T> {
    /// Lowers the energy anywhere. Tolls and waypoints keep the blank moving on, since the pressure lags
    /// behind the order that it makes around itself.
    fn descend(&mut self) -> Result<(), Limit> {
        let (mut least, mut idle) = (f32::MAX, 0);
        let (mut waypoint, mut moves_to_try) = (self.grid.blank(), 0);
        loop {
            let disorder = self.survey()?;
            idle = if disorder.spread < least {
                0
            } else {
                idle + self.tuning.moves_between_surveys(self.pace.width(), self.region)
            };
            least = least.min(disorder.spread);
            if disorder.spread < self.tuning.sweep.spread
                || idle > patience_in(self.region) + IDLE_MOVES_PER_TILE * disorder.tiles
            {
                return Ok(());
            }
            let (mut steering, toll) = self.tuning.descent.steering(self.pace.width(), self.region, disorder);
            self.beam.energy.lanes = Lanes::new(&self.tuning.descent.lanes, disorder);
            self.region.spots().for_each(|spot| self.beam.tolls[spot] /= 2.0);
            for _ in 0..self.tuning.moves_between_surveys(self.pace.width(), self.region) {
                if moves_to_try == 0 || self.beam.best().blank.distance(waypoint) <= 2 {
                    waypoint = self.choose_waypoint();
                    moves_to_try = 8 * waypoint.distance(self.grid.blank()) + 8;
                }
                (steering.waypoint, moves_to_try) = (waypoint, moves_to_try - 1);
                let states = self.beam.deepen::<false>(&mut self.grid, self.pace, &steering);
                let blank = self.beam.best().blank;
                self.beam.tolls[blank] += toll;
                self.pace.count_move(states)?;
            }
        }
    }

    fn choose_waypoint(&mut self) -> Spot {
        let Self { random, region, grid, .. } = self;
        let draw = || Spot::new(1 + random.below(region.height()), 1 + random.below(region.width()));
        let places = std::iter::repeat_with(draw).take(WAYPOINT_DRAWS);
        places.max_by_key(|&place| grid.tile_at(place).distance(place)).unwrap_or(grid.blank())
    }

    /// Finishes the stages in turn, by moves that also lower the energy of the other tiles.
    fn sweep(&mut self) -> Result<(), Limit> {
        self.beam.cursor.track(self.region);
        self.beam.energy.reweigh(&self.tuning.sweep.weights);
        let (mut slowest, mut waited, mut next_line) = (0, 0, 0);
        loop {
            self.survey()?;
            let mut steering = self.tuning.sweep.steering(self.pace.width(), self.region);
            for _ in 0..self.tuning.moves_between_surveys(self.pace.width(), self.region) {
                let line = self.stages[usize::from(self.beam.best().stage)].line_number;
                if line >= next_line {
                    self.urge(line);
                    next_line = line + 1;
                }
                waited = if self.beam.least_stage() > slowest { 0 } else { waited + 1 };
                slowest = self.beam.least_stage();
                let states = if waited > patience_in(self.region) {
                    self.force_stage()
                } else {
                    steering.impatience =
                        steering.guidance * (waited as f32 / self.tuning.sweep.patience).powi(2);
                    self.beam.deepen::<true>(&mut self.grid, self.pace, &steering)
                };
                self.pace.count_move(states)?;
                if usize::from(self.beam.best().stage) == self.stages.len() {
                    return Ok(());
                }
            }
        }
    }

    /// Gives more weight to the tiles of `line` and the few after it.
    fn urge(&mut self, line: usize) {
        let first = self.stages.partition_point(|stage| stage.line_number < line);
        for stage in &self.stages[first..] {
            let Some(&urgency) = self.tuning.sweep.urgency.get(stage.line_number - line) else { break };
            stage.tiles.into_iter().for_each(|tile| self.beam.energy.urgency[tile] = urgency);
        }
    }

    /// Brings the region, the pressure and the pace up to date.
    fn survey(&mut self) -> Result<Disorder, Limit> {
        self.region = self.stages[self.beam.least_stage()].region;
        let TrailBeam { cursor, energy, pressure, .. } = &mut self.beam;
        pressure.refresh(|place| energy.slopes(cursor.tiles[place], place), self.region);
        let disorder = cursor.disorder(self.region);
        self.pace.set_disorder(disorder).map(|()| disorder)
    }

    /// Takes the best state, closes the cells of its finished stages, and returns their number.
    fn settle(&mut self) -> usize {
        self.beam.settle(&mut self.grid);
        let finished = &self.stages[..usize::from(self.beam.best().stage)];
        finished.iter().flat_map(|stage| stage.tiles).for_each(|tile| self.grid.set_open(tile, false));
        finished.len()
    }

    /// Finishes by construction a stage that the beam cannot, so that every pass ends. Returns the
    /// number of states left.
    fn force_stage(&mut self) -> usize {
        let number = self.settle();
        self.grid.place_next(self.stages[number].line, self.stages[number].done);
        self.beam.start(&self.grid, self.region, number + 1);
        1
    }

    fn finish(mut self, last_square: Region) -> Option<Vec<Direction>> {
        for stage in &self.stages[self.settle()..] {
            if stage.done == 0 && self.pace.is_stopped() {
                return None;
            }
            self.grid.place_next(stage.line, stage.done);
        }
        self.grid.solve(last_square);
        Some(self.grid.into_moves())
    }
}

/// How many moves without progress show that a beam has lost its way.
fn patience_in(region: Region) -> usize {
    150 + 12 * region.longer_side()
}
