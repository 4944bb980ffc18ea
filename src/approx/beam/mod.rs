//! Beam search: breadth first, keeping only the boards with the best scores at each depth.

mod ancestry;
mod cutoff;
mod pockets;
mod slides;
#[cfg(test)]
mod tests;

pub(super) use ancestry::longest_slide;
use ancestry::{Ancestry, Branch};
use cutoff::{Cutoff, Histogram};

use super::Check;
use super::score::{Code, EncodedMove, Encoding, Memo, Score};
use crate::budget::{Budget, Limit, Reservation};
use crate::puzzle::{Direction, Metric, Problem, Shape};

/// Boards are handled in batches, which stay in the cache from one pass to the next.
const BATCH: usize = 128;
/// Slots for seen boards, for each board of a level.
const SEEN_SLOTS: usize = 4;
/// On smaller boards a memo saves no time, and pockets are never far from the blank.
const LARGE_CELLS: usize = 72;

/// What a beam knows of a board, beside its cells.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    hash: u32,
    /// Above the lowest of its level.
    score: i32,
    /// The Manhattan distance.
    distance: u32,
    blank: u16,
    /// A bit for each direction to try.
    onward: u8,
}

/// A board of the next level, scored but not yet made.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    branch: Branch,
    pub score: i32,
}

/// The boards at one depth.
#[derive(Debug, Default)]
struct Generation {
    nodes: Vec<Node>,
    boards: Vec<Code>,
}

/// How the newest level ended.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Expansion {
    /// There are candidates to [`Beam::keep`].
    Open,
    Solved(Vec<Direction>),
    /// No board could still make a solution short enough.
    Exhausted,
    /// The beam has come no nearer to the goal for so long that it must be circling.
    Stalled,
}

/// One beam search, a level at a time: [`expand`](Self::expand), then [`keep`](Self::keep).
#[derive(Debug)]
pub(super) struct Beam<'a> {
    score: &'a Score,
    metric: Metric,
    /// Whether it avoids pockets and waits for a smooth board to be stirred, as a large board needs.
    is_careful: bool,
    memo: Option<Memo>,
    cells: usize,
    shorter_than: usize,
    max_width: usize,
    level: Generation,
    next: Generation,
    candidates: Vec<Candidate>,
    score_range: (i32, i32),
    histogram: Histogram,
    /// The hashes of recent boards. Newer ones push older ones out, and a false match only loses a board.
    seen: Vec<u32>,
    ancestry: Ancestry,
    has_dropped_boards: bool,
    /// The least [`distance_left`](Self::distance_left) so far, and the first depth that had it.
    nearest: (usize, usize),
    memory: Reservation,
}

/// The memory of a beam for each unit of width, without its ancestry.
pub(super) fn bytes_per_board(shape: Shape, metric: Metric) -> usize {
    2 * (size_of::<Node>() + shape.cells() * size_of::<Code>())
        + branching(shape, metric) * size_of::<Candidate>()
        + 2 * SEEN_SLOTS * size_of::<u32>()
}

/// The most memory that the ancestry takes for each unit of width and each level.
pub(super) fn ancestry_bytes(shape: Shape, metric: Metric) -> usize {
    Ancestry::new(shape, metric).bytes_per_board()
}

/// The most moves from a board past the first.
fn branching(shape: Shape, metric: Metric) -> usize {
    longest_slide(shape, metric).max(4)
}

impl<'a> Beam<'a> {
    /// Begins to search an unsolved problem, of the score's layout, for fewer than `shorter_than` moves.
    pub fn new(
        score: &'a Score,
        problem: &Problem,
        metric: Metric,
        shorter_than: usize,
        max_width: usize,
        budget: Budget,
    ) -> Result<Self, Limit> {
        let (shape, cells) = (problem.shape(), problem.shape().cells());
        let memory = budget.memory().reserve(max_width * bytes_per_board(shape, metric))?;
        let [mut level, next] = [(); 2].map(|()| Generation {
            nodes: Vec::with_capacity(max_width),
            boards: Vec::with_capacity(max_width * cells),
        });
        level.nodes.push(Node {
            hash: 1,
            score: 0,
            distance: problem.manhattan() as u32,
            blank: problem.blank() as u16,
            onward: score.grid().directions(problem.blank()),
        });
        level.boards.extend(score.grid().encode(problem));
        let is_large = metric == Metric::SingleTile && cells >= LARGE_CELLS;
        Ok(Self {
            score,
            metric,
            is_careful: is_large,
            memo: is_large.then(|| Memo::new(cells, max_width, budget)).flatten(),
            cells,
            shorter_than,
            max_width,
            level,
            next,
            candidates: Vec::with_capacity(branching(shape, metric) * max_width),
            score_range: (0, 0),
            histogram: Histogram::default(),
            // Narrow beams need a long memory, or they circle.
            seen: vec![0; (SEEN_SLOTS * max_width).max(1024).next_power_of_two()],
            ancestry: Ancestry::new(shape, metric),
            has_dropped_boards: false,
            nearest: (usize::MAX, 0),
            memory,
        })
    }

