//! Breadth-first search, the classic solution. It uses no heuristic.

use super::tree::Tree;
use super::{LegalMoves, Proof, clock_stride};
use crate::budget::{Budget, Limit};
use crate::heuristic::Cells;
use crate::puzzle::{Direction, Problem};

/// A shortest solution. `on_bound` hears of each deeper level on the way.
pub(crate) fn breadth_first(
    problem: &Problem,
    budget: Budget,
    proof: &mut Proof,
    on_bound: &mut dyn FnMut(Proof),
) -> Result<Vec<Direction>, Limit> {
    match problem.shape().cells() {
        ..=16 => search::<[u8; 16]>(problem, budget, proof, on_bound),
        _ => search::<Box<[u16]>>(problem, budget, proof, on_bound),
    }
}

struct Visit<C> {
    cells: C,
    blank: u16,
}

fn search<C: Cells>(
    problem: &Problem,
    budget: Budget,
    proof: &mut Proof,
    on_bound: &mut dyn FnMut(Proof),
) -> Result<Vec<Direction>, Limit> {
    let shape = problem.shape();
    let (legal, mut meter) = (LegalMoves::new(shape), budget.meter(clock_stride(shape)));
    let goal = C::new(Problem::solved(problem.layout()).homes());
    let root = Visit { cells: C::new(problem.homes()), blank: problem.blank() as u16 };
    let mut tree = Tree::new(root, goal.heap_bytes());
    tree.index(0, |visit| &visit.cells, |_, _| false);

    let parity = problem.manhattan() as u32 % 2;
    let bound_at = |depth: u32| depth + (depth + parity) % 2;

    // The tree is the queue too: nodes are expanded in the order in which they were added.
    let (mut id, mut depth, mut level_end) = (0, 0, 1);
    let mut search = || loop {
        if id == level_end {
            (depth, level_end) = (depth + 1, tree.len());
            on_bound(proof.with(bound_at(depth), meter.work()));
        }
        let branch = tree.get(id);
        if branch.node.cells == goal {
            return Ok(tree.path(id, depth as usize));
        }
        meter.tick(1)?;
        let blank = usize::from(branch.node.blank);
        for direction in legal.onward(blank, branch.direction) {
            let (mut cells, next) = (tree.get(id).node.cells.clone(), shape.step(blank, direction));
            cells.swap(blank, next);
            let child = tree.push(Visit { cells, blank: next as u16 }, id, direction, &budget)?;
            if !tree.index(child, |visit| &visit.cells, |_, _| false) {
                tree.pop();
            }
        }
        id += 1;
    };
    let result = search();
    *proof = proof.with(bound_at(depth), meter.work());
    result
}
