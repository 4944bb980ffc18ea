//! A catalog: pattern tables of one size that combine into many partitions, for a blank at home in any cell.
//!
//! A table serves its group's mirror images too, and every home of the blank in the same region of the other
//! cells. So a few dozen tables make hundreds of partitions.

mod judge;

use std::collections::{BTreeMap, BTreeSet};

use judge::{Effort, Judge};

use super::pattern::PatternKey;
use super::rows::{CellSet, Grid, RowIndex, SetOrder, cells_of};
use super::{Covers, Group, Partition, Pattern, Tier};
use crate::puzzle::{Layout, Shape, Symmetry};

/// With more, a catalog would take longer to load than they save.
pub(super) const MAX_PATTERNS: usize = 112;

/// The table for `tiles` on `layout`: of its mirror images, the least.
fn key_of(Layout { shape, blank_home }: Layout, tiles: CellSet) -> PatternKey {
    let key = |symmetry: Symmetry| {
        let tiles = turned(shape, tiles, symmetry);
        let region = Grid::new(shape).region(tiles, symmetry.cell(shape, blank_home));
        PatternKey { tiles, blank: region.trailing_zeros() as usize }
    };
    Symmetry::all_keeping(shape).map(key).min().expect("the identity keeps every shape")
}

fn turned(shape: Shape, cells: CellSet, symmetry: Symmetry) -> CellSet {
    cells_of(cells).map(|cell| 1 << symmetry.cell(shape, cell)).sum()
}

/// The two partitions of the large tables. On most boards no other two are better.
fn usual(layout: Layout) -> [BTreeSet<CellSet>; 2] {
    let [plain, transposed] = Partition::for_views(layout, Tier::Large);
    let back = |group| turned(layout.shape.transposed(), group, Symmetry::TRANSPOSE);
    [plain.groups().collect(), transposed.groups().map(back).collect()]
}

