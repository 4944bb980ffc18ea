//! The normal form of a target that many numberings of the tiles match.

use super::{Board, Layout, Shape, Symmetry, Target, Tiles};

/// All that a search needs to know of such a target, and so the identity of its tables.
///
/// Tiles that can stand in for each other have one colour. Colours count from 1 in the order in which the target
/// first shows them, and the tiles that it does not show have the last. The blank has colour 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Colouring {
    shape: Shape,
    /// By cell. `None` if it is free.
    wanted: Box<[Option<u16>]>,
    /// By colour, how many the board has. Those that no cell wants end in free cells.
    counts: Box<[u16]>,
}

impl Colouring {
    /// The colouring of `target` once it is turned, and the colours of the cells of `start`, which has its tiles.
    pub(super) fn of(target: &Target, start: &Board, symmetry: Symmetry) -> (Self, Tiles) {
        let (shape, back) = (symmetry.shape(target.shape()), symmetry.inverse());
        let cells = || (0..shape.cells()).map(move |cell| back.cell(shape, cell));
        let (mut colour_of, mut unshown) = (vec![None; shape.cells()], 1);
        colour_of[0] = Some(0);
        let mut name = |tile: u16| {
            *colour_of[usize::from(tile)].get_or_insert_with(|| {
                unshown += 1;
                unshown - 1
            })
        };
        let wanted = cells().map(|cell| (!target.is_free(cell)).then(|| name(target.board().tiles()[cell])));
        let wanted = wanted.collect();
        let colours: Tiles =
            cells().map(|cell| colour_of[usize::from(start.tiles()[cell])].unwrap_or(unshown)).collect();
        let mut counts = vec![0; usize::from(unshown) + usize::from(colours.contains(&unshown))];
        colours.iter().for_each(|&colour| counts[usize::from(colour)] += 1);
        (Self { shape, wanted, counts: counts.into() }, colours)
    }

    /// The one board of distinct tiles that `layout` stands for.
    pub fn of_layout(layout: Layout) -> Self {
        let cells = layout.shape.cells();
        let wanted = (0..cells).map(|home| Some(layout.colour(home))).collect();
        Self { shape: layout.shape, wanted, counts: vec![1; cells].into() }
    }

    /// The target in which each colour has become `merged[colour]`. Those must count from 0, which is the blank alone.
    pub fn merged(&self, merged: &[u16]) -> Self {
        let mut counts = vec![0; merged.iter().max().map_or(0, |&last| usize::from(last) + 1)];
        merged.iter().zip(&self.counts).for_each(|(&colour, count)| counts[usize::from(colour)] += count);
        let wanted =
            self.wanted.iter().map(|wanted| wanted.map(|colour| merged[usize::from(colour)])).collect();
        Self { shape: self.shape, wanted, counts: counts.into() }
    }

    /// If this target, turned by `symmetry`, is itself with other names for its colours: the new name of each.
    pub fn renaming(&self, symmetry: Symmetry) -> Option<Vec<u16>> {
        let mut names = vec![None; self.counts.len()];
        names[0] = Some(0);
        for (cell, &wanted) in self.wanted.iter().enumerate() {
            match (wanted, self.wanted[symmetry.cell(self.shape, cell)]) {
                (None, None) => {}
                (Some(old), Some(new)) if *names[usize::from(old)].get_or_insert(new) == new => {}
                _ => return None,
            }
        }
        let names: Vec<u16> =
            names.into_iter().zip(0..).map(|(name, unshown)| name.unwrap_or(unshown)).collect();
        let keeps_counts =
            names.iter().zip(&self.counts).all(|(&name, &count)| self.counts[usize::from(name)] == count);
        keeps_counts.then_some(names)
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// For each cell, the colour that must end there, if any.
    pub fn wanted(&self) -> &[Option<u16>] {
        &self.wanted
    }

    /// For each colour, how many cells of a board have it.
    pub fn counts(&self) -> &[u16] {
        &self.counts
    }

    /// For each colour, how many end in free cells.
    pub fn spare(&self) -> Vec<u16> {
        let mut spare = self.counts.to_vec();
        self.wanted.iter().flatten().for_each(|&colour| spare[usize::from(colour)] -= 1);
        spare
    }

    /// The cell in which the blank must end, unless any free one will do.
    pub fn blank_home(&self) -> Option<usize> {
        self.wanted.iter().position(|&wanted| wanted == Some(0))
    }

    /// The cells in which the blank may end.
    pub fn blank_homes(&self) -> impl Iterator<Item = usize> {
        let wanted = self.blank_home().map(|_| 0);
        (0..self.wanted.len()).filter(move |&cell| self.wanted[cell] == wanted)
    }

    /// Whether a board whose cells have these colours matches.
    pub fn is_met_by(&self, colour_at: impl Fn(usize) -> usize) -> bool {
        let mut cells = self.wanted.iter().enumerate();
        cells.all(|(cell, wanted)| wanted.is_none_or(|wanted| usize::from(wanted) == colour_at(cell)))
    }

    /// How many different boards its colours make. It is infinite past what a float holds.
    pub fn boards(&self) -> f64 {
        let copies = self.counts.iter().flat_map(|&count| 1..=count);
        copies
            .zip(1..)
            .fold(1.0, |boards, (copy, placed)| (boards * f64::from(placed) / f64::from(copy)).round())
    }
}
