//! The normal form of a puzzle with twins or free cells, and whether it can be solved.

use std::sync::Arc;

use smallvec::smallvec;

use super::{Colouring, Direction, Layout, Problem, Puzzle, Shape, Symmetry, Tiles};

/// A board of colours, and the colouring that it can reach.
///
/// Each way to send its tiles to cells that will take them is a [`Problem`], a numbering. A solution of a numbering
/// solves this too, but a numbering's bound is no bound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PatternProblem {
    colouring: Arc<Colouring>,
    colours: Tiles,
    blank: usize,
}

impl PatternProblem {
    /// The puzzle in the form that it shares with all its turned, mirrored and renumbered forms, and the symmetry
    /// that takes moves back to the puzzle. `None` if it is unsolvable.
    pub fn normalise(puzzle: &Puzzle) -> Option<(Self, Symmetry)> {
        if puzzle.lacking_tile().is_some() {
            return None;
        }
        let (target, free) = (puzzle.target(), puzzle.target().cells().filter(Option::is_none).count());
        let has_choice = target.is_free(puzzle.goal().blank()) && free > 1;
        let upright = (0..Symmetry::COUNT).map(Symmetry::from_index).filter(|symmetry| {
            let shape = symmetry.shape(puzzle.shape());
            let blank_home = symmetry.cell(puzzle.shape(), puzzle.goal().blank());
            // So its numberings are in normal form too.
            shape.width() <= shape.height() && (has_choice || Layout { shape, blank_home }.is_normal())
        });
        let forms = upright.map(|symmetry| (Colouring::of(target, puzzle.start(), symmetry), symmetry));
        let ((colouring, colours), symmetry) = forms.min_by(|a, b| a.0.0.cmp(&b.0.0))?;
        let blank = symmetry.cell(puzzle.shape(), puzzle.start().blank());
        let problem = Self { colouring: Arc::new(colouring), colours, blank };
        problem.find_numbering().map(|_| (problem, symmetry.inverse()))
    }

    pub fn colouring(&self) -> &Arc<Colouring> {
        &self.colouring
    }

    /// For each cell, the colour of what stands there.
    pub fn colours(&self) -> &[u16] {
        &self.colours
    }

    pub fn shape(&self) -> Shape {
        self.colouring.shape()
    }

    pub fn blank(&self) -> usize {
        self.blank
    }

    pub fn is_solved(&self) -> bool {
        self.colouring.is_met_by(|cell| self.colours[cell].into())
    }

    /// Makes a move that is known to stay on the board.
    pub fn slide(&mut self, direction: Direction) {
        let next = self.shape().step(self.blank, direction);
        self.colours.swap(self.blank, next);
        self.blank = next;
    }

    /// A numbering that can be solved. On a single row or column and on 2x2 it is the best, and otherwise just any.
    pub fn numbering(&self) -> Problem {
        self.find_numbering().expect("only a solvable puzzle has this form, and moves keep it so")
    }

    /// All the numberings that can be solved, if they are at most `most` and the blank has one home.
    pub fn numberings(&self, most: usize) -> Option<Vec<Problem>> {
        self.colouring.blank_homes().nth(1).is_none().then_some(())?;
        let (shape, wanted, spare) = (self.shape(), self.colouring.wanted(), self.colouring.spare());
        let is_plain = |colour: u16| {
            colour == 0
                || (self.colouring.counts()[usize::from(colour)], spare[usize::from(colour)]) == (1, 0)
        };
        let cells: Vec<_> = (0..shape.cells()).filter(|&cell| !is_plain(self.colours[cell])).collect();
        let mut ways = vec![self.homes_in_reading_order(self.colouring.blank_homes().next()?)];
        let mut homes: Vec<_> = cells.iter().map(|&cell| ways[0][cell]).collect();
        // Free cells come last and take whatever is left, so that no choice leads nowhere.
        homes.sort_by_key(|&home| wanted[usize::from(home)].is_none());
        for (done, &home) in homes.iter().enumerate() {
            let mut longer = Vec::new();
            for way in &ways {
                let holder = *cells.iter().find(|&&cell| way[cell] == home)?;
                let fits = |&&cell: &&usize| {
                    !homes[..done].contains(&way[cell])
                        && wanted[usize::from(home)].is_none_or(|it| it == self.colours[cell])
                };
                for &cell in cells.iter().filter(fits) {
                    // Half of them are of the wrong parity.
                    (longer.len() < 2 * most).then_some(())?;
                    longer.push(way.clone());
                    longer.last_mut()?.swap(cell, holder);
                }
            }
            ways = longer;
        }
        Some(ways.into_iter().filter_map(|homes| Problem::from_homes(shape, self.blank, homes)).collect())
    }

