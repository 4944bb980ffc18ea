//! Which tables exist, and what each holds.

use std::fmt;
use std::time::Duration;

use super::pattern::PatternKey;
use super::projection::{MAX_PROJECTIONS, Merging, design};
use super::{Partition, catalog, exact, flood};
use crate::puzzle::{Board, Colouring, Layout, Metric, Shape, Symmetry};

/// From the weakest tables to the strongest. Files hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// Built when a search needs them.
    Small,
    /// Built only when someone asks.
    Large,
    /// A small catalog, built when a long proof needs it.
    Extra,
    /// A catalog that is built only when someone asks.
    Huge,
}

impl Tier {
    pub const ALL: [Self; 4] = [Self::Small, Self::Large, Self::Extra, Self::Huge];

    /// Whether searches build these tables. They then count toward the memory limit.
    pub fn is_automatic(self) -> bool {
        matches!(self, Self::Small | Self::Extra)
    }
}

/// Names a set of tables. Only those that can exist have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct TableId {
    tier: Tier,
    layout: Layout,
    metric: Metric,
}

/// For each projection table and tile, the colour that it has there. A table that is not used has only 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mergings(pub(super) [[u8; TableId::MAX_CELLS]; MAX_PROJECTIONS]);

impl Mergings {
    pub(super) fn list(self, shape: Shape) -> Vec<Merging> {
        let used = self.0.into_iter().take_while(|merging| merging[1] != 0);
        used.map(|merging| merging[..shape.cells()].iter().map(|&colour| colour.into()).collect()).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    /// The distance of every board.
    Exact,
    /// Pattern tables for the board and for its transpose.
    Additive([Partition; 2]),
    /// So many pattern tables, which combine into partitions for any goal.
    Catalog { patterns: usize, has_slopes: bool },
    /// Tables of the board with some tiles made alike.
    Projections(Mergings),
}

impl Contents {
    /// Whether its patterns are [slope tables](super::slope).
    pub fn has_slopes(self) -> bool {
        matches!(self, Self::Catalog { has_slopes: true, .. })
    }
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
    /// On smaller boards, the large tables have larger groups than a small catalog could hold.
    const MIN_EXTRA_CELLS: usize = 22;

    #[cfg(test)]
    pub fn new(layout: Layout, tier: Tier) -> Option<Self> {
        Self::in_metric(layout, tier, Metric::SingleTile)
    }

    /// `None` for a line, which needs no table, for more than 25 cells, and for a layout not in normal form.
    pub fn in_metric(layout: Layout, tier: Tier, metric: Metric) -> Option<Self> {
        let Layout { shape, blank_home } = layout;
        let has_tables = !shape.is_line() && shape.cells() <= Self::MAX_CELLS && blank_home < shape.cells();
        let fewest_cells = match tier {
            Tier::Small | Tier::Large => 0,
            // Up to here the large tables are exact.
            Tier::Huge => Self::MAX_EXACT_CELLS + 1,
            Tier::Extra if metric == Metric::MultiTile => return None,
            Tier::Extra => Self::MIN_EXTRA_CELLS,
        };
        let id = Self { layout, tier, metric };
        let blank_home = if id.is_catalog() { 0 } else { blank_home };
        (has_tables && layout.is_normal() && shape.cells() >= fewest_cells)
            .then_some(Self { layout: Layout { shape, blank_home }, ..id })
    }

    /// For shapes too small to have one, too.
    #[cfg(test)]
    pub(super) fn catalog_of(shape: Shape) -> Self {
        Self { tier: Tier::Huge, layout: Layout { shape, blank_home: 0 }, metric: Metric::SingleTile }
    }

    pub fn for_goal(goal: &Board, tier: Tier, metric: Metric) -> Result<Self, NoTables> {
        Self::in_metric(Layout::of_goal(goal), tier, metric).ok_or(NoTables(goal.shape()))
    }

    /// The single-tile tables of every goal of `shape`, either way round.
    pub fn all_of(shape: Shape) -> impl Iterator<Item = Self> {
        Self::all_in_metric(shape, Metric::SingleTile)
    }

    pub fn all_in_metric(shape: Shape, metric: Metric) -> impl Iterator<Item = Self> {
        let shape = Symmetry::canonical(shape, 0).shape(shape);
        let tiers = move |blank_home| {
            Tier::ALL.map(|tier| {
                Self::in_metric(Layout { shape, blank_home }, tier, metric)
                    .filter(|id| id.layout.blank_home == blank_home)
            })
        };
        (0..shape.cells()).flat_map(tiers).flatten()
    }

    pub fn layout(self) -> Layout {
        self.layout
    }

    pub fn tier(self) -> Tier {
        self.tier
    }

    pub fn metric(self) -> Metric {
        self.metric
    }

    /// A catalog serves a size, wherever the goal has its blank.
    pub fn is_catalog(self) -> bool {
        self.tier > Tier::Large && self.metric == Metric::SingleTile
    }

    pub fn serves(self, layout: Layout) -> bool {
        Self::in_metric(layout, self.tier, self.metric) == Some(self)
    }

    /// Whether `other` is needless beside these. Tables that may be evicted replace none that were asked for.
    pub fn replaces(self, other: Self) -> bool {
        self.serves(other.layout)
            && self.metric == other.metric
            && self.tier >= other.tier
            && (other.tier.is_automatic() || !self.tier.is_automatic())
    }

    pub fn is_tiny(self) -> bool {
        self.cells() <= Self::MAX_TINY_CELLS
    }

