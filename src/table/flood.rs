//! Fills a table of a byte a board with distances, breadth-first from the goal.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::budget::Cores;
use crate::puzzle::{Metric, Shape};
use crate::sys::prefetch;

/// The entry of a board that is out of reach, or so far away that a byte cannot tell.
pub(crate) const UNSEEN: u8 = u8::MAX;
/// The boards along one row are the bits of one number.
pub(super) const MAX_WIDTH: usize = 64;
/// About so many entries are one thread's share of a level.
const SHARE: usize = 1 << 18;
/// So many entries are expanded before their neighbours are marked.
const BATCH: usize = 512;

/// A table in which the boards of one order of the tiles stand together, by their blank's cell. So a sideways move
/// leads to an entry close by, whatever the tiles are.
pub(super) trait Graph: Sync {
    fn shape(&self) -> Shape;

    fn for_each_goal(&self, visit: &mut dyn FnMut(u32));

    /// Calls [`Column::add`] for each of `boards`, which are in rising order.
    fn expand(&self, boards: &[Fresh], column: &mut Column);
}

/// A board that has just got its distance.
#[derive(Clone, Copy, Default)]
pub(super) struct Fresh {
    /// The place of its order of the tiles in the table.
    pub order: u32,
    pub blank: u16,
    row: u16,
}

/// Collects the boards that are one move up or down from others.
pub(super) struct Column {
    shape: Shape,
    reach: usize,
    entries: Vec<u32>,
}

impl Column {
    /// `rank_change` is that of the tile at one place of the order going to another. Each step of a slide passes other
    /// tiles, so it does not depend on those before. `entry_of` takes a rank and the blank's cell.
    #[inline(always)]
    pub fn add(
        &mut self,
        (board, rank): (Fresh, u32),
        rank_change: impl Fn(usize, usize) -> i32,
        entry_of: impl Fn(u32, usize) -> usize,
    ) {
        let (width, row) = (self.shape.width(), usize::from(board.row));
        let (mut above, mut blank) = (rank, usize::from(board.blank));
        for _ in 0..row.min(self.reach) {
            (above, blank) =
                (above.wrapping_add_signed(rank_change(blank - width, blank - 1)), blank - width);
            self.entries.push(entry_of(above, blank) as u32);
        }
        let (mut below, mut blank) = (rank, usize::from(board.blank));
        for _ in 0..(self.shape.height() - 1 - row).min(self.reach) {
            (below, blank) =
                (below.wrapping_add_signed(rank_change(blank + width - 1, blank)), blank + width);
            self.entries.push(entry_of(below, blank) as u32);
        }
    }
}

/// Roughly, on one core.
pub(super) fn build_time(entries: usize) -> Duration {
    Duration::from_nanos(25 * entries as u64)
}

/// The memory of building a table, with the table.
pub(super) fn build_bytes(entries: usize) -> usize {
    entries + entries / 8 * 3
}

/// A bit for each board.
struct Levels {
    /// Up to the next level.
    reached: Vec<AtomicU64>,
    /// Up to this one, and before it.
    through: Vec<u64>,
    before: Vec<u64>,
}

/// Threads own ranges of `distances`, and meet only in the bitmap of the boards that have been reached.
pub(super) fn flood(
    graph: &dyn Graph,
    metric: Metric,
    distances: &mut [u8],
    cores: &Cores,
    progress: &(dyn Fn(f64) + Sync),
) {
    distances.fill(UNSEEN);
    let (shape, total) = (graph.shape(), distances.len());
    // One word more, so that any row can be read from two.
    let (share, words) = (SHARE.next_multiple_of(64 * shape.cells()), total.div_ceil(64) + 1);
    let reached = (0..words).map(|_| AtomicU64::new(0)).collect();
    let mut levels = Levels { reached, through: vec![0; words], before: vec![0; words] };
    graph.for_each_goal(&mut |entry| levels.mark(entry as usize / 64, 1 << (entry % 64)));
    let done = AtomicUsize::new(0);
    for depth in 0..UNSEEN {
        std::mem::swap(&mut levels.before, &mut levels.through);
        levels
            .through
            .iter_mut()
            .zip(&mut levels.reached)
            .for_each(|(word, reached)| *word = *reached.get_mut());
        let before = done.load(Relaxed);
        cores.share(distances.chunks_mut(share).enumerate(), |(number, distances)| {
            let (count, boards) = levels.settle((shape, metric), distances, number * share, depth);
            let mut column = Column { shape, reach: metric.reach(), entries: Vec::new() };
            for boards in boards.chunks(BATCH) {
                column.entries.clear();
                graph.expand(boards, &mut column);
                levels.mark_all(&mut column.entries);
            }
            done.fetch_add(count, Relaxed);
        });
        if done.load(Relaxed) == before {
            break;
        }
        progress(done.load(Relaxed) as f64 / total as f64);
    }
}

