//! What comes back when time or memory runs out.

use std::time::Duration;

use tilepath::{Algorithm, Goal, Options, Outcome, Puzzle, Solver, StopHandle};

use crate::reference::{Boards, assert_replays, shape, shortest_length};

fn hard(side: usize) -> Puzzle {
    Boards::seeded(1).toward(&Goal::Standard.board(shape(side, side)))
}

#[test]
fn any_limit_gives_a_path_and_an_honest_bound() {
    let (solver, prover, mut boards) = (Solver::new(), Solver::new(), Boards::seeded(2));
    for _ in 0..150 {
        let [width, height] = [0; 2].map(|_| [2, 2, 3, 3, 4, 5, 6, 9, 17][boards.below(9)]);
        let shape = shape(width, height);
        let (puzzle, shortest) = if boards.below(2) == 0 {
            let puzzle = boards.walked(shape, 45);
            (puzzle.clone(), Some(shortest_length(&puzzle)))
        } else {
            let goal = boards.shuffled(shape);
            let puzzle = boards.toward(&goal);
            let proof = Options::new().algorithm(Algorithm::IdaStar).time_limit(Duration::MAX);
            (
                puzzle.clone(),
                (shape.cells() <= 12).then(|| prover.solve(&puzzle, &proof).move_count().unwrap()),
            )
        };
        let limit = Duration::from_micros([0, 50, 1000, 10_000][boards.below(4)]);
        let solution = solver.solve(&puzzle, &Options::new().time_limit(limit));
        assert_replays(&puzzle, &solution);
        if let Some(shortest) = shortest {
            let (bound, length) = (solution.lower_bound().unwrap(), solution.move_count().unwrap());
            assert!(bound <= shortest && shortest <= length, "{puzzle:?}");
            assert!(length == shortest || solution.outcome() == Outcome::Feasible, "{puzzle:?}");
        }
    }
}

#[test]
fn an_unproven_answer_says_so_and_a_proven_one_needs_no_words() {
    let first_answer = Solver::new().solve(&hard(9), &Options::new().time_limit(Duration::ZERO));
    assert_eq!(first_answer.outcome(), Outcome::Feasible);
    assert!(first_answer.explanation().unwrap().contains("not proven shortest"));

    let proven = Solver::new().solve(&hard(3), &Options::new().time_limit(Duration::MAX));
    assert_eq!((proven.outcome(), proven.explanation()), (Outcome::Optimal, None));
}

#[test]
fn a_search_that_must_prove_reports_its_bound_when_time_runs_out() {
    let named = [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Bfs]
        .map(|algorithm| Options::new().algorithm(algorithm));
    for options in named.into_iter().chain([Options::new().require_optimal(true)]) {
        // Zero stands for a machine too busy to search at all.
        for limit in [Duration::ZERO, Duration::from_millis(20)] {
            let solution = Solver::new().solve(&hard(6), &options.clone().time_limit(limit));
            assert_eq!((solution.outcome(), solution.move_count()), (Outcome::LimitReached, None));
            assert!(solution.lower_bound() > Some(0));
            assert!(solution.explanation().unwrap().contains("out of time"));
        }
    }
}

#[test]
fn a_search_that_runs_out_of_memory_says_so() {
    let solver = Solver::builder().max_memory(1 << 20).build();
    for (algorithm, side) in [(Algorithm::AStar, 5), (Algorithm::Bfs, 4), (Algorithm::AStar, 100)] {
        let solution =
            solver.solve(&hard(side), &Options::new().algorithm(algorithm).time_limit(Duration::MAX));
        assert_eq!(solution.outcome(), Outcome::LimitReached);
        assert!(solution.explanation().unwrap().contains("out of memory"));
    }
}

#[test]
fn the_automatic_choice_answers_with_no_memory_to_spare() {
    let solver = Solver::builder().max_memory(0).build();
    for side in [3, 4, 7, 30] {
        assert_replays(
            &hard(side),
            &solver.solve(&hard(side), &Options::new().time_limit(Duration::from_millis(30))),
        );
    }
}

#[test]
fn a_stop_ends_a_search_that_has_no_time_limit() {
    for (require_optimal, outcome) in [(false, Outcome::Feasible), (true, Outcome::LimitReached)] {
        let stop = StopHandle::new();
        let options = Options::new()
            .time_limit(Duration::MAX)
            .require_optimal(require_optimal)
            .stop_handle(stop.clone());
        let search = std::thread::spawn(move || Solver::new().solve(&hard(7), &options));
        std::thread::sleep(Duration::from_millis(50));
        stop.stop();
        assert_eq!(search.join().unwrap().outcome(), outcome);
    }
}
