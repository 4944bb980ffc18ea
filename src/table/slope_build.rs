//! Builds a slope table from the pattern table of the same group, by comparing each entry with its neighbours.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::order::{Order, factorial};
use super::pattern::cells_before;
use super::rows::{Grid, RowIndex, SetOrder};
use super::slope::{ENTRY_BYTES, borders};
use super::{Pattern, pattern_build};
use crate::budget::Cores;
use crate::sys::{Pages, with_best_instructions};

/// Of the time, about this much goes to the pattern table.
const PATTERN_SHARE: f64 = 0.3;
/// A group has at most so many tiles.
const PLACES: usize = 8;

pub(super) fn build_all(
    patterns: &[Pattern],
    image: &mut [u8],
    cores: &Cores,
    progress: &(dyn Fn(f64) + Sync),
) -> io::Result<()> {
    let total: usize = patterns.iter().map(|pattern| pattern.bytes().len()).sum();
    let mut done = 0;
    for pattern in patterns {
        let bytes = pattern.bytes().len();
        let progress = |share: f64| progress((done as f64 + share * bytes as f64) / total as f64);
        build(pattern, &mut image[pattern.bytes()], cores, &progress)?;
        done += bytes;
    }
    Ok(())
}

fn build(
    slopes: &Pattern,
    table: &mut [u8],
    cores: &Cores,
    progress: &(dyn Fn(f64) + Sync),
) -> io::Result<()> {
    let mut index = RowIndex::new(SetOrder::BySpread);
    let pattern = Pattern::new(slopes.shape, slopes.key(), index.rows(slopes.shape, slopes.size()), 0);
    let mut distances = Pages::zeroed(pattern.bytes().end)?;
    let views = [vec![pattern], Vec::new()];
    pattern_build::build_all(&views, &index, &mut distances, cores, &|share| {
        progress(share * PATTERN_SHARE)
    })?;

    let (sets, orders, done) =
        (Slides::of_all_sets(&pattern, &index), factorial(pattern.size()), AtomicUsize::new(0));
    let of_order = |rank: usize| {
        let bytes = distances.len() / orders;
        &distances[rank * bytes..][..bytes]
    };
    cores.share(table.chunks_exact_mut(table.len() / orders).enumerate(), |(rank, entries)| {
        let (order, _) = Order::unrank(rank as u32, pattern.size());
        let after = std::array::from_fn(|places| {
            let [from, to] = [places / PLACES, places % PLACES].map(|place| place.min(pattern.size() - 1));
            of_order(rank.wrapping_add_signed(order.rank_change(from, to) as isize))
        });
        with_best_instructions(
            #[inline(always)]
            || {
                for (entry, slides) in entries.as_chunks_mut::<ENTRY_BYTES>().0.iter_mut().zip(&sets) {
                    entry
                        .copy_from_slice(&slides.slopes(of_order(rank), &after).to_le_bytes()[..ENTRY_BYTES]);
                }
            },
        );
        progress(
            PATTERN_SHARE + (1.0 - PATTERN_SHARE) * (done.fetch_add(1, Relaxed) + 1) as f64 / orders as f64,
        );
    });
    Ok(())
}

/// The slides from one set of occupied cells.
struct Slides {
    slides: Vec<Crossing>,
    /// The borders of them all if the distance is odd. A step down then leaves bit 1 of the distance as it is.
    if_odd: u32,
}

struct Crossing {
    /// In the pattern table, before and after.
    rows: [u16; 2],
    /// The tile's place in the order before, times `PLACES`, plus its place after.
    places: u8,
    border: u8,
}

impl Slides {
    fn of_all_sets(pattern: &Pattern, index: &RowIndex) -> Vec<Self> {
        let grid = Grid::new(pattern.shape);
        let of_set = |occupied: u32| {
            let open =
                (0..).zip(borders(pattern.shape)).filter(|(_, cells)| (cells & occupied).count_ones() == 1);
            let slide = |(border, cells): (u8, u32)| {
                let [from, to] = [cells & occupied, cells & !occupied].map(|it| it.trailing_zeros() as usize);
                let row = |occupied, blank| index.row(pattern.address.rows, occupied, blank) as u16;
                let places = cells_before(occupied, from) * PLACES + cells_before(occupied ^ cells, to);
                Crossing {
                    rows: [row(occupied, to), row(occupied ^ cells, from)],
                    places: places as u8,
                    border,
                }
            };
            let slides: Vec<_> = open.map(slide).collect();
            // A move changes the colour of one tile's cell, as on a chessboard.
            let parity = ((occupied ^ pattern.tiles) & grid.dark()).count_ones() % 2;
            Self { if_odd: slides.iter().map(|slide| parity << slide.border).sum(), slides }
        };
        index.sets(pattern.shape, pattern.size()).into_iter().map(of_set).collect()
    }

    /// From the pattern table's bits for one order, and for the orders `after` each change of places.
    #[inline(always)]
    fn slopes(&self, bits: &[u8], after: &[&[u8]; PLACES * PLACES]) -> u32 {
        let bit = |bits: &[u8], row: u16| u32::from(bits[usize::from(row / 8)]) >> (row % 8);
        self.slides.iter().fold(self.if_odd, |slopes, &Crossing { rows, places, border }| {
            let differs = bit(bits, rows[0]) ^ bit(after[usize::from(places) % after.len()], rows[1]);
            slopes ^ (differs & 1) << border
        })
    }
}
