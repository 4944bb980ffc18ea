//! The greatest of a few distances in coarser puzzles, from [projection tables](crate::table::Projection).
//!
//! Views come in pairs, mostly a table and its transpose. A step is sideways in one of the two, and so stays in its
//! parent's cache line there. Those views are looked up first, and the others only for the steps that survive.

use std::marker::PhantomData;
use std::sync::Arc;

use super::{Cells, Heuristic};
use crate::puzzle::{Colouring, Direction, Instance, Metric, Shape, Symmetry};
use crate::sys::prefetch;
use crate::table::{
    MAX_PROJECTIONS, OnDemandTables, Prefix, Projection, Pruning, Ranking, TableSet, Tier, symmetric_views,
};

pub(crate) enum Source {
    Stored(Arc<TableSet>),
    OnDemand(Box<OnDemandTables>),
}

/// The tables of one goal, and the ways to look a board up in them.
pub(crate) struct Views {
    pub(super) source: Source,
    pub(super) colouring: Arc<Colouring>,
    pub(super) metric: Metric,
    pub(super) tier: Tier,
    pub(super) is_exact: bool,
    pairs: Vec<[View; 2]>,
    /// How many cells each step has in a view's `passed`.
    passed: usize,
    /// By direction, the view of each pair to look up first.
    first_view: [usize; 4],
}

/// A table, read with the board turned by a symmetry of the goal.
#[derive(Clone)]
struct View {
    ranking: Arc<Ranking>,
    first_byte: usize,
    symmetry: Symmetry,
    /// By the colour on the board.
    tiles: Vec<Tile>,
    /// By the blank's cell and its direction.
    steps: Vec<[TurnedStep; 4]>,
    /// For each step up or down the turned board, the cells that its tile passes in reading order there. They are
    /// padded with the blank's, which changes no rank.
    passed: Vec<u16>,
}

/// A colour as a table's ranking sees it.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Tile {
    colour: u32,
    row: u32,
    weight: Prefix,
}

/// All that a step of the blank does on the turned board, whatever the tiles.
#[derive(Clone, Copy, Default)]
struct TurnedStep {
    /// Its first place in the view's `passed`. A sideways step passes nothing.
    passed: Option<u32>,
    /// The cell of the tile that slides, on the board itself and on the turned one.
    from: u16,
    turned_from: u16,
    /// All ones if the tile goes forward in reading order, and otherwise 0.
    forward: i32,
}

/// As many cells as a tile passes on 4x4. Reading a fixed number needs no loop.
const USUALLY_PASSED: usize = 3;

impl Source {
    #[inline(always)]
    fn parts(&self) -> (&[u8], &[Projection]) {
        match self {
            Self::Stored(tables) => (tables.image(), tables.projections()),
            Self::OnDemand(tables) => (&tables.image, &tables.projections),
        }
    }

    /// The entries of the first table.
    pub fn distances(&self) -> &[u8] {
        let (image, projections) = self.parts();
        &image[projections[0].bytes.clone()]
    }

    pub fn pruning(&self) -> &Pruning {
        match self {
            Self::Stored(tables) => tables.pruning(),
            Self::OnDemand(tables) => &tables.pruning,
        }
    }
}

impl Views {
    pub(super) fn new(source: Source) -> Self {
        let (colouring, metric, tier) = match &source {
            Source::Stored(tables) => {
                let id = tables.header().id;
                (Arc::new(Colouring::of_layout(id.layout())), id.metric(), id.tier())
            }
            Source::OnDemand(tables) => (Arc::clone(&tables.id.colouring), tables.id.metric, tables.id.tier),
        };
        let (image, projections) = source.parts();
        let passed = USUALLY_PASSED.max(colouring.shape().width() - 1);
        let views_of = |projection: &Projection| {
            let views = symmetric_views(&colouring, &projection.merging).into_iter().take(2);
            views
                .map(|(symmetry, merging)| View::new(&colouring, projection, (symmetry, &merging), passed))
                .collect::<Vec<_>>()
        };
        let views: Vec<_> = projections.iter().flat_map(views_of).collect();
        let pairs = views.chunks(2).map(|pair| [pair[0].clone(), pair[pair.len() - 1].clone()]).collect();
        let first_view =
            Direction::ALL.map(|direction| usize::from(views[0].symmetry.direction(direction).is_vertical()));
        Self {
            passed,
            first_view,
            is_exact: projections[0].is_exact(image),
            source,
            colouring,
            metric,
            tier,
            pairs,
        }
    }

