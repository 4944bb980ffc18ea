//! Distance tables: what they hold, how they are indexed and built, and their bytes. No files here.

mod catalog;
mod exact;
mod flood;
mod format;
mod group;
mod level;
mod lookup;
mod on_demand;
pub(crate) mod order;
mod partition;
mod pattern;
mod pattern_build;
mod placement;
mod projection;
mod pruning;
mod pruning_build;
mod reorder;
mod rows;
mod slope;
mod slope_build;
mod spec;
#[cfg(test)]
mod tests;
mod transpose;
mod walk;

pub(crate) use exact::exact_index;
pub(crate) use flood::UNSEEN;
pub(crate) use format::{FormatError, HEADER_BYTES, Header, MAX_FILE_BYTES};
pub(crate) use group::{Covers, Group};
pub(crate) use level::Level;
pub(crate) use lookup::{Entry, Lookup};
pub(crate) use on_demand::{OnDemandId, OnDemandTables};
pub(crate) use partition::{MAX_GROUPS, Partition};
pub(crate) use pattern::{Address, Pattern};
pub(crate) use placement::Placement;
pub(crate) use projection::{MAX_PROJECTIONS, Prefix, Projection, Ranking, symmetric_views};
pub(crate) use pruning::Pruning;
pub(crate) use rows::is_direct;
pub(crate) use slope::{Descent, MAX_SLOPE_CELLS, Standing};
pub(crate) use spec::{Contents, TableId, Tier};
pub(crate) use walk::place_groups;

use std::io;

use format::Sections;
use pattern::PatternKey;

use crate::budget::Cores;
use crate::puzzle::{Layout, Symmetry};
use crate::sys::Pages;

/// The most partitions of a catalog that a search follows. A byte numbers them.
pub(crate) const MAX_PARTITIONS: usize = 256;

/// All the tables of one layout and tier, as the image of their file.
#[derive(Debug)]
pub(crate) struct TableSet {
    header: Header,
    lookup: Lookup,
    /// The patterns of the board, and of the transposed board. A catalog has all its patterns in the first, and an
    /// exact table has none.
    views: [Vec<Pattern>; 2],
    projections: Vec<Projection>,
    pruning: Pruning,
}

impl TableSet {
    /// Builds the tables on the calling thread and idle cores. `progress` gets the share done, 0 to 1.
    pub fn build(id: TableId, cores: &Cores, progress: &(dyn Fn(f64) + Sync)) -> io::Result<Self> {
        Self::build_as(id, id.contents(), id.pruning_depth(), cores, progress)
    }

    /// A catalog of a few megabytes.
    #[cfg(test)]
    pub fn small_catalog(shape: crate::puzzle::Shape, largest: usize) -> Self {
        Self::catalog_of(shape, catalog::design(shape, largest, 6_000_000), false)
    }

    /// A catalog of a few patterns, and their slope tables.
    #[cfg(test)]
    pub fn catalog_and_slopes(shape: crate::puzzle::Shape, largest: usize) -> [Self; 2] {
        [false, true]
            .map(|has_slopes| Self::catalog_of(shape, catalog::design(shape, largest, 1_500_000), has_slopes))
    }

    #[cfg(test)]
    fn catalog_of(shape: crate::puzzle::Shape, keys: Vec<PatternKey>, has_slopes: bool) -> Self {
        let contents = Contents::Catalog { patterns: keys.len(), has_slopes };
        Self::build_as(TableId::catalog_of(shape), (contents, keys), 10, &Cores::new(1), &|_| {}).unwrap()
    }

    fn build_as(
        id: TableId,
        (contents, keys): (Contents, Vec<PatternKey>),
        pruning_depth: usize,
        cores: &Cores,
        progress: &(dyn Fn(f64) + Sync),
    ) -> io::Result<Self> {
        let pruning = match contents {
            Contents::Exact => Pruning::reversals_only(),
            _ => pruning_build::build(id.layout().shape, id.metric(), pruning_depth),
        };
        let header = Header { id, contents, pruning_states: pruning.states() };
        let Sections { views, index, projections, pruning: tail } = header.sections(&keys);
        let mut image = Pages::zeroed(tail.end)?;
        match contents {
            Contents::Exact => {
                let boards = exact::AllBoards(id.layout());
                flood::flood(&boards, id.metric(), &mut image[HEADER_BYTES..tail.start], cores, progress);
            }
            Contents::Projections(_) => {
                Projection::build_all(&projections, id.metric(), &mut image, cores, progress)
            }
            _ if contents.has_slopes() => slope_build::build_all(&views[0], &mut image, cores, progress)?,
            _ => pattern_build::build_all(&views, &index, &mut image, cores, progress)?,
        }
        pruning.write(&mut image[tail]);
        header.seal(&keys, &mut image);
        Ok(Self { header, lookup: Lookup { image, index }, views, projections, pruning })
    }

    /// The tables in a file's bytes, once every byte has passed its checks.
    pub fn from_image(image: Pages) -> Result<Self, FormatError> {
        let header = Header::read(&image)?;
        format::verify_checksum(&image)?;
        let Sections { views, index, projections, pruning: tail } =
            header.sections(&header.read_keys(&image)?);
        if image.len() != tail.end {
            return Err(FormatError::Length);
        }
        let pruning = Pruning::read(&image[tail]).ok_or(FormatError::Invalid("pruning automaton"))?;
        Ok(Self { header, lookup: Lookup { image, index }, views, projections, pruning })
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The whole file.
    #[inline]
    pub fn image(&self) -> &[u8] {
        &self.lookup.image
    }

    #[inline(always)]
    pub fn lookup(&self) -> &Lookup {
        &self.lookup
    }

    /// The image, and the indices that are worked out from it.
    pub fn memory_bytes(&self) -> usize {
        self.image().len() + self.lookup.index.bytes() + self.pruning.states() * Pruning::STATE_BYTES
    }

    /// The ways in which these tables split the tiles of `layout`. Of a catalog's, the best for most boards.
    pub fn partitions(&self, layout: Layout) -> Vec<Vec<Group>> {
        if self.header.id.is_catalog() {
            return catalog::partitions(layout, &self.views[0], MAX_PARTITIONS);
        }
        let group = |pattern: &Pattern, symmetry| Group { pattern: *pattern, symmetry };
        let views = self.views.iter().zip([Symmetry::IDENTITY, Symmetry::TRANSPOSE]);
        views.map(|(patterns, turn)| patterns.iter().map(|pattern| group(pattern, turn)).collect()).collect()
    }

    /// All the partitions of a catalog.
    pub fn covers(&self, layout: Layout) -> Covers {
        catalog::all_partitions(layout, &self.views[0])
    }

    #[inline(always)]
    pub fn projections(&self) -> &[Projection] {
        &self.projections
    }

    pub fn pruning(&self) -> &Pruning {
        &self.pruning
    }

    /// The distance of every board, if the table is exact.
    pub fn distances(&self) -> Option<&[u8]> {
        let entries = || exact::entries(self.header.id.layout().shape.cells());
        (self.header.contents == Contents::Exact).then(|| &self.image()[HEADER_BYTES..][..entries()])
    }

    /// For an exact table, how many boards lie at each distance from the goal.
    pub fn histogram(&self) -> Option<Vec<u64>> {
        self.distances().map(|distances| {
            let mut counts = vec![0; 256];
            distances.iter().for_each(|&distance| counts[usize::from(distance)] += 1);
            counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
            counts
        })
    }
}
