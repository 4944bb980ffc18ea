//! Which tables exist, and what each holds.

use std::fmt;
use std::time::Duration;

use super::{Partition, exact};
use crate::puzzle::{Board, Layout, Shape, Symmetry};

/// Small tables are built when a search needs them; large ones only when someone asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Tier {
    Small,
    Large,
}

/// Names a set of tables. Only those that can exist have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId {
    layout: Layout,
    tier: Tier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// The distance of every board.
    Exact,
    /// Pattern tables for the board and for its transpose.
    Additive([Partition; 2]),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "{0} has no tables; they exist for sizes from 2x2 up to 25 cells, and other sizes are solved without them"
)]
pub(crate) struct NoTables(Shape);

impl TableId {
    pub const MAX_CELLS: usize = 25;
    /// Up to here the exact table takes a moment to build, so it is the small one too.
    pub const MAX_TINY_CELLS: usize = 10;
    pub(super) const MAX_EXACT_CELLS: usize = 12;

    /// `None` for a line, which needs no table, for more than 25 cells, and for a layout not in normal form.
    pub fn new(layout: Layout, tier: Tier) -> Option<Self> {
        let Layout { shape, blank_home } = layout;
        let has_tables = !shape.is_line() && shape.cells() <= Self::MAX_CELLS && blank_home < shape.cells();
        (has_tables && layout == layout.turned(Symmetry::canonical(shape, blank_home)))
            .then_some(Self { layout, tier })
    }

    pub fn for_goal(goal: &Board, tier: Tier) -> Result<Self, NoTables> {
        Self::new(Layout::of_goal(goal), tier).ok_or(NoTables(goal.shape()))
    }

    /// The tables of every goal of `shape`, either way round.
    pub fn all_of(shape: Shape) -> impl Iterator<Item = Self> {
        let shape = Symmetry::canonical(shape, 0).shape(shape);
        let tiers = move |blank_home| {
            [Tier::Small, Tier::Large].map(|tier| Self::new(Layout { shape, blank_home }, tier))
        };
        (0..shape.cells()).flat_map(tiers).flatten()
    }

    pub fn layout(self) -> Layout {
        self.layout
    }

    pub fn tier(self) -> Tier {
        self.tier
    }

    pub fn is_tiny(self) -> bool {
        self.cells() <= Self::MAX_TINY_CELLS
    }

    /// Tiny tables go to a file only when someone asks for them as the large ones.
    pub fn is_stored(self) -> bool {
        self.tier == Tier::Large || !self.is_tiny()
    }

    fn cells(self) -> usize {
        self.layout.shape.cells()
    }

    /// What this release builds. A file says itself what it holds.
    pub(super) fn contents(self) -> Contents {
        if self.is_tiny() || (self.tier == Tier::Large && self.cells() <= Self::MAX_EXACT_CELLS) {
            Contents::Exact
        } else {
            Contents::Additive(Partition::for_views(self.layout, self.tier))
        }
    }

    pub(super) fn pruning_depth(self) -> usize {
        match self.tier {
            Tier::Small => 12,
            Tier::Large => 14,
        }
    }

    /// Roughly the time to read and check a file of `bytes`, and to index its rows.
    pub fn load_cost(self, bytes: u64) -> Duration {
        Duration::from_nanos(bytes / 2) + Duration::from_millis(if self.cells() <= 16 { 1 } else { 5 })
    }

    /// Roughly the time and the peak memory of building a small set, to judge when that pays.
    pub fn small_build_cost(self) -> (Duration, usize) {
        match self.cells() {
            cells @ ..=Self::MAX_TINY_CELLS => {
                (Duration::from_nanos(60) * exact::entries(cells) as u32, 2 * exact::entries(cells))
            }
            ..=12 => (Duration::from_millis(40), 8 << 20),
            16 if self.layout.shape.width() == 4 => (Duration::from_millis(1000), 96 << 20),
            _ => (Duration::from_millis(300), 40 << 20),
        }
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} tables for blank cell {}", self.tier, self.layout.shape, self.layout.blank_home)
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Small => "small",
            Self::Large => "large",
        })
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => f.write_str("exact distances"),
            Self::Additive([partition, _]) => write!(f, "{partition} patterns"),
        }
    }
}
