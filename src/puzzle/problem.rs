//! The normal form in which every search sees a puzzle.

use smallvec::smallvec;

use super::{Board, Direction, Puzzle, Shape, Symmetry, Tiles, solvability};

/// All that a search needs to know of a goal, and so the identity of its tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Layout {
    pub shape: Shape,
    /// The blank's cell in the goal.
    pub blank_home: usize,
}

impl Layout {
    /// The layout that `goal` shares with all its turned, mirrored and renumbered forms.
    pub fn of_goal(goal: &Board) -> Self {
        let layout = Self { shape: goal.shape(), blank_home: goal.blank() };
        layout.turned(Symmetry::canonical(layout.shape, layout.blank_home))
    }

    /// The layouts of `shape` that differ by more than a symmetry.
    pub fn all_normal(shape: Shape) -> impl Iterator<Item = Self> {
        (0..shape.cells())
            .map(move |blank_home| Self { shape, blank_home })
            .filter(|layout| layout.is_normal())
    }

    /// The colour of the tile whose home this is, where each has its own.
    pub fn colour(self, home: usize) -> u16 {
        if home == self.blank_home { 0 } else { (home + usize::from(home < self.blank_home)) as u16 }
    }

    pub fn is_normal(self) -> bool {
        self == self.turned(Symmetry::canonical(self.shape, self.blank_home))
    }

    pub fn turned(self, symmetry: Symmetry) -> Self {
        Self { shape: symmetry.shape(self.shape), blank_home: symmetry.cell(self.shape, self.blank_home) }
    }
}

/// A solvable puzzle with every tile, the blank too, named by its cell in the goal.
/// So it is solved when `homes()[cell] == cell` everywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    layout: Layout,
    blank: usize,
    homes: Tiles,
}

impl Problem {
    /// The puzzle renumbered, and turned to [`Layout::of_goal`], with the symmetry that takes moves
    /// back to the puzzle. `None` if it is unsolvable, or not plain.
    pub fn normalise(puzzle: &Puzzle) -> Option<(Self, Symmetry)> {
        let symmetry = Symmetry::canonical(puzzle.shape(), puzzle.goal().blank());
        Some((Self::renumber(puzzle)?.turned(symmetry), symmetry.inverse()))
    }

    /// The puzzle renumbered but not turned. `None` if it is unsolvable, or not plain.
    pub fn renumber(puzzle: &Puzzle) -> Option<Self> {
        (puzzle.is_plain() && puzzle.is_solvable()).then(|| {
            let goal_cells = puzzle.goal().cells_by_tile();
            let mut homes = Tiles::from_slice(puzzle.start().tiles());
            homes.iter_mut().for_each(|tile| *tile = goal_cells[usize::from(*tile)]);
            let layout = Layout { shape: puzzle.shape(), blank_home: puzzle.goal().blank() };
            Self { layout, blank: puzzle.start().blank(), homes }
        })
    }

    /// The problem of sending what stands in each cell to its cell in `homes`, a permutation. `None` if no moves do.
    pub fn from_homes(shape: Shape, blank: usize, homes: Tiles) -> Option<Self> {
        let layout = Layout { shape, blank_home: homes[blank].into() };
        let colour = |home: usize| layout.colour(home);
        let start = Board::from_permutation(shape, homes.iter().map(|&home| colour(home.into())).collect());
        let goal = Board::from_permutation(shape, (0..shape.cells()).map(colour).collect());
        solvability::can_reach(&start, &goal).then_some(Self { layout, blank, homes })
    }

    /// The goal itself.
    pub fn solved(layout: Layout) -> Self {
        Self { layout, blank: layout.blank_home, homes: (0..layout.shape.cells() as u16).collect() }
    }

    /// The same problem, mirrored or turned. Its moves are `symmetry.direction` of this one's.
    pub fn turned(&self, symmetry: Symmetry) -> Self {
        let shape = self.shape();
        let (mut landing, mut turned): (Tiles, Tiles) =
            (smallvec![0; shape.cells()], smallvec![0; shape.cells()]);
        let (landing, homes) = (landing.as_mut_slice(), turned.as_mut_slice());
        for (cell, lands) in landing.iter_mut().enumerate() {
            *lands = symmetry.cell(shape, cell) as u16;
        }
        for (&lands, &home) in landing.iter().zip(self.homes()) {
            homes[usize::from(lands)] = landing[usize::from(home)];
        }
        Self { layout: self.layout.turned(symmetry), blank: landing[self.blank].into(), homes: turned }
    }

    /// The way from the goal to the start. A solution of it, played backwards, solves this problem.
    pub fn reversed(&self) -> Self {
        let mut homes = self.homes.clone();
        self.homes.iter().zip(0..).for_each(|(&home, cell)| homes[usize::from(home)] = cell);
        Self {
            layout: Layout { blank_home: self.blank, ..self.layout },
            blank: self.layout.blank_home,
            homes,
        }
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn shape(&self) -> Shape {
        self.layout.shape
    }

    /// The blank's cell now.
    pub fn blank(&self) -> usize {
        self.blank
    }

    /// For each cell, the goal cell of what stands there.
    pub fn homes(&self) -> &[u16] {
        &self.homes
    }

    pub fn is_solved(&self) -> bool {
        self.homes.iter().enumerate().all(|(cell, &home)| usize::from(home) == cell)
    }

    /// Makes a move that is known to stay on the board.
    #[inline]
    pub fn slide(&mut self, direction: Direction) {
        debug_assert!(self.shape().neighbour(self.blank, direction).is_some());
        let next = self.shape().step(self.blank, direction);
        self.homes.swap(self.blank, next);
        self.blank = next;
    }

    /// The problem that is left after legal moves.
    pub fn after(&self, moves: &[Direction]) -> Self {
        let mut problem = self.clone();
        moves.iter().for_each(|&direction| problem.slide(direction));
        problem
    }

    /// The sum of the tiles' distances from home. Every solution's length has the same parity.
    pub fn manhattan(&self) -> usize {
        let tiles = self.homes.iter().enumerate().filter(|&(cell, _)| cell != self.blank);
        tiles.map(|(cell, &home)| self.shape().distance(cell, home.into())).sum()
    }
}
