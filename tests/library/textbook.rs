//! Named heuristics and weights, against searches that are written from `docs/algorithms.md` alone.

use std::collections::HashMap;
use std::time::Duration;

use tilepath::Algorithm::{AStar, Bfs, IdaStar};
use tilepath::NamedHeuristic::{LinearConflict, Manhattan, MisplacedTiles, PatternTables};
use tilepath::{Goal, Metric, NamedHeuristic, Options, Outcome, Puzzle, Solution, Solver};

use crate::reference::{Boards, search_until_it_uses, shape, shortest_length, slide};

/// The moves, and the boards expanded, generated and held at most.
type Report = (String, [u64; 3]);

fn report(solution: &Solution) -> Report {
    let stats = solution.stats();
    let counts = [Some(stats.nodes_expanded()), stats.nodes_generated(), stats.peak_nodes()];
    (solution.moves().expect("a solution").to_string(), counts.map(Option::unwrap))
}

fn unlimited() -> Options {
    Options::new().time_limit(Duration::MAX)
}

struct Student<'a> {
    puzzle: &'a Puzzle,
    /// `None` for breadth-first search.
    heuristic: Option<NamedHeuristic>,
    weight: f64,
    counts: [u64; 3],
}

impl Student<'_> {
    fn cost(&self, tiles: &[u16], moves: &str) -> f64 {
        let (goal, width) = (self.puzzle.goal().tiles(), self.puzzle.shape().width());
        let place = |cell: usize| [cell / width, cell % width];
        let home = |tile| place(goal.iter().position(|&other| other == tile).unwrap());
        let tiles: Vec<_> = (0..tiles.len())
            .filter(|&cell| tiles[cell] != 0)
            .map(|cell| (place(cell), home(tiles[cell])))
            .collect();
        let manhattan: usize =
            tiles.iter().map(|(at, home)| at[0].abs_diff(home[0]) + at[1].abs_diff(home[1])).sum();
        let leaving = |axis: usize, line: usize| {
            let in_line = tiles.iter().filter(|(at, home)| at[axis] == line && home[axis] == line);
            let mut runs: Vec<(usize, usize)> = Vec::new();
            for place in in_line.map(|(_, home)| home[1 - axis]) {
                let before = runs.iter().filter(|run| run.0 < place).map(|run| run.1).max();
                runs.push((place, before.unwrap_or(0) + 1));
            }
            runs.len() - runs.iter().map(|run| run.1).max().unwrap_or(0)
        };
        let estimate = match self.heuristic {
            None => 0,
            Some(MisplacedTiles) => tiles.iter().filter(|(at, home)| at != home).count(),
            Some(Manhattan) => manhattan,
            _ => {
                manhattan + 2 * (0..goal.len()).map(|line| leaving(0, line) + leaving(1, line)).sum::<usize>()
            }
        };
        moves.len() as f64 + self.weight * estimate as f64
    }

    fn expand(&mut self, tiles: &[u16], moves: &str) -> Vec<(Vec<u16>, String)> {
        let onward = "DLRU".chars().zip("URLD".chars()).filter(|&(_, undone)| !moves.ends_with(undone));
        let child = |(letter, _)| {
            Some((slide(tiles, self.puzzle.shape().width(), letter)?, format!("{moves}{letter}")))
        };
        let children: Vec<_> = onward.filter_map(child).collect();
        self.counts[0] += 1;
        self.counts[1] += children.len() as u64;
        children
    }

    fn best_first(mut self) -> Report {
        let start = self.puzzle.start().tiles().to_vec();
        let mut depths = HashMap::from([(start.clone(), 0)]);
        let mut open = vec![(0.0, start, String::new())];
        self.counts[2] = 1;
        loop {
            let by_cost = |&a: &usize, &b: &usize| f64::total_cmp(&open[a].0, &open[b].0);
            let next =
                if self.heuristic.is_some() { (0..open.len()).rev().min_by(by_cost).unwrap() } else { 0 };
            let (_, tiles, moves) = open.remove(next);
            if tiles == self.puzzle.goal().tiles() {
                return (moves, self.counts);
            } else if depths[&tiles] < moves.len() {
                continue;
            }
            for (child, moves) in self.expand(&tiles, &moves) {
                if depths.get(&child).is_none_or(|&depth| moves.len() < depth) {
                    depths.insert(child.clone(), moves.len());
                    open.push((self.cost(&child, &moves), child, moves));
                    self.counts[2] += 1;
                }
            }
        }
    }

    fn deepening(mut self) -> Report {
        let (start, mut threshold) = (self.puzzle.start().tiles(), 0.0);
        loop {
            match self.visit(start, String::new(), threshold) {
                Ok(moves) => return (moves, self.counts),
                Err(next) => threshold = next,
            }
        }
    }

    /// A solution, or the least cost past the threshold.
    fn visit(&mut self, tiles: &[u16], moves: String, threshold: f64) -> Result<String, f64> {
        let (cost, mut least) = (self.cost(tiles, &moves), f64::INFINITY);
        if cost > threshold {
            return Err(cost);
        }
        self.counts[2] = self.counts[2].max(moves.len() as u64 + 1);
        if tiles == self.puzzle.goal().tiles() {
            return Ok(moves);
        }
        for (child, moves) in self.expand(tiles, &moves) {
            match self.visit(&child, moves, threshold) {
                Err(cost) => least = least.min(cost),
                solution => return solution,
            }
        }
        Err(least)
    }
}

