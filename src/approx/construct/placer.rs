//! Construction for a pattern: each wanted cell gets the nearest tile of its colour, and free cells keep what they have.

use super::sides;
use super::supply::Supply;
use super::{Line, Region, Spot, WorkingBoard, construct};
use crate::puzzle::{Direction, PatternProblem, Problem};

/// A solution, in time about proportional to its length. On a single row or column and on 2x2 it is the shortest.
pub(in crate::approx) fn construct_pattern(pattern: &PatternProblem) -> Vec<Direction> {
    let numbering = pattern.numbering();
    if pattern.shape().is_line() || pattern.shape().cells() == 4 {
        return construct(&numbering);
    }
    // All that follows the last choice is forced. So another tile there changes the parity, or leaves one later choice.
    let mut contrary_at = Vec::new();
    for _ in 0..3 {
        let mut placer = Placer { contrary_at, ..Placer::new(pattern, &numbering) };
        while placer.advance() {}
        if placer.is_met() {
            return placer.grid.into_moves();
        }
        contrary_at = placer.contrary_at;
        contrary_at.extend(placer.last_choice);
    }
    debug_assert!(false, "no choice had the right parity: {pattern:?}");
    construct(&numbering)
}

/// A board whose cells are filled and closed in turn. Between steps, anyone may move the tiles in its open cells.
pub(in crate::approx) struct Placer {
    pub grid: WorkingBoard,
    pub supply: Supply,
    /// The lines in their order, each with what it leaves.
    plan: Vec<(Line, Region)>,
    /// The line in hand, and how many of its cells are closed.
    next: (usize, usize),
    /// Holds every open cell.
    bounds: Region,
    open_tiles: usize,
    /// The cells that are not free. Those from `witness` on are looked at first.
    shown: Vec<Spot>,
    witness: usize,
    /// The last cell that had a choice of tiles.
    last_choice: Option<Spot>,
    /// The cells that are not to have their nearest tiles.
    contrary_at: Vec<Spot>,
}

impl Placer {
    /// For a board that is larger than 2x2 and no single line. The tiles are named as in `numbering`.
    pub fn new(pattern: &PatternProblem, numbering: &Problem) -> Self {
        let (bounds, supply) = (Region::whole(pattern.shape()), Supply::new(pattern, numbering));
        let keep = Spot::of_cell(pattern.shape(), cell_to_keep(pattern, numbering));
        let grid = WorkingBoard::new(numbering);
        Self {
            plan: sides::plan(bounds, keep, grid.blank(), |cell| supply.wants_tile(cell)),
            grid,
            next: (0, 0),
            bounds,
            open_tiles: bounds.cells() - 1,
            shown: bounds.spots().filter(|&cell| supply.wanted(cell).is_some()).collect(),
            witness: 0,
            supply,
            last_choice: None,
            contrary_at: Vec::new(),
        }
    }

    /// A rectangle that holds every open cell.
    pub fn bounds(&self) -> Region {
        self.bounds
    }

    /// The cells in the order in which they are closed, in the groups that are closed together.
    pub fn order(&self) -> Vec<Vec<Spot>> {
        let mut groups = Vec::new();
        for (line, _) in &self.plan {
            groups.extend(line.spots().take(line.length - 2).map(|cell| vec![cell]));
            groups.push(line.spots().skip(line.length - 2).collect());
        }
        groups.extend(self.plan.last().map(|(_, square)| square.spots().collect()));
        groups
    }

    pub fn is_met(&mut self) -> bool {
        let mut order = (self.witness..self.shown.len()).chain(0..self.witness);
        let wrong = order.find(|&index| self.supply.is_wrong(&self.grid, self.shown[index]));
        self.witness = wrong.unwrap_or(0);
        wrong.is_none()
    }

