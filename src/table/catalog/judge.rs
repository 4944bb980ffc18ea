//! Judges partitions without building their tables.
//!
//! A table knows more than the Manhattan distance where some of its tiles get in each other's way. The judge makes
//! up boards on which such conflicts come about as often as they do on real ones, and sees which a partition notices.

use std::collections::BTreeMap;

use crate::puzzle::{Layout, Random};
use crate::table::rows::{CellSet, Grid};

const BOARDS: usize = 1024;

// How many of 1,000 random boards have a conflict among some tiles, as fitted to the means of a hundred 5x5 tables.
/// Two that are at home in one line, in one at the edge, or side by side. These add up.
const IN_A_LINE: usize = 18;
const AT_AN_EDGE: usize = 7;
const SIDE_BY_SIDE: usize = 10;
/// Four in a square, and the three or four of a corner.
const IN_A_SQUARE: usize = 55;
const IN_A_CORNER: usize = 50;
/// All those around the blank's home, of which one must move last, by their number. Then all within two steps.
const AROUND_THE_BLANK: [usize; 5] = [0, 0, 600, 420, 250];
const NEAR_THE_BLANK: usize = 300;

/// For each board, how many nodes a search would need, as a share of `u16::MAX`.
#[derive(Clone)]
pub(super) struct Effort([u16; BOARDS]);

impl Effort {
    pub const UNAIDED: Self = Self([u16::MAX; BOARDS]);

    /// How much less a search needs if it has the partition that needs `other` too.
    pub fn saving(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(&own, &other)| u32::from(own.saturating_sub(other))).sum::<u32>()
            as usize
    }

    pub fn aid(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, &other)| *own = other.min(*own));
    }
}

/// A number for each board.
type Conflicts = [u8; BOARDS];

pub(super) struct Judge {
    /// Some tiles, and the boards on which they are in conflict.
    conflicts: Vec<(CellSet, Conflicts)>,
    by_group: BTreeMap<CellSet, Conflicts>,
}

impl Judge {
    pub fn new(layout: Layout) -> Self {
        let mut random = Random::new(1);
        let draw = |(tiles, chance)| (tiles, std::array::from_fn(|_| u8::from(random.below(1000) < chance)));
        Self { conflicts: chances(layout).map(draw).collect(), by_group: BTreeMap::new() }
    }

    pub fn effort(&mut self, groups: &[CellSet]) -> Effort {
        let add = |sum: Conflicts, more: &Conflicts| std::array::from_fn(|board| sum[board] + more[board]);
        let noticed = groups.iter().fold([0; BOARDS], |sum, &group| {
            let inside =
                self.conflicts.iter().filter(|(tiles, _)| tiles & !group == 0).map(|(_, boards)| boards);
            add(sum, self.by_group.entry(group).or_insert_with(|| inside.fold([0; BOARDS], add)))
        });
        // Each conflict that is noticed leaves about a quarter of the nodes.
        Effort(noticed.map(|count| u16::MAX >> (2 * count.min(7))))
    }
}

fn chances(Layout { shape, blank_home }: Layout) -> impl Iterator<Item = (CellSet, usize)> {
    let (grid, width, cells) = (Grid::new(shape), shape.width(), shape.cells());
    let pairs = grid.sets(2).filter_map(move |pair| {
        let [a, b] = [pair.trailing_zeros(), pair.ilog2()].map(|cell| cell as usize);
        let ((row, column), (other_row, other_column)) = (shape.row_and_column(a), shape.row_and_column(b));
        let is_edge =
            if row == other_row { row % (shape.height() - 1) == 0 } else { column % (width - 1) == 0 };
        let chance = IN_A_LINE
            + AT_AN_EDGE * usize::from(is_edge)
            + SIDE_BY_SIDE * usize::from(shape.distance(a, b) == 1);
        (row == other_row || column == other_column).then_some((pair, chance))
    });
    let corners = [0, width - 1, cells - width, cells - 1].map(|corner| 1 << corner);
    let squares = (0..cells - width)
        .filter(move |cell| cell % width < width - 1)
        .map(move |cell| (3 | 3 << width) << cell);
    let squares = squares.map(move |square: CellSet| {
        (square, IN_A_SQUARE + IN_A_CORNER * corners.iter().filter(|&corner| square & corner != 0).count())
    });
    let around = grid.around(1 << blank_home);
    let near = (around | grid.around(around)) ^ 1 << blank_home;
    pairs
        .chain(squares)
        .chain(corners.map(|corner| (corner | grid.around(corner), IN_A_CORNER)))
        .chain([(around, AROUND_THE_BLANK[around.count_ones() as usize]), (near, NEAR_THE_BLANK)])
}
