//! Finds the distances of a board's groups. An entry only tells nearer from farther, so each group walks downhill
//! to its goal and counts the steps. They take turns, so that their loads overlap.

use smallvec::SmallVec;

use super::rows::{CellSet, Grid};
use super::{Entry, Group, Lookup, Pattern, Placement};
use crate::puzzle::{Problem, Symmetry};
use crate::sys::with_best_instructions;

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
    let mut placements: Box<[_]> = walks.iter().map(|walk| walk.next).collect();
    with_best_instructions(
        #[inline(always)]
        || {
            while !walks.is_empty() {
                let mut place = 0;
                while let Some(walk) = walks.get_mut(place) {
                    match walk.advance(lookup) {
                        Some(steps) => placements[walks.swap_remove(place).group].distance = steps,
                        None => place += 1,
                    }
                }
            }
        },
    );
    placements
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
    at: Placement,
    /// Where the blank can go, the tile that is being tried, and the cells to which it has yet to go.
    region: CellSet,
    tile: usize,
    targets: CellSet,
    /// The slide that is being looked up.
    next: Placement,
    next_blank: u8,
    entry: Entry,
}

impl<'a> Walk<'a> {
    fn new(group: usize, pattern: &'a Pattern, lookup: &Lookup, problem: &Problem) -> Self {
        let tiles = problem.homes().iter().enumerate().filter(|&(_, &home)| pattern.tiles >> home & 1 == 1);
        let next =
            Placement::new(tiles.filter_map(|(cell, &home)| Some((pattern.ordinal(home.into())?, cell))));
        // A move changes the colour of one tile's cell, as on a chessboard, and so tells the distance's parity.
        let grid = Grid::new(problem.shape());
        let parity = ((next.occupied ^ pattern.tiles) & grid.dark()).count_ones() as u8 % 2;
        let (mut at, next_blank) = (next, problem.blank() as u8);
        at.distance = 1 - parity;
        let mut entry = lookup.begin(pattern, next, next_blank);
        lookup.fetch(&mut entry);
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
            next,
            next_blank,
            entry,
        }
    }

    /// Takes the slide that was looked up if it leads downhill, and looks up another. Returns the steps at the end.
    #[inline(always)]
    fn advance(&mut self, lookup: &Lookup) -> Option<u8> {
        let Self { pattern, grid, .. } = *self;
        let distance =
            self.at.distance.wrapping_sub(1).wrapping_add(lookup.rise(self.entry, self.at.distance));
        if self.steps.is_none() || distance == self.at.distance.wrapping_sub(1) {
            (self.at, self.targets) = (self.next, 0);
            self.at.distance = distance;
            self.steps = Some(self.steps.map_or(0, |steps| steps.wrapping_add(1)));
            self.region = grid.region(self.at.occupied, self.next_blank.into());
            if (self.at.occupied, self.at.rank) == (pattern.tiles, 0)
                && self.region >> pattern.blank_home & 1 == 1
            {
                return self.steps;
            }
        }
        // The tiles take turns from one step to the next, as the one that has just moved is least likely to help.
        let size = pattern.size();
        for _ in 0..size {
            if self.targets != 0 {
                break;
            }
            self.tile = if self.tile + 1 < size { self.tile + 1 } else { 0 };
            self.targets = grid.around(1 << self.at.cell(self.tile)) & self.region;
        }
        self.tries_left =
            self.tries_left.checked_sub(1).expect("a table that passed its checksum leads home");
        let target = self.targets.trailing_zeros();
        (self.targets, self.next, self.next_blank) =
            (self.targets ^ 1 << target, self.at, self.at.cell(self.tile));
        self.next.slide(self.tile, target as i8 - self.next_blank as i8);
        self.entry = lookup.begin(pattern, self.next, self.next_blank);
        lookup.fetch(&mut self.entry);
        None
    }
}
