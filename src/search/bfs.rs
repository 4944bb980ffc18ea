//! Breadth-first search, the classic solution. It uses no heuristic.

use std::sync::Arc;

use super::interface::{Ending, NodeCount, Quota, Search};
use super::legal::{LegalMoves, in_order};
use super::paths::Backlog;
use super::tree::{NodeId, Tree};
use crate::heuristic::{Bytes, Cells, Halfwords};
use crate::puzzle::{Colouring, Direction, Instance, Lengths, Metric, Shape};

/// Makes the children of a board in `order`.
pub(crate) fn breadth_first(instance: &Instance, order: [Direction; 4]) -> Box<dyn Search> {
    match instance.shape().cells() {
        ..=16 => Box::new(BreadthFirst::<Bytes<16>>::new(instance, order)),
        _ => Box::new(BreadthFirst::<Halfwords>::new(instance, order)),
    }
}

struct Visit<C> {
    cells: C,
    blank: u16,
}

struct BreadthFirst<C: Cells> {
    shape: Shape,
    legal: LegalMoves,
    order: [Direction; 4],
    goal: Arc<Colouring>,
    metric: Metric,
    lengths: Lengths,
    /// The tree is the queue too: nodes are expanded in the order in which they were added.
    tree: Tree<Visit<C>>,
    next: NodeId,
    /// The depth of `next`, and the first node that is deeper.
    depth: usize,
    first_deeper: NodeId,
}

impl<C: Cells> BreadthFirst<C> {
    fn new(instance: &Instance, order: [Direction; 4]) -> Self {
        let (shape, metric, cells) = (instance.shape(), instance.metric, C::new(&instance.colours()));
        let heap_bytes = cells.heap_bytes();
        let mut tree = Tree::new(Visit { cells, blank: instance.blank() as u16 }, heap_bytes);
        tree.index(0, |visit| &visit.cells, |_, _| false);
        let (legal, goal, lengths) =
            (LegalMoves::new(shape, metric), instance.colouring(), instance.lengths());
        Self { shape, legal, order, goal, metric, lengths, tree, next: 0, depth: 0, first_deeper: 1 }
    }
}

impl<C: Cells> Search for BreadthFirst<C> {
    fn estimate(&self) -> usize {
        0
    }

    fn lengths(&self) -> Lengths {
        self.lengths
    }

    fn run(&mut self, bound: usize, _: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let (tree, first) = (&mut self.tree, self.next);
        let stride = self.legal.best_first_stride(self.shape, self.metric);
        nodes.count(0, tree.len().into());
        while self.depth <= bound {
            let (id, branch) = (self.next, tree.get(self.next));
            if self.goal.is_met_by(|cell| branch.node.cells.home(cell)) {
                return Ok(Some(tree.path(id, self.depth)));
            }
            let (blank, last) = (usize::from(branch.node.blank), branch.direction);
            tree.make_room(self.metric.most_moves(self.shape), &quota.budget)?;
            for direction in in_order(self.order, self.legal.onward(blank, last, self.metric)) {
                let (mut cells, mut blank) = (tree.get(id).node.cells.clone(), blank);
                for count in 1.. {
                    let next = self.shape.step(blank, direction);
                    cells.swap(std::mem::replace(&mut blank, next), next);
                    let further = (count < self.metric.reach() && self.legal.allows(blank, direction))
                        .then(|| cells.clone());
                    let child = tree.push(Visit { cells, blank: blank as u16 }, id, (direction, count));
                    if !tree.index(child, |visit| &visit.cells, |_, _| false) {
                        tree.pop();
                    }
                    nodes.count(1, tree.len().into());
                    let Some(further) = further else { break };
                    cells = further;
                }
            }
            (self.next, nodes.in_tree) = (id + 1, nodes.in_tree + 1);
            if self.next == self.first_deeper {
                (self.depth, self.first_deeper) = (self.depth + 1, tree.len());
            }
            let expanded = u64::from(self.next - first);
            if u64::from(self.next) % stride == 0 || expanded >= quota.nodes {
                quota.check(expanded)?;
            }
        }
        Ok(None)
    }
}
