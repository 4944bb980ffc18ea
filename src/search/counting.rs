//! Counts and lists shortest solutions over the graph of the boards that lie on them.
//!
//! Paths can be astronomically many, but they share their boards, and each board is visited once. Whether a
//! move stays on a shortest path is a question for IDA*. Its duplicate pruning is sound there, since it starts
//! afresh for each question and needs only one path; the graph itself keeps every move.
//!
//! The graph's edges are steps of the blank. In the multi-tile metric it also has the boards in the middle of a slide,
//! and some of those lead nowhere.

use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::frame::{Place, Rules, Scope};
use super::leads::Leads;
use super::legal::{LegalMoves, free_steps};
use super::paths::Backlog;
use super::stack::Stack;
use super::team;
use crate::budget::{Budget, Limit, Reservation};
use crate::heuristic::{AnyHeuristic, Cells, Heuristic, WithHeuristic};
use crate::puzzle::{Direction, Instance};
use crate::table::Pruning;

/// A graph of fewer boards is built in microseconds, and reserves no memory.
const UNCOUNTED_BOARDS: usize = 256;

/// A board on a shortest solution.
#[derive(Clone, Copy, Default)]
struct Vertex {
    /// In the order of listing, the moves that stay on a shortest solution. None leads to 0, the start.
    next: [u32; 4],
    /// The shortest solutions from here that are known so far. It saturates.
    paths: u64,
    is_goal: bool,
}

impl Vertex {
    fn new(is_goal: bool) -> Self {
        Self { next: [0; 4], paths: is_goal.into(), is_goal }
    }
}

/// All the shortest solutions of a problem or, until the count is done, the earliest of them.
pub(crate) struct SolutionGraph {
    vertices: Vec<Vertex>,
    pub order: [Direction; 4],
    pub length: usize,
    is_complete: bool,
    memory: Option<Reservation>,
}

impl SolutionGraph {
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// How many shortest solutions exist, if all were counted and an `i64` holds the number.
    pub fn total(&self) -> Option<u64> {
        Some(self.vertices[0].paths).filter(|&paths| self.is_complete && i64::try_from(paths).is_ok())
    }

    /// The solutions in order, with none left out before the last.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<Direction>> {
        // Each vertex of the current path, with how many of its moves have been tried.
        let mut path = vec![(0, 0)];
        let longer = std::iter::from_fn(move || {
            loop {
                let (vertex, tried) = path.last_mut()?;
                let next: [u32; 4] = self.vertices[*vertex as usize].next;
                let Some(place) = (*tried..4).find(|&place| next[place] != 0) else {
                    path.pop();
                    continue;
                };
                *tried = place + 1;
                let is_goal = self.vertices[next[place] as usize].is_goal;
                let solution =
                    is_goal.then(|| path.iter().map(|&(_, tried)| self.order[tried - 1]).collect());
                // A slide that has met a goal with free cells may go on, and meet it again.
                path.push((next[place], 0));
                if solution.is_some() {
                    return solution;
                }
            }
        });
        self.vertices[0].is_goal.then(Vec::new).into_iter().chain(longer)
    }
}

/// A count under way. It can be paused and run again, and loses nothing by that.
pub(crate) trait Count {
    fn run(&mut self, budget: Budget) -> Result<(), Limit>;

    fn graph(&self) -> &SolutionGraph;
}

/// `length` is the problem's true distance. Solutions are ordered as if `order` were the alphabet.
pub(crate) fn count(
    heuristic: &AnyHeuristic,
    instance: &Instance,
    length: usize,
    order: [Direction; 4],
) -> Box<dyn Count> {
    struct Start<'a>(&'a AnyHeuristic, &'a Instance, SolutionGraph);

    impl WithHeuristic for Start<'_> {
        type Output = Box<dyn Count>;

        fn run<H: Heuristic>(self, heuristic: &Arc<H>) -> Self::Output {
            let Self(any, instance, graph) = self;
            let mut path = Vec::with_capacity(graph.length.min(UNCOUNTED_BOARDS) + 1);
            path.push(Waypoint {
                node: heuristic.root(instance),
                vertex: 0,
                tried: 0,
                last: None,
                left: graph.length as u32,
                may_stop: true,
                way: Vec::new(),
            });
            Box::new(Counter {
                heuristic: Arc::clone(heuristic),
                pruning: (!any.is_exact()).then(|| any.pruning()),
                legal: LegalMoves::new(instance.shape(), H::METRIC),
                seen: HashMap::with_capacity_and_hasher(graph.vertices.capacity(), FixedState::default()),
                graph,
                path,
                question: None,
            })
        }
    }
    let mut vertices = Vec::with_capacity((length.saturating_pow(2) / 4).min(UNCOUNTED_BOARDS));
    vertices.push(Vertex::new(instance.is_solved()));
    let graph = SolutionGraph { vertices, order, length, is_complete: false, memory: None };
    heuristic.run(Start(heuristic, instance, graph))
}

/// A board of the path that is being explored.
struct Waypoint<N> {
    node: N,
    vertex: usize,
    tried: usize,
    /// The step from the board before.
    last: Option<Direction>,
    /// The moves that are left after the one which that step belongs to.
    left: u32,
    /// Whether those are enough from here. If not, the move must go on.
    may_stop: bool,
    /// One shortest path from here, last move first, if one is known. It saves asking about those moves.
    way: Vec<Direction>,
}