impl Levels {
    /// Gives this level's boards from entry `first` on their distance, and marks their sideways neighbours. Returns
    /// their number, and those whose other neighbours may be new.
    fn settle(
        &self,
        (shape, metric): (Shape, Metric),
        distances: &mut [u8],
        first: usize,
        depth: u8,
    ) -> (usize, Vec<Fresh>) {
        let (cells, words) = (shape.cells(), first / 64..(first + distances.len()).div_ceil(64));
        let level = |word: usize| self.through[word] & !self.before[word];
        let count = words.clone().map(|word| level(word).count_ones() as usize).sum();
        let (mut boards, mut kept) = (vec![Fresh::default(); count], 0);
        // By the blank's cell: its row, how many cells a move reaches to its left, and from there all that it reaches.
        let sideways = |blank| {
            let (row, column) = shape.row_and_column(blank);
            let (left, right) =
                (column.min(metric.reach()), (shape.width() - 1 - column).min(metric.reach()));
            (row as u16, left, u64::MAX >> (63 - left - right))
        };
        let sideways: Vec<_> = (0..if count > 0 { cells } else { 0 }).map(sideways).collect();
        // A board that a slide up or down led to has had all of its column reached.
        let is_every_column_new = metric == Metric::SingleTile || depth == 0;
        let reciprocal = u64::MAX / cells as u64 + 1;
        for word in words {
            // The marks of the word before, this one and the next.
            let (mut bits, mut marks) = (level(word), [0; 3]);
            while bits != 0 {
                let entry = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                distances[entry - first] = depth;
                let order = ((entry as u128 * u128::from(reciprocal)) >> 64) as usize;
                let (blank, (row, left, reach)) = (entry - order * cells, sideways[entry - order * cells]);
                let (at, span) = ((entry - left) / 64, u128::from(reach) << ((entry - left) % 64));
                let halves = [span as u64, (span >> 64) as u64];
                marks[at + 1 - word] |= halves[0];
                marks[at + 2 - word] |= halves[1];
                let came_sideways = self.before[at] & halves[0] | self.before[at + 1] & halves[1] != 0;
                boards[kept] = Fresh { order: order as u32, blank: blank as u16, row };
                kept += usize::from(came_sideways | is_every_column_new);
            }
            for (place, marks) in marks.into_iter().enumerate().filter(|&(_, marks)| marks != 0) {
                self.mark(word + place - 1, marks);
            }
        }
        boards.truncate(kept);
        (count, boards)
    }

    /// Most entries are marked already. They are left out first, in a pass that waits for no load.
    fn mark_all(&self, entries: &mut [u32]) {
        let mut new = 0;
        for position in 0..entries.len() {
            prefetch(&self.reached, entries.get(position + 32).map_or(0, |&ahead| ahead as usize / 64));
            let entry = entries[position];
            entries[new] = entry;
            new += usize::from(self.reached[entry as usize / 64].load(Relaxed) >> (entry % 64) & 1 == 0);
        }
        for &entry in &entries[..new] {
            self.reached[entry as usize / 64].fetch_or(1 << (entry % 64), Relaxed);
        }
    }

    fn mark(&self, word: usize, bits: u64) {
        self.reached[word].fetch_or(bits, Relaxed);
    }
}
