//! Counts and lists shortest solutions over the graph of the boards that lie on them.
//!
//! Paths can be astronomically many, but they share their boards, and each board is visited once. Whether a
//! move stays on a shortest path is a question for IDA*. Its duplicate pruning is sound there, since it starts
//! afresh for each question and needs only one path; the graph itself keeps every move.

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::depth_first::Rules;
use super::parallel::search_tree;
use super::{LegalMoves, clock_stride};
use crate::budget::{Budget, Limit, Reservation};
use crate::heuristic::{Cells, Guide, Guided, Heuristic};
use crate::puzzle::{Direction, Problem};

/// A graph of fewer boards is built in microseconds, and reserves no memory.
const UNCOUNTED_BOARDS: usize = 256;

/// A board on a shortest solution.
#[derive(Clone, Copy, Default)]
struct Vertex {
    /// In the order of listing, the moves that stay on a shortest solution. None leads to 0, the start.
    next: [u32; 4],
    /// The shortest solutions from here that are known so far. It saturates.
    paths: u64,
}

/// All the shortest solutions of a problem or, if a limit came first, the earliest of them.
pub(crate) struct SolutionGraph {
    vertices: Vec<Vertex>,
    order: [Direction; 4],
    length: usize,
    /// What kept the graph from being complete.
    pub limit: Option<Limit>,
    _memory: Option<Reservation>,
}

impl SolutionGraph {
    /// `length` is the problem's true distance. Solutions are ordered as if `order` were the alphabet.
    pub fn new(
        guide: Guide,
        problem: &Problem,
        length: usize,
        order: [Direction; 4],
        budget: Budget,
    ) -> Self {
        guide.run(Request { guide, problem, length, order, budget })
    }

    /// How many shortest solutions exist, if all were counted and an `i64` holds the number.
    pub fn total(&self) -> Option<u64> {
        Some(self.vertices[0].paths).filter(|&paths| self.limit.is_none() && i64::try_from(paths).is_ok())
    }

    /// The solutions in order, with none left out before the last.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<Direction>> {
        // Each vertex of the current path, with how many of its moves have been tried.
        let mut path = vec![(0, 0)];
        std::iter::from_fn(move || {
            loop {
                if path.len() > self.length {
                    path.pop();
                    return Some(path.iter().map(|&(_, tried)| self.order[tried - 1]).collect());
                }
                let (vertex, tried) = path.last_mut()?;
                let next: [u32; 4] = self.vertices[*vertex as usize].next;
                if let Some(place) = (*tried..4).find(|&place| next[place] != 0) {
                    *tried = place + 1;
                    path.push((next[place], 0));
                } else {
                    path.pop();
                }
            }
        })
    }
}

#[derive(Clone, Copy)]
struct Request<'a> {
    guide: Guide<'a>,
    problem: &'a Problem,
    length: usize,
    order: [Direction; 4],
    budget: Budget<'a>,
}

impl Guided for Request<'_> {
    type Output = SolutionGraph;

    fn run<H: Heuristic>(self, heuristic: &H) -> SolutionGraph {
        let capacity = (self.length.saturating_pow(2) / 4).min(UNCOUNTED_BOARDS);
        let mut builder = Builder {
            request: self,
            heuristic,
            legal: LegalMoves::new(self.problem.shape()),
            vertices: Vec::with_capacity(capacity),
            seen: HashMap::with_capacity_and_hasher(capacity, FixedState::default()),
            memory: None,
        };
        let limit = builder.explore().err();
        let (order, length) = (self.order, self.length);
        SolutionGraph { vertices: builder.vertices, order, length, limit, _memory: builder.memory }
    }
}

/// The start of one shortest path from a board, last move first. It saves asking about those moves.
type Lead = SmallVec<[Direction; 32]>;

/// A board of the path that is being explored.
struct Visit<N> {
    node: N,
    vertex: usize,
    tried: usize,
    /// The move to the board before.
    back: Option<Direction>,
    lead: Lead,
}

struct Builder<'a, H: Heuristic> {
    request: Request<'a>,
    heuristic: &'a H,
    legal: LegalMoves,
    vertices: Vec<Vertex>,
    /// By board and moves left: its vertex, or `None` if those moves are too few.
    seen: HashMap<(H::Cells, u32), Option<u32>, FixedState>,
    memory: Option<Reservation>,
}