    /// Closes cells until that has taken some moves. Says whether there is more to do. At the end the pattern is met,
    /// unless the choices have left the wrong parity.
    pub fn advance(&mut self) -> bool {
        let trace = |grid: &WorkingBoard| (grid.blank(), grid.moves().len());
        let before = trace(&self.grid);
        if self.is_met() {
            return false;
        }
        while trace(&self.grid) == before {
            let (number, done) = self.next;
            if done == 0 && self.supply.is_all_placed() {
                self.take_blank_home();
                return false;
            }
            let Some(&(line, rest)) = self.plan.get(number) else {
                let (square, supply) = (self.bounds, &self.supply);
                self.grid
                    .turn_last_square(square, |grid| !square.spots().any(|it| supply.is_wrong(grid, it)));
                return false;
            };
            let Some(placed) = self.place_next(line, done, rest) else { return false };
            self.next.1 += placed;
            if self.next.1 == line.length {
                (self.next, self.bounds) = ((number + 1, 0), rest);
            }
        }
        !self.is_met()
    }

    fn take_blank_home(&mut self) {
        let home = self.grid.blank_home();
        while self.supply.wanted(home).is_some() && self.grid.blank() != home {
            self.grid.step_toward(home);
        }
    }

    /// Fills and closes the cell that follows the first `done` of `line`, or both if two are left. Returns how many.
    fn place_next(&mut self, line: Line, done: usize, rest: Region) -> Option<usize> {
        let cell = line.spots().nth(done)?;
        self.evict(cell, rest);
        let is_last_pair = done + 2 == line.length;
        if is_last_pair {
            let last = cell.step(line.along);
            self.evict(last, rest);
            let first_tile = self.choose(cell, None)?;
            let tiles = [first_tile, self.choose(last, Some(first_tile))?];
            self.grid.place_last_two(line, cell, tiles);
            self.grid.set_open(last, false);
        } else {
            let tile = self.choose(cell, None)?;
            self.grid.escort(tile, cell);
        }
        self.grid.set_open(cell, false);
        Some(1 + usize::from(is_last_pair))
    }

    /// If `cell` is free and its tile is needed, takes that all the way. Else each later line would push it a step.
    fn evict(&mut self, cell: Spot, rest: Region) {
        let tile = self.grid.tile_at(cell);
        if self.supply.wanted(cell).is_none()
            && cell != self.grid.blank()
            && !self.supply.is_spare(tile)
            && let Some(home) = self.supply.cell_for(&self.grid, tile)
        {
            self.grid.escort(tile, rest.nearest_to(home));
        }
    }

    /// Books a tile for `cell`, other than one that is `booked` but not yet closed in.
    fn choose(&mut self, cell: Spot, booked: Option<Spot>) -> Option<Spot> {
        let Self { grid, supply, bounds, .. } = &*self;
        let nearest = |barred: Option<Spot>| {
            let is_allowed = |place| ![booked, barred].contains(&Some(grid.tile_at(place)));
            supply.nearest(grid, cell, *bounds, is_allowed)
        };
        let tile = nearest(if self.contrary_at.contains(&cell) { nearest(None) } else { None })?;
        if self.supply.has_choice(cell, self.open_tiles) {
            self.last_choice = Some(cell);
        }
        self.supply.take(&self.grid, tile, cell);
        self.open_tiles -= 1;
        Some(tile)
    }
}

/// A cell in which the blank may end, as far from the wanted cells as can be, so that it holds none of them up.
fn cell_to_keep(pattern: &PatternProblem, numbering: &Problem) -> usize {
    let (shape, colouring) = (pattern.shape(), pattern.colouring());
    // With two homes or fewer, the parity may rule one out.
    let has_choice = colouring.blank_homes().nth(2).is_some();
    let nearest =
        has_choice.then(|| shape.nearest_sources(|cell| colouring.wanted()[cell].is_some())).flatten();
    let farthest =
        nearest.and_then(|it| (0..it.len()).max_by_key(|&cell| shape.distance(cell, it[cell].into())));
    farthest.unwrap_or(numbering.layout().blank_home)
}
