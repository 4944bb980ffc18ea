//! A catalog: pattern tables of one size that combine into many partitions, for a blank at home in any cell.
//!
//! A table serves its group's mirror images too, and every home of the blank in the same region of the other
//! cells. So a few dozen tables make hundreds of partitions.

mod judge;

use std::collections::{BTreeMap, BTreeSet};

use judge::{Effort, Judge};

use super::rows::{CellSet, Grid, cells_of};
use crate::puzzle::{Layout, Shape, Symmetry};

/// What a pattern table is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PatternKey {
    pub tiles: CellSet,
    /// The lowest cell of the region in which the blank ends.
    pub blank: usize,
}

impl PatternKey {
    /// The table for `tiles` on `layout`, and the symmetry that turns the board to it.
    pub fn of(layout: Layout, tiles: CellSet) -> (Self, Symmetry) {
        let shape = layout.shape;
        let key = |symmetry: Symmetry| {
            let tiles = cells_of(tiles).map(|cell| 1 << symmetry.cell(shape, cell)).sum();
            let region = Grid::new(shape).region(tiles, symmetry.cell(shape, layout.blank_home));
            (Self { tiles, blank: region.trailing_zeros() as usize }, symmetry)
        };
        let keys = Symmetry::all_keeping(shape).map(key);
        keys.min_by_key(|&(key, _)| key).expect("the identity keeps every shape")
    }
}

/// Every way to split the tiles of `layout` into `groups`, with at most one that is smaller than the largest.
fn covers(layout: Layout, groups: &BTreeSet<CellSet>) -> Vec<Vec<CellSet>> {
    let largest = groups.iter().map(|group| group.count_ones()).max().unwrap_or(1);
    let all: CellSet = ((1 << layout.shape.cells()) - 1) ^ 1 << layout.blank_home;
    let mut by_first_cell = vec![Vec::new(); CellSet::BITS as usize];
    groups.iter().for_each(|&group| by_first_cell[group.trailing_zeros() as usize].push(group));
    let (mut covers, mut open) = (Vec::new(), vec![(all, Vec::new())]);
    while let Some((left, cover)) = open.pop() {
        let Some(first) = cells_of(left).next() else {
            covers.push(cover);
            continue;
        };
        let sizes = [largest, left.count_ones() % largest];
        let fits = |&&group: &&CellSet| group & !left == 0 && sizes.contains(&group.count_ones());
        let with = |&group| (left ^ group, [&cover[..], &[group]].concat());
        open.extend(by_first_cell[first].iter().filter(fits).map(with));
    }
    covers
}

/// The groups of `size` tiles that hang together, if need be through the blank's home.
fn connected_groups(layout: Layout, size: usize) -> impl Iterator<Item = CellSet> {
    let (grid, home) = (Grid::new(layout.shape), 1 << layout.blank_home);
    let is_connected = move |&group: &CellSet| {
        group & home == 0 && group & !grid.region(!(group | home), group.trailing_zeros() as usize) == 0
    };
    (size > 0).then(|| grid.sets(size)).into_iter().flatten().filter(is_connected)
}

