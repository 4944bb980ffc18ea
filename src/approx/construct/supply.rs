//! Which open tiles can fill which open cells of a pattern.

use super::{Region, Spot, WorkingBoard};
use crate::approx::flow::Field;
use crate::puzzle::{PatternProblem, Problem};

/// Cells nearer than this are always searched for a tile.
const NEAR: usize = 3;

/// What is left of one colour.
#[derive(Clone, Default)]
struct Stock {
    /// Its open tiles, and some that have since been placed.
    tiles: Vec<Spot>,
    /// The open cells that want it, and some that have since been filled.
    cells: Vec<Spot>,
    open_tiles: usize,
    open_cells: usize,
    /// How far the last tile was fetched. The next is seldom much nearer.
    fetched_from: usize,
}

pub(in crate::approx) struct Supply {
    /// By tile.
    colours: Box<Field<u16>>,
    /// By cell.
    wanted: Box<Field<Option<u16>>>,
    /// By colour. That of the blank is empty.
    stocks: Vec<Stock>,
    /// How many open cells want a tile.
    demand: usize,
}

impl Supply {
    /// The tiles are named as in `numbering`.
    pub(super) fn new(pattern: &PatternProblem, numbering: &Problem) -> Self {
        let spot = |cell| Spot::of_cell(pattern.shape(), cell);
        let stocks = vec![Stock::default(); pattern.colouring().counts().len()];
        let mut supply = Self { colours: Field::new(), wanted: Field::new(), stocks, demand: 0 };
        for (&colour, &home) in pattern.colours().iter().zip(numbering.homes()).filter(|(it, _)| **it != 0) {
            let (tile, stock) = (spot(home.into()), &mut supply.stocks[usize::from(colour)]);
            supply.colours[tile] = colour;
            stock.tiles.push(tile);
            stock.open_tiles += 1;
        }
        for (cell, &wanted) in pattern.colouring().wanted().iter().enumerate() {
            supply.wanted[spot(cell)] = wanted;
            if let Some(colour @ 1..) = wanted {
                let stock = &mut supply.stocks[usize::from(colour)];
                stock.cells.push(spot(cell));
                stock.open_cells += 1;
                supply.demand += 1;
            }
        }
        supply
    }

    #[inline]
    pub fn colour(&self, tile: Spot) -> u16 {
        self.colours[tile]
    }

    #[inline]
    pub fn wanted(&self, cell: Spot) -> Option<u16> {
        self.wanted[cell]
    }

    pub fn wants_tile(&self, cell: Spot) -> bool {
        matches!(self.wanted[cell], Some(1..))
    }

    pub(super) fn is_all_placed(&self) -> bool {
        self.demand == 0
    }

    /// Whether `cell` wants something other than what it holds.
    #[inline]
    pub fn is_wrong(&self, grid: &WorkingBoard, cell: Spot) -> bool {
        let colour = if cell == grid.blank() { 0 } else { self.colours[grid.tile_at(cell)] };
        self.wanted[cell].is_some_and(|wanted| wanted != colour)
    }

    /// Whether the open cells can do without `tile`.
    pub(super) fn is_spare(&self, tile: Spot) -> bool {
        let stock = &self.stocks[usize::from(self.colours[tile])];
        stock.open_tiles > stock.open_cells
    }

    /// An open cell that wants the colour of `tile`.
    pub(super) fn cell_for(&mut self, grid: &WorkingBoard, tile: Spot) -> Option<Spot> {
        let cells = &mut self.stocks[usize::from(self.colours[tile])].cells;
        while cells.pop_if(|cell| !grid.is_open(*cell)).is_some() {}
        cells.last().copied()
    }

    /// Whether more than one tile could fill `cell`.
    pub(super) fn has_choice(&self, cell: Spot, open_tiles: usize) -> bool {
        match self.wanted[cell] {
            Some(colour) => self.stocks[usize::from(colour)].open_tiles > 1,
            None if open_tiles > self.demand + 1 => true,
            None => self.stocks.iter().any(|stock| stock.open_tiles > stock.open_cells.max(1)),
        }
    }

    /// Books `tile` for `cell`.
    pub(super) fn take(&mut self, grid: &WorkingBoard, tile: Spot, cell: Spot) {
        let (filled, stock) = (self.wants_tile(cell), &mut self.stocks[usize::from(self.colours[tile])]);
        stock.open_tiles -= 1;
        stock.fetched_from = grid.place_of(tile).distance(cell);
        stock.open_cells -= usize::from(filled);
        self.demand -= usize::from(filled);
        if 8 * stock.tiles.len() > 9 * stock.open_tiles {
            stock.tiles.retain(|&tile| grid.is_open(grid.place_of(tile)));
        }
    }

    /// A tile that can fill `cell` at about the least cost, of those in open cells that are allowed. `bounds` holds them all.
    pub fn nearest(
        &self,
        grid: &WorkingBoard,
        cell: Spot,
        bounds: Region,
        is_allowed: impl Fn(Spot) -> bool,
    ) -> Option<Spot> {
        let wanted = self.wanted[cell];
        let stock = wanted.map(|colour| &self.stocks[usize::from(colour)]);
        let fits = |tile: Spot| wanted.map_or_else(|| self.is_spare(tile), |it| it == self.colours[tile]);
        let mut best = (usize::MAX, None);
        let offer = |best: &mut (usize, Option<Spot>), place: Spot| {
            let cost = hauling_cost(place, cell) + place.distance(grid.blank());
            if cost < best.0 && grid.is_open(place) && place != grid.blank() && is_allowed(place) {
                *best = (cost, Some(grid.tile_at(place)));
            }
        };
        // Looking around is quicker until it has seen about as many cells as the colour has tiles.
        let reach = stock.map_or(2 * Spot::STRIDE, |stock| stock.open_tiles.isqrt() / 2);
        let skipped = stock.map_or(0, |stock| stock.fetched_from.saturating_sub(2 * NEAR));
        for distance in (0..=reach).map(|it| if it < NEAR { it } else { it + skipped }) {
            ring(cell, distance, bounds)
                .filter(|&it| fits(grid.tile_at(it)))
                .for_each(|it| offer(&mut best, it));
            if best.1.is_some() {
                return best.1;
            }
        }
        stock?.tiles.iter().for_each(|&tile| offer(&mut best, grid.place_of(tile)));
        best.1
    }
}

/// About how many moves bring a tile to `cell`. A step takes five in a straight line, and three on a diagonal.
#[inline]
pub(in crate::approx) fn hauling_cost(place: Spot, cell: Spot) -> usize {
    let (rows, columns) = (place.row().abs_diff(cell.row()), place.column().abs_diff(cell.column()));
    5 * rows.max(columns) + rows.min(columns)
}

/// The cells of `bounds` that are `distance` from `centre`.
fn ring(centre: Spot, distance: usize, bounds: Region) -> impl Iterator<Item = Spot> {
    let rows =
        centre.row().saturating_sub(distance).max(bounds.top)..=bounds.bottom.min(centre.row() + distance);
    rows.flat_map(move |row| {
        let aside = distance - row.abs_diff(centre.row());
        let columns = [centre.column().wrapping_sub(aside), centre.column() + aside].into_iter();
        columns.filter(move |it| (bounds.left..=bounds.right).contains(it)).map(move |it| Spot::new(row, it))
    })
}
