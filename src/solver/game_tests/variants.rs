//! Metrics, twins and free cells, against a plain breadth-first search.

use super::*;
use crate::puzzle::{Metric, Target};

type Cells = Vec<u16>;

/// Each board that one move reaches, with its direction and how many tiles slide.
fn slides(shape: Shape, cells: &Cells, metric: Metric) -> Vec<((Direction, usize), Cells)> {
    let (width, height) = (shape.width() as isize, shape.height() as isize);
    let mut reached = Vec::new();
    for (direction, (down, right)) in Direction::ALL.into_iter().zip([(1, 0), (0, -1), (0, 1), (-1, 0)]) {
        let (mut cells, mut blank) =
            (cells.clone(), cells.iter().position(|&tile| tile == 0).unwrap() as isize);
        for count in 1..if metric == Metric::MultiTile { usize::MAX } else { 2 } {
            let (row, column) = (blank / width + down, blank % width + right);
            if !(0..height).contains(&row) || !(0..width).contains(&column) {
                break;
            }
            cells.swap(
                std::mem::replace(&mut blank, row * width + column) as usize,
                (row * width + column) as usize,
            );
            reached.push(((direction, count), cells.clone()));
        }
    }
    reached
}

/// What a search of every board finds: how many shortest solutions there are, their length, and their first moves.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Truth {
    total: u64,
    pub length: Option<usize>,
    first_moves: Vec<(Direction, usize)>,
}

pub(super) fn truth(start: &Board, wanted: &[Option<u16>], metric: Metric) -> Truth {
    let mut level = HashMap::from([(start.tiles().to_vec(), (1, Vec::new()))]);
    let mut seen = std::collections::HashSet::new();
    for length in 0.. {
        let mut truth = Truth::default();
        for (cells, (paths, first_moves)) in &level {
            if wanted.iter().zip(cells).all(|(wanted, &tile)| wanted.is_none_or(|it| it == tile)) {
                (truth.length, truth.total) = (Some(length), truth.total + paths);
                truth.first_moves.extend(first_moves);
            }
        }
        if truth.length.is_some() || level.is_empty() {
            truth.first_moves.sort();
            truth.first_moves.dedup();
            return truth;
        }
        seen.extend(level.keys().cloned());
        for (cells, (paths, first_moves)) in std::mem::take(&mut level) {
            for (slide, next) in
                slides(start.shape(), &cells, metric).into_iter().filter(|it| !seen.contains(&it.1))
            {
                let known: &mut (u64, Vec<_>) = level.entry(next).or_default();
                known.0 += paths;
                known.1.extend(first_moves.iter().copied().chain((length == 0).then_some(slide)));
                known.1.sort();
                known.1.dedup();
            }
        }
    }
    unreachable!("the boards are finite")
}

/// A board with up to `twins` tiles made like others, and it as a goal with up to `free` cells free.
pub(super) fn random_goal(
    random: &mut Random,
    shape: Shape,
    twins: usize,
    free: usize,
) -> (Board, Vec<Option<u16>>) {
    let mut tiles = random.arrangement(shape).tiles().to_vec();
    for _ in 0..twins {
        let (cell, other) = (random.below(tiles.len()), random.below(tiles.len()));
        if tiles[cell] != 0 && tiles[other] != 0 {
            tiles[cell] = tiles[other];
        }
    }
    let mut wanted: Vec<_> = tiles.iter().copied().map(Some).collect();
    (0..free).for_each(|_| wanted[random.below(tiles.len())] = None);
    (Board::with_twins(shape, &tiles).unwrap(), wanted)
}