/// The tables to build for `shape`, of up to `largest` tiles each. `bytes` gives the size of a table by its tiles.
/// The homes of the blank take turns, and each adds the partition that gains most for its new bytes.
pub(super) fn design(
    shape: Shape,
    largest: usize,
    bytes: impl Fn(usize) -> usize,
    max_bytes: usize,
) -> Vec<PatternKey> {
    let candidates = |layout| {
        let sizes = [largest, (shape.cells() - 1) % largest];
        let groups: BTreeSet<_> = sizes.into_iter().flat_map(|size| connected_groups(layout, size)).collect();
        let keys: BTreeMap<_, _> =
            groups.iter().map(|&group| (group, PatternKey::of(layout, group).0)).collect();
        let mut judge = Judge::new(layout);
        let candidate =
            |cover: &Vec<_>| (cover.iter().map(|group| keys[group]).collect(), judge.effort(cover));
        covers(layout, &groups).iter().map(candidate).collect()
    };
    let homes: Vec<Vec<(BTreeSet<PatternKey>, Effort)>> = Layout::all_normal(shape).map(candidates).collect();

    let (mut chosen, mut left, mut passes) = (Vec::new(), max_bytes, 0);
    // Most goals have their blank in a corner, so that home has every other turn.
    for candidates in homes.iter().flat_map(|home| [home, &homes[0]]).cycle() {
        let missing =
            |keys: &BTreeSet<PatternKey>| keys.iter().copied().filter(|key| !chosen.contains(key)).collect();
        let cost =
            |keys: &Vec<PatternKey>| keys.iter().map(|key| bytes(key.tiles.count_ones() as usize)).sum();
        let priced: Vec<(Vec<_>, _)> =
            candidates.iter().map(|(keys, effort)| (missing(keys), effort)).collect();
        let mut best = Effort::UNAIDED;
        priced.iter().filter(|(keys, _)| keys.is_empty()).for_each(|(_, effort)| best.aid(effort));
        let affordable = priced.into_iter().filter(|(keys, _)| (1..=left).contains(&cost(keys)));
        // Each partition costs one table more than it takes, so that cheap ones do not crowd out good ones.
        let worth = |(keys, effort): &(Vec<_>, &Effort)| {
            ((best.saving(effort) as u64) << 32) / (cost(keys) + bytes(largest)) as u64
        };
        match affordable.max_by_key(worth) {
            Some((keys, _)) => {
                (left, passes) = (left - cost(&keys), 0);
                chosen.extend(keys);
            }
            None if passes == 2 * homes.len() => break,
            None => passes += 1,
        }
    }
    chosen
}

/// The groups of `layout` that the tables with these `keys` serve: for each, the number of its table, and the
/// symmetry that turns the board to it.
fn groups_of(layout: Layout, keys: &[PatternKey]) -> BTreeMap<CellSet, (usize, Symmetry)> {
    let (shape, mut groups) = (layout.shape, BTreeMap::new());
    for (number, key) in keys.iter().enumerate() {
        for back in Symmetry::all_keeping(shape) {
            let tiles = cells_of(key.tiles).map(|cell| 1 << back.cell(shape, cell)).sum();
            if Grid::new(shape).region(tiles, back.cell(shape, key.blank)) >> layout.blank_home & 1 == 1 {
                groups.entry(tiles).or_insert((number, back.inverse()));
            }
        }
    }
    groups
}

/// Up to `count` partitions of `layout` that the tables with these `keys` make, the most useful first.
pub(super) fn partitions(layout: Layout, keys: &[PatternKey], count: usize) -> Vec<Vec<(usize, Symmetry)>> {
    let (groups, mut judge, mut best) = (groups_of(layout, keys), Judge::new(layout), Effort::UNAIDED);
    let covers = covers(layout, &groups.keys().copied().collect());
    let mut candidates: Vec<_> = covers.iter().map(|cover| (cover, judge.effort(cover))).collect();
    let next = || {
        let worth = |effort| (best.saving(effort), Effort::UNAIDED.saving(effort));
        let place = (0..candidates.len()).max_by_key(|&place| worth(&candidates[place].1))?;
        let (cover, effort) = candidates.swap_remove(place);
        best.aid(&effort);
        Some(cover.iter().map(|tiles| groups[tiles]).collect())
    };
    std::iter::from_fn(next).take(count).collect()
}

/// Whether tables with these keys can be indexed, and make a partition of few enough groups for every goal.
pub(super) fn is_valid(shape: Shape, keys: &[PatternKey]) -> bool {
    let (cells, largest) =
        (shape.cells(), keys.iter().map(|key| key.tiles.count_ones() as usize).max().unwrap_or(0));
    let (most_groups, most_tiles) = if cells <= 16 { (2, 8) } else { (4, 7) };
    let is_on_board = |key: &PatternKey| {
        (1..1 << cells).contains(&key.tiles) && key.blank < cells && key.tiles >> key.blank & 1 == 0
    };
    (largest <= most_tiles && largest * most_groups >= cells - 1 && keys.iter().all(is_on_board))
        && Layout::all_normal(shape)
            .all(|layout| !covers(layout, &groups_of(layout, keys).into_keys().collect()).is_empty())
}
