//! Breadth-first search, the classic solution. It uses no heuristic.

use super::interface::{Ending, NodeCount, Quota, Search};
use super::legal::{LegalMoves, directions};
use super::paths::Backlog;
use super::tree::{NodeId, Tree};
use crate::heuristic::{Bytes, Cells};
use crate::puzzle::{Problem, Shape};

pub(crate) fn breadth_first(problem: &Problem) -> Box<dyn Search> {
    match problem.shape().cells() {
        ..=16 => Box::new(BreadthFirst::<Bytes<16>>::new(problem)),
        _ => Box::new(BreadthFirst::<Box<[u16]>>::new(problem)),
    }
}

struct Visit<C> {
    cells: C,
    blank: u16,
}

struct BreadthFirst<C: Cells> {
    shape: Shape,
    legal: LegalMoves,
    goal: C,
    parity: usize,
    /// The tree is the queue too: nodes are expanded in the order in which they were added.
    tree: Tree<Visit<C>>,
    next: NodeId,
    /// The depth of `next`, and the first node that is deeper.
    depth: usize,
    first_deeper: NodeId,
}

impl<C: Cells> BreadthFirst<C> {
    fn new(problem: &Problem) -> Self {
        let (shape, goal) = (problem.shape(), C::new(Problem::solved(problem.layout()).homes()));
        let root = Visit { cells: C::new(problem.homes()), blank: problem.blank() as u16 };
        let mut tree = Tree::new(root, goal.heap_bytes());
        tree.index(0, |visit| &visit.cells, |_, _| false);
        let parity = problem.manhattan() % 2;
        Self { shape, legal: LegalMoves::new(shape), goal, parity, tree, next: 0, depth: 0, first_deeper: 1 }
    }
}

impl<C: Cells> Search for BreadthFirst<C> {
    fn estimate(&self) -> usize {
        self.parity
    }

    fn run(&mut self, bound: usize, _: &mut Backlog, quota: Quota, nodes: &mut NodeCount) -> Ending {
        let (tree, first, stride) = (&mut self.tree, self.next, self.legal.clock_stride().min(quota.nodes));
        while self.depth <= bound {
            let (id, branch) = (self.next, tree.get(self.next));
            if branch.node.cells == self.goal {
                return Ok(Some(tree.path(id, self.depth)));
            }
            let (blank, last) = (usize::from(branch.node.blank), branch.direction);
            tree.make_room(&quota.budget)?;
            for direction in directions(self.legal.onward(blank, last)) {
                let (mut cells, next) = (tree.get(id).node.cells.clone(), self.shape.step(blank, direction));
                cells.swap(blank, next);
                let child = tree.push(Visit { cells, blank: next as u16 }, id, direction);
                if !tree.index(child, |visit| &visit.cells, |_, _| false) {
                    tree.pop();
                }
            }
            (self.next, nodes.in_tree) = (id + 1, nodes.in_tree + 1);
            if self.next == self.first_deeper {
                (self.depth, self.first_deeper) = (self.depth + 1, tree.len());
            }
            let expanded = u64::from(self.next - first);
            if expanded % stride == 0 {
                quota.check(expanded)?;
            }
        }
        Ok(None)
    }
}
