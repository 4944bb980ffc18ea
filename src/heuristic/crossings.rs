//! How often the blank must cross each line between two rows or two columns. It needs no table, and serves any
//! size, either metric, twins and free cells.
//!
//! If one side of a line has too few tiles of a colour, so many must come over, whichever of the twins they are. Each
//! takes the blank the other way, and the blank's crossings alternate. For distinct tiles the sum is at least the
//! Manhattan distance. A slide crosses each line at most once, and slides alternate between rows and columns.
//!
//! The blank must also come to every cell that lacks its tile. So it crosses each line that has such a cell beyond it,
//! even if no tile must.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Cells, Halfwords, Heuristic};
use crate::puzzle::{Colouring, Direction, Form, Instance, Metric};

pub(super) struct Crossings<const MULTI_TILE: bool> {
    colouring: Arc<Colouring>,
    spare: Vec<u16>,
    /// The row and the column of each cell.
    coordinates: Vec<[u8; 2]>,
    /// By axis, the first and the last row or column in which the blank may end.
    blank_homes: [(u8, u8); 2],
}

#[derive(Clone)]
pub(super) struct Node {
    /// The colour in each cell.
    cells: Halfwords,
    /// For the lines between rows, and then those between columns.
    traffic: SmallVec<[Traffic; 8]>,
    /// The cells that lack the colour which they want.
    wrong: u16,
    blank: u16,
    /// What is left of a bound that was worked out for the start alone.
    inherited: u32,
    estimate: u32,
}

/// How many tiles must cross a line: back toward the first row or column, and forward.
#[derive(Clone, Copy, Default)]
struct Traffic([i16; 2]);

impl Traffic {
    /// For a colour that has `surplus` more tiles before the line than cells there want, and `spare` for free cells.
    fn of(surplus: i16, spare: u16) -> Self {
        Self([(-surplus).max(0), (surplus - spare as i16).max(0)])
    }

    /// Takes account of a change in one colour's surplus.
    fn change(&mut self, before: i16, after: i16, spare: u16) {
        let (Self(old), Self(new)) = (Self::of(before, spare), Self::of(after, spare));
        self.0 = [0, 1].map(|way| self.0[way] + new[way] - old[way]);
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    from: u16,
    line: u8,
    traffic: Traffic,
    wrong: u16,
    estimate: u32,
}

impl<const MULTI_TILE: bool> Crossings<MULTI_TILE> {
    pub fn new(colouring: &Arc<Colouring>) -> Self {
        let shape = colouring.shape();
        let coordinates: Vec<_> = (0..shape.cells())
            .map(|cell| <[usize; 2]>::from(shape.row_and_column(cell)).map(|it| it as u8))
            .collect();
        let blank_homes = [0, 1].map(|axis| {
            let places = colouring.blank_homes().map(|cell| coordinates[cell][axis]);
            places.fold((u8::MAX, 0), |(first, last), place| (first.min(place), last.max(place)))
        });
        Self { colouring: Arc::clone(colouring), spare: colouring.spare(), coordinates, blank_homes }
    }

    /// The numbers of the lines of an axis.
    fn lines(&self, axis: usize) -> std::ops::Range<usize> {
        let (width, height) = (self.colouring.shape().width(), self.colouring.shape().height());
        if axis == 0 { 0..height - 1 } else { height - 1..height + width - 2 }
    }

    fn is_wrong(&self, cell: usize, colour: usize) -> u16 {
        self.colouring.wanted()[cell]
            .is_some_and(|wanted| wanted != 0 && usize::from(wanted) != colour)
            .into()
    }

    /// `traffic`, with a tile toward the blank's side over each line that it must cross to reach a wrong cell.
    fn with_journey(&self, traffic: &[Traffic], colours: &[u16], blank: usize) -> Vec<Traffic> {
        let mut traffic = traffic.to_vec();
        let mut span = self.coordinates[blank].map(|place| (place, place));
        for cell in (0..colours.len()).filter(|&cell| self.is_wrong(cell, colours[cell].into()) > 0) {
            for ((first, last), place) in span.iter_mut().zip(self.coordinates[cell]) {
                (*first, *last) = (place.min(*first), place.max(*last));
            }
        }
        for (axis, (first, last)) in span.into_iter().enumerate() {
            for before in first..last {
                let Traffic(tiles) = &mut traffic[self.lines(axis).start + usize::from(before)];
                let way = usize::from(before < self.coordinates[blank][axis]);
                tiles[way] = tiles[way].max(1);
            }
        }
        traffic
    }