    pub fn depth(&self) -> usize {
        self.ancestry.depth()
    }

    /// How many boards the newest level has.
    pub fn width(&self) -> usize {
        self.level.nodes.len()
    }

    /// The Manhattan distance of one board of the newest level, which is typical of them all.
    pub fn distance_left(&self) -> usize {
        self.level.nodes.get(self.width() / 2).map_or(0, |node| node.distance as usize)
    }

    /// How many levels ago the beam last came nearer to the goal than ever.
    pub fn idle_levels(&self) -> usize {
        self.depth() - self.nearest.1
    }

    /// Whether any board has been left out, so that a wider beam could do better.
    pub fn has_dropped_boards(&self) -> bool {
        self.has_dropped_boards
    }

    /// The steps that the beam made until it was nearest to the goal.
    pub fn path_so_far(&self) -> Vec<Direction> {
        let best = self.level.nodes.iter().enumerate().min_by_key(|(_, node)| node.score);
        best.map_or_else(Vec::new, |(index, _)| self.ancestry.path(index, self.nearest.1))
    }

    /// Gives up about three quarters of the newest level, picked by `seed`, so that searches with
    /// different seeds go different ways.
    pub fn thin(&mut self, seed: u32) {
        self.has_dropped_boards = true;
        let is_dropped = |node: &&mut Node| (node.hash ^ seed).wrapping_mul(seed | 1) >> 30 != 0;
        self.level.nodes.iter_mut().filter(is_dropped).for_each(|node| node.onward = 0);
    }

    /// Scores every move from the newest level.
    pub fn expand(&mut self, check: Check) -> Result<Expansion, Limit> {
        if self.width() > 0 {
            self.nearest = self.nearest.min((self.distance_left(), self.depth()));
        }
        let stirring = if self.is_careful { self.nearest.0 } else { 0 };
        if self.idle_levels() > (100 + 2 * self.cells).saturating_add(stirring) {
            return Ok(Expansion::Stalled);
        }
        match self.metric {
            Metric::SingleTile => self.expand_steps(check),
            Metric::MultiTile => self.expand_slides(check),
        }
    }

    fn expand_steps(&mut self, check: Check) -> Result<Expansion, Limit> {
        let (score, cells) = (self.score, self.cells);
        let moves_left = self.shorter_than.saturating_sub(self.depth() + 1);
        let (nodes, boards) = (&self.level.nodes[..], &self.level.boards[..]);
        let (mut lowest, mut highest) = (i32::MAX, i32::MIN);
        let mut branches = [0; 4 * BATCH];
        self.candidates.clear();
        for (first, batch) in (0..).step_by(BATCH).zip(nodes.chunks(BATCH)) {
            check()?;
            // Listing the branches first leaves the scoring loop with no jumps that are hard to predict.
            let mut listed = 0;
            for (index, node) in (first..).zip(batch) {
                for direction in 0..4 {
                    branches[listed % (4 * BATCH)] = 4 * index as Branch + direction;
                    listed += usize::from(node.onward >> direction & 1);
                }
            }
            for &branch in &branches[..listed] {
                let index = branch as usize / 4;
                let (node, board) = (&nodes[index], &boards[index * cells..][..cells]);
                let step = node.step(score.grid(), branch);
                let distance = node.distance_after(step, step.home(board)) as usize;
                if distance >= moves_left {
                    continue;
                }
                if distance == 0 {
                    return Ok(Expansion::Solved(self.ancestry.path_through(branch)));
                }
                let change = match &mut self.memo {
                    Some(memo) => memo.change(score, board, step),
                    None => score.change(board, step),
                };
                let pockets = if self.is_careful { pockets::change(score.grid(), board, step) } else { 0 };
                let score = node.score.wrapping_add(change).wrapping_add(pockets * pockets::COST);
                self.candidates.push(Candidate { branch, score });
                (lowest, highest) = (lowest.min(score), highest.max(score));
            }
        }
        self.score_range = (lowest, highest);
        Ok(if self.candidates.is_empty() { Expansion::Exhausted } else { Expansion::Open })
    }

