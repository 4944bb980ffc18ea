//! The greater of two distances in coarser puzzles, from [projection tables](crate::table::Projection).

use std::sync::Arc;

use super::{Cells, Heuristic};
use crate::puzzle::{Colouring, Direction, Instance, Metric, Symmetry};
use crate::sys::prefetch;
use crate::table::{
    MAX_PROJECTIONS as VIEWS, OnDemandTables, Prefix, Projection, Pruning, Ranking, TableSet, Tier,
    symmetric_views,
};

pub(crate) enum Source {
    Stored(Arc<TableSet>),
    OnDemand(Box<OnDemandTables>),
}

/// The tables of one goal, and two ways to look a board up in them.
pub(crate) struct Views {
    pub(super) source: Source,
    pub(super) colouring: Arc<Colouring>,
    pub(super) metric: Metric,
    pub(super) tier: Tier,
    pub(super) is_exact: bool,
    views: [View; VIEWS],
}

/// A table, read with the board turned by a symmetry of the goal.
struct View {
    projection: usize,
    first_byte: usize,
    symmetry: Symmetry,
    /// By the colour on the board.
    tiles: Vec<Tile>,
    /// By the blank's cell and its direction.
    steps: Vec<[TurnedStep; 4]>,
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
    /// The cell of the tile that slides, on the board itself and on the turned one.
    from: u16,
    turned_from: u16,
    /// The cells that it passes in the turned board's reading order: the first, and how far on each next one is. If
    /// it passes none, these are all the blank's cell, which changes no rank.
    passed: u16,
    stride: i8,
    /// All ones if the tile goes forward in that order, and otherwise 0.
    forward: i8,
}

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
        let views = std::array::from_fn(|view| {
            let projection = view % projections.len();
            let mut ways = symmetric_views(&colouring, &projections[projection].merging);
            let (symmetry, merging) = ways.swap_remove(view / projections.len() % ways.len());
            View::new(&colouring, (projection, &projections[projection]), symmetry, &merging)
        });
        Self { is_exact: projections[0].is_exact(image), source, colouring, metric, tier, views }
    }

    #[inline(always)]
    fn ranking(&self, view: &View) -> &Ranking {
        &self.source.parts().1[view.projection].ranking
    }

    #[inline(always)]
    fn address(&self, view: &View, rank: u32, turned_blank: usize) -> usize {
        view.first_byte + rank as usize * view.steps.len() + turned_blank
    }

    /// Two coarser puzzles may both be solved where the true one is not.
    #[inline(always)]
    fn estimate(&self, distance: u8, cells: &impl Cells) -> u8 {
        if distance > 0 { distance } else { u8::from(!self.colouring.is_met_by(|cell| cells.home(cell))) }
    }
}

impl View {
    fn new(
        colouring: &Colouring,
        (number, projection): (usize, &Projection),
        symmetry: Symmetry,
        merging: &[u16],
    ) -> Self {
        let (shape, ranking) = (colouring.shape(), &projection.ranking);
        let tile = |&colour: &u16| Tile {
            colour: colour.into(),
            row: ranking.row(colour.into()),
            weight: ranking.weight(colour.into()),
        };
        let step = |blank: usize, direction| {
            let from = shape.neighbour(blank, direction)?;
            let [turned_from, turned_to] = [from, blank].map(|cell| symmetry.cell(shape, cell));
            // Reading order wraps round at the end of a row, so only the turned cells lie evenly.
            let (passed, stride) = match turned_from.abs_diff(turned_to) {
                1 => (turned_to, 0),
                _ => (turned_from.min(turned_to) + 1, 1),
            };
            let forward = -i8::from(turned_from < turned_to);
            Some(TurnedStep {
                from: from as u16,
                turned_from: turned_from as u16,
                passed: passed as u16,
                stride,
                forward,
            })
        };
        Self {
            projection: number,
            first_byte: projection.bytes.start,
            symmetry,
            tiles: merging.iter().map(tile).collect(),
            steps: (0..shape.cells())
                .map(|blank| Direction::ALL.map(|it| step(blank, it).unwrap_or_default()))
                .collect(),
        }
    }
}