impl<H: Heuristic> Builder<'_, H> {
    fn explore(&mut self) -> Result<(), Limit> {
        let Request { problem, length, order, budget, .. } = self.request;
        let mut meter = budget.meter(4 * clock_stride(problem.shape()));
        let root = self.heuristic.root(problem);
        self.vertices.push(Vertex { paths: u64::from(length == 0), ..Vertex::default() });
        let mut path = Vec::with_capacity(length.min(UNCOUNTED_BOARDS) + 1);
        path.push(Visit { node: root, vertex: 0, tried: 0, back: None, lead: Lead::new() });
        while let Some(depth) = path.len().checked_sub(1) {
            let visit = &mut path[depth];
            let Some(&direction) = order.get(visit.tried).filter(|_| depth < length) else {
                self.add_up(visit.vertex);
                path.pop();
                continue;
            };
            visit.tried += 1;
            if self.legal.by_cell()[H::blank(&visit.node)] >> direction.index() & 1 == 1
                && Some(direction) != visit.back
            {
                let mut work = 1;
                let next = self.try_move(visit, direction, (length - depth - 1) as u32, &mut work)?;
                path.extend(next);
                meter.tick(work)?;
            }
        }
        Ok(())
    }

    /// Links a move if it leaves a board `left` moves from the goal. Returns that board if it is new.
    fn try_move(
        &mut self,
        from: &mut Visit<H::Node>,
        direction: Direction,
        left: u32,
        work: &mut u64,
    ) -> Result<Option<Visit<H::Node>>, Limit> {
        let node = self.heuristic.child(&from.node, direction);
        if H::estimate(&node) > left {
            return Ok(None);
        }
        let key = (H::cells(&node).clone(), left);
        if let Some(&vertex) = self.seen.get(&key) {
            self.vertices[from.vertex].next[from.tried - 1] = vertex.unwrap_or(0);
            return Ok(None);
        }
        let lead = if left == 0 || self.request.guide.is_exact() {
            Some(Lead::new())
        } else if from.lead.last() == Some(&direction) {
            from.lead.pop();
            Some(std::mem::take(&mut from.lead))
        } else {
            self.find_lead(&node, left, work)?
        };
        self.count_memory(key.0.heap_bytes())?;
        let vertex = self.vertices.len();
        self.seen.insert(key, lead.is_some().then_some(vertex as u32));
        let visit = lead.map(|lead| {
            self.vertices.push(Vertex { paths: u64::from(left == 0), ..Vertex::default() });
            self.vertices[from.vertex].next[from.tried - 1] = vertex as u32;
            Visit { node, vertex, tried: 0, back: Some(direction.opposite()), lead }
        });
        Ok(visit)
    }

    fn find_lead(&self, node: &H::Node, bound: u32, work: &mut u64) -> Result<Option<Lead>, Limit> {
        let Request { guide, problem, budget, .. } = self.request;
        let rules = Rules { heuristic: self.heuristic, pruning: guide.pruning(), legal: &self.legal, bound };
        let trail = search_tree(&rules, node.clone(), budget, clock_stride(problem.shape()), work)?;
        Ok(trail.map(|trail| {
            let mut lead: Lead = trail.first_moves().collect();
            lead.reverse();
            lead
        }))
    }

    fn add_up(&mut self, vertex: usize) {
        let Vertex { next, paths } = self.vertices[vertex];
        let onward =
            next.into_iter().filter(|&next| next != 0).map(|next| self.vertices[next as usize].paths);
        self.vertices[vertex].paths = onward.fold(paths, u64::saturating_add);
    }

    /// Reserves ahead for the next boards, each of which also takes `heap_bytes`.
    fn count_memory(&mut self, heap_bytes: usize) -> Result<(), Limit> {
        let boards = self.seen.len();
        if boards == 0 || !boards.is_multiple_of(UNCOUNTED_BOARDS) {
            return Ok(());
        }
        // While a table doubles, it holds three times its entries. The path may hold a copy of each board.
        let entry = size_of::<(H::Cells, u32, Option<u32>)>() + size_of::<Vertex>();
        let bytes = (boards + UNCOUNTED_BOARDS) * (3 * entry + 2 * heap_bytes);
        match &mut self.memory {
            _ if u32::try_from(boards + UNCOUNTED_BOARDS).is_err() => Err(Limit::Memory),
            Some(memory) => memory.resize(bytes),
            None => self.request.budget.memory().reserve(bytes).map(|memory| self.memory = Some(memory)),
        }
    }
}
