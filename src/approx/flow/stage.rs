//! The order in which tiles are fixed for good, and the moves that the next of them still needs.

use super::window::{Point, STEPS, Window};
use crate::approx::construct::{Line, Region, Spot};
use crate::puzzle::{Direction, Metric};

/// What a cell between the blank and the tile in hand counts for, in slides. It keeps the work near that tile.
const SLIDES_PER_CELL: f32 = 0.23;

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
pub(super) fn stages(
    mut region: Region,
    blank_home: Spot,
    mut blank: Spot,
    metric: Metric,
) -> (Vec<Placing>, Region) {
    let mut stages = Vec::with_capacity(region.cells());
    for line_number in 0.. {
        let before = region;
        let Some(line) = region.peel(blank_home, blank) else { break };
        let depth = if line.inward.is_vertical() { before.height() } else { before.width() };
        for (done, tile) in line.spots().take(line.length - 1).enumerate() {
            let window = Window::new(done, line.length - 1 - done, depth);
            let tiles = [tile, if window.is_for_pair() { tile.step(line.along) } else { tile }];
            let distances = window.distances(metric);
            stages.push(Placing { tiles, line, line_number, done, region: before, window, distances });
            blank = tiles[1];
        }
    }
    (stages, region)
}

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

    /// The same in the multi-tile metric, given the axis of the next slide.
    #[inline(always)]
    pub fn slides_left(&self, places: [Spot; 2], blank: Spot, is_next_vertical: bool) -> f32 {
        let (first, second, blank) = (self.point(places[0]), self.point(places[1]), self.point(blank));
        let (window, is_next_along) = (self.window, is_next_vertical != self.line.inward.is_vertical());
        let stray = if Window::is_inside(first) { second } else { first };
        let slides = if Window::is_inside(stray) {
            // The rim of the window stands for every cell beyond it.
            let index = window.index(window.nearest_to(blank), first, second);
            self.distances[2 * index + usize::from(is_next_along)].into()
        } else {
            // A step takes four slides in a straight line, and three on a diagonal.
            let haul = |(along, inward): Point| 4 * along.abs().max(inward) + 2 * along.abs().min(inward);
            slides_to_front(stray, blank, is_next_along)
                + haul(first)
                + if window.is_for_pair() { haul(second) } else { 0 }
        };
        slides as f32 + SLIDES_PER_CELL * distance(stray, blank) as f32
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

/// The same in slides, up to the one that moves the tile.
#[inline(always)]
fn slides_to_front(tile: Point, blank: Point, is_next_along: bool) -> i32 {
    let by_axis = |tile: Point, blank: Point, is_next_on_axis: bool| {
        let (is_in_line, is_in_front) = (blank.1 == tile.1, (blank.0 - tile.0) * tile.0 < 0);
        let slides = match (is_next_on_axis, is_in_line, is_in_front) {
            (true, true, true) => 0,
            (false, false, true) => 1,
            (true, false, _) => 2,
            (false, ..) => 3,
            (true, true, false) => 4,
        };
        if tile.0 == 0 { i32::MAX } else { slides + i32::from(tile.0.abs() <= tile.1.abs()) }
    };
    by_axis(tile, blank, is_next_along).min(by_axis((tile.1, tile.0), (blank.1, blank.0), !is_next_along))
}
