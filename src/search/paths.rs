//! Paths from the root, stored as a tree, so that a node knows its whole path in four bytes at any depth.

use smallvec::{SmallVec, smallvec};

use crate::puzzle::Direction;

/// A path: its last move in the two lowest bits, and above them the place of the rest in a [`PathTree`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PathId(u32);

impl PathId {
    pub const EMPTY: Self = Self(u32::MAX);

    fn place(self) -> Option<usize> {
        (self != Self::EMPTY).then_some(self.0 as usize / 4)
    }

    fn last_move(self) -> Direction {
        Direction::from_index(self.0 as usize)
    }
}

/// The place of the first of some paths that were just added.
#[derive(Clone, Copy)]
pub(super) struct Parents(u32);

impl Parents {
    /// The path one move longer, where `index` is `4 * parent + direction`.
    #[inline(always)]
    pub fn child(self, index: usize) -> PathId {
        PathId(4 * self.0 + index as u32)
    }
}

#[derive(Default)]
pub(super) struct PathTree(Vec<PathId>);

impl PathTree {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Adds paths, so that they can be made longer.
    #[inline(always)]
    pub fn add(&mut self, paths: impl Iterator<Item = PathId>) -> Parents {
        let first = Parents(self.0.len() as u32);
        self.0.extend(paths);
        first
    }

    pub fn then(&mut self, path: PathId, direction: Direction) -> PathId {
        self.add([path].into_iter()).child(direction.index())
    }

    pub fn moves(&self, mut path: PathId) -> Vec<Direction> {
        let mut moves = Vec::new();
        while let Some(place) = path.place() {
            moves.push(path.last_move());
            path = self.0[place];
        }
        moves.reverse();
        moves
    }

    /// Copies `paths` from `source`, and renames them. What they share is copied once.
    pub fn copy<'p>(&mut self, source: &Self, paths: impl Iterator<Item = &'p mut PathId>) {
        const UNCOPIED: u32 = u32::MAX;
        let (mut new_places, mut uncopied) = (vec![UNCOPIED; source.len()], Vec::new());
        let renamed = |path: PathId, new_places: &[u32]| {
            path.place().map_or(path, |place| Parents(new_places[place]).child(path.last_move().index()))
        };
        for path in paths {
            let places = std::iter::successors(path.place(), |&place| source.0[place].place());
            uncopied.extend(places.take_while(|&place| new_places[place] == UNCOPIED));
            while let Some(place) = uncopied.pop() {
                new_places[place] = self.len() as u32;
                self.0.push(renamed(source.0[place], &new_places));
            }
            *path = renamed(*path, &new_places);
        }
    }
}

/// Subtrees that no thread holds, each as the moves that lead to it. It is plain data, which any search with any
/// heuristic can take up.
#[derive(Default)]
pub(crate) struct Backlog {
    tree: PathTree,
    paths: SmallVec<[PathId; 4]>,
}

impl Backlog {
    pub fn whole_tree() -> Self {
        Self { tree: PathTree::default(), paths: smallvec![PathId::EMPTY] }
    }

    pub fn below(moves: &[Direction]) -> Self {
        let mut backlog = Self::default();
        backlog.push(moves);
        backlog
    }

    pub(super) fn push(&mut self, moves: &[Direction]) {
        self.paths.push(moves.iter().fold(PathId::EMPTY, |path, &direction| self.tree.then(path, direction)));
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// Takes the newest.
    pub fn pop(&mut self) -> Option<Vec<Direction>> {
        let moves = self.tree.moves(self.paths.pop()?);
        if self.is_empty() {
            self.tree = PathTree::default();
        }
        Some(moves)
    }

    pub(super) fn extend(&mut self, source: &PathTree, paths: impl Iterator<Item = PathId>) {
        let first = self.paths.len();
        self.paths.extend(paths);
        self.tree.copy(source, self.paths[first..].iter_mut());
    }
}