fn check(solver: &Solver, start: Board, wanted: &[Option<u16>], metric: Metric) -> Option<usize> {
    let truth = truth(&start, wanted, metric);
    let target = Target::new(start.shape(), wanted).unwrap();
    let (puzzle, options) = (Puzzle::with_target(start, target).unwrap(), unhurried().metric(metric));
    let case = format!("{:?} to {wanted:?} on {}, {metric:?}", puzzle.start().tiles(), puzzle.shape());
    assert_eq!(puzzle.is_solvable(), truth.length.is_some(), "{case}");
    // Without tables, IDA* meets the same boards again and again.
    let is_short = truth.length < Some(13);
    let algorithms = [Algorithm::Auto, Algorithm::AStar, Algorithm::Bfs, Algorithm::IdaStar];
    for &algorithm in &algorithms[..3 + usize::from(is_short)] {
        let solution = solver.solve(&puzzle, &options.clone().algorithm(algorithm));
        assert_eq!(
            [solution.move_count(), solution.lower_bound()],
            [truth.length; 2],
            "{algorithm:?}: {case}"
        );
    }
    let hurried = solver.solve(&puzzle, &options.clone().time_limit(Duration::ZERO));
    assert!(hurried.lower_bound() <= truth.length && truth.length <= hurried.move_count(), "{case}");

    let (hint, listing) =
        (solver.hint(&puzzle, &options), solver.list_solutions(&puzzle, &options, Convention::Blank, 50));
    let first_moves = hint.best_moves().iter().map(|slide| (slide.direction(), slide.count())).collect();
    assert_eq!(
        Truth { total: listing.total().unwrap(), length: listing.move_count(), first_moves },
        truth,
        "{case}"
    );
    assert!(hint.is_complete() && listing.solutions().is_sorted_by(|a, b| a < b), "{case}");
    assert_eq!(listing.solutions().len() as u64, truth.total.min(50), "{case}");
    assert!(listing.solutions().iter().all(|moves| Some(moves.length(metric)) == truth.length), "{case}");
    truth.length
}

#[test]
fn small_boards_match_a_search_of_every_board() {
    let (solver, mut random, mut unsolvable) = (Solver::new(), Random::new(1), 0);
    for (size, rounds) in [
        ("1x2", 20),
        ("5x1", 60),
        ("1x6", 60),
        ("2x2", 150),
        ("3x2", 150),
        ("2x3", 60),
        ("4x2", 16),
        ("3x3", 8),
    ] {
        for metric in Metric::ALL.into_iter().cycle().take(rounds) {
            let cells = shape(size).cells();
            let [twins, free] = [(); 2].map(|()| random.below(2) * random.below(cells));
            let (goal, wanted) =
                random_goal(&mut random, shape(size), twins + 3 * usize::from(cells == 9), free);
            let start = goal.rearranged(random.arrangement(shape(size)).tiles().iter().map(|&it| it.into()));
            unsolvable += usize::from(check(&solver, start, &wanted, metric).is_none());
        }
    }
    assert!((100..400).contains(&unsolvable), "{unsolvable} were unsolvable");
}

#[test]
fn larger_boards_near_their_goals_match_it_too() {
    let (solver, mut random) = (Solver::new(), Random::new(2));
    for size in ["4x3", "4x4", "2x9", "5x5", "7x6"] {
        for (twins, free) in [(0, 0), (1, 0), (2, 0), (3, 1), (0, 3), (40, 0), (4, 60)] {
            for (metric, walk) in [(Metric::SingleTile, 10), (Metric::MultiTile, 5)] {
                let (goal, wanted) = random_goal(&mut random, shape(size), twins, free);
                assert!(check(&solver, random.walk(&goal, walk), &wanted, metric).is_some());
            }
        }
    }
}