struct Counter<H: Heuristic> {
    heuristic: Arc<H>,
    /// `None` for an exact heuristic, which leaves nothing to ask.
    pruning: Option<Pruning>,
    legal: LegalMoves,
    /// By board, moves left and the step that is free: its vertex, or `None` if those moves are too few.
    seen: HashMap<(H::Cells, u32, u8), Option<u32>, FixedState>,
    path: Vec<Waypoint<H::Node>>,
    /// What is left of the search about the move that is being tried.
    question: Option<(Stack<H>, Backlog)>,
    /// Last, as its reservation stands for the fields above too.
    graph: SolutionGraph,
}

impl<H: Heuristic> Count for Counter<H> {
    fn run(&mut self, budget: Budget) -> Result<(), Limit> {
        let mut meter = budget.meter(4 * self.legal.clock_stride());
        while let Some(depth) = self.path.len().checked_sub(1) {
            let visit = &self.path[depth];
            let Some(&direction) = self.graph.order.get(visit.tried) else {
                self.add_up(visit.vertex);
                self.path.pop();
                continue;
            };
            let mut work = 1;
            let is_affordable = (visit.may_stop && visit.left > 0)
                || free_steps(visit.last, H::METRIC) >> direction.index() == 1;
            if self.legal.allows(H::blank(&visit.node), direction)
                && visit.last != Some(direction.opposite())
                && is_affordable
            {
                self.try_move(depth, direction, budget, &mut work)?;
            }
            self.path[depth].tried += 1;
            meter.tick(work)?;
        }
        self.graph.is_complete = true;
        Ok(())
    }

    fn graph(&self) -> &SolutionGraph {
        &self.graph
    }
}

impl<H: Heuristic> Counter<H> {
    /// Links a move from the end of the path if it stays on a shortest solution, and goes there if that is new.
    fn try_move(
        &mut self,
        depth: usize,
        direction: Direction,
        budget: Budget,
        work: &mut u64,
    ) -> Result<(), Limit> {
        let Waypoint { ref node, vertex: from, tried, last, left, .. } = self.path[depth];
        let (node, free) = (self.heuristic.child(node, direction), free_steps(Some(direction), H::METRIC));
        let left = left - u32::from(free & free_steps(last, H::METRIC) == 0);
        let can_go_on = free != 0 && self.legal.allows(H::blank(&node), direction);
        if H::estimate(&node) > left + u32::from(can_go_on) {
            return Ok(());
        }
        let key = (H::cells(&node).clone(), left, free);
        if let Some(&vertex) = self.seen.get(&key) {
            self.graph.vertices[from].next[tried] = vertex.unwrap_or(0);
            return Ok(());
        }
        self.count_memory(key.0.heap_bytes(), budget)?;
        let known = &mut self.path[depth].way;
        // A way whose slide goes on says nothing of the board after this step.
        let ends_here = free == 0 || known.iter().nth_back(1) != Some(&direction);
        let way = match &self.pruning {
            _ if H::estimate(&node) > left => None,
            None => Some(Vec::new()),
            Some(_) if ends_here && known.pop_if(|next| *next == direction).is_some() => {
                Some(std::mem::take(known))
            }
            Some(pruning) => {
                let rules = Rules {
                    heuristic: &*self.heuristic,
                    pruning,
                    legal: &self.legal,
                    root: &Place::at(Scope::Focused(node.clone())),
                    bound: left,
                };
                let (stack, backlog) =
                    self.question.get_or_insert_with(|| (Stack::new(Leads::none()), Backlog::whole_tree()));
                let moves = team::search(&rules, stack, backlog, budget.into(), work)?;
                self.question = None;
                moves.map(|moves| moves.into_iter().rev().collect())
            }
        };
        let vertex = self.graph.vertices.len();
        self.seen.insert(key, (way.is_some() || can_go_on).then_some(vertex as u32));
        if way.is_some() || can_go_on {
            let (may_stop, way) = (way.is_some(), way.unwrap_or_default());
            self.graph.vertices.push(Vertex::new(H::estimate(&node) == 0));
            self.graph.vertices[from].next[tried] = vertex as u32;
            self.path.push(Waypoint { node, vertex, tried: 0, last: Some(direction), left, may_stop, way });
        }
        Ok(())
    }

    fn add_up(&mut self, vertex: usize) {
        let vertices = &mut self.graph.vertices;
        let Vertex { next, paths, .. } = vertices[vertex];
        let onward = next.into_iter().filter(|&next| next != 0).map(|next| vertices[next as usize].paths);
        vertices[vertex].paths = onward.fold(paths, u64::saturating_add);
    }

    /// Reserves ahead for the next boards, each of which also takes `heap_bytes`.
    fn count_memory(&mut self, heap_bytes: usize, budget: Budget) -> Result<(), Limit> {
        let boards = self.seen.len();
        if boards == 0 || !boards.is_multiple_of(UNCOUNTED_BOARDS) {
            return Ok(());
        }
        // While a table doubles, it holds three times its entries. The path may hold a copy of each board.
        let entry = size_of::<(H::Cells, u32, u8, Option<u32>)>() + size_of::<Vertex>();
        let bytes = (boards + UNCOUNTED_BOARDS) * (3 * entry + 2 * heap_bytes);
        u32::try_from(boards + UNCOUNTED_BOARDS).map_err(|_| Limit::Memory)?;
        budget.memory().resize(&mut self.graph.memory, bytes)
    }
}
