//! Builds pattern tables breadth-first, a whole row of tile orders at a time.
//!
//! A move keeps the order or permutes the row's bits in a fixed way. Rows fall into two colours, like a
//! chessboard, and every move changes colour. So a level reads one colour and writes the other, and threads
//! need no locks.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::order::{Order, factorial};
use super::pattern::{Pattern, slides};
use super::rows::{CellSet, Grid};
use crate::budget::Cores;
use crate::sys::{Pages, with_best_instructions};

/// Words of bitmap in one thread's share of a level.
const SHARE_WORDS: usize = 1 << 13;

/// Fills in every pattern of `views`. A second view that reads the first one's tables is not built twice.
pub(super) fn build_all(
    views: &[Vec<Pattern>; 2],
    image: &mut [u8],
    cores: &Cores,
    progress: &(dyn Fn(f64) + Sync),
) -> io::Result<()> {
    let mut patterns: Vec<&Pattern> = views.iter().flatten().collect();
    patterns.sort_by_key(|pattern| (pattern.layout, pattern.size(), pattern.bytes().start));
    patterns.dedup_by_key(|pattern| pattern.bytes());
    let total: usize = patterns.iter().map(|pattern| pattern.bytes().len()).sum();
    let mut done = 0;
    for alike in patterns.chunk_by(|a, b| (a.layout, a.size()) == (b.layout, b.size())) {
        let graph = Graph::new(alike[0]);
        for pattern in alike {
            let bytes = pattern.bytes().len();
            let progress = |share: f64| progress((done as f64 + share * bytes as f64) / total as f64);
            graph.fill(pattern, &mut image[pattern.bytes()], cores, &progress)?;
            done += bytes;
        }
    }
    Ok(())
}

/// A move that leads into a row.
#[derive(Clone, Copy)]
struct Edge(u32);

impl Edge {
    /// The row it comes from, numbered within its colour.
    fn source(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// Its index in `Graph::reorders`.
    fn reorder(self) -> usize {
        (self.0 & 0xff) as usize
    }
}

/// The moves between rows, the same for all groups of one size.
struct Graph {
    /// For each row, its colour and its number within that colour.
    seats: Vec<(usize, usize)>,
    /// The edges into a row are `edges[first_edge[row]..first_edge[row + 1]]`; those that keep the order are first.
    first_edge: Vec<u32>,
    edges: Vec<Edge>,
    /// For a tile that goes from place `a` to `b`, entry `8a + b` maps each rank to its new one. Entry 0, for
    /// moves that keep the order, is empty.
    reorders: Vec<Vec<u16>>,
}

impl Graph {
    fn new(pattern: &Pattern) -> Self {
        let (shape, size) = (pattern.layout.shape, pattern.size());
        let grid = Grid::new(shape);
        let rows = || {
            grid.sets(size).flat_map(|occupied| grid.regions(occupied).map(move |region| (occupied, region)))
        };
        let dark: CellSet = (0..shape.cells()).map(|cell| (shape.distance(0, cell) as u32 % 2) << cell).sum();
        let mut counts = [0; 2];
        let seat = |(occupied, _): (CellSet, _)| {
            let colour = (occupied & dark).count_ones() as usize % 2;
            counts[colour] += 1;
            (colour, counts[colour] - 1)
        };
        let mut graph = Self {
            seats: rows().map(seat).collect(),
            first_edge: vec![0],
            edges: Vec::new(),
            reorders: vec![Vec::new(); 64],
        };
        for (occupied, region) in rows() {
            let first = graph.edges.len();
            let mut keeping = first;
            // Moves are reversible: each move out of a row, undone, leads into it.
            slides(grid, occupied, region).for_each(|slide| {
                let (from, to) = (slide.new_place, slide.old_place);
                let reorder = if from == to { 0 } else { 8 * from + to };
                if reorder != 0 && graph.reorders[reorder].is_empty() {
                    let moved =
                        |rank| (rank as i32 + Order::unrank(rank, size).0.rank_change(from, to)) as u16;
                    graph.reorders[reorder] = (0..factorial(size) as u32).map(moved).collect();
                }
                let source = graph.seats[pattern.rows.row(slide.occupied, slide.blank)].1;
                graph.edges.push(Edge((source << 8 | reorder) as u32));
                if reorder == 0 {
                    let last = graph.edges.len() - 1;
                    graph.edges.swap(keeping, last);
                    keeping += 1;
                }
            });
            graph.first_edge.push(graph.edges.len() as u32);
        }
        graph
    }