/// For boards that fit `C`, in the multi-tile metric or else the single-tile one.
pub(super) struct Projected<C, const MULTI_TILE: bool> {
    views: Arc<Views>,
    /// By view, and then by a cell of the turned board, the cell of the board itself.
    cells: [C; VIEWS],
    /// How many cells a tile passes in reading order when it goes up or down.
    passed: usize,
}

#[derive(Clone)]
pub(super) struct Node<C> {
    /// The colour in each cell.
    cells: C,
    standings: [Standing; VIEWS],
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
    standing: Standing,
    address: u32,
    from: u16,
    distance: u8,
}

impl<C: Cells, const MULTI_TILE: bool> Projected<C, MULTI_TILE> {
    pub fn new(views: &Arc<Views>) -> Self {
        let shape = views.colouring.shape();
        let cells = views.views.each_ref().map(|view| {
            let cell = |turned| view.symmetry.inverse().cell(shape, turned) as u16;
            C::new(&(0..shape.cells()).map(cell).collect::<Vec<_>>())
        });
        Self { views: Arc::clone(views), cells, passed: shape.width() - 1 }
    }
}

impl<C: Cells, const MULTI_TILE: bool> Heuristic for Projected<C, MULTI_TILE> {
    type Cells = C;
    type Node = Node<C>;
    type Probe = Probe;

    const METRIC: Metric = super::metric_of(MULTI_TILE);
    const BATCH: usize = 16;
    const PARTS: usize = VIEWS;

    fn root(&self, instance: &Instance) -> Node<C> {
        let (views, cells, mut distance) = (&*self.views, C::new(&instance.colours()), 0);
        let standings = std::array::from_fn(|part| {
            let view = &views.views[part];
            let (mut standing, mut prefix) = (Standing::default(), 0);
            for turned in 0..view.steps.len() {
                let tile = view.tiles[cells.home(self.cells[part].home(turned))];
                standing.rank += views.ranking(view).offset(prefix, tile.colour as usize);
                standing.prefix = if tile.colour == 0 { prefix } else { standing.prefix };
                prefix += tile.weight;
            }
            let blank = view.symmetry.cell(instance.shape(), instance.blank());
            distance = distance.max(views.source.parts().0[views.address(view, standing.rank, blank)]);
            standing
        });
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
        let (views, Standing { rank, prefix }) = (&*self.views, node.standings[part]);
        let view = &views.views[part];
        let (step, ranking) = (view.steps[usize::from(node.blank)][direction.index()], views.ranking(view));
        let tile = view.tiles[node.cells.home(step.from.into())];
        let passed = (0..self.passed).map(|number| {
            let turned = usize::from(step.passed) + number * step.stride as usize;
            view.tiles[node.cells.home(self.cells[part].home(turned))]
        });
        // The tile and those that it passes all stand after the blank, or, if it goes forward, before it.
        let (forward, moved) =
            (i32::from(step.forward), tile.weight + passed.clone().map(|it| it.weight).sum::<Prefix>());
        let first = prefix - (moved & forward as u32);
        let (change, _) = passed.fold((0i32, first), |(change, prefix), other| {
            (change.wrapping_add(ranking.passing(prefix, tile.row, other.colour)), prefix + other.weight)
        });
        let rank = rank.wrapping_add_signed((change ^ !forward).wrapping_sub(!forward));
        let address = views.address(view, rank, step.turned_from.into());
        prefetch(views.source.parts().0, address);
        let standing = Standing { rank, prefix: first + (moved & !forward as u32) };
        *probe = Probe { standing, address: address as u32, from: step.from, distance: 0 };
    }

    #[inline(always)]
    fn resolve(&self, probe: &mut Probe) -> u32 {
        probe.distance = self.views.source.parts().0[probe.address as usize];
        probe.distance.into()
    }

    #[inline(always)]
    fn apply(&self, node: &mut Node<C>, _: Direction, [a, b]: [&Probe; 2]) -> u32 {
        node.cells.swap(node.blank.into(), a.from.into());
        (node.standings, node.blank) = ([a.standing, b.standing], a.from);
        node.estimate = self.views.estimate(a.distance.max(b.distance), &node.cells);
        node.estimate.into()
    }
}