    /// Two coarser puzzles may both be solved where the true one is not.
    #[inline(always)]
    fn estimate(&self, distance: u8, cells: &impl Cells) -> u8 {
        if distance > 0 { distance } else { u8::from(!self.is_met_by(cells)) }
    }

    #[cold]
    fn is_met_by(&self, cells: &impl Cells) -> bool {
        self.colouring.is_met_by(|cell| cells.home(cell))
    }
}

impl View {
    fn new(
        colouring: &Colouring,
        projection: &Projection,
        (symmetry, merging): (Symmetry, &[u16]),
        padded: usize,
    ) -> Self {
        let (shape, ranking, mut passed) = (colouring.shape(), Arc::clone(&projection.ranking), Vec::new());
        let tile = |&colour: &u16| Tile {
            colour: colour.into(),
            row: ranking.row(colour.into()),
            weight: ranking.weight(colour.into()),
        };
        let mut step = |blank: usize, direction| {
            let from = shape.neighbour(blank, direction)?;
            let ([turned_from, turned_to], first) =
                ([from, blank].map(|cell| symmetry.cell(shape, cell)), passed.len());
            let between = turned_from.min(turned_to) + 1..turned_from.max(turned_to);
            if !between.is_empty() {
                passed.extend(between.map(|cell| symmetry.inverse().cell(shape, cell) as u16));
                passed.resize(first + padded, blank as u16);
            }
            Some(TurnedStep {
                passed: (passed.len() > first).then_some(first as u32),
                from: from as u16,
                turned_from: turned_from as u16,
                forward: -i32::from(turned_from < turned_to),
            })
        };
        let steps = (0..shape.cells())
            .map(|blank| Direction::ALL.map(|it| step(blank, it).unwrap_or_default()))
            .collect();
        let tiles = merging.iter().map(tile).collect();
        Self { ranking, first_byte: projection.bytes.start, symmetry, tiles, steps, passed }
    }

    #[inline(always)]
    fn address(&self, rank: u32, turned_blank: usize) -> usize {
        self.first_byte + rank as usize * self.steps.len() + turned_blank
    }

    fn place(&self, cells: &impl Cells, shape: Shape) -> Standing {
        let (mut standing, mut prefix) = (Standing::default(), 0);
        for turned in 0..shape.cells() {
            let tile = self.tiles[cells.home(self.symmetry.inverse().cell(shape, turned))];
            standing.rank += self.ranking.offset(prefix, tile.colour as usize);
            standing.prefix = if tile.colour == 0 { prefix } else { standing.prefix };
            prefix += tile.weight;
        }
        standing
    }

    /// The standing after `step`, which has `count` cells in `passed` unless it is sideways.
    #[inline(always)]
    fn after(
        &self,
        Standing { mut rank, prefix }: Standing,
        cells: &impl Cells,
        step: TurnedStep,
        count: usize,
    ) -> Standing {
        let tile = |cell: u16| &self.tiles[cells.home(cell.into())];
        // The tile and those that it passes all stand after the blank, or, if it goes forward, before it.
        let (forward, mut moved) = (step.forward as u32, tile(step.from).weight);
        if let Some(first) = step.passed {
            let passed = &self.passed[first as usize..][..count];
            for &cell in passed {
                moved += tile(cell).weight;
            }
            let (row, mut change, mut before) = (tile(step.from).row, 0i32, prefix - (moved & forward));
            for &cell in passed {
                change = change.wrapping_add(self.ranking.passing(before, row, tile(cell).colour));
                before += tile(cell).weight;
            }
            rank = rank.wrapping_add_signed((change ^ !step.forward).wrapping_sub(!step.forward));
        }
        Standing { rank, prefix: prefix - (moved & forward) + (moved & !forward) }
    }
}

