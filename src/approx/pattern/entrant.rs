//! The methods that compete for a pattern's time.

use std::time::Duration;

use super::assignment::numberings;
use super::passes::Passes;
use super::pull::common_colours;
use crate::approx::{Improver, construct};
use crate::budget::{Budget, Limit};
use crate::puzzle::{Direction, Metric, PatternProblem, Problem};

/// With less time than this for each unit of distance, there is only enough for one method.
const RACE_TIME_PER_DISTANCE: Duration = Duration::from_micros(40);
/// One numbering is tried for each time that a board's cells go into this, up to [`MAX_NUMBERINGS`].
const CELLS_OF_ALL_NUMBERINGS: usize = 200;
const MAX_NUMBERINGS: usize = 6;
/// The width from which the beam on colours beats a flow that has the same time.
const BREAK_EVEN_WIDTH: usize = 24;

#[derive(Debug)]
pub(super) struct Entrant {
    method: Method,
    /// The length of its shortest solution.
    pub length: usize,
}

#[derive(Debug)]
enum Method {
    Colours(Passes),
    /// With the shortest solution of the numbering, which may go on after the pattern is met.
    Numbered {
        numbering: Problem,
        improver: Box<Improver>,
        best: Vec<Direction>,
    },
}

/// The methods that are worth a try, the likeliest to win first, and the least time for a race between them.
pub(super) fn entrants(
    pattern: &PatternProblem,
    metric: Metric,
    budget: Budget,
) -> Result<(Vec<Entrant>, Duration), Limit> {
    let (shape, wanted) = (pattern.shape(), pattern.colouring().wanted());
    let _memory = budget.memory().reserve(64 * shape.cells())?;
    let free = wanted.iter().filter(|wanted| wanted.is_none()).count();
    let common: usize = common_colours(pattern.colouring()).map(|(_, cells)| cells).sum();
    let is_loose = 4 * (free + common) >= 3 * shape.cells();
    let count = if is_loose { 1 } else { (CELLS_OF_ALL_NUMBERINGS / shape.cells()).clamp(1, MAX_NUMBERINGS) };
    let mut numberings = numberings(pattern, count, &mut budget.meter(5000))?;
    let homes = numberings[0].homes().iter().map(|&home| usize::from(home)).enumerate();
    let distance = homes
        .filter(|&(_, home)| wanted[home].is_some())
        .map(|(cell, home)| shape.distance(cell, home))
        .sum();
    let passes = Passes::new(&numberings[0], metric, distance);
    // The flow is quicker, but a numbering's exact homes cost it some moves for every cell.
    let is_affordable =
        budget.remaining().is_none_or(|time| passes.affordable_width(time) >= BREAK_EVEN_WIDTH);
    let colours_lead = is_loose && (is_affordable || distance < 5 * shape.cells());
    if 4 * free >= 3 * shape.cells() {
        // A numbering would spend most of its moves on the free cells.
        numberings.clear();
    }
    let numbered = |numbering| Method::Numbered {
        improver: Improver::new(&numbering, metric).into(),
        numbering,
        best: Vec::new(),
    };
    let mut methods = Vec::from_iter(numberings.into_iter().map(numbered));
    methods.insert(if colours_lead { 0 } else { methods.len() }, Method::Colours(passes));
    let entrants = methods.into_iter().map(|method| Entrant { method, length: usize::MAX }).collect();
    Ok((entrants, RACE_TIME_PER_DISTANCE * distance as u32))
}

impl Entrant {
    /// Passes solutions, which may go on after the pattern is met, to `on_solution`. The budget has a deadline.
    pub fn run(
        &mut self,
        pattern: &PatternProblem,
        budget: Budget,
        on_solution: &mut dyn FnMut(Vec<Direction>),
    ) {
        match &mut self.method {
            Method::Colours(passes) => passes.run(pattern, budget, on_solution),
            Method::Numbered { numbering, improver, best } => {
                if best.is_empty() {
                    // Construction cannot be cut short.
                    let time = Duration::from_nanos(80 * numbering.manhattan() as u64);
                    if budget.check().is_err() || budget.remaining().is_some_and(|left| left < 2 * time) {
                        return;
                    }
                    *best = construct(numbering);
                    on_solution(best.clone());
                }
                improver.run(budget, &best.clone(), &mut |moves| {
                    best.clone_from(&moves);
                    on_solution(moves);
                });
            }
        }
    }

    pub fn nodes_expanded(&self) -> u64 {
        match &self.method {
            Method::Colours(passes) => passes.states_expanded,
            Method::Numbered { improver, .. } => improver.nodes_expanded(),
        }
    }

    pub fn name(&self) -> &'static str {
        match &self.method {
            Method::Colours(_) => "beam search",
            Method::Numbered { improver, .. } => improver.name(),
        }
    }
}
