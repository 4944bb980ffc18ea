//! Finds the distances of a board's groups. An entry only tells nearer from farther, so each group walks downhill
//! to its goal and counts the steps. They take turns, so that their loads overlap.

use smallvec::SmallVec;

use super::rows::{CellSet, Grid};
use super::{Entry, Group, Lookup, Pattern, Placement, is_direct, order};
use crate::puzzle::{Problem, Symmetry};
use crate::sys::with_best_instructions;

pub(super) const LEADS_HOME: &str = "a table that passed its checksum leads home";

/// Where each of `groups` stands in `problem`.
pub(crate) fn place_groups(groups: &[Group], lookup: &Lookup, problem: &Problem) -> Box<[Placement]> {
    let mut turned: [Option<Problem>; Symmetry::COUNT] = Default::default();
    let start = |number: usize| {
        let Group { pattern, symmetry } = &groups[number];
        Walk::new(
            number,
            pattern,
            lookup,
            turned[symmetry.index()].get_or_insert_with(|| problem.turned(*symmetry)),
        )
    };
    let mut walks: SmallVec<[Walk; 6]> = (0..groups.len()).map(start).collect();
    let mut placements: Box<[_]> = walks.iter().map(|walk| walk.at.placement).collect();
    with_best_instructions(
        #[inline(always)]
        || {
            while !walks.is_empty() {
                let mut place = 0;
                while let Some(walk) = walks.get_mut(place) {
                    match walk.advance(lookup) {
                        Some(steps) => {
                            let start = &mut placements[walks.swap_remove(place).group];
                            *start = Placement::new(start.occupied(), start.rank().into(), steps);
                        }
                        None => place += 1,
                    }
                }
            }
        },
    );
    placements
}

/// A placement, with the cell of each tile and of the blank.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub placement: Placement,
    pub cells: [u8; 8],
    pub blank: u8,
}

impl Position {
    /// Its distance is not known yet, and is given as 0 or 1: the parity of its neighbours'.
    pub fn new(pattern: &Pattern, problem: &Problem) -> Self {
        let homes = problem.homes().iter().enumerate();
        let tiles = homes.filter_map(|(cell, &home)| Some((pattern.ordinal(home.into())?, cell)));
        let (mut cells, mut occupied) = ([0; 8], 0);
        for (tile, cell) in tiles.clone() {
            (cells[tile], occupied) = (cell as u8, occupied | 1 << cell);
        }
        // A move changes the colour of one tile's cell, as on a chessboard.
        let distance =
            1 - ((occupied ^ pattern.tiles) & Grid::new(problem.shape()).dark()).count_ones() as u8 % 2;
        let placement = Placement::new(occupied, order::rank(tiles.map(|(tile, _)| tile)), distance);
        Self { placement, cells, blank: problem.blank() as u8 }
    }

    #[inline(always)]
    pub fn after(mut self, tile: usize, to: u8) -> Self {
        let from = std::mem::replace(&mut self.cells[tile], to);
        let is_passed = |&other: &usize| (from.min(to) + 1..from.max(to)).contains(&self.cells[other]);
        let passed =
            (0..self.cells.len()).filter(is_passed).map(|other| order::passing(tile, other)).sum::<i32>();
        self.placement = self.placement.moved(1 << from | 1 << to, if from < to { passed } else { -passed });
        Self { blank: from, ..self }
    }
}

/// Until a walk ends, its distances are right only modulo 4, which is all that it needs.
struct Walk<'a> {
    group: usize,
    pattern: &'a Pattern,
    grid: Grid,
    /// `None` until the start's entry has been read.
    steps: Option<u8>,
    /// More than any walk takes, so that a wrong table cannot hold a thread for ever.
    tries_left: u16,
    at: Position,
    /// Where the blank can go, the tile that is being tried, and the cells to which it has yet to go.
    region: CellSet,
    tile: usize,
    targets: CellSet,
    /// What is being looked up.
    next: Position,
    entry: Entry,
}

impl<'a> Walk<'a> {
    fn new(group: usize, pattern: &'a Pattern, lookup: &Lookup, problem: &Problem) -> Self {
        let (grid, at) = (Grid::new(problem.shape()), Position::new(pattern, problem));
        let entry = Self::look_up(pattern, lookup, at);
        Self {
            group,
            pattern,
            grid,
            steps: None,
            tries_left: u16::MAX,
            at,
            region: 0,
            tile: 0,
            targets: 0,
            next: at,
            entry,
        }
    }

    #[inline(always)]
    fn look_up(pattern: &Pattern, lookup: &Lookup, position: Position) -> Entry {
        let is_direct = is_direct(pattern.shape.cells());
        let mut entry = lookup.begin(is_direct, pattern.address, position.placement, position.blank);
        lookup.fetch(is_direct, &mut entry);
        entry
    }

    /// Takes the slide that was looked up if it leads downhill, and looks up another. Returns the steps at the end.
    #[inline(always)]
    fn advance(&mut self, lookup: &Lookup) -> Option<u8> {
        let (Self { pattern, grid, .. }, distance) = (&*self, self.at.placement.distance());
        let (pattern, grid, rise) = (*pattern, *grid, lookup.rise(&self.entry, distance));
        if self.steps.is_none() || rise == 0 {
            let (occupied, rank) = (self.next.placement.occupied(), self.next.placement.rank());
            (self.at, self.targets, self.region) =
                (self.next, 0, grid.region(occupied, self.next.blank.into()));
            self.at.placement = self.at.placement.settled(rise);
            self.steps = Some(self.steps.map_or(0, |steps| steps.wrapping_add(1)));
            if (occupied, rank) == (pattern.tiles, 0) && self.region >> pattern.blank_home & 1 == 1 {
                return self.steps;
            }
        }
        // The tiles take turns from one step to the next, as the one that has just moved is least likely to help.
        for _ in 0..pattern.size() {
            if self.targets != 0 {
                break;
            }
            self.tile = if self.tile + 1 < pattern.size() { self.tile + 1 } else { 0 };
            self.targets = grid.around(1 << self.at.cells[self.tile]) & self.region;
        }
        self.tries_left = self.tries_left.checked_sub(1).expect(LEADS_HOME);
        let target = self.targets.trailing_zeros();
        (self.targets, self.next) = (self.targets ^ 1 << target, self.at.after(self.tile, target as u8));
        self.entry = Self::look_up(pattern, lookup, self.next);
        None
    }
}