    /// Makes the next level from the best `width` candidates, less those that were seen before.
    pub fn keep(&mut self, width: usize, check: Check) -> Result<(), Limit> {
        let (lowest, highest) = self.score_range;
        self.histogram.reset(self.candidates.len(), lowest, highest);
        self.candidates.iter().for_each(|candidate| self.histogram.add(candidate.score));
        let width = width.min(self.max_width);
        let cutoff = self.histogram.cutoff(width);
        self.has_dropped_boards |= self.candidates.len() > width;
        if self.ancestry.open_level(self.level.nodes.len()) {
            let bytes = bytes_per_board(self.score.grid().layout.shape, self.metric);
            self.memory.resize(self.max_width * bytes + self.ancestry.bytes())?;
        }
        self.next.nodes.clear();
        self.next.boards.clear();
        match self.metric {
            Metric::SingleTile => self.keep_steps(cutoff, check)?,
            Metric::MultiTile => self.keep_slides(cutoff, check)?,
        }
        self.ancestry.close_level();
        std::mem::swap(&mut self.level, &mut self.next);
        Ok(())
    }

    fn keep_steps(&mut self, mut cutoff: Cutoff, check: Check) -> Result<(), Limit> {
        let (grid, cells, lowest) = (self.score.grid(), self.cells, self.score_range.0);
        let (parents, parent_boards) = (&self.level.nodes[..], &self.level.boards[..]);
        let Generation { nodes, boards } = &mut self.next;
        let seen = &mut self.seen[..];
        let seen_shift = u32::BITS - seen.len().ilog2();
        let (mut chosen, mut children) = ([Candidate::default(); BATCH], [Node::default(); BATCH]);
        for batch in self.candidates.chunks(BATCH) {
            check()?;
            let admitted = cutoff.admit(batch, &mut chosen);
            // This pass too overwrites what it rejects.
            let mut fresh = 0;
            for position in 0..admitted {
                let Candidate { branch, score } = chosen[position % BATCH];
                let index = branch as usize / 4;
                let step = parents[index].step(grid, branch);
                let home = step.home(&parent_boards[index * cells..]);
                let child = parents[index].child(step, home, score.wrapping_sub(lowest));
                (children[fresh % BATCH], chosen[fresh % BATCH].branch) = (child, branch);
                let slot = &mut seen[(child.hash >> seen_shift) as usize];
                fresh += usize::from(std::mem::replace(slot, child.hash) != child.hash);
            }
            nodes.extend_from_slice(&children[..fresh]);
            for &Candidate { branch, .. } in &chosen[..fresh] {
                let (index, start) = (branch as usize / 4, boards.len());
                let parent = &parent_boards[index * cells..][..cells];
                boards.extend_from_slice(parent);
                parents[index].step(grid, branch).make(parent, &mut boards[start..]);
                self.ancestry.keep(branch);
            }
        }
        Ok(())
    }
}

#[cfg(any(test, feature = "internals"))]
impl Beam<'_> {
    pub fn careful_only_if(self, may_be_careful: bool) -> Self {
        Self { is_careful: self.is_careful && may_be_careful, ..self }
    }

    /// The candidates of the last [`expand`](Self::expand), and the lowest score among them.
    pub fn candidates(&self) -> (&[Candidate], i32) {
        (&self.candidates, self.score_range.0)
    }

    pub fn board_of(&self, candidate: Candidate) -> Vec<Code> {
        let mut board = Vec::new();
        self.level.slide(self.score.grid(), self.ancestry.slide(candidate.branch), &mut board);
        board
    }
}

impl Node {
    #[inline]
    fn step<'a>(&self, grid: &'a Encoding, branch: Branch) -> &'a EncodedMove {
        grid.step(self.blank.into(), branch as usize % 4)
    }

    #[inline]
    fn distance_after(&self, step: &EncodedMove, home: u16) -> u32 {
        self.distance + 1 - 2 * u32::from(step.approaches(home))
    }

    #[inline]
    fn child(&self, step: &EncodedMove, home: u16, score: i32) -> Self {
        Self {
            hash: self.hash.wrapping_add(step.key.wrapping_mul(u32::from(home) + 1)),
            score,
            distance: self.distance_after(step, home),
            blank: step.tile_cell,
            onward: step.onward,
        }
    }
}