/// For boards that fit `C`, in the multi-tile metric or else the single-tile one.
pub(super) struct Projected<C, const MULTI_TILE: bool>(Arc<Views>, PhantomData<C>);

#[derive(Clone)]
pub(super) struct Node<C> {
    /// The colour in each cell.
    cells: C,
    standings: [[Standing; 2]; MAX_PROJECTIONS],
    blank: u16,
    estimate: u8,
}

/// A board in one view: its rank, and the tiles before its blank.
#[derive(Clone, Copy, Default)]
struct Standing {
    rank: u32,
    prefix: Prefix,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Probe {
    /// By pair.
    standings: [Standing; MAX_PROJECTIONS],
    addresses: [u32; MAX_PROJECTIONS],
    from: u16,
    view: u8,
    distance: u8,
}

impl<C: Cells, const MULTI_TILE: bool> Projected<C, MULTI_TILE> {
    pub fn new(views: &Arc<Views>) -> Self {
        Self(Arc::clone(views), PhantomData)
    }
}

impl<C: Cells, const MULTI_TILE: bool> Heuristic for Projected<C, MULTI_TILE> {
    type Cells = C;
    type Node = Node<C>;
    type Probe = Probe;

    const METRIC: Metric = super::metric_of(MULTI_TILE);
    const BATCH: usize = 16;
    const PARTS: usize = 2;

    fn root(&self, instance: &Instance) -> Node<C> {
        let (views, cells, mut distance) = (&*self.0, C::new(&instance.colours()), 0);
        let (shape, mut standings) = (instance.shape(), [[Standing::default(); 2]; MAX_PROJECTIONS]);
        for (view, standing) in views.pairs.as_flattened().iter().zip(standings.as_flattened_mut()) {
            *standing = view.place(&cells, shape);
            let address = view.address(standing.rank, view.symmetry.cell(shape, instance.blank()));
            distance = distance.max(views.source.parts().0[address]);
        }
        Node { estimate: views.estimate(distance, &cells), cells, standings, blank: instance.blank() as u16 }
    }

    fn cells(node: &Node<C>) -> &C {
        &node.cells
    }

    #[inline(always)]
    fn blank(node: &Node<C>) -> usize {
        node.blank.into()
    }

    #[inline(always)]
    fn estimate(node: &Node<C>) -> u32 {
        node.estimate.into()
    }

    #[inline(always)]
    fn probe(&self, node: &Node<C>, direction: Direction, part: usize, probe: &mut Probe) {
        let (views, side) = (&*self.0, (self.0.first_view[direction.index()] + part) % 2);
        let count = if size_of::<C>() <= 16 { USUALLY_PASSED } else { views.passed };
        probe.view = side as u8;
        for (number, pair) in views.pairs.iter().enumerate().take(MAX_PROJECTIONS) {
            let step = pair[side].steps[usize::from(node.blank)][direction.index()];
            let standing = pair[side].after(node.standings[number][side], &node.cells, step, count);
            let address = pair[side].address(standing.rank, step.turned_from.into());
            prefetch(views.source.parts().0, address);
            (probe.standings[number], probe.from) = (standing, step.from);
            // With one pair, its entry is read twice.
            probe.addresses = [if number == 0 { address as u32 } else { probe.addresses[0] }, address as u32];
        }
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Probe) -> u32 {
        let image = self.0.source.parts().0;
        probe.distance =
            probe.addresses.into_iter().fold(0, |most, address| most.max(image[address as usize]));
        probe.distance.into()
    }

    #[inline(always)]
    fn apply(&self, node: &mut Node<C>, _: Direction, [a, b]: [&Probe; 2]) -> u32 {
        node.cells.swap(node.blank.into(), a.from.into());
        for (number, pair) in node.standings.iter_mut().enumerate() {
            [a, b].into_iter().for_each(|probe| pair[usize::from(probe.view) % 2] = probe.standings[number]);
        }
        node.blank = a.from;
        node.estimate = self.0.estimate(a.distance.max(b.distance), &node.cells);
        node.estimate.into()
    }
}
