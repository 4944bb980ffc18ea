//! Chooses which colours a table does not tell apart.

use super::Merging;
use crate::puzzle::{Colouring, Layout, Shape, Symmetry};

/// A board that looks near in one table seldom does in another. So on 4x4 two tables cut three times as many nodes as
/// one of twice their size.
pub(crate) const MAX_PROJECTIONS: usize = 2;
/// With more colours, a table that fits knows too little of the board.
const MAX_COLOURS: usize = 25;
/// How much a row between two homes may weigh against a column. Each gives a design, and the first that differ are built.
const ROW_WEIGHTS: [f64; 6] = [1.6, 0.6, 1.3, 1.05, 4.0, 0.25];
/// For a 4x4 goal with its blank in a corner: its rows, and bands that straddle them. No other design tried did as well.
const CORNER_OF_4X4: [&[u8; 16]; MAX_PROJECTIONS] = [b"0111222233334444", b"0112112233223344"];
/// What merging two tiles loses even if their homes lie around the same point.
const LOSS_AT_NO_DISTANCE: f64 = 0.25;

/// Tables of `entries` in all: the exact one if that fits, and none if nothing does that is worth having.
pub(in crate::table) fn design(colouring: &Colouring, entries: usize) -> Vec<Merging> {
    let (colours, size) =
        (colouring.counts().len(), |merging: &Merging| colouring.merged(merging).boards() as usize);
    if colouring.boards() <= entries as f64 {
        return vec![(0..colours as u16).collect()];
    } else if colours > MAX_COLOURS {
        return Vec::new();
    }
    let mut mergings = known_design(colouring)
        .filter(|known| known.iter().map(size).sum::<usize>() <= entries)
        .unwrap_or_default();
    for row_weight in ROW_WEIGHTS {
        let is_new = |new: &Merging| {
            let views = mergings.iter().flat_map(|merging| symmetric_views(colouring, merging));
            views.into_iter().all(|(_, view)| in_order(&view) != *new)
        };
        if mergings.len() < MAX_PROJECTIONS {
            mergings.extend(merge_to_fit(colouring, row_weight, entries / MAX_PROJECTIONS).filter(is_new));
        }
    }
    if mergings.len() < MAX_PROJECTIONS {
        mergings = Vec::from_iter(merge_to_fit(colouring, ROW_WEIGHTS[0], entries));
    }
    for table in 0..mergings.len() {
        let room = entries - mergings.iter().map(size).sum::<usize>() + size(&mergings[table]);
        mergings[table] = use_up_room(colouring, std::mem::take(&mut mergings[table]), room);
    }
    mergings
}

fn known_design(colouring: &Colouring) -> Option<Vec<Merging>> {
    let corner = Colouring::of_layout(Layout { shape: Shape::new(4, 4).ok()?, blank_home: 0 });
    (*colouring == corner)
        .then(|| CORNER_OF_4X4.map(|digits| digits.map(|digit| (digit - b'0').into()).into()).into())
}

/// The different ways to read one table: a symmetry of the goal, and the merging that the table is then.
pub(crate) fn symmetric_views(colouring: &Colouring, merging: &[u16]) -> Vec<(Symmetry, Merging)> {
    let mut views: Vec<(Symmetry, Merging)> = Vec::new();
    for symmetry in Symmetry::all_keeping(colouring.shape()) {
        let Some(names) = colouring.renaming(symmetry) else { continue };
        let seen: Merging = names.into_iter().map(|name| merging[usize::from(name)]).collect();
        if views.iter().all(|(_, known)| in_order(known) != in_order(&seen)) {
            views.push((symmetry, seen));
        }
    }
    views
}

/// The same merging, with its colours counted in the order in which they first come.
fn in_order(merging: &[u16]) -> Merging {
    let mut firsts = Vec::new();
    let name = |colour| {
        firsts.iter().position(|&first| first == colour).unwrap_or_else(|| {
            firsts.push(colour);
            firsts.len() - 1
        }) as u16
    };
    merging.iter().copied().map(name).collect()
}

/// Colours that have become one.
#[derive(Clone, Copy, Default)]
struct Cluster {
    tiles: f64,
    /// The sums of their homes' rows and columns.
    rows: f64,
    columns: f64,
}

