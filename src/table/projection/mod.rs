//! Tables of a coarser puzzle, in which some colours are not told apart. Every move counts in them, so they serve
//! either metric, and their distances are never above the true ones (Culberson and Schaeffer, 1998).

mod design;
mod ranking;

use std::ops::Range;
use std::sync::Arc;

pub(super) use design::design;
pub(crate) use design::{MAX_PROJECTIONS, symmetric_views};
use ranking::Reader;
pub(crate) use ranking::{Prefix, Ranking};

use super::flood::{Column, Fresh, Graph, UNSEEN, flood};
use crate::budget::Cores;
use crate::puzzle::{Colouring, Metric, Shape};

/// For each colour of a puzzle, the colour that it has in a table.
pub(crate) type Merging = Vec<u16>;

/// One table: a byte a board, at `rank * cells + blank`.
#[derive(Debug)]
pub(crate) struct Projection {
    pub merging: Merging,
    colouring: Colouring,
    pub ranking: Arc<Ranking>,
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
            Self { merging, ranking: Arc::new(Ranking::new(colouring.counts())), colouring, bytes }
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
            flood(projection, metric, &mut image[projection.bytes.clone()], cores, &progress);
        }
    }

    /// Whether it tells all colours apart, and no board is too far away for a byte.
    pub fn is_exact(&self, image: &[u8]) -> bool {
        self.merging.len() == self.colouring.counts().len()
            && !image[self.bytes.clone()].contains(&(UNSEEN - 1))
    }
}

/// A board that matches the goal, filled up to some cell.
#[derive(Clone, Copy, Default)]
struct PartialGoal {
    cell: usize,
    prefix: Prefix,
    rank: u32,
    blank: usize,
}

impl Projection {
    /// Visits every way to fill the free cells that follow `goal` with the `spare` colours.
    fn complete(&self, mut goal: PartialGoal, spare: &mut [u16], visit: &mut dyn FnMut(u32)) {
        let Self { colouring, ranking, .. } = self;
        let then = |goal: PartialGoal, colour: usize| PartialGoal {
            cell: goal.cell + 1,
            prefix: goal.prefix + ranking.weight(colour),
            rank: goal.rank + ranking.offset(goal.prefix, colour),
            blank: if colour == 0 { goal.cell } else { goal.blank },
        };
        // The commonest colour goes on in this loop, which keeps the recursion shallow on a large board.
        let mut taken = Vec::new();
        while let Some(&wanted) = colouring.wanted().get(goal.cell) {
            let commonest = wanted
                .map(usize::from)
                .or_else(|| spare.iter().enumerate().max_by_key(|it| it.1).map(|it| it.0));
            let commonest = commonest.unwrap_or(0);
            if wanted.is_none() {
                for colour in (0..spare.len()).filter(|&colour| colour != commonest) {
                    if spare[colour] > 0 {
                        spare[colour] -= 1;
                        self.complete(then(goal, colour), spare, visit);
                        spare[colour] += 1;
                    }
                }
                spare[commonest] -= 1;
                taken.push(commonest);
            }
            goal = then(goal, commonest);
        }
        taken.into_iter().for_each(|colour| spare[colour] += 1);
        visit(goal.rank * colouring.shape().cells() as u32 + goal.blank as u32);
    }
}

impl Graph for Projection {
    fn shape(&self) -> Shape {
        self.colouring.shape()
    }

    fn for_each_goal(&self, visit: &mut dyn FnMut(u32)) {
        self.complete(PartialGoal::default(), &mut self.colouring.spare(), visit);
    }

    fn expand(&self, boards: &[Fresh], column: &mut Column) {
        let cells = self.shape().cells();
        let mut reader = Reader::new(&self.ranking, cells - 1);
        for &board in boards {
            reader.go_to(board.order);
            column.add(
                (board, board.order),
                |from, to| reader.rank_change(from, to),
                |rank, blank| rank as usize * cells + blank,
            );
        }
    }
}
