//! Estimates the size of a tree by stratified sampling (Chen, 1992).
//!
//! It goes down a level at a time. Nodes of one level with the same slack have subtrees of like size, so a few of
//! each kind stand for the rest, and carry their weight.

use std::collections::BTreeMap;

use super::frame::{Place, Rules, Scope};
use crate::budget::{Budget, Limit};
use crate::heuristic::Heuristic;
use crate::puzzle::Random;

/// Wide nodes are slow, so this many times fewer are kept.
const WIDE_COST: usize = 4;

/// It keeps up to `width` nodes of each level and slack.
pub(super) fn tree_size<H: Heuristic>(rules: &Rules<H>, width: usize, budget: Budget) -> Result<f64, Limit> {
    let (mut size, mut random, mut meter) =
        (0.0, Random::new(1), budget.meter(rules.legal.clock_stride() / 16));
    let mut level = Vec::from_iter(rules.place_after(&[]).map(|place| Sample { place, weight: 1.0 }));
    while !level.is_empty() {
        let mut by_slack = BTreeMap::<_, Vec<_>>::new();
        for Sample { place, weight } in level {
            meter.tick(1)?;
            size += weight;
            for (_, place) in rules.children(&place) {
                by_slack.entry(rules.slack(&place)).or_default().push(Sample { place, weight });
            }
        }
        let thin_out = |mut samples: Vec<Sample<H::Node>>| {
            // In this order, even steps keep a fair share of each kind of node.
            samples
                .sort_by_cached_key(|it| (rules.open_moves(&it.place).count_ones(), it.place.blank::<H>()));
            let is_wide = samples.iter().any(|it| matches!(it.place.scope, Scope::Wide(_)));
            thin_out(samples, if is_wide { width.div_ceil(WIDE_COST) } else { width }, &mut random)
        };
        level = by_slack.into_values().flat_map(thin_out).collect();
    }
    Ok(size)
}

struct Sample<N> {
    place: Place<N>,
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