    fn find_numbering(&self) -> Option<Problem> {
        let shape = self.shape();
        if shape.is_line() || shape.cells() == 4 {
            return self.numbering_along_the_only_way();
        }
        // Only a target with one free tile has no two to swap, and then it has two homes for the blank at most.
        self.colouring.blank_homes().take(2).find_map(|blank_home| {
            let mut homes = self.homes_in_reading_order(blank_home);
            Problem::from_homes(shape, self.blank, homes.clone()).or_else(|| {
                let (a, b) = self.interchangeable(&homes)?;
                homes.swap(a, b);
                Problem::from_homes(shape, self.blank, homes)
            })
        })
    }

    /// Where the blank has at most two moves, the boards in reach are few, and lie along one path or ring.
    fn numbering_along_the_only_way(&self) -> Option<Problem> {
        const RING: usize = 12;
        let shape = self.shape();
        let walk = |(first, _)| {
            let (mut at, mut origins) = (self.clone(), Vec::from_iter(0..shape.cells()));
            let mut next = Some(first);
            for length in 0..RING.max(shape.cells()) {
                if at.is_solved() {
                    return Some((length, origins));
                }
                let direction = next?;
                origins.swap(at.blank, shape.step(at.blank, direction));
                at.slide(direction);
                next =
                    shape.neighbours(at.blank).map(|(way, _)| way).find(|&way| way != direction.opposite());
            }
            None
        };
        let (_, origins) = shape.neighbours(self.blank).filter_map(walk).min()?;
        let mut homes: Tiles = smallvec![0; shape.cells()];
        origins.into_iter().zip(0..).for_each(|(origin, home)| homes[origin] = home);
        Problem::from_homes(shape, self.blank, homes)
    }

    /// Sends the first tile of each colour to the first cell that wants it, and so on, and the rest to free cells.
    fn homes_in_reading_order(&self, blank_home: usize) -> Tiles {
        let (mut by_colour, mut free) = (vec![Vec::new(); self.colouring.counts().len()], Vec::new());
        for (cell, &wanted) in self.colouring.wanted().iter().enumerate().rev() {
            let wanted = if cell == blank_home { Some(0) } else { wanted };
            wanted.map_or(&mut free, |colour| &mut by_colour[usize::from(colour)]).push(cell as u16);
        }
        let home = |&colour: &u16| by_colour[usize::from(colour)].pop().or_else(|| free.pop());
        self.colours.iter().map(home).collect::<Option<_>>().expect("the target is made of the start's tiles")
    }

    /// The cells of two tiles that can swap their homes.
    fn interchangeable(&self, homes: &[u16]) -> Option<(usize, usize)> {
        let (mut by_colour, mut free) = (vec![None; self.colouring.counts().len()], None);
        (0..homes.len()).filter(|&cell| cell != self.blank).find_map(|cell| {
            let is_free = self.colouring.wanted()[usize::from(homes[cell])].is_none();
            let twin = by_colour[usize::from(self.colours[cell])].replace(cell);
            Some((twin.or_else(|| is_free.then(|| free.replace(cell))?)?, cell))
        })
    }
}
