//! The last two tiles of a line, which can only go in together.

use std::sync::LazyLock;

use super::{Line, Region, Spot, WorkingBoard};

/// The window is two cells along the line and three deep. Its cells are numbered `2 * depth + along`.
const CELLS: usize = 6;

/// Where the blank, the line's last tile but one, and its last tile are in the window.
type Places = [usize; 3];

fn index([blank, first, second]: Places) -> usize {
    (blank * CELLS + first) * CELLS + second
}

/// For each state, the cell that the blank takes next on a shortest way to put both tiles in.
static NEXT_CELL: LazyLock<[Option<u8>; CELLS.pow(3)]> = LazyLock::new(|| {
    let mut next_cell = [None; CELLS.pow(3)];
    let mut queue: std::collections::VecDeque<Places> = (2..CELLS).map(|blank| [blank, 0, 1]).collect();
    while let Some(state @ [blank, ..]) = queue.pop_front() {
        for cell in [blank ^ 1, blank + 2, blank.wrapping_sub(2)].into_iter().filter(|&cell| cell < CELLS) {
            let [_, first, second] = state.map(|at| if at == cell { blank } else { at });
            let earlier = [cell, first, second];
            if (first, second) != (0, 1) && next_cell[index(earlier)].is_none() {
                next_cell[index(earlier)] = Some(blank as u8);
                queue.push_back(earlier);
            }
        }
    }
    next_cell
});

impl WorkingBoard {
    /// Brings `tiles` to `first` and the cell after it, which ends `line`.
    pub(super) fn place_last_two(&mut self, line: Line, first: Spot, tiles: [Spot; 2]) {
        let second = first.step(line.along);
        if tiles.map(|tile| self.place_of(tile)) == [first, second] {
            return;
        }
        let mut cells = [first, second, first, second, first, second];
        for cell in 2..CELLS {
            cells[cell] = cells[cell - 2].step(line.inward);
        }
        let window = Region::between(first, cells[CELLS - 1]);

        if !self.enter(window, tiles) {
            self.escort(tiles[0], second);
            self.set_open(second, false);
            while !self.enter(window, tiles) {
                self.push(tiles[1], second.step(line.inward));
            }
            self.set_open(second, true);
        }
        loop {
            let places = [self.blank(), self.place_of(tiles[0]), self.place_of(tiles[1])];
            let state = places.map(|place| cells.iter().take_while(|&&cell| cell != place).count());
            let Some(cell) = NEXT_CELL[index(state)] else { return };
            self.step_toward(cells[usize::from(cell)]);
        }
    }

    /// Takes the blank into `window`, if both tiles are there and neither is in its way.
    fn enter(&mut self, window: Region, tiles: [Spot; 2]) -> bool {
        let door = window.nearest_to(self.blank());
        let ready = tiles.map(|tile| self.place_of(tile)).iter().all(|&at| window.contains(at) && at != door);
        while ready && self.blank() != door {
            self.step_toward(door);
        }
        ready
    }
}
