//! Tables of a coarser puzzle, in which some colours are not told apart. Every move counts in them, so they serve
//! either metric, and their distances are never above the true ones (Culberson and Schaeffer, 1998).

mod design;
mod ranking;

use std::ops::Range;

pub(super) use design::design;
pub(crate) use design::{MAX_PROJECTIONS, symmetric_views};
use ranking::Reader;
pub(crate) use ranking::{Prefix, Ranking};

use super::flood::{Batch, Graph, UNSEEN, add_neighbours, flood};
use crate::budget::Cores;
use crate::puzzle::{Colouring, Metric};

/// For each colour of a puzzle, the colour that it has in a table.
pub(crate) type Merging = Vec<u16>;

/// One table: a byte a board, at `rank * cells + blank`.
#[derive(Debug)]
pub(crate) struct Projection {
    pub merging: Merging,
    colouring: Colouring,
    pub ranking: Ranking,
    /// Where it lies in its image.
    pub bytes: Range<usize>,
}

impl Projection {
    /// Lays the tables out one after another, from byte `first`.
    pub(super) fn all(colouring: &Colouring, mergings: Vec<Merging>, mut first: usize) -> Vec<Self> {
        let place = |merging: Merging| {
            let colouring = colouring.merged(&merging);
            let bytes = first..first + colouring.boards() as usize;
            first = bytes.end;
            Self { merging, ranking: Ranking::new(colouring.counts()), colouring, bytes }
        };
        mergings.into_iter().map(place).collect()
    }

    pub(super) fn build_all(
        projections: &[Self],
        metric: Metric,
        image: &mut [u8],
        cores: &Cores,
        progress: &(dyn Fn(f64) + Sync),
    ) {
        for (number, projection) in projections.iter().enumerate() {
            let progress = |share| progress((number as f64 + share) / projections.len() as f64);
            flood(&Boards(projection, metric), &mut image[projection.bytes.clone()], cores, &progress);
        }
    }

    /// Whether it tells all colours apart, and no board is too far away for a byte.
    pub fn is_exact(&self, image: &[u8]) -> bool {
        self.merging.len() == self.colouring.counts().len()
            && !image[self.bytes.clone()].contains(&(UNSEEN - 1))
    }
}

struct Boards<'a>(&'a Projection, Metric);

/// A board that matches the goal, filled up to some cell.
#[derive(Clone, Copy, Default)]
struct PartialGoal {
    cell: usize,
    prefix: Prefix,
    rank: u32,
    blank: usize,
}

impl Boards<'_> {
    /// Visits every way to fill the free cells that follow `goal` with the `spare` colours.
    fn complete(&self, mut goal: PartialGoal, spare: &mut [u16], visit: &mut dyn FnMut(u32)) {
        let Projection { colouring, ranking, .. } = self.0;
        let then = |goal: PartialGoal, colour: usize| PartialGoal {
            cell: goal.cell + 1,
            prefix: goal.prefix + ranking.weight(colour),
            rank: goal.rank + ranking.offset(goal.prefix, colour),
            blank: if colour == 0 { goal.cell } else { goal.blank },
        };
        // The last choice for each cell goes on in this loop, so the recursion is only as deep as the spare tiles
        // that are not of the last colour.
        let mut taken = Vec::new();
        while let Some(&wanted) = colouring.wanted().get(goal.cell) {
            let last = wanted
                .map(usize::from)
                .or_else(|| spare.iter().enumerate().max_by_key(|it| it.1).map(|it| it.0));
            let last = last.unwrap_or(0);
            if wanted.is_none() {
                for colour in (0..spare.len()).filter(|&colour| colour != last) {
                    if spare[colour] > 0 {
                        spare[colour] -= 1;
                        self.complete(then(goal, colour), spare, visit);
                        spare[colour] += 1;
                    }
                }
                spare[last] -= 1;
                taken.push(last);
            }
            goal = then(goal, last);
        }
        taken.into_iter().for_each(|colour| spare[colour] += 1);
        visit(goal.rank * self.cells() as u32 + goal.blank as u32);
    }
}

impl Graph for Boards<'_> {
    fn cells(&self) -> usize {
        self.0.colouring.shape().cells()
    }

    fn for_each_goal(&self, visit: &mut dyn FnMut(u32)) {
        self.complete(PartialGoal::default(), &mut self.0.colouring.spare(), visit);
    }

    fn expand(&self, batch: Batch, neighbours: &mut Vec<u32>) {
        let (&Self(Projection { colouring, ranking, .. }, metric), cells) = (self, self.cells());
        let (shape, mut reader) = (colouring.shape(), Reader::new(ranking, cells - 1));
        for &entry in batch.entries {
            let (rank, blank) = (entry / cells as u32, entry as usize % cells);
            let rank_change = |blank, is_down| {
                reader.go_to(rank);
                match is_down {
                    true => reader.rank_change(blank + shape.width() - 1, blank),
                    false => reader.rank_change(blank - shape.width(), blank - 1),
                }
            };
            let entry_of = |rank, blank| rank as usize * cells + blank;
            add_neighbours(&batch, (entry, rank, blank), (shape, metric), rank_change, entry_of, neighbours);
        }
    }
}
