//! The levels of a beam in the multi-tile metric. Its moves are whole slides, along rows and columns in turn.

use super::ancestry::Run;
use super::cutoff::Cutoff;
use super::{BATCH, Beam, Candidate, Expansion, Generation, Node, longest_slide};
use crate::approx::Check;
use crate::approx::score::{Code, Encoding};
use crate::budget::Limit;
use crate::puzzle::Direction;

/// A board has several times as many slides as steps, so the clock is read after fewer boards.
const BOARDS_PER_CHECK: usize = BATCH / 4;

impl Beam<'_> {
    /// Scores every slide from the newest level. Each costs one step more than the slide that is one shorter.
    pub(super) fn expand_slides(&mut self, check: Check) -> Result<Expansion, Limit> {
        let (score, grid, cells) = (self.score, self.score.grid(), self.cells);
        let moves_left = self.shorter_than.saturating_sub(self.depth() + 2);
        let in_reach = moves_left.saturating_mul(longest_slide(grid.layout.shape, self.metric));
        let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
        let mut board = vec![0; cells];
        self.candidates.clear();
        if self.depth() + 1 >= self.shorter_than {
            return Ok(Expansion::Exhausted);
        }
        for (index, (node, parent)) in
            self.level.nodes.iter().zip(self.level.boards.chunks(cells)).enumerate()
        {
            if index % BOARDS_PER_CHECK == 0 {
                check()?;
            }
            for direction in Direction::ALL.into_iter().filter(|way| node.onward >> way.index() & 1 != 0) {
                board.copy_from_slice(parent);
                let (mut node, first) = (*node, self.ancestry.branch(index, direction));
                for branch in first.. {
                    let step = grid.step(node.blank.into(), direction.index());
                    node = node.child(
                        step,
                        step.home(&board),
                        node.score.wrapping_add(score.change(&board, step)),
                    );
                    if node.distance == 0 {
                        return Ok(Expansion::Solved(self.ancestry.path_through(branch)));
                    }
                    if node.distance as usize <= in_reach {
                        self.candidates.push(Candidate { branch, score: node.score });
                        (lowest, highest) = (lowest.min(node.score), highest.max(node.score));
                    }
                    if node.onward >> direction.index() & 1 == 0 {
                        break;
                    }
                    step.make_in_place(&mut board);
                }
            }
        }
        self.score_range = (lowest, highest);
        Ok(if self.candidates.is_empty() { Expansion::Exhausted } else { Expansion::Open })
    }

    /// Fills the next level with the slides that the cutoff admits.
    ///
    /// A board that was seen before is dropped even if it came along the other axis then: the slides that
    /// it lacks are its own siblings.
    pub(super) fn keep_slides(&mut self, mut cutoff: Cutoff, check: Check) -> Result<(), Limit> {
        let seen_shift = u32::BITS - self.seen.len().ilog2();
        let mut chosen = [Candidate::default(); BATCH];
        for batch in self.candidates.chunks(BATCH) {
            check()?;
            let admitted = cutoff.admit(batch, &mut chosen);
            for &Candidate { branch, score } in &chosen[..admitted] {
                let start = self.next.boards.len();
                let child =
                    self.level.slide(self.score.grid(), self.ancestry.slide(branch), &mut self.next.boards);
                if std::mem::replace(&mut self.seen[(child.hash >> seen_shift) as usize], child.hash)
                    == child.hash
                {
                    self.next.boards.truncate(start);
                } else {
                    self.next.nodes.push(Node { score: score.wrapping_sub(self.score_range.0), ..child });
                    self.ancestry.keep(branch);
                }
            }
        }
        Ok(())
    }
}

impl Generation {
    /// Appends to `boards` the board after `slide`, and returns its node, without a score.
    #[inline]
    pub(super) fn slide(&self, grid: &Encoding, slide: Run, boards: &mut Vec<Code>) -> Node {
        let (cells, start) = (grid.layout.shape.cells(), boards.len());
        boards.extend_from_slice(&self.boards[slide.board * cells..][..cells]);
        let (mut node, board) = (self.nodes[slide.board], &mut boards[start..]);
        for _ in 0..slide.tiles {
            let step = grid.step(node.blank.into(), slide.direction.index());
            node = node.child(step, step.home(board), 0);
            step.make_in_place(board);
        }
        Node { onward: node.onward & !(1 << slide.direction.index()), ..node }
    }
}
