//! The cells near a stage's homes, where its moves are counted exactly.

use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::puzzle::Metric;

/// How far along the line, and how far in from it, counted from the home of the stage's first tile.
pub(super) type Point = (i32, i32);

pub(super) const STEPS: [Point; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    behind: i32,
    ahead: i32,
    depth: i32,
}

impl Window {
    /// Above any cell's number.
    const CELLS: usize = 32;

    pub fn new(behind: usize, ahead: usize, depth: usize) -> Self {
        Self { behind: behind.min(3) as i32, ahead: ahead.min(3) as i32, depth: depth.min(4) as i32 }
    }

    #[inline(always)]
    pub fn is_for_pair(self) -> bool {
        self.ahead == 1
    }

    #[inline(always)]
    pub fn nearest_to(self, point: Point) -> Point {
        (point.0.max(-self.behind).min(self.ahead), point.1.min(self.depth - 1))
    }

    #[inline(always)]
    pub fn contains(self, point: Point) -> bool {
        self.nearest_to(point) == point
    }

    pub fn is_open(self, point: Point) -> bool {
        self.contains(point) && point.1 >= i32::from(point.0 < 0)
    }

    #[inline(always)]
    pub fn index(self, blank: Point, first: Point, second: Point) -> usize {
        let number = |point: Point| ((point.0 + self.behind) * 4 + point.1) as usize;
        let second = if self.is_for_pair() { number(second) } else { 0 };
        (second * Self::CELLS + number(first)) * Self::CELLS + number(blank)
    }

    /// Whether a cell is off the rim of the largest window.
    #[inline(always)]
    pub fn is_inside(point: Point) -> bool {
        point.0.abs() <= 2 && point.1 <= 2
    }

    /// The moves left, by [`index`](Self::index). The multi-tile metric has two for each: with the next slide
    /// across the line, and along it.
    pub fn distances(self, metric: Metric) -> &'static [u8] {
        type Tables = [[[OnceLock<Vec<u8>>; 5]; 4]; 4];
        static TABLES: [Tables; 2] =
            [const { [const { [const { [const { OnceLock::new() }; 5] }; 4] }; 4] }; 2];
        let table = &TABLES[metric as usize][self.behind as usize][self.ahead as usize][self.depth as usize];
        table.get_or_init(|| self.search(metric))
    }

    /// Breadth-first from every state with the tiles at home.
    fn search(self, metric: Metric) -> Vec<u8> {
        let axes = if metric == Metric::MultiTile { 2 } else { 1 };
        let mut distances = vec![u8::MAX; axes * Self::CELLS.pow(2 + u32::from(self.is_for_pair()))];
        let homes = [(0, 0), (i32::from(self.is_for_pair()), 0)];
        let points = (-self.behind..=self.ahead).flat_map(|along| (0..self.depth).map(move |d| (along, d)));
        let blanks = points.filter(|&point| self.is_open(point) && !homes.contains(&point));
        let mut queue: VecDeque<_> =
            blanks.flat_map(|blank| (0..axes).map(move |axis| (blank, homes, axis, 0))).collect();
        while let Some((blank, tiles, next_axis, moves)) = queue.pop_front() {
            let distance = &mut distances[axes * self.index(blank, tiles[0], tiles[1]) + next_axis];
            if *distance != u8::MAX {
                continue;
            }
            *distance = moves;
            let axis = (next_axis + 1) % axes;
            for step in STEPS.into_iter().filter(|step| usize::from(step.1 == 0) % axes == axis) {
                let cells = (1..).map(|length| (blank.0 + length * step.0, blank.1 + length * step.1));
                let mut tiles = tiles;
                for next in cells.take(metric.reach()).take_while(|&next| self.is_open(next)) {
                    tiles = tiles.map(|at| if at == next { (at.0 - step.0, at.1 - step.1) } else { at });
                    queue.push_back((next, tiles, axis, moves + 1));
                }
            }
        }
        distances
    }
}
