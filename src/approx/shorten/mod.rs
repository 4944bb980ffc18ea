//! Makes a path shorter: first its loops go, then ever longer stretches of it are made optimal.

mod loops;
mod stretch;

use loops::remove_loops;
pub(super) use stretch::crop;

use crate::budget::{Budget, Limit};
use crate::heuristic::AnyHeuristic;
use crate::proof::{Proof, Step};
use crate::puzzle::{Direction, Metric, Problem};
use crate::search::ida_star;

/// Different paths to one board take at least six moves each, so shorter stretches gain little.
const FIRST_STRETCH: usize = 14;

/// A path to where the legal `moves` lead, and no longer in `metric`. Returns when the budget ends, or when the
/// whole path has been searched as one stretch.
pub(crate) fn shorten(
    problem: &Problem,
    moves: &[Direction],
    metric: Metric,
    budget: Budget,
) -> Vec<Direction> {
    // The path is held twice.
    let Ok(_memory) = budget.memory().reserve(2 * moves.len()) else { return moves.to_vec() };
    let mut path = moves.to_vec();
    let (mut stretch, mut before) = (FIRST_STRETCH, usize::MAX);
    while budget.check().is_ok() {
        if path.len() < before {
            path = remove_loops(problem, &path, budget);
        }
        before = path.len();
        if tighten(problem, &mut path, stretch, metric, budget).is_err() || before <= stretch {
            break;
        }
        // A length is tried again for as long as it pays well.
        if before - path.len() < before.div_ceil(25) {
            stretch += stretch / 4;
        }
    }
    path
}

/// Replaces overlapping stretches of `length` moves by their shortest forms, from start to end.
fn tighten(
    problem: &Problem,
    path: &mut Vec<Direction>,
    length: usize,
    metric: Metric,
    budget: Budget,
) -> Result<(), Limit> {
    let shape = problem.shape();
    // `path[..settled]` is the new path, and `path[start..]` the rest. Savings widen the gap between them.
    let (mut settled, mut start, mut blank) = (0, 0, problem.blank());
    let end = loop {
        let stop = path.len().min(start + length);
        // With the steps on either side, as a slide may go on across its ends.
        let (before, after) = (&path[settled.max(1) - 1..settled], &path[stop..path.len().min(stop + 1)]);
        let cost = |stretch: &[Direction]| metric.length(&[before, stretch, after].concat());
        match shortcut(&crop(shape, blank, &path[start..stop]), stop - start, budget) {
            Ok(Some(shorter)) if cost(&shorter) <= cost(&path[start..stop]) => {
                start = stop - shorter.len();
                path[start..stop].copy_from_slice(&shorter);
            }
            Ok(_) => {}
            Err(limit) => break Err(limit),
        }
        if stop == path.len() {
            break Ok(());
        }
        let stride = (stop - start) / 3;
        blank = path[start..][..stride].iter().fold(blank, |cell, &direction| shape.step(cell, direction));
        path.copy_within(start..start + stride, settled);
        (settled, start) = (settled + stride, start + stride);
    };
    path.drain(settled..start);
    end
}