    fn fill(
        &self,
        pattern: &Pattern,
        table: &mut [u8],
        cores: &Cores,
        progress: &dyn Fn(f64),
    ) -> io::Result<()> {
        let (words, orders) = (pattern.row_bytes / 8, factorial(pattern.size()));
        let mut rows: [Vec<Row>; 2] = Default::default();
        for (number, entries) in table.chunks_mut(pattern.row_bytes).enumerate() {
            let edges = &self.edges[self.first_edge[number] as usize..self.first_edge[number + 1] as usize];
            rows[self.seats[number].0].push(Row { edges, entries, unseen: orders });
        }
        let colour = |rows: Vec<_>| Colour::new(rows, words);
        let [light, dark] = rows;
        let (goal_colour, goal) = self.seats[pattern.rows.row(pattern.tiles, pattern.layout.blank_home)];
        let (mut last, mut next) =
            if goal_colour == 0 { (colour(light)?, colour(dark)?) } else { (colour(dark)?, colour(light)?) };
        last.start_at(goal, words);

        let mut done = 1;
        for depth in 1.. {
            let found = self.advance(&last, &mut next, words, depth, cores);
            if found == 0 {
                break;
            }
            done += found;
            progress(done as f64 / (self.seats.len() * orders) as f64);
            std::mem::swap(&mut last, &mut next);
        }
        Ok(())
    }

    /// Finds the entries at `depth`, and returns how many there are.
    fn advance(&self, last: &Colour, next: &mut Colour, words: usize, depth: u32, cores: &Cores) -> usize {
        let rows_a_share = SHARE_WORDS.div_ceil(words);
        let last = Level { bits: bytemuck::cast_slice(&last.level), active: &last.active, words };
        let bitmaps = as_words(&mut next.level)
            .chunks_mut(rows_a_share * words)
            .zip(as_words(&mut next.seen).chunks_mut(rows_a_share * words));
        let shares =
            next.rows.chunks_mut(rows_a_share).zip(next.active.chunks_mut(rows_a_share)).zip(bitmaps);
        let total = AtomicUsize::new(0);
        cores.share(shares, |((rows, active), (level, seen))| {
            let mut scratch = Scratch { reached: Box::new([0; 1 << 16]), ranks: vec![0; 64 * words + 64] };
            let bitmaps = level.chunks_mut(words).zip(seen.chunks_mut(words));
            let found = with_best_instructions(
                #[inline(always)]
                || {
                    let mut found_in_share = 0;
                    for ((row, active), (level, seen)) in rows.iter_mut().zip(active).zip(bitmaps) {
                        let reached = row.unseen > 0 && self.gather(row.edges, &last, level, &mut scratch);
                        let found = if reached { row.settle(level, seen, depth) } else { 0 };
                        *active = found > 0;
                        found_in_share += found;
                    }
                    found_in_share
                },
            );
            total.fetch_add(found, Relaxed);
        });
        total.into_inner()
    }

