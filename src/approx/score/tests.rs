use super::model::{MAX_SIDE, Model, SHORT_SIDE, Term, crossed};
use super::pattern::Arrangement;
use super::*;
use crate::approx::construct::tests::uniform;
use crate::budget::{Budget, Limit, Resources};
use crate::puzzle::{Metric, Problem, Random, Shape, Symmetry};
use crate::sys::simd::Vector;

/// The score by its definition, with none of the tables.
fn whole_score(model: &Model, problem: &Problem) -> i32 {
    let (shape, blank_home) = (problem.shape(), problem.layout().blank_home);
    let term = |term: Term, a: (usize, usize), b: (usize, usize)| {
        let cells = [a.0, a.1, b.0, b.1].map(|cell| shape.row_and_column(cell));
        let rows = Arrangement { places: cells.map(|cell| cell.0), side: shape.height() };
        let columns = Arrangement { places: cells.map(|cell| cell.1), side: shape.width() };
        model.rows(term).get(columns).dot(&Vector(crossed(model.rows(term).get(rows).0)))
    };
    let pieces = problem.homes().iter().map(|&home| usize::from(home)).enumerate();
    let tiles: Vec<_> = pieces.filter(|&(_, home)| home != blank_home).collect();
    let mut terms = Vec::new();
    for (index, &tile) in tiles.iter().enumerate() {
        let (at, home) = (shape.row_and_column(tile.0), shape.row_and_column(tile.1));
        terms.push(model.distance(at.0.abs_diff(home.0), at.1.abs_diff(home.1)));
        terms.push(term(Term::Home, (blank_home, blank_home), tile));
        terms.push(term(Term::Blank, (problem.blank(), blank_home), tile));
        terms.extend(tiles[..index].iter().map(|&other| term(Term::Pair, tile, other)));
    }
    terms.into_iter().fold(0, i32::wrapping_add)
}

#[test]
fn each_change_is_the_difference_of_two_whole_scores() {
    let (mut random, resources) = (Random::new(1), Resources::new(1, 1 << 28));
    for (width, height) in
        [(2, 2), (3, 2), (5, 5), (6, 6), (7, 7), (4, 9), (10, 10), (16, 3), (13, 16), (20, 5), (4, 24)]
    {
        let shape = Shape::new(width, height).unwrap();
        let (model, blank_home) =
            (model_for(shape, Metric::ALL[width % 2]).unwrap(), random.below(shape.cells()));
        let mut problem = uniform(&mut random, shape, blank_home);
        let score =
            Score::new(model, problem.layout(), Budget::new(&resources, None, None), &mut || Ok(())).unwrap();
        let (mut board, mut before) = (score.grid().encode(&problem), whole_score(model, &problem));
        let mut memo = Memo::new(shape.cells(), 64, Budget::new(&resources, None, None)).unwrap();
        for _ in 0..2000 / shape.cells() {
            let moves: Vec<_> = shape.neighbours(problem.blank()).collect();
            let direction = moves[random.below(moves.len())].0;
            let (step, distance) =
                (score.grid().step(problem.blank(), direction.index()), problem.manhattan());
            problem.slide(direction);
            let after = whole_score(model, &problem);
            assert_eq!(score.change(&board, step), after.wrapping_sub(before), "{problem:?}");
            if shape.cells() >= 16 {
                // The memo first sees the same move on a board with two other pairs of tiles swapped.
                let mut other = problem.homes().to_vec();
                let moved = [step.tile_cell, step.blank_cell].map(usize::from);
                other.swap(moved[0], moved[1]);
                let cells: Vec<_> = (0..shape.cells()).filter(|cell| !moved.contains(cell)).collect();
                other.swap(cells[0], cells[1]);
                other.swap(cells[2], cells[3 + random.below(cells.len() - 3)]);
                let other = Problem::from_homes(shape, moved[1], other.into()).unwrap();
                memo.change(&score, &score.grid().encode(&other), step);
                assert_eq!(memo.change(&score, &board, step), after.wrapping_sub(before));
            }
            assert_eq!(step.approaches(step.home(&board)), problem.manhattan() < distance);
            step.make(&board.clone(), &mut board);
            assert_eq!(board, score.grid().encode(&problem));
            before = after;
        }
    }
}

#[test]
fn turning_or_mirroring_a_problem_keeps_its_score() {
    let problem = uniform(&mut Random::new(2), Shape::new(5, 7).unwrap(), 11);
    let model = model_for(problem.shape(), Metric::SingleTile).unwrap();
    for bits in 1..8 {
        let symmetry =
            Symmetry { flip_rows: bits & 1 != 0, flip_columns: bits & 2 != 0, transpose: bits & 4 != 0 };
        assert_eq!(whole_score(model, &problem.turned(symmetry)), whole_score(model, &problem));
    }
}

#[test]
fn every_shape_up_to_the_longest_side_has_weights() {
    for (width, height) in (1..=26).flat_map(|width| (2..=26).map(move |height| (width, height))) {
        for (metric, longest) in [(Metric::SingleTile, MAX_SIDE), (Metric::MultiTile, SHORT_SIDE)] {
            let expected = width > 1 && width.max(height) <= longest;
            assert_eq!(
                model_for(Shape::new(width, height).unwrap(), metric).is_some(),
                expected,
                "{width}x{height}"
            );
        }
    }
}

#[test]
fn weights_files_are_small_and_read_back_as_they_were_written() {
    assert!(built_in::FILES.iter().map(|file| file.len()).sum::<usize>() <= 2_200_000);
    for file in built_in::FILES {
        assert!(Model::from_bytes(file).unwrap().to_bytes() == file);
        assert!(Model::from_bytes(&file[..file.len() - 1]).is_none());
        assert!(Model::from_bytes(&[file, &[0]].concat()).is_none());
        assert!(Model::from_bytes(&file[1..]).is_none());
    }
}

#[test]
fn tables_that_do_not_fit_are_refused() {
    let problem = uniform(&mut Random::new(3), Shape::new(10, 10).unwrap(), 0);
    let resources = Resources::new(1, 100_000);
    let score = Score::new(
        model_for(problem.shape(), Metric::SingleTile).unwrap(),
        problem.layout(),
        Budget::new(&resources, None, None),
        &mut || Ok(()),
    );
    assert_eq!(score.err(), Some(Limit::Memory));
}
