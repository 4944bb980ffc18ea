//! Fills a table of a byte a board with distances, breadth-first from the goal.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::budget::Cores;
use crate::puzzle::{Metric, Shape};
use crate::sys::prefetch;

/// The entry of a board that is out of reach, or so far away that a byte cannot tell.
pub(crate) const UNSEEN: u8 = u8::MAX;
/// About so many entries are one thread's share of a level.
const SHARE: usize = 1 << 18;
/// So many entries are expanded before their neighbours are marked.
const BATCH: usize = 512;

/// Entries that have just got their distance, in rising order.
pub(super) struct Batch<'a> {
    pub entries: &'a [u32],
    pub depth: u8,
    /// The share of the table that holds them, and its first entry.
    distances: &'a [u8],
    first: u32,
}

impl Batch<'_> {
    /// The distance so far of a board that differs from one of the batch by sideways moves.
    #[inline(always)]
    pub fn distance_beside(&self, entry: u32) -> u8 {
        self.distances[(entry - self.first) as usize]
    }
}

/// A table in which the boards of one order of the tiles stand together, by their blank's cell.
pub(super) trait Graph: Sync {
    fn cells(&self) -> usize;

    fn for_each_goal(&self, visit: &mut dyn FnMut(u32));

    /// Adds the entries that are one move from `batch`. It may leave out those that are known to be no farther.
    fn expand(&self, batch: Batch, neighbours: &mut Vec<u32>);
}

/// Roughly, on one core.
pub(super) fn build_time(entries: usize) -> Duration {
    Duration::from_nanos(25 * entries as u64)
}

/// The memory of building a table, with the table.
pub(super) fn build_bytes(entries: usize) -> usize {
    entries + entries / 8 * 3
}

/// Threads own ranges of `distances`, and meet only in a bitmap of the boards that have been reached.
pub(super) fn flood(
    graph: &impl Graph,
    distances: &mut [u8],
    cores: &Cores,
    progress: &(dyn Fn(f64) + Sync),
) {
    distances.fill(UNSEEN);
    let (total, share) = (distances.len(), SHARE.next_multiple_of(64 * graph.cells()));
    let mut reached: Vec<_> = (0..total.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
    let (mut settled, mut level) = (vec![0; reached.len()], vec![0; reached.len()]);
    graph.for_each_goal(&mut |entry| mark(&reached, entry));
    let done = AtomicUsize::new(0);
    for depth in 0..UNSEEN {
        for ((reached, settled), level) in reached.iter_mut().zip(&mut settled).zip(&mut level) {
            *level = *reached.get_mut() & !std::mem::replace(settled, *reached.get_mut());
        }
        let before = done.load(Relaxed);
        let shares = distances.chunks_mut(share).zip(level.chunks(share / 64)).enumerate();
        cores.share(shares, |(number, (distances, level))| {
            let (first, mut neighbours) = ((number * share) as u32, Vec::new());
            let fresh = settle(distances, first, level, depth);
            for entries in fresh.chunks(BATCH) {
                neighbours.clear();
                graph.expand(Batch { entries, depth, distances, first }, &mut neighbours);
                for (position, &entry) in neighbours.iter().enumerate() {
                    prefetch(&reached, neighbours.get(position + 32).map_or(0, |&ahead| ahead as usize / 64));
                    mark(&reached, entry);
                }
            }
            done.fetch_add(fresh.len(), Relaxed);
        });
        if done.load(Relaxed) == before {
            break;
        }
        progress(done.load(Relaxed) as f64 / total as f64);
    }
}

/// Gives the entries of `level` their distance, and returns them.
fn settle(distances: &mut [u8], first: u32, level: &[u64], depth: u8) -> Vec<u32> {
    let mut fresh = Vec::new();
    for (number, &word) in level.iter().enumerate() {
        let mut bits = word;
        while bits != 0 {
            let offset = number as u32 * 64 + bits.trailing_zeros();
            distances[offset as usize] = depth;
            fresh.push(first + offset);
            bits &= bits - 1;
        }
    }
    fresh
}

/// Most entries are marked already, and a look is far cheaper than an atomic change.
#[inline(always)]
fn mark(bitmap: &[AtomicU64], entry: u32) {
    let (word, bit) = (&bitmap[entry as usize / 64], 1 << (entry % 64));
    if word.load(Relaxed) & bit == 0 {
        word.fetch_or(bit, Relaxed);
    }
}

/// Adds the neighbours of the board with this `entry` and `rank`, whose blank is in cell `blank`.
///
/// `rank_change` is that of a step of the blank from a cell, down or else up. Each step of a slide passes other tiles,
/// so it does not depend on those before. `entry_of` takes a rank and the blank's cell.
#[inline(always)]
pub(super) fn add_neighbours(
    batch: &Batch,
    (entry, rank, blank): (u32, u32, usize),
    (shape, metric): (Shape, Metric),
    mut rank_change: impl FnMut(usize, bool) -> i32,
    entry_of: impl Fn(u32, usize) -> usize,
    neighbours: &mut Vec<u32>,
) {
    let ((row, column), reach) = (shape.row_and_column(blank), metric.reach());
    let (left, right) = (column.min(reach) as u32, (shape.width() - 1 - column).min(reach) as u32);
    let beside = (entry - left..entry).chain(entry + 1..entry + right + 1);
    // In the multi-tile metric, the board that a slide came from has reached all of that row or column.
    let is_one_way = reach > 1 && batch.depth > 0;
    let came_sideways = is_one_way && beside.clone().any(|other| batch.distance_beside(other) < batch.depth);
    if !came_sideways {
        neighbours.extend(beside);
    }
    if came_sideways || !is_one_way {
        for (is_down, steps) in [(false, row), (true, shape.height() - 1 - row)] {
            let (mut rank, mut blank) = (rank, blank);
            for _ in 0..steps.min(reach) {
                rank = rank.wrapping_add_signed(rank_change(blank, is_down));
                blank = if is_down { blank + shape.width() } else { blank - shape.width() };
                neighbours.push(entry_of(rank, blank) as u32);
            }
        }
    }
}