    /// Tiny tables go to a file only when someone asks for them as the large ones.
    pub fn is_stored(self) -> bool {
        self.tier != Tier::Small || !self.is_tiny()
    }

    fn cells(self) -> usize {
        self.layout.shape.cells()
    }

    /// What this release builds, and for a catalog its tables. A file says itself what it holds.
    pub(super) fn contents(self) -> (Contents, Vec<PatternKey>) {
        if self.is_catalog() {
            let shape = self.layout.shape;
            // On 4x4 no other partition comes near the usual two, so the room goes to making those quicker to read.
            let has_slopes = (shape.width(), shape.height()) == (4, 4);
            let keys = match has_slopes {
                true => catalog::usual_keys(shape).into_iter().collect(),
                false => {
                    catalog::design(shape, Partition::largest_group(shape, self.tier), self.catalog_bytes())
                }
            };
            (Contents::Catalog { patterns: keys.len(), has_slopes }, keys)
        } else if self.is_tiny() || (self.tier == Tier::Large && self.cells() <= Self::MAX_EXACT_CELLS) {
            (Contents::Exact, Vec::new())
        } else if self.metric == Metric::MultiTile {
            let mut mergings = [[0; Self::MAX_CELLS]; MAX_PROJECTIONS];
            for (slots, merging) in
                mergings.iter_mut().zip(design(&Colouring::of_layout(self.layout), self.projection_entries()))
            {
                slots.iter_mut().zip(merging).for_each(|(slot, colour)| *slot = colour as u8);
            }
            (Contents::Projections(Mergings(mergings)), Vec::new())
        } else {
            (Contents::Additive(Partition::for_views(self.layout, self.tier)), Vec::new())
        }
    }

    /// The most entries of its projection tables.
    fn projection_entries(self) -> usize {
        match self.tier {
            Tier::Small if self.cells() <= Self::MAX_EXACT_CELLS => 4_000_000,
            Tier::Small | Tier::Extra => 40_000_000,
            Tier::Large => 999_000_000,
            Tier::Huge => 3_900_000_000,
        }
    }

    /// The most bytes of a catalog's tables.
    fn catalog_bytes(self) -> usize {
        match self.tier {
            Tier::Extra => 350_000_000,
            // Up to 16 cells, more partitions add little to the usual two. The slope tables of 4x4 have no such limit.
            _ if self.cells() <= 16 => 1_200_000_000,
            _ => 2_600_000_000,
        }
    }

    pub(super) fn pruning_depth(self) -> usize {
        match self.tier {
            Tier::Small => 12,
            _ => 14,
        }
    }

    /// Roughly the time to read and check a file of `bytes`, and to index its rows.
    pub fn load_cost(self, bytes: u64) -> Duration {
        Duration::from_nanos(bytes / 2) + Duration::from_millis(if self.cells() <= 16 { 1 } else { 5 })
    }

    /// Roughly the time of building automatic tables, to judge when that pays.
    pub fn build_time(self, threads: usize) -> Duration {
        match self.cells() {
            _ if self.tier == Tier::Extra => {
                Duration::from_secs(2) + Duration::from_secs(36) / threads.min(16) as u32
            }
            cells @ ..=Self::MAX_TINY_CELLS => Duration::from_nanos(60) * exact::entries(cells) as u32,
            _ if self.metric == Metric::MultiTile => flood::build_time(self.projection_entries()),
            ..=12 => Duration::from_millis(40),
            16 if self.layout.shape.width() == 4 => Duration::from_millis(1000),
            _ => Duration::from_millis(300),
        }
    }

    /// Roughly the peak memory of building automatic tables.
    pub fn build_bytes(self) -> usize {
        match self.cells() {
            _ if self.tier == Tier::Extra => self.catalog_bytes() + (128 << 20),
            cells @ ..=Self::MAX_TINY_CELLS => 2 * exact::entries(cells),
            _ if self.metric == Metric::MultiTile => flood::build_bytes(self.projection_entries()),
            ..=12 => 8 << 20,
            16 if self.layout.shape.width() == 4 => 96 << 20,
            _ => 40 << 20,
        }
    }
}

impl fmt::Display for TableId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}tables", self.tier, self.layout.shape, adjective(self.metric))?;
        if self.is_catalog() { Ok(()) } else { write!(f, " for blank cell {}", self.layout.blank_home) }
    }
}

/// The word that comes before "tables".
pub(super) fn adjective(metric: Metric) -> &'static str {
    if metric == Metric::MultiTile { "multi-tile " } else { "" }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Small => "small",
            Self::Large => "large",
            Self::Extra => "extra",
            Self::Huge => "huge",
        })
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => f.write_str("exact distances"),
            Self::Additive([partition, _]) => write!(f, "{partition} patterns"),
            Self::Projections(Mergings(mergings)) => {
                let sizes = |merging: &[u8; TableId::MAX_CELLS]| {
                    let counts = (1..).map(|colour| merging.iter().filter(|&&it| it == colour).count());
                    counts
                        .take_while(|&count| count > 0)
                        .map(|count| count.to_string())
                        .collect::<Vec<_>>()
                        .join("-")
                };
                let sizes: Vec<_> = mergings.iter().map(sizes).filter(|sizes| !sizes.is_empty()).collect();
                write!(f, "{} tiles alike", sizes.join(" and "))
            }
            Self::Catalog { patterns, has_slopes: false } => write!(f, "a catalog of {patterns} patterns"),
            Self::Catalog { patterns, has_slopes: true } => write!(f, "the slopes of {patterns} patterns"),
        }
    }
}