#[test]
fn counts_and_moves_are_those_that_the_manual_defines() {
    let (solver, mut boards) = (Solver::new(), Boards::seeded(14));
    for (width, height) in [(3, 3), (2, 4), (4, 2), (4, 4), (5, 4), (3, 9), (6, 1), (9, 8)].repeat(4) {
        let steps = boards.below(if width * height <= 9 { 30 } else { 15 });
        let puzzle = boards.walked(shape(width, height), steps);
        let shortest = shortest_length(&puzzle);
        let student = |heuristic, weight| Student { puzzle: &puzzle, heuristic, weight, counts: [0; 3] };
        let breadth_first = solver.solve(&puzzle, &unlimited().algorithm(Bfs));
        assert_eq!(report(&breadth_first), student(None, 1.0).best_first(), "{puzzle:?}");
        for heuristic in [MisplacedTiles, Manhattan, LinearConflict] {
            for weight in [1.0, 1.15, 2.5] {
                let options = unlimited().heuristic(heuristic).weight(weight);
                for (solution, expected) in [
                    (solver.solve(&puzzle, &options), student(Some(heuristic), weight).best_first()),
                    (
                        solver.solve(&puzzle, &options.algorithm(IdaStar)),
                        student(Some(heuristic), weight).deepening(),
                    ),
                ] {
                    assert_eq!(report(&solution), expected, "{puzzle:?} {heuristic:?} {weight}");
                    assert_within(&solution, shortest, weight);
                }
            }
        }
    }
}

#[track_caller]
fn assert_within(solution: &Solution, shortest: usize, weight: f64) {
    let (length, bound) = (solution.move_count().unwrap(), solution.lower_bound().unwrap());
    assert!(
        bound <= shortest && length as f64 <= weight * bound as f64 + 1e-9,
        "{solution:?} for {shortest}"
    );
}

#[test]
fn a_weighted_answer_stays_within_its_weight_of_a_true_bound() {
    let (solver, mut boards, mut unproven) = (Solver::new(), Boards::seeded(15), 0);
    for weight in [1.0 + f64::EPSILON, 1.1, 1.5, 2.0, 5.0, 1e6].repeat(6) {
        let goal = boards.shuffled(shape(3, 3));
        let puzzle = boards.toward(&goal);
        let shortest = solver.solve(&puzzle, &unlimited()).move_count().unwrap();
        let solution = solver.solve(&puzzle, &unlimited().weight(weight));
        assert_within(&solution, shortest, weight);
        unproven += usize::from(solution.outcome() == Outcome::Feasible);
    }
    assert!(unproven > 12, "{unproven}");
}

