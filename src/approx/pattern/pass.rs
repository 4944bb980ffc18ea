//! One solution by the beam on colours: a descent that fetches far tiles first, then a sweep that fills cells in order.
//! Whenever the sweep stalls, construction fills some cells, so every pass ends.

use super::beam::{ColourBeam, Level, Steering};
use super::pace::Pace;
use super::pull::Pull;
use super::sweep::{Errand, Sweep};
use super::tuning::{self, Disorder};
use crate::approx::construct::{Placer, Region, Spot, construct_pattern};
use crate::budget::Limit;
use crate::puzzle::{Direction, Metric, PatternProblem, Problem, Random};

/// Solves a pattern that is larger than 2x2 and no single line. Short of time, it finishes by construction. It gives
/// `None` only if it is stopped.
pub(super) fn solve(
    pattern: &PatternProblem,
    numbering: &Problem,
    metric: Metric,
    pull: &Pull,
    pace: &mut Pace,
    seed: u32,
) -> Option<Vec<Direction>> {
    let placer = Placer::new(pattern, numbering);
    let mut tiles =
        Vec::from_iter(Region::whole(pattern.shape()).spots().filter(|&it| placer.supply.wants_tile(it)));
    let mut random = Random::new(seed.into());
    (1..tiles.len()).rev().for_each(|last| tiles.swap(last, random.below(last + 1)));
    let beam = ColourBeam::new(placer, pull, metric, pace.max_width, seed.rotate_left(16));
    let mut pass = Pass { beam, pull, pace, metric, tiles, next_drawn: 0 };
    if pass.run() == Err(Limit::Time) {
        pass.beam.visit_best();
        while !pass.pace.is_stopped() && pass.beam.placer.advance() {}
    }
    if pass.pace.is_stopped() {
        return None;
    }
    let is_met = pass.beam.placer.is_met();
    let mut moves = pass.beam.placer.grid.into_moves();
    if !is_met {
        // The twins that were closed in have left the wrong parity.
        let mut rest = pattern.clone();
        moves.iter().for_each(|&direction| rest.slide(direction));
        moves.extend(construct_pattern(&rest));
    }
    Some(moves)
}

struct Pass<'a, 'p> {
    beam: ColourBeam<'a>,
    pull: &'a Pull,
    pace: &'a mut Pace<'p>,
    metric: Metric,
    /// Those that wanted cells draw, shuffled.
    tiles: Vec<Spot>,
    next_drawn: usize,
}

impl Pass<'_, '_> {
    fn run(&mut self) -> Result<(), Limit> {
        if self.search()? {
            return Ok(());
        }
        self.beam.sweep = Some(Sweep::new(&self.beam.placer));
        let mut forced_steps = 1;
        while !self.beam.placer.is_met() && !self.search()? {
            forced_steps = if self.beam.has_progressed() { 1 } else { 2 * forced_steps };
            if !(0..forced_steps).all(|_| !self.pace.is_stopped() && self.beam.placer.advance()) {
                break;
            }
        }
        Ok(())
    }

    /// Says whether it met the pattern. If it stalls instead, it leaves the board that got furthest.
    fn search(&mut self) -> Result<bool, Limit> {
        self.beam.restart();
        let (mut disorder, mut steps_to_survey, mut longest_errand) = (Disorder::default(), 0, 0);
        'search: while self.beam.idle_levels()
            <= tuning::patience(longest_errand, disorder, self.beam.sweep.is_some())
        {
            self.beam.visit_best();
            if steps_to_survey == 0 {
                disorder = self.survey();
                steps_to_survey = disorder.cells / tuning::CELLS_PER_STEP_BETWEEN_SURVEYS;
            }
            let width = self.pace.width(disorder)?;
            let Some(steering) = self.steer(width, disorder) else { break };
            let (errand, grid) = (self.beam.errand(), &self.beam.placer.grid);
            let away = errand.moves_left(grid.place_of(errand.tile), grid.blank()).0 as usize;
            let is_idle = self.beam.idle_levels() > tuning::LEVELS_BETWEEN_STEERINGS / 2;
            longest_errand = if is_idle { longest_errand.max(away) } else { away };
            let steps_per_move = tuning::steps_per_move(self.metric);
            for _ in 0..tuning::LEVELS_BETWEEN_STEERINGS + away / (2 * steps_per_move) {
                self.pace.count_level(self.beam.width());
                steps_to_survey = steps_to_survey.saturating_sub(steps_per_move);
                match self.beam.deepen(width, &steering, &mut self.pace.meter)? {
                    Level::Open => {}
                    Level::Met => return Ok(true),
                    Level::Empty => break 'search,
                }
            }
        }
        self.beam.rewind();
        Ok(false)
    }

    /// Brings the pressure up to date.
    fn survey(&mut self) -> Disorder {
        let (pull, placer) = (self.pull, &self.beam.placer);
        self.beam.pressure.refresh(|place| pull.slopes(&placer.grid, place), placer.bounds());
        let mut disorder = Disorder { cells: placer.bounds().cells(), ..Disorder::default() };
        for distance in self.tiles.iter().map(|&tile| pull.distance(&placer.grid, tile)) {
            disorder.misplaced += usize::from(distance > 0);
            disorder.distance += distance;
            disorder.squares += distance * distance;
        }
        disorder
    }

    /// `None` when the descent is over.
    fn steer(&mut self, width: usize, disorder: Disorder) -> Option<Steering> {
        if self.beam.sweep.is_some() {
            return Some(tuning::sweep_steering(width, disorder, self.beam.idle_levels()));
        }
        let tile = self.choose_tile().filter(|_| !disorder.calls_for_sweep())?;
        let place = self.beam.placer.grid.place_of(tile);
        let cell = self.pull.aim(tile, place);
        self.beam.send(Errand { stage: 0, tile, cell });
        Some(tuning::descent_steering(width, disorder, place.distance(cell)))
    }

    /// A tile that is far from its place and near the blank, or else the one that was being fetched.
    fn choose_tile(&mut self) -> Option<Spot> {
        let (pull, grid, tiles) = (self.pull, &self.beam.placer.grid, &self.tiles);
        let under_way = Some(self.beam.errand().tile).filter(|&tile| tile != Spot::default());
        let turn =
            (self.next_drawn..tiles.len()).chain(0..self.next_drawn).inspect(|&it| self.next_drawn = it);
        let is_misplaced = |&tile: &Spot| pull.distance(grid, tile) > 0;
        let drawn = turn.map(|index| tiles[index]).filter(is_misplaced).take(tuning::ERRAND_DRAWS);
        let worth = |&tile: &Spot| {
            let away = grid.place_of(tile).distance(grid.blank());
            tuning::errand_worth(pull.distance(grid, tile), away, Some(tile) == under_way)
        };
        drawn.chain(under_way.filter(is_misplaced)).max_by_key(worth).or(under_way)
    }
}
