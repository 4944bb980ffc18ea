//! The order in which the beam fills the wanted cells for good, and what each state must do next.

use crate::approx::construct::{Placer, Spot, hauling_cost};
use crate::approx::flow::Field;

/// This many cells at the end make one stage, so that twins among them can still mend the parity.
const LAST_STAGE_CELLS: usize = 10;

/// The bringing of one tile to one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Errand {
    /// How many stages of the sweep are finished.
    pub stage: u16,
    /// The default if only the blank is to go there.
    pub tile: Spot,
    pub cell: Spot,
}

impl Errand {
    /// About how many moves take the blank in front of the tile, which is at `place`, and then the tile to its cell.
    #[inline(always)]
    pub fn moves_left(self, place: Spot, blank: Spot) -> (f32, f32) {
        if self.tile == Spot::default() {
            return (blank.distance(self.cell) as f32, 0.0);
        }
        let fronts = place.ways_to(self.cell).into_iter().flatten().map(|way| place.step(way));
        let reaching = fronts.map(|front| front.distance(blank)).min();
        (reaching.unwrap_or_else(|| place.distance(blank)) as f32, hauling_cost(place, self.cell) as f32)
    }
}

/// It follows construction's order, so that construction can take over at any stage.
pub(super) struct Sweep {
    /// The cells of each stage.
    stages: Vec<Vec<Spot>>,
    /// By cell, how many stages follow its own, plus one. Zero if it is free, and so never closes.
    from_end: Box<Field<u16>>,
}

impl Sweep {
    pub fn new(placer: &Placer) -> Self {
        let mut stages = placer.order();
        stages.iter_mut().for_each(|cells| cells.retain(|&cell| placer.supply.wanted(cell).is_some()));
        stages.retain(|cells| !cells.is_empty());
        while let Some(last) = stages.pop_if(|last| last.len() < LAST_STAGE_CELLS) {
            let Some(before) = stages.last_mut() else {
                stages.push(last);
                break;
            };
            before.extend(last);
        }
        let mut from_end = Field::new();
        for (cells, number) in stages.iter().rev().zip(1..) {
            cells.iter().for_each(|&cell| from_end[cell] = number);
        }
        Self { stages, from_end }
    }

    #[inline(always)]
    pub fn is_closed(&self, cell: Spot, finished: u16) -> bool {
        usize::from(self.from_end[cell] + finished) > self.stages.len()
    }

    /// Whether `cell` belongs to the stage that follows those `finished`.
    #[inline(always)]
    pub fn is_in(&self, cell: Spot, finished: u16) -> bool {
        usize::from(self.from_end[cell] + finished) == self.stages.len()
    }

    /// What is to be done next on the placer's board, where at least this many stages are `finished`.
    pub fn errand(&self, placer: &Placer, finished: u16) -> Errand {
        let Placer { grid, supply, .. } = placer;
        let is_wrong = |cell| supply.is_wrong(grid, cell);
        let mut stages = (finished..).zip(&self.stages[usize::from(finished)..]);
        let next = stages.find_map(|(stage, cells)| Some((stage, *cells.iter().find(|&&it| is_wrong(it))?)));
        let Some((stage, cell)) = next else { return Errand { stage: finished, ..Errand::default() } };
        let is_allowed =
            |place| !self.is_closed(place, stage) && (!self.is_in(place, stage) || is_wrong(place));
        Errand {
            stage,
            tile: supply.nearest(grid, cell, placer.bounds(), is_allowed).unwrap_or_default(),
            cell,
        }
    }
}
