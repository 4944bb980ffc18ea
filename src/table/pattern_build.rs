//! Builds pattern tables breadth-first, a whole row of tile orders at a time.
//!
//! A move keeps the order or permutes the row's bits in a fixed way. Rows fall into two colours, like a
//! chessboard, and every move changes colour. So a level reads one colour and writes the other, and threads
//! need no locks.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::order::factorial;
use super::pattern::{Pattern, cells_before};
use super::reorder::{Reorder, Union};
use super::rows::{CellSet, Grid, RowIndex, cells_of};
use super::transpose::transpose;
use crate::budget::Cores;
use crate::sys::{Pages, with_best_instructions};

/// Words of bitmap in one thread's share of a level.
const SHARE_WORDS: usize = 1 << 13;

/// Fills in every pattern of `views`. A second view that reads the first one's tables is not built twice.
pub(super) fn build_all(
    views: &[Vec<Pattern>; 2],
    index: &RowIndex,
    image: &mut [u8],
    cores: &Cores,
    progress: &(dyn Fn(f64) + Sync),
) -> io::Result<()> {
    let mut patterns: Vec<&Pattern> = views.iter().flatten().collect();
    patterns.sort_by_key(|pattern| (pattern.shape, pattern.size(), pattern.bytes().start));
    patterns.dedup_by_key(|pattern| pattern.bytes());
    let total: usize = patterns.iter().map(|pattern| pattern.bytes().len()).sum();
    let mut done = 0;
    for alike in patterns.chunk_by(|a, b| (a.shape, a.size()) == (b.shape, b.size())) {
        let graph = Graph::new(alike[0], index);
        for pattern in alike {
            let bytes = pattern.bytes().len();
            let progress = |share: f64| progress((done as f64 + share * bytes as f64) / total as f64);
            graph.fill(pattern, index, &mut image[pattern.bytes()], cores, &progress)?;
            done += bytes;
        }
    }
    Ok(())
}

/// A tile of the group slides into the blank's region.
struct GroupSlide {
    occupied: CellSet,
    blank: usize,
    /// The tile's places in the group's reading order.
    old_place: usize,
    new_place: usize,
}

fn slides(grid: Grid, occupied: CellSet, region: CellSet) -> impl Iterator<Item = GroupSlide> {
    cells_of(grid.around(region) & occupied).flat_map(move |from| {
        cells_of(grid.around(1 << from) & region).map(move |to| {
            let moved = occupied ^ 1 << from ^ 1 << to;
            GroupSlide {
                occupied: moved,
                blank: from,
                old_place: cells_before(occupied, from),
                new_place: cells_before(moved, to),
            }
        })
    })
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
    /// Entry `8a + b` is for a tile that goes from place `a` to `b`. Entry 0, for moves that keep the order, is none.
    reorders: [Option<Reorder>; 64],
}