/// A shortest solution of `stretch`, if it has fewer than `length` moves.
fn shortcut(stretch: &Problem, length: usize, budget: Budget) -> Result<Option<Vec<Direction>>, Limit> {
    budget.check()?;
    if stretch.manhattan() >= length {
        return Ok(None);
    }
    let heuristic = AnyHeuristic::LinearConflict(stretch.layout());
    let mut proof = Proof::new(ida_star(&heuristic, heuristic.pruning(), &stretch.clone().into()));
    while proof.lower_bound() < length {
        match proof.step(proof.lower_bound(), budget.into()) {
            Step::Solved(moves) => return Ok(Some(moves)),
            Step::Raised => {}
            Step::Paused(limit) => return Err(limit),
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::approx::construct::construct;
    use crate::approx::construct::tests::{assert_solves, uniform};
    use crate::budget::{Resources, StopHandle};
    use crate::puzzle::{Layout, Random, Shape, undone};

    /// Any legal moves, those that undo the last included.
    fn wander(random: &mut Random, problem: &Problem, length: usize) -> Vec<Direction> {
        let (shape, mut blank) = (problem.shape(), problem.blank());
        let draws = std::iter::repeat_with(|| Direction::from_index(random.below(4)));
        draws
            .filter(|&way| shape.neighbour(blank, way).map(|cell| blank = cell).is_some())
            .take(length)
            .collect()
    }

    /// By breadth-first search, which shares nothing with the code under test.
    fn optimal_length(problem: &Problem) -> usize {
        let mut seen = std::collections::HashSet::new();
        let (mut level, mut depth) = (vec![problem.clone()], 0);
        while !level.iter().any(Problem::is_solved) {
            let children = level
                .iter()
                .flat_map(|at| at.shape().neighbours(at.blank()).map(|(way, _)| at.after(&[way])));
            (level, depth) =
                (children.filter(|child| seen.insert(child.homes().to_vec())).collect(), depth + 1);
        }
        depth
    }

    #[test]
    fn with_no_limit_small_boards_get_their_shortest_paths() {
        let (mut random, resources) = (Random::new(1), Resources::new(1, 1 << 26));
        for (width, height) in [(1, 2), (1, 7), (2, 2), (2, 3), (3, 2), (4, 2)] {
            for blank_home in 0..width * height {
                let problem = uniform(&mut random, Shape::new(width, height).unwrap(), blank_home);
                let mut moves = wander(&mut random, &problem, 200);
                moves.extend(construct(&problem.after(&moves)));
                let shorter =
                    shorten(&problem, &moves, Metric::SingleTile, Budget::new(&resources, None, None));
                assert_solves(&problem, &shorter);
                assert_eq!(shorter.len(), optimal_length(&problem), "{problem:?}");
            }
        }
    }

    #[test]
    fn a_path_that_is_cut_short_anywhere_keeps_its_end() {
        let (mut random, mut cut_midway) = (Random::new(2), 0);
        for _ in 0..40 {
            let shape = Shape::new(2 + random.below(30), 1 + random.below(30)).unwrap();
            let problem = uniform(&mut random, shape, 0);
            let moves = wander(&mut random, &problem, 3000);
            let resources = Resources::new(1, 1 << random.below(24)).ticking(Duration::from_micros(10));
            let budget =
                Budget::new(&resources, None, None).at_most(Duration::from_micros(random.below(4000) as u64));
            let shorter = shorten(&problem, &moves, Metric::SingleTile, budget);
            cut_midway += usize::from(shorter.len() < moves.len() && budget.check().is_err());
            assert_eq!(problem.after(&shorter), problem.after(&moves));
            assert!(shorter.len() <= moves.len());
            assert_eq!(resources.memory.used(), 0);
        }
        assert!(cut_midway >= 10, "only {cut_midway} were cut short");
    }

    #[test]
    fn a_round_of_stretches_shortens_a_constructed_solution() {
        let problem = uniform(&mut Random::new(3), Shape::new(12, 9).unwrap(), 40);
        let (moves, resources) = (construct(&problem), Resources::new(1, 1 << 26));
        let mut path = moves.clone();
        tighten(&problem, &mut path, 24, Metric::SingleTile, Budget::new(&resources, None, None)).unwrap();
        assert_solves(&problem, &path);
        assert!(path.len() < moves.len());
    }

    #[test]
    fn a_long_way_there_and_back_vanishes() {
        let problem = Problem::solved(Layout { shape: Shape::new(100, 100).unwrap(), blank_home: 5050 });
        let mut moves = wander(&mut Random::new(4), &problem, 150_000);
        moves.extend(undone(&moves));
        let resources = Resources::new(1, 1 << 26);
        assert_eq!(shorten(&problem, &moves, Metric::SingleTile, Budget::new(&resources, None, None)), []);
    }

    #[test]
    fn a_stop_leaves_the_path_as_it_is() {
        let problem = uniform(&mut Random::new(5), Shape::new(6, 6).unwrap(), 0);
        let (moves, resources, stop) = (construct(&problem), Resources::new(1, 1 << 26), StopHandle::new());
        stop.stop();
        assert_eq!(
            shorten(&problem, &moves, Metric::SingleTile, Budget::new(&resources, None, Some(&stop))),
            moves
        );
    }
}
