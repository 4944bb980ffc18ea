//! The order in which tiles are fixed for good, and the moves that the next of them still needs.

use std::collections::VecDeque;
use std::sync::OnceLock;

use crate::approx::construct::{Line, Region, Spot};
use crate::puzzle::Direction;

/// The placing of one tile, or of the two that end a line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placing {
    /// A single tile is here twice.
    pub tiles: [Spot; 2],
    pub line: Line,
    /// How many lines come before this one.
    pub line_number: usize,
    /// How many tiles of the line come before this stage.
    pub done: usize,
    /// What is unsolved when the line begins.
    pub region: Region,
    window: Window,
    distances: &'static [u8],
}

/// The stages that shrink `region` to a 2x2 square around `blank_home`, and that square.
pub(super) fn stages(mut region: Region, blank_home: Spot, mut blank: Spot) -> (Vec<Placing>, Region) {
    let mut stages = Vec::with_capacity(region.cells());
    for line_number in 0.. {
        let before = region;
        let Some(line) = region.peel(blank_home, blank) else { break };
        let depth = if line.inward.is_vertical() { before.height() } else { before.width() };
        for (done, tile) in line.spots().take(line.length - 1).enumerate() {
            let window = Window::new(done, line.length - 1 - done, depth);
            let tiles = [tile, if window.is_for_pair() { tile.step(line.along) } else { tile }];
            let distances = window.distances();
            stages.push(Placing { tiles, line, line_number, done, region: before, window, distances });
            blank = tiles[1];
        }
    }
    (stages, region)
}

/// How far along the line, and how far in from it, counted from the home of the stage's first tile.
type Point = (i32, i32);

const STEPS: [Point; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];

fn distance(a: Point, b: Point) -> i32 {
    (a.0 - b.0).abs() + (a.1 - b.1).abs()
}

impl Placing {
    #[inline(always)]
    fn point(&self, spot: Spot) -> Point {
        let rows = spot.row() as i32 - self.tiles[0].row() as i32;
        let columns = spot.column() as i32 - self.tiles[0].column() as i32;
        let (along, inward) = if self.line.inward.is_vertical() { (columns, rows) } else { (rows, columns) };
        (
            if matches!(self.line.along, Direction::Left | Direction::Up) { -along } else { along },
            inward.abs(),
        )
    }

    /// About how many moves bring the stage's tiles home from `places`, if other tiles do not matter.
    #[inline(always)]
    pub fn moves_left(&self, places: [Spot; 2], blank: Spot) -> i32 {
        let (first, second, blank) = (self.point(places[0]), self.point(places[1]), self.point(blank));
        let window = self.window;
        if window.contains(first) && window.contains(second) {
            let through =
                |door| i32::from(self.distances[window.index(door, first, second)]) + distance(door, blank);
            let door = window.nearest_to(blank);
            if door != first && door != second {
                return through(door);
            }
            let doors = STEPS.iter().map(|step| (door.0 + step.0, door.1 + step.1));
            return doors.filter(|&door| window.is_open(door)).map(through).min().unwrap_or(0);
        }
        // A step takes five moves in a straight line, and three on a diagonal.
        let haul = |(along, inward): Point| 5 * along.abs().max(inward) + along.abs().min(inward);
        let stray = if window.contains(first) { second } else { first };
        reach_front(stray, blank) + haul(first) + if window.is_for_pair() { haul(second) + 6 } else { 0 }
    }
}

/// The moves that take `blank` round `tile`, to a cell between the tile and the origin.
#[inline(always)]
fn reach_front(tile: Point, blank: Point) -> i32 {
    let by_axis = |tile: Point, blank: Point| {
        let is_behind = blank.1 == tile.1 && (blank.0 - tile.0) * tile.0 > 0;
        let moves = distance((tile.0 - tile.0.signum(), tile.1), blank) + 2 * i32::from(is_behind);
        // Starting along the shorter way wastes one of its diagonal steps.
        if tile.0 == 0 { i32::MAX } else { moves + 2 * i32::from(tile.0.abs() <= tile.1.abs()) }
    };
    by_axis(tile, blank).min(by_axis((tile.1, tile.0), (blank.1, blank.0)))
}

/// The cells near a stage's homes, where its moves are counted exactly.
#[derive(Clone, Copy, Debug)]
struct Window {
    behind: i32,
    ahead: i32,
    depth: i32,
}

impl Window {
    /// Above any cell's number.
    const CELLS: usize = 32;

    fn new(behind: usize, ahead: usize, depth: usize) -> Self {
        Self { behind: behind.min(3) as i32, ahead: ahead.min(3) as i32, depth: depth.min(4) as i32 }
    }

    #[inline(always)]
    fn is_for_pair(self) -> bool {
        self.ahead == 1
    }

    #[inline(always)]
    fn nearest_to(self, point: Point) -> Point {
        (point.0.max(-self.behind).min(self.ahead), point.1.min(self.depth - 1))
    }

    #[inline(always)]
    fn contains(self, point: Point) -> bool {
        self.nearest_to(point) == point
    }

    fn is_open(self, point: Point) -> bool {
        self.contains(point) && point.1 >= i32::from(point.0 < 0)
    }

    #[inline(always)]
    fn index(self, blank: Point, first: Point, second: Point) -> usize {
        let number = |point: Point| ((point.0 + self.behind) * 4 + point.1) as usize;
        let second = if self.is_for_pair() { number(second) } else { 0 };
        (second * Self::CELLS + number(first)) * Self::CELLS + number(blank)
    }

    fn distances(self) -> &'static [u8] {
        static TABLES: [[[OnceLock<Vec<u8>>; 5]; 4]; 4] =
            [const { [const { [const { OnceLock::new() }; 5] }; 4] }; 4];
        TABLES[self.behind as usize][self.ahead as usize][self.depth as usize].get_or_init(|| self.search())
    }

    /// Breadth-first from every state with the tiles at home.
    fn search(self) -> Vec<u8> {
        let mut distances = vec![u8::MAX; Self::CELLS.pow(2 + u32::from(self.is_for_pair()))];
        let homes = [(0, 0), (i32::from(self.is_for_pair()), 0)];
        let points = (-self.behind..=self.ahead).flat_map(|along| (0..self.depth).map(move |d| (along, d)));
        let blanks = points.filter(|&point| self.is_open(point) && !homes.contains(&point));
        let mut queue: VecDeque<_> = blanks.map(|blank| (blank, homes, 0)).collect();
        while let Some((blank, tiles, moves)) = queue.pop_front() {
            let distance = &mut distances[self.index(blank, tiles[0], tiles[1])];
            if *distance == u8::MAX {
                *distance = moves;
                let nexts = STEPS.iter().map(|step| (blank.0 + step.0, blank.1 + step.1));
                for next in nexts.filter(|&next| self.is_open(next)) {
                    queue.push_back((next, tiles.map(|at| if at == next { blank } else { at }), moves + 1));
                }
            }
        }
        distances
    }
}