/// The tables of each tier give the lengths of A* without any, whether they are exact or not.
#[test]
fn tables_made_on_demand_change_no_length() {
    let mut random = Random::new(3);
    for (size, twins, free) in
        [("3x3", 2, 2), ("4x3", 0, 8), ("4x4", 30, 0), ("4x4", 2, 14), ("5x5", 0, 40), ("9x8", 0, 280)]
    {
        for metric in Metric::ALL {
            let (goal, wanted) = random_goal(&mut random, shape(size), twins, free);
            let (with, options) = (Solver::new(), unhurried().metric(metric));
            for round in 0..3 {
                let target = Target::new(goal.shape(), &wanted).unwrap();
                let puzzle = Puzzle::with_target(random.walk(&goal, 16), target).unwrap();
                let (instance, _) = Instance::normalise(&puzzle, metric).unwrap();
                let recipes = Recipe::all_for(&instance);
                assert!(round > 0 || recipes.iter().take(1).all(|recipe| with.cache.fetch_now(recipe)));
                let expected = with.solve(&puzzle, &options.clone().algorithm(Algorithm::Bfs)).move_count();
                for algorithm in [Algorithm::AStar, Algorithm::IdaStar] {
                    let solution = with.solve(&puzzle, &options.clone().algorithm(algorithm));
                    assert_eq!(solution.move_count(), expected, "{puzzle:?}");
                    assert!(
                        recipes.is_empty() || solution.stats().heuristic().contains("table"),
                        "{puzzle:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn the_answers_that_people_get_wrong_are_right() {
    let length = |start, goal, metric| {
        Solver::new().solve(&Puzzle::parse(start, goal).unwrap(), &unhurried().metric(metric)).move_count()
    };
    assert_eq!(Metric::ALL.map(|metric| length("7 0 4/5 6 2/3 8 1", "", metric)), [Some(25), Some(18)]);
    // Twins on a ring or a line still cannot pass the tile between them.
    assert_eq!(length("1 2 1 0/", "1 1 2 0/", Metric::SingleTile), None);
    assert_eq!(length("3 1/2 0", "1 2/? ?", Metric::SingleTile), Some(4));
    assert_eq!(length("1 3/2 0", "1 2/? ?", Metric::SingleTile), None);
}

#[test]
fn scrambles_are_at_their_distance() {
    let (solver, mut random) = (Solver::new(), Random::new(4));
    for (size, twins, free) in
        [("3x2", 0, 0), ("3x3", 3, 0), ("3x3", 0, 3), ("4x3", 0, 0), ("4x4", 2, 0), ("5x5", 0, 9)]
    {
        for (metric, distance) in [(Metric::SingleTile, 7), (Metric::SingleTile, 0), (Metric::MultiTile, 4)] {
            let (_, wanted) = random_goal(&mut random, shape(size), twins, free);
            let options = ScrambleOptions::new()
                .metric(metric)
                .distance(distance)
                .count(3)
                .seed(1)
                .time_limit(Duration::MAX);
            let boards = solver.scramble_for(&Target::new(shape(size), &wanted).unwrap(), &options).unwrap();
            let lengths: Vec<_> =
                boards.boards().iter().map(|board| truth(board, &wanted, metric).length).collect();
            assert_eq!(lengths, [Some(distance); 3], "{wanted:?}, {metric:?}");
        }
    }
    let too_far =
        solver.scramble_for(&Goal::TopRow.target(shape("3x3")), &ScrambleOptions::new().distance(40));
    assert!(matches!(too_far, Err(ScrambleError::Distance { farthest: 21..=23, .. })), "{too_far:?}");
}

#[test]
fn a_slide_of_any_length_is_one_move_from_the_goal() {
    let options = ScrambleOptions::new()
        .metric(Metric::MultiTile)
        .distance(1)
        .distinct(true)
        .seed(1)
        .time_limit(Duration::MAX);
    for (size, boards) in [("4x4", 6), ("6x1", 5), ("7x6", 11)] {
        let scramble =
            |count| Solver::new().scramble(&Goal::Standard.board(shape(size)), &options.clone().count(count));
        assert!(scramble(boards).unwrap().is_complete());
        assert_eq!(scramble(boards + 1).unwrap_err(), ScrambleError::TooFew { found: boards });
    }
}

/// Each bound of this search takes fewer nodes than lie between two looks at the clock.
#[test]
fn a_search_of_many_short_iterations_can_be_stopped() {
    let start = Goal::Standard.board(shape("100x2"));
    let wanted = Vec::from_iter((0..200).map(|cell| (cell == 60).then_some(1)));
    let puzzle = Puzzle::with_target(start, Target::new(shape("100x2"), &wanted).unwrap()).unwrap();
    for algorithm in [Algorithm::AStar, Algorithm::Bfs] {
        let solution =
            Solver::new().solve(&puzzle, &stopped().metric(Metric::MultiTile).algorithm(algorithm));
        assert!(solution.outcome() == Outcome::LimitReached && solution.stats().nodes_expanded() < 20);
    }
}

#[test]
fn many_different_goals_keep_few_tables() {
    let (solver, mut random, mut goals) = (Solver::new(), Random::new(5), std::collections::HashSet::new());
    while goals.len() < 300 {
        let (goal, wanted) = random_goal(&mut random, shape("3x3"), 4, 9);
        let puzzle = Puzzle::with_target(goal, Target::new(shape("3x3"), &wanted).unwrap()).unwrap();
        let recipe =
            Recipe::all_for(&Instance::normalise(&puzzle, Metric::SingleTile).unwrap().0).swap_remove(0);
        assert!(solver.cache.fetch_now(&recipe));
        goals.extend(recipe.id().is_none().then_some(recipe));
    }
    assert_eq!(solver.cache.residents().iter().filter(|it| it.recipe.id().is_none()).count(), 256);
}