/// The tables that make the usual two partitions for every goal.
pub(super) fn usual_keys(shape: Shape) -> BTreeSet<PatternKey> {
    let keys = |layout| usual(layout).into_iter().flatten().map(move |group| key_of(layout, group));
    Layout::all_normal(shape).flat_map(keys).collect()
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

/// The tables to build for `shape`, of up to `largest` tiles each.
/// The homes of the blank take turns, and each adds the partition that gains most for its new bytes.
pub(super) fn design(shape: Shape, largest: usize, max_bytes: usize) -> Vec<PatternKey> {
    let mut index = RowIndex::new(SetOrder::Numerical);
    let sizes = [largest, (shape.cells() - 1) % largest].into_iter().filter(|&size| size > 0);
    let bytes_of = |size: usize| {
        Pattern::new(shape, PatternKey { tiles: (1 << size) - 1, blank: 0 }, index.rows(shape, size), 0)
            .bytes()
            .len()
    };
    let bytes: BTreeMap<usize, usize> = sizes.clone().zip(sizes.map(bytes_of)).collect();
    let homes: Vec<_> = Layout::all_normal(shape).map(|layout| candidates(layout, largest)).collect();
    let cost = |keys: &BTreeSet<PatternKey>| keys.iter().map(|key| bytes[&key.size()]).sum::<usize>();
    let mut chosen = usual_keys(shape);
    if chosen.iter().any(|key| !bytes.contains_key(&key.size())) || cost(&chosen) > max_bytes {
        chosen.clear();
    }
    // Every home first gets partitions at all. Then the corner has every other turn, as most goals need it.
    let turns = homes.iter().chain(&homes).chain(homes.iter().flat_map(|home| [home, &homes[0]]).cycle());
    for candidates in turns.take(2 * MAX_PATTERNS) {
        let (mut best, left) = (Effort::UNAIDED, max_bytes - cost(&chosen));
        candidates
            .iter()
            .filter(|(keys, _)| keys.is_subset(&chosen))
            .for_each(|(_, effort)| best.aid(effort));
        let new = candidates.iter().map(|(keys, effort)| (keys - &chosen, effort));
        let fits = |(keys, _): &(BTreeSet<_>, _)| {
            (1..=left).contains(&cost(keys)) && chosen.len() + keys.len() <= MAX_PATTERNS
        };
        // Each partition is charged one table more than it takes, so that cheap ones do not crowd out good ones.
        let worth = |(keys, effort): &(_, &Effort)| {
            ((best.saving(effort) as u64) << 32) / (cost(keys) + bytes[&largest]) as u64
        };
        let added = new.filter(fits).max_by_key(worth);
        chosen.extend(added.into_iter().flat_map(|(keys, _)| keys));
    }
    chosen.into_iter().collect()
}

/// Every partition of `layout` into connected groups, as the tables that it needs and how well it does.
fn candidates(layout: Layout, largest: usize) -> Vec<(BTreeSet<PatternKey>, Effort)> {
    let sizes = [largest, (layout.shape.cells() - 1) % largest];
    let groups = sizes.into_iter().flat_map(|size| connected_groups(layout, size));
    let (keys, mut judge): (BTreeMap<_, _>, _) =
        (groups.map(|it| (it, key_of(layout, it))).collect(), Judge::new(layout));
    let candidate = |cover: &Vec<_>| (cover.iter().map(|group| keys[group]).collect(), judge.effort(cover));
    covers(layout, &keys.keys().copied().collect()).iter().map(candidate).collect()
}

/// The groups of `layout` that the tables with these `keys` serve: for each, the number of its table, and the
/// symmetry that turns the board to it.
fn groups_of(layout: Layout, keys: &[PatternKey]) -> BTreeMap<CellSet, (usize, Symmetry)> {
    let (shape, mut groups) = (layout.shape, BTreeMap::new());
    for (number, key) in keys.iter().enumerate() {
        for back in Symmetry::all_keeping(shape) {
            let tiles = turned(shape, key.tiles, back);
            if Grid::new(shape).region(tiles, back.cell(shape, key.blank)) >> layout.blank_home & 1 == 1 {
                groups.entry(tiles).or_insert((number, back.inverse()));
            }
        }
    }
    groups
}

fn groups_with(layout: Layout, patterns: &[Pattern]) -> BTreeMap<CellSet, Group> {
    let group = |(tiles, (number, symmetry))| (tiles, Group { pattern: patterns[number], symmetry });
    groups_of(layout, &Vec::from_iter(patterns.iter().map(Pattern::key))).into_iter().map(group).collect()
}

pub(super) fn all_partitions(layout: Layout, patterns: &[Pattern]) -> Covers {
    let (tiles, groups): (Vec<_>, _) = groups_with(layout, patterns).into_iter().unzip();
    let numbers = |cover: Vec<_>| cover.iter().map(|group| tiles.partition_point(|it| it < group)).collect();
    Covers {
        groups,
        covers: covers(layout, &tiles.iter().copied().collect()).into_iter().map(numbers).collect(),
    }
}

/// Up to `count` partitions of `layout` that `patterns` make, the usual two first, and then the most useful.
pub(super) fn partitions(layout: Layout, patterns: &[Pattern], count: usize) -> Vec<Vec<Group>> {
    let (groups, mut judge, mut best) = (groups_with(layout, patterns), Judge::new(layout), Effort::UNAIDED);
    let covers = covers(layout, &groups.keys().copied().collect());
    let usual = usual(layout);
    let is_usual =
        |cover: &[CellSet]| usual.iter().any(|usual| cover.iter().all(|group| usual.contains(group)));
    let mut candidates: Vec<_> =
        covers.iter().map(|cover| (cover, judge.effort(cover), is_usual(cover))).collect();
    let next = || {
        let worth = |(_, effort, is_usual): &(_, _, bool)| {
            (*is_usual, best.saving(effort), Effort::UNAIDED.saving(effort))
        };
        let place = (0..candidates.len()).max_by_key(|&place| worth(&candidates[place]))?;
        let (cover, effort, _) = candidates.swap_remove(place);
        best.aid(&effort);
        Some(cover.iter().map(|tiles| groups[tiles].clone()).collect())
    };
    std::iter::from_fn(next).take(count).collect()
}

/// Whether tables with these keys can be indexed, and make a partition of few enough groups for every goal.
pub(super) fn is_valid(shape: Shape, keys: &[PatternKey]) -> bool {
    let (cells, largest) = (shape.cells(), keys.iter().map(|key| key.size()).max().unwrap_or(0));
    let (most_groups, most_tiles) = if cells <= 16 { (2, 8) } else { (4, 7) };
    let is_on_board = |key: &PatternKey| {
        (1..1 << cells).contains(&key.tiles) && key.blank < cells && key.tiles >> key.blank & 1 == 0
    };
    let has_partitions = |layout| {
        let covers = covers(layout, &groups_of(layout, keys).into_keys().collect());
        !covers.is_empty() && covers.iter().all(|cover| cover.len() <= most_groups)
    };
    (largest <= most_tiles && largest * most_groups >= cells - 1 && keys.iter().all(is_on_board))
        && Layout::all_normal(shape).all(has_partitions)
}