impl Cluster {
    /// How much farther the homes lie from their centre once the two are one (Ward, 1963).
    fn loss(self, other: Self, row_weight: f64) -> f64 {
        let rows = self.rows / self.tiles - other.rows / other.tiles;
        let columns = self.columns / self.tiles - other.columns / other.tiles;
        let apart = row_weight * rows * rows + columns * columns + LOSS_AT_NO_DISTANCE;
        apart * self.tiles * other.tiles / (self.tiles + other.tiles)
    }

    /// In bits, roughly, how much smaller the table then is. It uses only arithmetic that every machine rounds alike.
    fn saving(self, other: Self) -> f64 {
        let ways = (1..=self.tiles.min(other.tiles) as u32).fold(1.0, |ways, taken| {
            ways * (self.tiles.max(other.tiles) + f64::from(taken)) / f64::from(taken)
        });
        bits(ways)
    }
}

fn bits(number: f64) -> f64 {
    (number.min(f64::MAX).to_bits() - 1f64.to_bits()) as f64 / (1u64 << 52) as f64
}

/// Merges the two colours that lose least for what they save, until the table fits. `None` if only one would be left.
fn merge_to_fit(colouring: &Colouring, row_weight: f64, entries: usize) -> Option<Merging> {
    let (shape, spare) = (colouring.shape(), colouring.spare());
    let mut clusters = vec![Cluster::default(); spare.len()];
    let free_cells = f64::from(spare.iter().sum::<u16>());
    for (cell, wanted) in colouring.wanted().iter().enumerate() {
        let (row, column) = shape.row_and_column(cell);
        for (colour, cluster) in clusters.iter_mut().enumerate() {
            let share = wanted
                .map_or(f64::from(spare[colour]) / free_cells, |it| f64::from(usize::from(it) == colour));
            (cluster.rows, cluster.columns) =
                (cluster.rows + share * row as f64, cluster.columns + share * column as f64);
            cluster.tiles = colouring.counts()[colour].into();
        }
    }
    let mut merging: Merging = (0..clusters.len() as u16).collect();
    loop {
        let excess = colouring.merged(&merging).boards() / entries as f64;
        if excess <= 1.0 {
            return (clusters.len() > 2).then_some(merging);
        } else if let [_, a, b] = clusters[..] {
            return shrink_to_fit(colouring, merging, if a.tiles < b.tiles { 1 } else { 2 }, entries);
        }
        let price = |&(a, b): &(usize, usize)| {
            clusters[a].loss(clusters[b], row_weight) / clusters[a].saving(clusters[b]).min(bits(excess))
        };
        let pairs = (1..clusters.len()).flat_map(|b| (1..b).map(move |a| (a, b)));
        let (kept, gone) = pairs.min_by(|a, b| price(a).total_cmp(&price(b)))?;
        let (other, cluster) = (clusters.remove(gone), &mut clusters[kept]);
        (cluster.tiles, cluster.rows, cluster.columns) =
            (cluster.tiles + other.tiles, cluster.rows + other.rows, cluster.columns + other.columns);
        for colour in &mut merging {
            *colour = if usize::from(*colour) == gone {
                kept as u16
            } else {
                *colour - u16::from(usize::from(*colour) > gone)
            };
        }
    }
}

/// Two halves of a board may be too many. Then the `smaller` of colours 1 and 2 gives way to the other.
fn shrink_to_fit(
    colouring: &Colouring,
    mut merging: Merging,
    smaller: u16,
    entries: usize,
) -> Option<Merging> {
    while colouring.merged(&merging).boards() > entries as f64 {
        *merging.iter_mut().find(|colour| **colour == smaller)? = 3 - smaller;
    }
    merging.contains(&smaller).then(|| in_order(&merging))
}

/// The last merger may have saved far more than was needed. This tells single colours apart again while there is room.
fn use_up_room(colouring: &Colouring, merging: Merging, entries: usize) -> Merging {
    let size = |merging: &Merging| colouring.merged(merging).boards();
    let with_one_apart = |colour: usize| {
        let mut finer = merging.clone();
        finer[colour] = u16::MAX;
        in_order(&finer)
    };
    let finer = (1..merging.len()).map(with_one_apart).filter(|finer| size(finer) <= entries as f64);
    match finer.max_by_key(|finer| size(finer) as u64).filter(|finer| size(finer) > size(&merging)) {
        Some(finer) => use_up_room(colouring, finer, entries),
        None => merging,
    }
}
