//! How the tiles of a layout are split into groups, one for each pattern table.

use std::fmt;

use super::Tier;
use super::rows::CellSet;
use crate::puzzle::{Layout, Shape, Symmetry};

pub(crate) const MAX_GROUPS: usize = 5;

/// Groups drawn as a letter for each cell. `*` joins the group that has the blank's home.
/// They were chosen by the nodes that they save on random boards.
fn drawn(layout: Layout, tier: Tier) -> Option<&'static str> {
    match (layout.shape.width(), layout.shape.height(), tier) {
        // A goal with its blank on an edge has no mirror to share tables with, so its second view is cheaper.
        (4, 4, Tier::Small) if layout.blank_home == 4 => Some("aaaa aaab ccbb ccbb"),
        (4, 4, Tier::Small) => Some("aaaa aaaa cbbb bbbb"),
        (4, 4, Tier::Large) => Some("aaaa aaaa bbbb bbbb"),
        (5, 5, Tier::Small) => Some("aaabb aabbb cccdd cceed eeedd"),
        (5, 5, Tier::Large) => Some("aaabb aaabb cc*bb ccddd ccddd"),
        _ => None,
    }
}

/// Disjoint groups that hold every tile, each as its tiles' homes. Unused groups are empty, and last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Partition(pub(super) [CellSet; MAX_GROUPS]);

impl Partition {
    /// The groups for the board, and for the transposed board. Where the goal is its own transpose, they are
    /// the same, and one set of tables serves both.
    pub(super) fn for_views(layout: Layout, tier: Tier) -> [Self; 2] {
        let transposed = layout.turned(Symmetry::TRANSPOSE);
        if let Some([first, second]) = drawn(layout, tier).zip(drawn(transposed, tier)).map(<[_; 2]>::from) {
            return [Self::from_drawing(layout, first), Self::from_drawing(transposed, second)];
        }
        let shape = layout.shape;
        let largest = Self::largest_group(shape, tier);
        // Groups are cut from the far end, so the smallest lies by the blank's home, where it loses least.
        let first = Self::cut(layout, (0..shape.cells()).rev(), largest);
        let nearly_square = shape.height() <= shape.width() + 1;
        let second = if nearly_square || (shape.cells() - 1).is_multiple_of(largest) {
            Self::cut(transposed, (0..shape.cells()).rev(), largest)
        } else {
            // Lengthwise strips of a thin board would know little, so cut across again, at other places.
            Self::cut(
                transposed,
                (0..shape.cells()).map(|cell| Symmetry::TRANSPOSE.cell(shape, cell)),
                largest,
            )
        };
        [first, second]
    }

    pub(super) fn largest_group(shape: Shape, tier: Tier) -> usize {
        match (tier, shape.cells()) {
            (Tier::Small, ..=16) => 6,
            (Tier::Small, _) => 5,
            (_, ..=16) => 8,
            (_, ..=21) => 7,
            (_, _) => 6,
        }
    }

    fn cut(layout: Layout, cells: impl Iterator<Item = usize>, size: usize) -> Self {
        let mut groups = [0; MAX_GROUPS];
        for (place, cell) in cells.filter(|&cell| cell != layout.blank_home).enumerate() {
            groups[place / size] |= 1 << cell;
        }
        Self(groups)
    }

    fn from_drawing(layout: Layout, drawing: &str) -> Self {
        let letters: Vec<u8> = drawing.bytes().filter(|&letter| letter != b' ').collect();
        let mut groups = [0; MAX_GROUPS];
        for (cell, &letter) in letters.iter().enumerate().filter(|&(cell, _)| cell != layout.blank_home) {
            let letter = if letter == b'*' { letters[layout.blank_home] } else { letter };
            groups[usize::from(letter - b'a')] |= 1 << cell;
        }
        Self(groups)
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = CellSet> {
        self.0.into_iter().take_while(|&group| group != 0)
    }

    /// Whether every tile is in exactly one group, and the groups are of sizes that can be indexed.
    pub(super) fn is_valid_for(&self, layout: Layout) -> bool {
        let cells = layout.shape.cells();
        let (most_groups, most_tiles) = if cells <= 16 { (3, 8) } else { (MAX_GROUPS, 7) };
        self.groups().fold(0, |all, group| all | group) == ((1 << cells) - 1) ^ 1 << layout.blank_home
            && self.0.iter().map(|group| group.count_ones() as usize).sum::<usize>() == cells - 1
            && self.groups().count() <= most_groups
            && self.groups().all(|group| group.count_ones() <= most_tiles)
    }
}

/// Prints the groups' sizes, as `8-7`.
impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sizes: Vec<String> = self.groups().map(|group| group.count_ones().to_string()).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        f.write_str(&sizes.join("-"))
    }
}