impl Graph {
    fn new(pattern: &Pattern, index: &RowIndex) -> Self {
        let (shape, size) = (pattern.shape, pattern.size());
        let (grid, sets) = (Grid::new(shape), index.sets(shape, size));
        let rows =
            || sets.iter().flat_map(|&occupied| grid.regions(occupied).map(move |region| (occupied, region)));
        let (dark, mut counts) = (grid.dark(), [0; 2]);
        let seat = |(occupied, _): (CellSet, _)| {
            let colour = (occupied & dark).count_ones() as usize % 2;
            counts[colour] += 1;
            (colour, counts[colour] - 1)
        };
        let mut graph = Self {
            seats: rows().map(seat).collect(),
            first_edge: vec![0],
            edges: Vec::new(),
            reorders: [const { None }; 64],
        };
        for (occupied, region) in rows() {
            let first = graph.edges.len();
            let mut keeping = first;
            // Moves are reversible: each move out of a row, undone, leads into it.
            slides(grid, occupied, region).for_each(|slide| {
                let (from, to) = (slide.new_place, slide.old_place);
                let reorder = if from == to { 0 } else { 8 * from + to };
                if reorder != 0 {
                    graph.reorders[reorder].get_or_insert_with(|| Reorder::new(size, from, to));
                }
                let source = graph.seats[index.row(pattern.address.rows, slide.occupied, slide.blank)].1;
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
        index: &RowIndex,
        table: &mut [u8],
        cores: &Cores,
        progress: &dyn Fn(f64),
    ) -> io::Result<()> {
        let orders = factorial(pattern.size());
        let words = orders.div_ceil(64);
        let mut by_row = Pages::zeroed(self.seats.len() * words * 8)?;
        let mut rows: [Vec<OpenRow>; 2] = Default::default();
        for (number, entries) in as_words(&mut by_row).chunks_mut(words).enumerate() {
            let edges = &self.edges[self.first_edge[number] as usize..self.first_edge[number + 1] as usize];
            rows[self.seats[number].0].push(OpenRow { edges, entries, unseen: orders });
        }
        let colour = |rows: Vec<_>| Colour::new(rows, words);
        let [light, dark] = rows;
        let (goal_colour, goal) =
            self.seats[index.row(pattern.address.rows, pattern.tiles, pattern.blank_home.into())];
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
        drop((last, next));
        transpose(as_words(&mut by_row), words, table, cores);
        Ok(())
    }

    /// Finds the entries at `depth`, and returns how many there are.
    fn advance(&self, last: &Colour, next: &mut Colour, words: usize, depth: u32, cores: &Cores) -> usize {
        let rows_a_share = SHARE_WORDS.div_ceil(words);
        let last = Frontier { bits: bytemuck::cast_slice(&last.level), active: &last.active, words };
        let bitmaps = as_words(&mut next.level)
            .chunks_mut(rows_a_share * words)
            .zip(as_words(&mut next.seen).chunks_mut(rows_a_share * words));
        let shares =
            next.rows.chunks_mut(rows_a_share).zip(next.active.chunks_mut(rows_a_share)).zip(bitmaps);
        let total = AtomicUsize::new(0);
        cores.share(shares, |((rows, active), (level, seen))| {
            let mut union = Union::new(words);
            let bitmaps = level.chunks_mut(words).zip(seen.chunks_mut(words));
            let found = with_best_instructions(
                #[inline(always)]
                || {
                    let mut found_in_share = 0;
                    for ((row, active), (level, seen)) in rows.iter_mut().zip(active).zip(bitmaps) {
                        let reached = row.unseen > 0 && self.gather(row.edges, &last, level, &mut union);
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
    fn gather(&self, edges: &[Edge], last: &Frontier, level: &mut [u64], union: &mut Union) -> bool {
        if !edges.iter().any(|edge| last.active[edge.source()]) {
            return false;
        }
        level.fill(0);
        for edge in edges.iter().filter(|edge| last.active[edge.source()]) {
            let source = &last.bits[edge.source() * last.words..][..last.words];
            match &self.reorders[edge.reorder()] {
                None => level.iter_mut().zip(source).for_each(|(word, source)| *word |= source),
                Some(reorder) => union.add(source, reorder),
            }
        }
        union.drain_into(level);
        true
    }
}

fn as_words(pages: &mut Pages) -> &mut [u64] {
    bytemuck::cast_slice_mut(pages)
}

/// The entries at the last depth. A row that is not active holds stale bits.
struct Frontier<'a> {
    bits: &'a [u64],
    active: &'a [bool],
    words: usize,
}

/// The state of the rows of one colour.
struct Colour<'a> {
    rows: Vec<OpenRow<'a>>,
    active: Vec<bool>,
    level: Pages,
    seen: Pages,
}

impl<'a> Colour<'a> {
    fn new(rows: Vec<OpenRow<'a>>, words: usize) -> io::Result<Self> {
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

struct OpenRow<'a> {
    edges: &'a [Edge],
    entries: &'a mut [u64],
    unseen: usize,
}

impl OpenRow<'_> {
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
            self.entries.iter_mut().zip(level).for_each(|(entries, word)| *entries |= *word);
        }
        self.unseen -= found;
        found
    }
}
