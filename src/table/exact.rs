//! The distance of every solvable board, a byte each.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::order::{Order, factorial};
use crate::budget::Cores;
use crate::puzzle::Layout;
use crate::sys::prefetch;

const UNSEEN: u8 = u8::MAX;
/// Entries in one thread's share of a level.
const CHUNK: usize = 1 << 18;

pub(super) fn entries(cells: usize) -> usize {
    factorial(cells) / 2
}

/// Of two ranks that differ only in their lowest bit, one is unsolvable, so they share an entry. The blank
/// varies fastest: a sideways move keeps the order, and so mostly the cache line.
#[inline(always)]
pub(crate) fn exact_index(rank: u32, blank: usize, cells: usize) -> usize {
    (rank / 2) as usize * cells + blank
}

/// The solvable board of an entry: the rank and the order of its tiles, and its blank's cell.
#[inline(always)]
pub(super) fn board_at(Layout { shape, blank_home }: Layout, entry: u32) -> (u32, Order, usize) {
    let cells = shape.cells() as u32;
    let (even_rank, blank) = (entry / cells * 2, (entry % cells) as usize);
    // Each vertical move takes a tile past `width - 1` others.
    let rows = shape.row_and_column(blank).0 + shape.row_and_column(blank_home).0;
    let must_be_odd = rows * (shape.width() - 1) % 2 == 1;
    match Order::unrank(even_rank, shape.cells() - 1) {
        (order, odd) if odd == must_be_odd => (even_rank, order, blank),
        _ => (even_rank + 1, Order::unrank(even_rank + 1, shape.cells() - 1).0, blank),
    }
}

/// Breadth-first from the goal. Threads own ranges of `distances`, and meet only in a bitmap of the next level.
pub(super) fn build(layout: Layout, distances: &mut [u8], cores: &Cores, progress: &(dyn Fn(f64) + Sync)) {
    distances.fill(UNSEEN);
    let total = distances.len();
    let bitmap = || (0..total.div_ceil(64)).map(|_| AtomicU64::new(0)).collect::<Vec<_>>();
    let (mut level, mut next) = (bitmap(), bitmap());
    mark(&level, exact_index(0, layout.blank_home, layout.shape.cells()));
    let done = AtomicUsize::new(0);
    for depth in 0..UNSEEN {
        let shares = distances.chunks_mut(CHUNK).zip(level.chunks_mut(CHUNK / 64)).enumerate();
        cores.share(shares, |(share, (distances, level))| {
            let fresh = settle(distances, level, depth);
            expand(layout, fresh.iter().map(|offset| (share * CHUNK) as u32 + offset), &next);
            done.fetch_add(fresh.len(), Relaxed);
        });
        progress(done.load(Relaxed) as f64 / total as f64);
        if done.load(Relaxed) == total {
            return;
        }
        std::mem::swap(&mut level, &mut next);
    }
}

/// Empties `level`, and returns those of its entries that had no distance yet and now have `depth`.
fn settle(distances: &mut [u8], level: &mut [AtomicU64], depth: u8) -> Vec<u32> {
    let mut fresh = Vec::new();
    for (number, (word, distances)) in level.iter_mut().zip(distances.chunks_mut(64)).enumerate() {
        let mut bits = std::mem::take(word.get_mut());
        if bits != 0 {
            bits &= distances
                .iter()
                .rev()
                .fold(0, |unseen, &distance| unseen << 1 | u64::from(distance == UNSEEN));
        }
        while bits != 0 {
            distances[bits.trailing_zeros() as usize] = depth;
            fresh.push(number as u32 * 64 + bits.trailing_zeros());
            bits &= bits - 1;
        }
    }
    fresh
}

fn expand(layout: Layout, entries: impl Iterator<Item = u32>, next: &[AtomicU64]) {
    let (shape, cells, width) = (layout.shape, layout.shape.cells(), layout.shape.width());
    let mut neighbours = Vec::new();
    for entry in entries {
        let (rank, order, blank) = board_at(layout, entry);
        let (row, column) = shape.row_and_column(blank);
        let mut reach = |change, blank| {
            neighbours.push(exact_index(rank.wrapping_add_signed(change), blank, cells) as u32)
        };
        if column > 0 {
            reach(0, blank - 1);
        }
        if column + 1 < width {
            reach(0, blank + 1);
        }
        if row > 0 {
            reach(order.rank_change(blank - width, blank - 1), blank - width);
        }
        if blank + width < cells {
            reach(order.rank_change(blank + width - 1, blank), blank + width);
        }
    }
    for (position, &entry) in neighbours.iter().enumerate() {
        prefetch(next, neighbours.get(position + 32).map_or(0, |&ahead| ahead as usize / 64));
        mark(next, entry as usize);
    }
}

fn mark(bitmap: &[AtomicU64], entry: usize) {
    bitmap[entry / 64].fetch_or(1 << (entry % 64), Relaxed);
}