    fn bound(&self, traffic: impl Fn(usize) -> Traffic, blank: usize, wrong: u16) -> u32 {
        // By axis: the crossings of all lines, and the most that one line has in each direction.
        let [(vertical, down, up), (horizontal, right, left)] = [0, 1].map(|axis| {
            let (place, (first_home, last_home)) = (self.coordinates[blank][axis], self.blank_homes[axis]);
            self.lines(axis).zip(0..).fold((0, 0, 0), |(all, most_forward, most_back), (line, before)| {
                // How many more times the blank goes forward than back, at least and at most.
                let [least, most] =
                    [first_home, last_home].map(|home| i16::from(home > before) - i16::from(place > before));
                let Traffic([tiles_back, tiles_forward]) = traffic(line);
                let (forward, back) =
                    (tiles_back.max(tiles_forward + least), tiles_forward.max(tiles_back - most));
                (all + (forward + back) as u32, most_forward.max(forward), most_back.max(back))
            })
        });
        if !MULTI_TILE {
            return (vertical + horizontal).max(wrong.into());
        }
        let (vertical, horizontal, shape) =
            ((down + up) as u32, (right + left) as u32, self.colouring.shape());
        let longest_slide = shape.width().max(shape.height()) as u32 - 1;
        (vertical + horizontal)
            .max((2 * vertical.max(horizontal)).saturating_sub(1))
            .max(u32::from(wrong).div_ceil(longest_slide))
    }
}

impl<const MULTI_TILE: bool> Heuristic for Crossings<MULTI_TILE> {
    type Cells = Halfwords;
    type Node = Node;
    type Probe = Probe;

    const METRIC: Metric = super::metric_of(MULTI_TILE);
    const BATCH: usize = 4;

    fn root(&self, instance: &Instance) -> Node {
        let (colours, shape, mut traffic) = (instance.colours(), instance.shape(), SmallVec::new());
        for (axis, (length, along, across)) in
            [(shape.width(), 1, shape.width()), (shape.height(), shape.width(), 1)].into_iter().enumerate()
        {
            let (mut surplus, mut sum) = (vec![0; self.spare.len()], Traffic::default());
            for before in 0..self.lines(axis).len() {
                for cell in (0..length).map(|place| before * across + place * along) {
                    for (colour, change) in
                        [(colours[cell], 1), (self.colouring.wanted()[cell].unwrap_or(0), -1)]
                    {
                        let colour = usize::from(colour);
                        if colour != 0 {
                            sum.change(surplus[colour], surplus[colour] + change, self.spare[colour]);
                            surplus[colour] += change;
                        }
                    }
                }
                traffic.push(sum);
            }
        }
        let wrong =
            colours.iter().enumerate().map(|(cell, &colour)| self.is_wrong(cell, colour.into())).sum();
        let travel = match &instance.form {
            Form::Pattern(pattern) if !MULTI_TILE => super::least_travel(pattern) as u32,
            _ => 0,
        };
        let journey = self.with_journey(&traffic, &colours, instance.blank());
        let estimate = self.bound(|line| journey[line], instance.blank(), wrong).max(travel);
        Node {
            cells: Cells::new(&colours),
            traffic,
            wrong,
            blank: instance.blank() as u16,
            inherited: estimate,
            estimate,
        }
    }

    fn cells(node: &Node) -> &Halfwords {
        &node.cells
    }

    fn blank(node: &Node) -> usize {
        node.blank.into()
    }

    fn estimate(node: &Node) -> u32 {
        node.estimate
    }

    fn probe(&self, node: &Node, direction: Direction, _part: usize, probe: &mut Probe) {
        let (to, axis) = (usize::from(node.blank), usize::from(!direction.is_vertical()));
        let from = self.colouring.shape().step(to, direction);
        let (colour, before) = (node.cells[from], self.coordinates[from.min(to)][axis]);
        let cells = node.cells.iter().zip(self.colouring.wanted()).zip(&self.coordinates);
        let surplus: i16 = cells
            .map(|((&held, &wanted), place)| {
                i16::from(place[axis] <= before)
                    * (i16::from(held == colour) - i16::from(wanted == Some(colour)))
            })
            .sum();
        let (line, colour) = (self.lines(axis).start + usize::from(before), usize::from(colour));
        let mut traffic = node.traffic[line];
        traffic.change(surplus, if to < from { surplus + 1 } else { surplus - 1 }, self.spare[colour]);
        let wrong = node.wrong + self.is_wrong(to, colour) + self.is_wrong(from, 0)
            - self.is_wrong(to, 0)
            - self.is_wrong(from, colour);
        let bound =
            self.bound(|other| if other == line { traffic } else { node.traffic[other] }, from, wrong);
        let estimate = bound.max(node.inherited.saturating_sub(1));
        *probe = Probe { from: from as u16, line: line as u8, traffic, wrong, estimate };
    }

    fn resolve(&self, probe: &mut Probe) -> u32 {
        probe.estimate
    }

    fn apply(&self, node: &mut Node, _: Direction, [probe, _]: [&Probe; 2]) -> u32 {
        Cells::swap(&mut node.cells, node.blank.into(), probe.from.into());
        node.traffic[usize::from(probe.line)] = probe.traffic;
        (node.wrong, node.blank, node.estimate) = (probe.wrong, probe.from, probe.estimate);
        node.inherited = node.inherited.saturating_sub(1);
        probe.estimate
    }
}
