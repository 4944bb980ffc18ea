//! A* and IDA* as textbooks give them, with or without a weight, on one thread.
//!
//! Their counts are defined in `docs/algorithms.md`, so that a student's own search can match them node for node.
//! The other searches are free to count whatever makes them fastest.
//!
//! A weight changes one thing in what a [`Search`] promises: its solution may be that many times the bound. Every board on
//! a solution within the bound costs no more than that, so a run that finds nothing still proves that there is none.

mod a_star;
mod ida_star;
mod weight;

use std::sync::Arc;

pub(crate) use weight::Weight;

use super::interface::Search;
use super::legal::{LegalMoves, in_order};
use crate::heuristic::{AnyHeuristic, Heuristic, NamedHeuristic, WithHeuristic};
use crate::puzzle::{Direction, Instance, Lengths, Metric, Shape};

/// All that decides the nodes of such a search, besides its puzzle and tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Textbook {
    /// IDA* in place of A*.
    pub deepens: bool,
    pub heuristic: Option<NamedHeuristic>,
    pub weight: Weight,
    /// The order in which a board's children are made.
    pub order: [Direction; 4],
}

impl Textbook {
    /// `at_hand` is the named heuristic, if that is one of its cases.
    pub fn search(self, at_hand: &AnyHeuristic, instance: &Instance) -> Box<dyn Search> {
        struct Start<'a>(Textbook, &'a Instance);

        impl WithHeuristic for Start<'_> {
            type Output = Box<dyn Search>;

            fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output {
                let Self(Textbook { deepens, weight, order, .. }, instance) = self;
                let (shape, lengths, root) = (instance.shape(), instance.lengths(), heuristic.root(instance));
                let (heuristic, legal) = (Arc::clone(heuristic), LegalMoves::new(shape, H::METRIC));
                let space = StateSpace { heuristic, root, shape, legal, lengths, weight, order };
                match deepens {
                    true => Box::new(ida_star::Deepening::new(space)),
                    false => Box::new(a_star::BestFirst::new(space)),
                }
            }
        }
        NamedHeuristic::run(self.heuristic, at_hand, instance, Start(self, instance))
    }
}

/// What both searches walk.
struct StateSpace<H: Heuristic> {
    heuristic: Arc<H>,
    root: H::Node,
    shape: Shape,
    legal: LegalMoves,
    lengths: Lengths,
    weight: Weight,
    order: [Direction; 4],
}

impl<H: Heuristic> StateSpace<H> {
    #[inline(always)]
    fn cost(&self, depth: u32, node: &H::Node) -> f64 {
        self.weight.cost(depth, H::estimate(node))
    }

    /// Gives each child of `node`, which a move toward `last` made, with its direction and the tiles that it slides.
    #[inline(always)]
    fn for_each_child(
        &self,
        node: &H::Node,
        last: Option<Direction>,
        mut take: impl FnMut(H::Node, (Direction, usize)),
    ) {
        for direction in in_order(self.order, self.legal.onward(H::blank(node), last, H::METRIC)) {
            let (mut child, mut count) = (self.heuristic.child(node, direction), 1);
            while H::METRIC == Metric::MultiTile && self.legal.allows(H::blank(&child), direction) {
                let further = self.heuristic.child(&child, direction);
                take(std::mem::replace(&mut child, further), (direction, count));
                count += 1;
            }
            take(child, (direction, count));
        }
    }

    /// How many nodes may be expanded between looks at the clock.
    fn stride(&self) -> u64 {
        self.legal.best_first_stride(self.shape, H::METRIC)
    }
}
