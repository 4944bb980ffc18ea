//! The Manhattan distance of a pattern, in which any tile of a colour may fill any cell that wants it.

use crate::puzzle::{PatternProblem, Shape};

/// How many pairs of a cell and a tile all the exact assignments of one call may look at. It takes about 2 ms.
const WORK: usize = 200_000;

/// A lower bound on the single-tile length: the least distance that the tiles must go in all, or less if that would
/// take long to find.
pub(crate) fn least_travel(pattern: &PatternProblem) -> usize {
    let (shape, wanted) = (pattern.shape(), pattern.colouring().wanted());
    // By the triangle inequality, a tile that is in a cell of its colour may as well stay.
    let mut groups = vec![(Vec::new(), Vec::new()); pattern.colouring().counts().len()];
    let mut is_shown = vec![false; groups.len()];
    for (cell, (&wanted, &colour)) in wanted.iter().zip(pattern.colours()).enumerate() {
        wanted.into_iter().for_each(|wanted| is_shown[usize::from(wanted)] = true);
        if wanted != Some(colour) {
            wanted.into_iter().for_each(|wanted| groups[usize::from(wanted)].0.push(cell));
            groups[usize::from(colour)].1.push(cell);
        }
    }
    let free = Vec::from_iter((0..wanted.len()).filter(|&cell| wanted[cell].is_none()));
    let mut work = WORK;
    let travel = |((cells, tiles), is_shown): (&(Vec<_>, Vec<_>), bool)| {
        if !is_shown {
            return sum_of_nearest(shape, tiles, &free);
        }
        let (filled, exact) = assign(shape, cells, tiles, &mut work);
        let by_cells = exact + sum_of_nearest(shape, &cells[filled..], tiles);
        let all_must_go = filled < cells.len() && cells.len() == tiles.len();
        by_cells.max(if all_must_go { sum_of_nearest(shape, tiles, cells) } else { 0 })
    };
    // The blank's colour is the first.
    groups.iter().zip(is_shown).skip(1).map(travel).sum()
}

/// The sum of the distances from each of `from` to the nearest of `to`.
fn sum_of_nearest(shape: Shape, from: &[usize], to: &[usize]) -> usize {
    if from.len() * to.len() <= 4 * shape.cells() {
        let to = points(shape, to);
        let nearest = |from| to.iter().map(|&to| distance(from, to)).min();
        return points(shape, from).into_iter().filter_map(nearest).map(|it| it as usize).sum();
    }
    let mut is_source = vec![false; shape.cells()];
    to.iter().for_each(|&cell| is_source[cell] = true);
    let nearest = shape.nearest_sources(|cell| is_source[cell]);
    nearest.map_or(0, |nearest| from.iter().map(|&cell| shape.distance(cell, nearest[cell].into())).sum())
}

/// The Hungarian method, which fills one cell after another for as long as there is `work` left. Returns how many it
/// filled, and the least distance that fills just those. There are at least as many tiles as cells.
fn assign(shape: Shape, cells: &[usize], tiles: &[usize], work: &mut usize) -> (usize, usize) {
    let (cells, tiles) = (points(shape, cells), points(shape, tiles));
    let (mut cell_prices, mut tile_prices) = (vec![0; cells.len()], vec![0; tiles.len()]);
    let mut cell_of: Vec<Option<usize>> = vec![None; tiles.len()];
    'cells: for new in 0..cells.len() {
        // Dijkstra's search for an unused tile: each tile's distance, and the tile before it on the way.
        let mut ways = vec![(i32::MAX, None); tiles.len()];
        let (mut open, mut reached) = (Vec::from_iter(0..tiles.len()), Vec::new());
        let (mut cell, mut through, mut length) = (new, None, 0);
        loop {
            let Some(left) = work.checked_sub(open.len()) else { break 'cells };
            *work = left;
            let relax = |(position, &tile): (usize, &usize)| {
                let way = length + distance(cells[cell], tiles[tile]) - cell_prices[cell] - tile_prices[tile];
                if way < ways[tile].0 {
                    ways[tile] = (way, through);
                }
                (ways[tile].0, cell_of[tile].is_some(), position)
            };
            let Some((shortest, _, position)) = open.iter().enumerate().map(relax).min() else {
                break 'cells;
            };
            let tile = open.swap_remove(position);
            (through, length) = (Some(tile), shortest);
            let Some(next) = cell_of[tile] else { break };
            reached.push((tile, next));
            cell = next;
        }
        cell_prices[new] += length;
        for (tile, cell) in reached {
            cell_prices[cell] += length - ways[tile].0;
            tile_prices[tile] -= length - ways[tile].0;
        }
        while let Some(tile) = through {
            through = ways[tile].1;
            cell_of[tile] = through.map_or(Some(new), |before| cell_of[before]);
        }
    }
    let distances =
        cell_of.iter().zip(&tiles).filter_map(|(&cell, &tile)| Some(distance(cells[cell?], tile)));
    (cell_of.iter().flatten().count(), distances.sum::<i32>() as usize)
}

fn points(shape: Shape, cells: &[usize]) -> Vec<[i16; 2]> {
    cells
        .iter()
        .map(|&cell| shape.row_and_column(cell))
        .map(|(row, column)| [row as i16, column as i16])
        .collect()
}

#[inline]
fn distance(a: [i16; 2], b: [i16; 2]) -> i32 {
    ((a[0] - b[0]).abs() + (a[1] - b[1]).abs()).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Random;
    use crate::puzzle::samples::{painted, random_pattern, shortest_length};

    #[test]
    fn it_never_passes_the_shortest_length() {
        let mut random = Random::new(1);
        for (width, height) in [(1, 6), (2, 2), (2, 3), (2, 4), (3, 3)] {
            for _ in 0..if width * height < 8 { 100 } else { 12 } {
                let pattern = random_pattern(&mut random, Shape::new(width, height).unwrap(), 3);
                assert!(least_travel(&pattern) <= shortest_length(&pattern), "{pattern:?}");
            }
        }
    }

    #[test]
    fn an_assignment_is_the_least_for_the_cells_that_it_fills() {
        fn least(shape: Shape, cells: &[usize], tiles: &[usize]) -> usize {
            let Some((&cell, rest)) = cells.split_first() else { return 0 };
            let others = |index: usize| [&tiles[..index], &tiles[index + 1..]].concat();
            let with = |index: usize| shape.distance(cell, tiles[index]) + least(shape, rest, &others(index));
            (0..tiles.len()).map(with).min().unwrap()
        }
        let (mut random, shape) = (Random::new(2), Shape::new(7, 9).unwrap());
        for round in 0..200 {
            let places = Vec::from_iter(random.arrangement(shape).tiles().iter().map(|&it| usize::from(it)));
            let (cells, tiles) = places[..10 + round % 2].split_at(5);
            let mut work = if round < 100 { WORK } else { round - 100 };
            let (filled, distance) = assign(shape, cells, tiles, &mut work);
            assert!(filled == cells.len() || round >= 100);
            assert_eq!(distance, least(shape, &cells[..filled], tiles));
        }
    }

    #[test]
    fn a_board_too_large_to_assign_has_at_least_a_step_for_each_wrong_tile() {
        let shape = Shape::new(100, 100).unwrap();
        let pattern = painted(&mut Random::new(3), shape, |row, column| Some(1 + (row + column) % 2));
        let cells = pattern.colours().iter().zip(pattern.colouring().wanted());
        let wrong = cells.filter(|&(&colour, &wanted)| colour != 0 && wanted != Some(colour)).count();
        assert!((wrong..=pattern.numbering().manhattan()).contains(&least_travel(&pattern)));
    }
}
