//! Boards that are made from their goal: by a walk, or by a pattern.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use tilepath::{Board, Direction, Puzzle};

use crate::Result;
use crate::boards::Case;

/// Replaces each start by the end of a walk from its goal that never undoes its last move.
pub fn walk(cases: &mut [Case], length: usize, seed: u64) -> Result<()> {
    let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    for Case { puzzle, .. } in cases {
        if puzzle.shape().width().min(puzzle.shape().height()) < 2 {
            return Err("a walk needs two rows and two columns".into());
        }
        let (mut board, mut back, mut made) = (puzzle.goal().clone(), None, 0);
        while made < length {
            let direction = directions[random.next_u32() as usize % 4];
            if Some(direction) != back && board.slide(direction).is_some() {
                (back, made) = (Some(direction.opposite()), made + 1);
            }
        }
        *puzzle = Puzzle::with_target(board, puzzle.target().clone())?;
    }
    Ok(())
}

/// Replaces each start by its goal in the pattern `name`, with the first two tiles swapped if the parity needs that.
pub fn pattern(cases: &mut [Case], name: &str) -> Result<()> {
    for Case { puzzle, .. } in cases {
        let (shape, mut tiles) = (puzzle.shape(), puzzle.goal().tiles().to_vec());
        let width = shape.width();
        if shape.cells() < 3 {
            return Err("a pattern needs two tiles".into());
        }
        match name {
            "transposed" if width != shape.height() => return Err("only a square can be transposed".into()),
            "transposed" => {
                tiles = (0..tiles.len()).map(|cell| tiles[cell % width * width + cell / width]).collect();
            }
            "turned" => tiles.reverse(),
            "mirrored" => tiles.chunks_mut(width).for_each(<[u16]>::reverse),
            "far-swaps" => {
                swap_first_two(tiles.iter_mut());
                swap_first_two(tiles.iter_mut().rev());
            }
            _ => {
                return Err(
                    format!("{name} is none of walkN, transposed, turned, mirrored, far-swaps").into()
                );
            }
        }
        let target = puzzle.target().clone();
        *puzzle = Puzzle::with_target(Board::new(shape, &tiles)?, target.clone())?;
        if !puzzle.is_solvable() {
            swap_first_two(tiles.iter_mut());
            *puzzle = Puzzle::with_target(Board::new(shape, &tiles)?, target)?;
        }
    }
    Ok(())
}

fn swap_first_two<'a>(cells: impl Iterator<Item = &'a mut u16>) {
    let mut tiles = cells.filter(|tile| **tile != 0);
    if let Some((first, second)) = tiles.next().zip(tiles.next()) {
        std::mem::swap(first, second);
    }
}
