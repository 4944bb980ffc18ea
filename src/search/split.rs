//! Cuts a tree into subtrees of like size.

use std::collections::{BTreeMap, VecDeque};

use super::frame::Rules;
use super::interface::Subtree;
use crate::heuristic::Heuristic;

/// About `count` subtrees that hold every solution within the bound. It expands the nodes with most slack first.
pub(super) fn split<H: Heuristic>(rules: &Rules<H>, count: usize) -> Vec<Subtree> {
    let mut by_slack = BTreeMap::<_, VecDeque<_>>::new();
    let mut places: Vec<_> = rules.place_after(&[]).map(|root| (root, Vec::new())).into_iter().collect();
    let (mut solutions, mut open) = (Vec::new(), 0);
    // Where a tree hardly branches, the subtrees may never be as many as were asked for.
    for _ in 0..4 * count {
        open += places.len();
        for (place, moves) in places.drain(..) {
            match (rules.slack(&place), place.estimate::<H>()) {
                (_, 0) => solutions.push((moves, 0)),
                (slack, _) => {
                    by_slack.entry(slack.unwrap_or(0) as usize).or_default().push_back((place, moves))
                }
            }
        }
        let widest =
            by_slack.values_mut().rev().find_map(|queue| (open < count).then(|| queue.pop_front())?);
        let Some((place, moves)) = widest else { break };
        places.extend(
            rules.children(&place).map(|(direction, child)| (child, [&moves[..], &[direction]].concat())),
        );
        open -= 1;
    }
    let rest = places.into_iter().map(|(place, moves)| (moves, rules.slack(&place).unwrap_or(0) as usize));
    let queued = by_slack
        .into_iter()
        .flat_map(|(slack, queue)| queue.into_iter().map(move |(_, moves)| (moves, slack)));
    queued.chain(rest).chain(solutions).collect()
}