    /// Sets `level` to the orders that one move reaches from `last`. If there are none, it may leave it stale.
    #[inline(always)]
    fn gather(&self, edges: &[Edge], last: &Level, level: &mut [u64], scratch: &mut Scratch) -> bool {
        if !edges.iter().any(|edge| last.active[edge.source()]) {
            return false;
        }
        level.fill(0);
        for edge in edges.iter().filter(|edge| last.active[edge.source()]) {
            let source = &last.bits[edge.source() * last.words..][..last.words];
            if edge.reorder() == 0 {
                level.iter_mut().zip(source).for_each(|(word, source)| *word |= source);
            } else {
                let (reorder, count) =
                    (&self.reorders[edge.reorder()], list_bits(source, &mut scratch.ranks));
                for &rank in &scratch.ranks[..count] {
                    scratch.reached[usize::from(reorder[usize::from(rank)])] = 1;
                }
            }
        }
        for (word, reached) in level.iter_mut().zip(scratch.reached.chunks_exact_mut(64)) {
            *word |= pack_bits(reached);
            reached.fill(0);
        }
        true
    }
}

struct Scratch {
    /// A byte for each rank, since storing a byte needs no load, as setting a bit does.
    reached: Box<[u8; 1 << 16]>,
    ranks: Vec<u16>,
}

/// Lists the set bits, and returns their count. It writes eight at a time, to spare unpredictable branches.
#[inline(always)]
fn list_bits(words: &[u64], list: &mut [u16]) -> usize {
    let mut count = 0;
    for (number, &word) in words.iter().enumerate() {
        let (mut bits, mut end) = (word, count);
        while bits != 0 {
            for slot in &mut list[end..end + 8] {
                *slot = (number as u32 * 64 + bits.trailing_zeros()) as u16;
                bits &= bits.wrapping_sub(1);
            }
            end += 8;
        }
        count += word.count_ones() as usize;
    }
    count
}

/// 64 bytes of 0 or 1, as bits.
#[inline(always)]
fn pack_bits(bytes: &[u8]) -> u64 {
    const GATHER_INTO_TOP_BYTE: u64 = 0x0102_0408_1020_4080;
    let eights = bytes.as_chunks::<8>().0.iter().map(|&eight| u64::from_le_bytes(eight));
    eights.rev().fold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER_INTO_TOP_BYTE) >> 56)
}

fn as_words(pages: &mut Pages) -> &mut [u64] {
    bytemuck::cast_slice_mut(pages)
}

/// The entries at the last depth. A row that is not active holds stale bits.
struct Level<'a> {
    bits: &'a [u64],
    active: &'a [bool],
    words: usize,
}

/// The state of the rows of one colour.
struct Colour<'a> {
    rows: Vec<Row<'a>>,
    active: Vec<bool>,
    level: Pages,
    seen: Pages,
}

impl<'a> Colour<'a> {
    fn new(rows: Vec<Row<'a>>, words: usize) -> io::Result<Self> {
        let bitmap = || Pages::zeroed(rows.len() * words * 8);
        Ok(Self { active: vec![false; rows.len()], level: bitmap()?, seen: bitmap()?, rows })
    }

    /// Puts the first order of `row` at depth 0.
    fn start_at(&mut self, row: usize, words: usize) {
        as_words(&mut self.level)[row * words] = 1;
        as_words(&mut self.seen)[row * words] = 1;
        self.active[row] = true;
        self.rows[row].unseen -= 1;
    }
}

struct Row<'a> {
    edges: &'a [Edge],
    entries: &'a mut [u8],
    unseen: usize,
}

impl Row<'_> {
    /// Keeps in `level` only what is new, records it at `depth`, and returns its count.
    #[inline(always)]
    fn settle(&mut self, level: &mut [u64], seen: &mut [u64], depth: u32) -> usize {
        let mut found = 0;
        for (word, seen) in level.iter_mut().zip(seen) {
            *word &= !*seen;
            *seen |= *word;
            found += word.count_ones() as usize;
        }
        if depth & 2 != 0 {
            for (entries, word) in self.entries.as_chunks_mut::<8>().0.iter_mut().zip(level) {
                *entries = (u64::from_le_bytes(*entries) | *word).to_le_bytes();
            }
        }
        self.unseen -= found;
        found
    }
}
