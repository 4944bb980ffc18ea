//! Estimates the size of a tree, and finds typical nodes of it, by stratified sampling (Chen, 1992).
//!
//! It goes down a level at a time. Nodes of one level with the same slack have subtrees of like size, so a few of
//! each kind stand for the rest, and carry their weight.

use std::collections::BTreeMap;

use super::frame::{Place, Rules, Scope};
use super::paths::{PathId, PathTree};
use crate::budget::{Budget, Limit};
use crate::heuristic::Heuristic;
use crate::puzzle::{Direction, Random};

/// Wide nodes are slow, so this many times fewer are kept.
const WIDE_COST: usize = 4;

pub(super) fn tree_size<H: Heuristic>(rules: &Rules<H>, width: usize, budget: Budget) -> Result<f64, Limit> {
    let mut size = 0.0;
    descend(rules, width, budget, (), |(), _| (), |sample| size += sample.weight)?;
    Ok(size)
}

/// The paths to about `count` nodes, each as likely as any other.
pub(super) fn typical_paths<H: Heuristic>(
    rules: &Rules<H>,
    width: usize,
    count: usize,
    budget: Budget,
) -> Result<Vec<Vec<Direction>>, Limit> {
    let (mut paths, mut samples) = (PathTree::default(), Vec::new());
    let extend = |path, direction| paths.then(path, direction);
    descend(rules, width, budget, PathId::EMPTY, extend, |sample| samples.push(sample))?;
    Ok(thin_out(samples, count, &mut Random::new(1)).iter().map(|sample| paths.moves(sample.node)).collect())
}

/// Visits up to `width` nodes of each level and slack. It knows each by what `extend` makes of the moves to it.
fn descend<H: Heuristic, P: Copy>(
    rules: &Rules<H>,
    width: usize,
    budget: Budget,
    root: P,
    mut extend: impl FnMut(P, Direction) -> P,
    mut visit: impl FnMut(Sample<P>),
) -> Result<(), Limit> {
    let (mut random, mut meter) = (Random::new(1), budget.meter(rules.legal.clock_stride() / 16));
    let mut level = Vec::from_iter(rules.place_after(&[]).map(|it| Sample { node: (it, root), weight: 1.0 }));
    while !level.is_empty() {
        let mut by_slack = BTreeMap::<_, Vec<_>>::new();
        for Sample { node: (place, path), weight } in level {
            meter.tick(1)?;
            visit(Sample { node: path, weight });
            for (direction, place) in rules.children(&place) {
                let samples = by_slack.entry(rules.slack(&place)).or_default();
                samples.push(Sample { node: (place, extend(path, direction)), weight });
            }
        }
        let thin_out = |mut samples: Vec<Sample<(Place<H::Node>, P)>>| {
            // In this order, even steps keep a fair share of each kind of node.
            samples.sort_by_cached_key(|Sample { node: (place, _), .. }| {
                (rules.open_moves(place).count_ones(), place.blank::<H>())
            });
            let is_wide = samples.iter().any(|it| matches!(it.node.0.scope, Scope::Wide(_)));
            thin_out(samples, if is_wide { width.div_ceil(WIDE_COST) } else { width }, &mut random)
        };
        level = by_slack.into_values().flat_map(thin_out).collect();
    }
    Ok(())
}

struct Sample<N> {
    node: N,
    /// How many nodes it stands for.
    weight: f64,
}

/// Keeps about `width` of the samples, at even steps through their weight. Each keeps its expected weight.
fn thin_out<N>(mut samples: Vec<Sample<N>>, width: usize, random: &mut Random) -> Vec<Sample<N>> {
    const GRAINS: usize = 1 << 20;
    if samples.len() > width {
        let step = samples.iter().map(|sample| sample.weight).sum::<f64>() / width as f64;
        let mut passed = step * random.below(GRAINS) as f64 / GRAINS as f64;
        samples.retain_mut(|sample| {
            if sample.weight < step {
                passed += sample.weight;
                sample.weight = if passed < step { 0.0 } else { step };
                passed -= sample.weight;
            }
            sample.weight > 0.0
        });
    }
    samples
}
