//! The bytes of a table file, as `docs/tables.md` describes them. Every release must read every version.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::catalog;
use super::pattern::PatternKey;
use super::rows::{RowIndex, SetOrder};
use super::spec::Mergings;
use super::{
    Contents, MAX_GROUPS, MAX_SLOPE_CELLS, Partition, Pattern, Projection, Pruning, TableId, Tier, exact,
    slope,
};
use crate::puzzle::{Colouring, Layout, Metric, Shape, Symmetry};

pub(crate) const HEADER_BYTES: usize = 128;
/// No valid file is longer, so a longer one need not be read.
pub(crate) const MAX_FILE_BYTES: u64 = u32::MAX as u64;

const MAGIC: &[u8; 8] = b"TILEPATH";
/// Multi-tile tables have version 3, and catalogs 2. Other tables keep version 1, which every release reads.
const VERSION: u32 = 3;
/// It covers all that follows it.
const CHECKSUM: Range<usize> = 8..16;
const VERSION_AT: usize = 16;
const IDENTITY_AT: usize = 20;
/// From version 3 on.
const METRIC_AT: usize = 25;
const PRUNING_STATES_AT: usize = 28;
const GROUPS_AT: usize = 32;
const PATTERNS_AT: usize = 72;
const MERGINGS_AT: usize = 76;
/// A catalog lists its tables after the header, in a space of fixed size.
const KEY_BYTES: usize = 8;
/// No more could be numbered in words.
const MAX_SLOPE_TABLES: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum FormatError {
    #[error("it is not a table file")]
    NotATable,
    #[error("it has format version {0}, and this release reads up to version {VERSION}")]
    Version(u32),
    #[error("it has the wrong length")]
    Length,
    #[error("its checksum does not match, so it was cut short or altered")]
    Checksum,
    #[error("its {0} is not valid")]
    Invalid(&'static str),
}

/// The full identity of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub id: TableId,
    pub contents: Contents,
    pub(super) pruning_states: usize,
}

impl Header {
    /// Reads the start of a file. The checksum is not checked here.
    pub fn read(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(MAGIC) {
            return Err(FormatError::NotATable);
        }
        let bytes = bytes.first_chunk::<HEADER_BYTES>().ok_or(FormatError::Length)?;
        let number = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        if !(1..=VERSION).contains(&number(VERSION_AT)) {
            return Err(FormatError::Version(number(VERSION_AT)));
        }
        let [width, height, blank_home, tier, kind] =
            std::array::from_fn(|field| usize::from(bytes[IDENTITY_AT + field]));
        let metric = Metric::ALL.get(if number(VERSION_AT) < 3 { 0 } else { bytes[METRIC_AT].into() });
        let id = Shape::new(width, height).ok().zip(Tier::ALL.get(tier)).zip(metric);
        let id = id.and_then(|((shape, &tier), &metric)| {
            TableId::in_metric(Layout { shape, blank_home }, tier, metric)
        });
        let id = id.ok_or(FormatError::Invalid("size, blank cell or tier"))?;

        let partitions = [0, 1].map(|view| {
            Partition(std::array::from_fn(|group| number(GROUPS_AT + 4 * (view * MAX_GROUPS + group))))
        });
        let is_partitioned =
            partitions.iter().zip(view_layouts(id)).all(|(groups, layout)| groups.is_valid_for(layout));
        let patterns = number(PATTERNS_AT) as usize;
        let mergings = Mergings(std::array::from_fn(|table| {
            std::array::from_fn(|tile| bytes[MERGINGS_AT + table * TableId::MAX_CELLS + tile])
        }));
        let is_multi_tile = id.metric() == Metric::MultiTile;
        let contents = match kind {
            4 if is_multi_tile && !id.is_tiny() && are_valid(mergings, id.layout()) => {
                Contents::Projections(mergings)
            }
            2 if id.is_catalog() && patterns <= catalog::MAX_PATTERNS => {
                Contents::Catalog { patterns, has_slopes: false }
            }
            3 if id.is_catalog() && patterns <= MAX_SLOPE_TABLES && width * height <= MAX_SLOPE_CELLS => {
                Contents::Catalog { patterns, has_slopes: true }
            }
            0 if width * height <= TableId::MAX_EXACT_CELLS => Contents::Exact,
            1 if is_partitioned && !is_multi_tile && !id.is_tiny() && !id.is_catalog() => {
                Contents::Additive(partitions)
            }
            _ => return Err(FormatError::Invalid("kind or partition")),
        };
        let pruning_states = u16::try_from(number(PRUNING_STATES_AT))
            .map_err(|_| FormatError::Invalid("pruning automaton"))?;
        Ok(Self { id, contents, pruning_states: pruning_states.into() })
    }

