//! Proofs in the multi-tile metric, with each kind of table.

use super::*;
use crate::puzzle::{Colouring, Metric};

fn small_tables(layout: Layout) -> AnyHeuristic {
    let id = TableId::in_metric(layout, Tier::Small, Metric::MultiTile).unwrap();
    let tables = TableSet::build(id, &Resources::new(2, 0).cores, &|_| {}).unwrap();
    AnyHeuristic::of_tables(Arc::new(tables), layout)
}

fn length(instance: &Instance, search: Box<dyn Search>, threads: usize, nodes: u64) -> usize {
    let mut proof = Proof::new(search);
    let moves = on_threads(threads, |budget| {
        let steps = std::iter::repeat_with(|| proof.step(proof.lower_bound(), Quota { budget, nodes }));
        steps.filter_map(|step| if let Step::Solved(moves) = step { Some(moves) } else { None }).next()
    });
    let moves = moves.unwrap();
    assert!(instance.after(&moves).is_solved() && Metric::MultiTile.length(&moves) == proof.lower_bound());
    proof.lower_bound()
}

#[test]
fn pruning_pauses_threads_and_units_change_no_length() {
    let mut random = Random::new(1);
    for layout in [Layout { shape: shape(3, 4), blank_home: 0 }, Layout { shape: shape(2, 6), blank_home: 2 }]
    {
        let tables = small_tables(layout);
        let plain = AnyHeuristic::Crossings(Arc::new(Colouring::of_layout(layout)), Metric::MultiTile);
        for walk in (0..100).map(|round| Some(round % 25).filter(|_| round % 2 == 0)) {
            let problem = scrambled(layout, walk, &mut random);
            let instance = Instance { metric: Metric::MultiTile, ..problem.into() };
            let ida = |pruning| search::ida_star(&tables, pruning, &instance);
            let shortest = length(&instance, ida(Pruning::reversals_only()), 1, u64::MAX);
            let mut others = vec![ida(tables.pruning()), search::a_star(&tables, &instance)];
            others.extend(walk.map(|_| search::ida_star(&plain, tables.pruning(), &instance)));
            for search in others {
                assert_eq!(
                    length(&instance, search, 3, 1 + random.below(9000) as u64),
                    shortest,
                    "{instance:?}"
                );
            }
            for bound in [shortest.saturating_sub(1), shortest] {
                let mut proof = Proof::new(ida(tables.pruning()));
                let mut units: Vec<_> =
                    proof.split(bound, 30, 1.0).into_iter().map(|(moves, _)| Unit { moves, bound }).collect();
                let found = on_threads(1, |budget| {
                    let mut search = || {
                        (!units.is_empty())
                            .then(|| proof.search_last(&mut units, Quota { budget, nodes: 200 }))
                    };
                    std::iter::from_fn(&mut search).find_map(|ending| ending.ok().flatten())
                });
                let found = found.map(|moves| Metric::MultiTile.length(&moves));
                assert_eq!(found, (bound == shortest).then_some(shortest), "{instance:?}");
            }
        }
    }
}
