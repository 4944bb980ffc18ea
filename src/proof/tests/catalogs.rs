//! Proofs with catalogs: both ends, tailoring, wide nodes and slope tables.

use super::*;

/// Calls `check` with a catalog's heuristic for each layout of shapes whose catalogs are quick to build.
fn with_catalogs(mut check: impl FnMut(Layout, &AnyHeuristic, &AnyHeuristic)) {
    for (shape, largest) in
        [(shape(3, 6), 5), (shape(2, 9), 5), (shape(2, 6), 6), (shape(3, 4), 6), (shape(4, 4), 5)]
    {
        let catalog = Arc::new(TableSet::small_catalog(shape, largest));
        for layout in Layout::all_normal(shape) {
            check(
                layout,
                &AnyHeuristic::of_tables(Arc::clone(&catalog), layout),
                &tables(layout, Tier::Small),
            );
        }
    }
}

#[test]
fn catalogs_give_the_same_lengths_from_both_ends() {
    let (mut random, mut wide_trees) = (Random::new(10), 0);
    with_catalogs(|layout, catalog, small| {
        for _ in 0..4 {
            let problem = scrambled(layout, Some(70), &mut random);
            let [length, expected] = [catalog, small].map(|it| measure(&problem, ida(it, &problem), 1).0);
            assert_eq!(length, expected, "{problem:?}");
            wide_trees += usize::from(length >= ida(catalog, &problem).estimate() + 10);

            let turned = End::Goal.turn(&instance(&problem)).unwrap().expect_numbered().clone();
            let catalog = AnyHeuristic::of_tables(Arc::clone(catalog.tables().unwrap()), turned.layout());
            let mut moves = finish(&turned, &mut Proof::new(ida(&catalog, &turned)), 2, |_| 5000);
            catalog.run(CheckEstimates(&turned, &moves));
            End::Goal.turn_back(&instance(&problem), &mut moves);
            assert!(moves.len() == length && problem.after(&moves).is_solved(), "{problem:?}");
        }
    });
    assert!(wide_trees >= 10, "only {wide_trees} trees had wide nodes");
}

#[test]
fn tailored_and_other_searches_take_turns_in_the_last_iteration_and_lose_nothing() {
    let (mut random, mut switches) = (Random::new(13), 0);
    with_catalogs(|layout, catalog, small| {
        let problem = scrambled(layout, Some(70), &mut random);
        let (length, _) = measure(&problem, ida(small, &problem), 1);
        let tailored = || on_threads(1, |budget| ida(catalog, &problem).tailored(length, budget)).unwrap();
        let (mut proof, mut turns) = (Proof::new(ida(catalog, &problem)), [true, false, true].into_iter());
        let moves = finish(&problem, &mut proof, 1, |proof| {
            if proof.iteration.as_ref().is_some_and(|iteration| iteration.bound == length)
                && let Some(is_tailored) = turns.next()
            {
                proof.switch(if is_tailored { tailored() } else { ida(small, &problem) });
                switches += 1;
            }
            20
        });
        assert_eq!(moves.len(), length, "{problem:?}");
    });
    assert!(switches >= 30, "only {switches} switches");
}

/// A change here changes the node counts that proof folders record. Update it only on purpose.
#[test]
fn tailoring_makes_trees_smaller_and_always_the_same() {
    let (layout, mut random) = (Layout { shape: shape(3, 6), blank_home: 0 }, Random::new(14));
    let catalog = AnyHeuristic::of_tables(Arc::new(TableSet::small_catalog(layout.shape, 5)), layout);
    let (mut usual_nodes, mut tailored_nodes) = (0, 0);
    for _ in 0..4 {
        let search = ida(&catalog, &scrambled(layout, None, &mut random));
        // So much slack gives both searches wide nodes.
        let bound = search.estimate() + 14;
        on_threads(1, |budget| {
            let size = |search: &dyn Search| search.tree_size(bound, 500, budget).unwrap() as u64;
            usual_nodes += size(&*search);
            tailored_nodes += size(&*search.tailored(bound, budget).unwrap());
            assert!(search.tailored(bound, budget.at_most(std::time::Duration::ZERO)).is_none());
            // Below the estimate the tree is empty, and so is its sample.
            assert!(search.tailored(search.estimate() - 2, budget).is_some());
        });
    }
    assert_eq!((usual_nodes, tailored_nodes), (41_987_241, 32_217_756));
}

#[test]
fn slope_tables_give_the_trees_of_their_patterns() {
    let mut random = Random::new(12);
    for (shape, largest) in [(shape(3, 3), 4), (shape(2, 5), 5), (shape(3, 4), 6)] {
        let both = TableSet::catalog_and_slopes(shape, largest).map(Arc::new);
        for layout in Layout::all_normal(shape) {
            let [patterns, slopes] = both.clone().map(|tables| AnyHeuristic::of_tables(tables, layout));
            assert!(matches!(slopes, AnyHeuristic::Slopes(_)));
            for _ in 0..10 {
                let problem = scrambled(layout, None, &mut random);
                let moves = finish(&problem, &mut Proof::new(ida(&slopes, &problem)), 2, |_| 300);
                slopes.run(CheckEstimates(&problem, &moves));
                assert_eq!(measure(&problem, ida(&patterns, &problem), 1).0, moves.len(), "{problem:?}");
                assert_eq!(measure(&problem, a_star(&slopes, &problem), 1).0, moves.len(), "{problem:?}");

                // With more slack, a catalog would follow more than its first two partitions.
                let bound = (ida(&slopes, &problem).estimate() + 8).min(moves.len().saturating_sub(2));
                let size =
                    |it| on_threads(1, |budget| ida(it, &problem).tree_size(bound, usize::MAX, budget));
                let (mut search, mut nodes) = (ida(&slopes, &problem), NodeCount::default());
                let ending =
                    on_threads(1, |it| search.run(bound, &mut Backlog::whole_tree(), it.into(), &mut nodes));
                assert_eq!((ending, Some(nodes.in_tree as f64)), (Ok(None), size(&patterns)), "{problem:?}");
            }
        }
    }
}

#[test]
fn a_tree_of_wide_nodes_has_one_size_whole_in_units_and_nearly_so_by_sample() {
    let layout = Layout { shape: shape(3, 6), blank_home: 1 };
    let catalog = AnyHeuristic::of_tables(Arc::new(TableSet::small_catalog(layout.shape, 5)), layout);
    let problem = scrambled(layout, None, &mut Random::new(11));
    let new = || Proof::new(ida(&catalog, &problem));
    let (bound, mut whole, mut shared, mut parts) = (new().lower_bound() + 10, new(), new(), new());
    on_threads(1, |budget| assert_eq!(whole.step(bound, budget.into()), Step::Raised));
    let nodes = whole.nodes().in_tree;
    on_threads(3, |budget| {
        while shared.step(bound, Quota { budget, nodes: 20_000 }) != Step::Raised {}
        let mut units = vec![Unit { moves: Vec::new(), bound }];
        while !units.is_empty() {
            assert_eq!(parts.search_last(&mut units, Quota { budget, nodes: 500 }).ok().flatten(), None);
        }
        let estimate = whole.tree_size(bound, 800, budget).unwrap();
        assert!((0.7..1.4).contains(&(estimate / nodes as f64)), "{estimate} for {nodes}");
        assert_eq!(whole.tree_size(bound, usize::MAX, budget), Some(nodes as f64));
    });
    assert_eq!([shared.nodes().in_tree, parts.nodes().in_tree], [nodes; 2]);
}