    /// Writes the header and the checksum of a finished image.
    pub(super) fn seal(&self, keys: &[PatternKey], image: &mut [u8]) {
        let mut put = |at: usize, bytes: &[u8]| image[at..at + bytes.len()].copy_from_slice(bytes);
        let Layout { shape, blank_home } = self.id.layout();
        let (version, kind) = match self.contents {
            Contents::Exact => (1u32, 0),
            Contents::Additive(_) => (1, 1),
            Contents::Projections(Mergings(mergings)) => {
                put(MERGINGS_AT, mergings.as_flattened());
                (VERSION, 4)
            }
            Contents::Catalog { patterns, has_slopes } => {
                put(PATTERNS_AT, &(patterns as u32).to_le_bytes());
                (2, 2 + usize::from(has_slopes))
            }
        };
        for (place, key) in keys.iter().enumerate() {
            put(
                HEADER_BYTES + KEY_BYTES * place,
                [key.tiles, key.blank as u32].map(u32::to_le_bytes).as_flattened(),
            );
        }
        put(0, MAGIC);
        let version = if self.id.metric() == Metric::SingleTile { version } else { VERSION };
        put(VERSION_AT, &version.to_le_bytes());
        put(METRIC_AT, &[self.id.metric() as u8]);
        put(
            IDENTITY_AT,
            &[shape.width(), shape.height(), blank_home, self.id.tier() as usize, kind]
                .map(|field| field as u8),
        );
        put(PRUNING_STATES_AT, &(self.pruning_states as u32).to_le_bytes());
        if let Contents::Additive(partitions) = self.contents {
            for (place, group) in partitions.iter().flat_map(|partition| partition.0).enumerate() {
                put(GROUPS_AT + 4 * place, &group.to_le_bytes());
            }
        }
        let checksum = checksum(image);
        image[CHECKSUM].copy_from_slice(&checksum);
    }

    /// The tables that a catalog's image lists.
    pub(super) fn read_keys(&self, image: &[u8]) -> Result<Vec<PatternKey>, FormatError> {
        let Contents::Catalog { patterns, .. } = self.contents else { return Ok(Vec::new()) };
        let list = image.get(HEADER_BYTES..HEADER_BYTES + KEY_BYTES * patterns).ok_or(FormatError::Length)?;
        let numbers: Vec<u32> = list.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let keys =
            numbers.as_chunks().0.iter().map(|&[tiles, blank]| PatternKey { tiles, blank: blank as usize });
        let (keys, shape): (Vec<_>, _) = (keys.collect(), self.id.layout().shape);
        catalog::is_valid(shape, &keys).then_some(keys).ok_or(FormatError::Invalid("list of patterns"))
    }

    /// Where everything lies in the image that this header begins.
    pub(super) fn sections(&self, keys: &[PatternKey]) -> Sections {
        let order = if self.id.is_catalog() { SetOrder::BySpread } else { SetOrder::Numerical };
        let (shape, mut index) = (self.id.layout().shape, RowIndex::new(order));
        let mut end = self.first_distance();
        let mut place = |shape, key: PatternKey| {
            let rows = match self.contents.has_slopes() {
                true => index.slope_rows(shape, key.size(), slope::ENTRY_BYTES),
                false => index.rows(shape, key.size()),
            };
            let pattern = Pattern::new(shape, key, rows, end);
            end = pattern.bytes().end;
            pattern
        };
        let mut projections = Vec::new();
        let views = match self.contents {
            Contents::Projections(mergings) => {
                projections = Projection::all(
                    &Colouring::of_layout(self.id.layout()),
                    mergings.list(shape),
                    HEADER_BYTES,
                );
                end = projections.last().map_or(HEADER_BYTES, |last| last.bytes.end);
                Default::default()
            }
            Contents::Exact => {
                end += exact::entries(shape.cells());
                Default::default()
            }
            Contents::Catalog { .. } => [keys.iter().map(|&key| place(shape, key)).collect(), Vec::new()],
            Contents::Additive(partitions) => {
                let layouts = view_layouts(self.id);
                let mut view = |view: usize| -> Vec<Pattern> {
                    let Layout { shape, blank_home: blank } = layouts[view];
                    partitions[view].groups().map(|tiles| place(shape, PatternKey { tiles, blank })).collect()
                };
                let (first, is_mirror) =
                    (view(0), layouts[0] == layouts[1] && partitions[0] == partitions[1]);
                let second = if is_mirror { first.clone() } else { view(1) };
                [first, second]
            }
        };
        Sections { views, index, projections, pruning: end..end + self.pruning_states * Pruning::STATE_BYTES }
    }

    fn first_distance(&self) -> usize {
        HEADER_BYTES + if self.id.is_catalog() { KEY_BYTES * catalog::MAX_PATTERNS } else { 0 }
    }
}

/// Where the parts of an image lie, after its header.
pub(super) struct Sections {
    pub views: [Vec<Pattern>; 2],
    pub index: RowIndex,
    pub projections: Vec<Projection>,
    pub pruning: Range<usize>,
}

/// Whether there is a table, each keeps the blank apart and skips no colour, and a file can hold them.
fn are_valid(mergings: Mergings, layout: Layout) -> bool {
    let (mergings, mut entries) = (mergings.list(layout.shape), HEADER_BYTES as f64);
    let is_valid = |merging: &Vec<u16>| {
        let merged = Colouring::of_layout(layout).merged(merging);
        entries += merged.boards();
        merging[0] == 0 && merged.counts()[0] == 1 && !merged.counts().contains(&0)
    };
    !mergings.is_empty() && mergings.iter().all(is_valid) && entries <= MAX_FILE_BYTES as f64
}

fn view_layouts(id: TableId) -> [Layout; 2] {
    [id.layout(), id.layout().turned(Symmetry::TRANSPOSE)]
}

fn checksum(image: &[u8]) -> [u8; 8] {
    xxh3_64(&image[CHECKSUM.end..]).to_le_bytes()
}

pub(super) fn verify_checksum(image: &[u8]) -> Result<(), FormatError> {
    if image[CHECKSUM] == checksum(image) { Ok(()) } else { Err(FormatError::Checksum) }
}