#[test]
fn twins_free_cells_and_slides_get_the_lengths_of_breadth_first_search() {
    let solver = Solver::new();
    for (start, goal) in [
        ("1 1 2/2 0 3/3 1 2", "1 1 1/2 2 2/3 3 0"),
        ("2 1 0/1 2 1", "1 2 1/2 1 0"),
        ("4 1 3/7 0 5/8 2 6", "top-row"),
        ("1 2 3/0 4 5/6 7 8", "1 2 3/? ? ?/? ? 0"),
        ("2 1 1/3 0 1/2 3 3", "1 ? 2/? 3 ?/1 ? ?"),
        ("4 1 3/7 0 5/8 2 6", "standard"),
        ("1 2 3 4 5/6 0 7 9 10/11 12 8 13 15/16 17 18 14 19", "standard"),
    ] {
        let puzzle = Puzzle::parse(start, goal).unwrap();
        let tables = Some(PatternTables).filter(|_| puzzle.shape().cells() <= 9);
        let single = [Some(MisplacedTiles), Some(Manhattan), tables, None].map(|it| (Metric::SingleTile, it));
        for (metric, heuristic) in single.into_iter().chain([tables, None].map(|it| (Metric::MultiTile, it)))
        {
            let options = unlimited().metric(metric);
            let shortest = solver.solve(&puzzle, &options.clone().algorithm(Bfs)).move_count().unwrap();
            let options = heuristic.into_iter().fold(options, Options::heuristic);
            for (algorithm, weight) in [(AStar, 1.0), (IdaStar, 1.0), (AStar, 1.5), (IdaStar, 1.5)] {
                let solution = solver.solve(&puzzle, &options.clone().algorithm(algorithm).weight(weight));
                assert_within(&solution, shortest, weight);
            }
        }
    }
}

#[test]
fn named_tables_give_the_same_counts_on_the_first_call_and_on_any_threads() {
    let goal = Goal::Standard.board(shape(3, 4));
    let puzzle = Boards::seeded(16).toward(&goal);
    let (cold, warm) = (Solver::builder().threads(1).build(), Solver::builder().threads(4).build());
    search_until_it_uses(&warm, &goal, "small pattern tables");
    for algorithm in [AStar, IdaStar] {
        let options = unlimited().heuristic(PatternTables).algorithm(algorithm);
        let [first, again, other] = [&cold, &cold, &warm].map(|solver| solver.solve(&puzzle, &options));
        assert_eq!((first.outcome(), other.stats().heuristic()), (Outcome::Optimal, "small pattern tables"));
        assert_eq!([report(&again), report(&other)], [report(&first), report(&first)]);
    }
}

#[test]
fn named_tables_that_do_not_fit_are_not_replaced_by_another_heuristic() {
    let puzzle = Boards::seeded(17).walked(shape(4, 4), 20);
    let solver = Solver::builder().max_memory(1 << 20).build();
    let solution = solver.solve(&puzzle, &unlimited().heuristic(PatternTables));
    assert_eq!((solution.outcome(), solution.stats().nodes_expanded()), (Outcome::LimitReached, 0));
    assert!(solution.explanation().unwrap().contains("out of memory"));
}

#[test]
fn hints_and_listings_keep_their_answers_under_a_named_heuristic() {
    let (solver, puzzle) = (Solver::new(), "867254301".parse().unwrap());
    let options = unlimited().heuristic(Manhattan);
    let hint = solver.hint(&puzzle, &options);
    assert_eq!(hint.best_moves(), solver.hint(&puzzle, &unlimited()).best_moves());
    assert_eq!(report(hint.solution()), report(&solver.solve(&puzzle, &options)));
    assert_eq!(solver.list_solutions(&puzzle, &options, Default::default(), 1).total(), Some(40));
}

#[test]
fn options_that_cannot_work_say_why() {
    let (solver, new) = (Solver::new(), Options::new);
    let [plain, row] = ["standard", "top-row"].map(|goal| Puzzle::parse("123.46758", goal).unwrap());
    let large = Boards::seeded(18).walked(shape(6, 6), 5);
    for (puzzle, options, cause) in [
        (&plain, new().weight(0.5), "0.5 is out of range"),
        (&plain, new().weight(f64::NAN), "NaN is out of range"),
        (&plain, new().weight(2.0).require_optimal(true), "gives no proof"),
        (&plain, new().weight(2.0).algorithm(Bfs), "no heuristic to weigh"),
        (&plain, new().heuristic(Manhattan).algorithm(Bfs), "uses no heuristic"),
        (&plain, new().heuristic(Manhattan).metric(Metric::MultiTile), "overestimates"),
        (&row, new().heuristic(LinearConflict), "no twins or free cells"),
        (&large, new().heuristic(PatternTables), "no tables"),
    ] {
        let solution = solver.solve(puzzle, &options);
        assert_eq!(solution.outcome(), Outcome::LimitReached);
        assert!(solution.explanation().unwrap().contains(cause), "{solution:?}");
    }
}
