//! Plays written moves on a board, which alone gives tile numbers their meaning.

use super::moves::MAX_MOVES;
use super::{Fault, NotationError, WrittenMoves};
use crate::puzzle::Direction::{self, Down, Left, Right, Up};
use crate::puzzle::{Board, Convention, Metric, Shape};

/// Written moves, played as far as they are legal.
pub(crate) struct Replay {
    /// The steps of the blank in the moves that were made.
    pub steps: Vec<Direction>,
    pub end: Board,
    pub moves_made: usize,
    pub moves_written: usize,
    /// Why the next move could not be made.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    /// The blank cannot go `count` cells this way.
    Edge { direction: Direction, count: usize },
    /// The board has no tile with this number.
    NoSuchTile(u32),
    /// No move slides a tile with this number.
    OutOfReach(u32),
    /// Two moves would each slide a tile with this number.
    Twins(u32),
    /// The tile with this number slides another way than was written.
    OtherWay(u32),
    /// No move makes the next board.
    Jump,
}

impl WrittenMoves {
    /// In the multi-tile metric, a run of one direction is a move, and so is each tile number.
    ///
    /// # Errors
    /// If tile numbers stand for more steps than letters may, or could as well be counts.
    pub fn play(
        &self,
        start: &Board,
        convention: Convention,
        metric: Metric,
    ) -> Result<Replay, NotationError> {
        match self {
            Self::Directions(written) => {
                Ok(play_steps(start, written.iter().map(|&way| convention.convert(way)).collect(), metric))
            }
            Self::Tiles(tiles) => {
                play_slides(start, tiles.iter(), metric, |finder, &tile| finder.slide_of(tile, None))
            }
            Self::Slides(slides) if are_legal_counts(start, slides, convention) => {
                Err(Fault::MixedMoves.into())
            }
            Self::Slides(slides) => play_slides(start, slides.iter(), metric, |finder, &(tile, way)| {
                finder.slide_of(tile, Some(convention.convert(way)))
            }),
            Self::Boards(cells) => {
                play_slides(start, cells.chunks(start.shape().cells()), metric, TileFinder::slide_to)
            }
        }
    }
}

/// Whether `2R 1D` is also legal as `R2 D1`.
fn are_legal_counts(start: &Board, slides: &[(u32, Direction)], convention: Convention) -> bool {
    let mut board = start.clone();
    slides.iter().all(|&(count, way)| board.make_slide(convention.convert(way), count as usize).is_some())
}

fn play_steps(start: &Board, mut steps: Vec<Direction>, metric: Metric) -> Replay {
    let (mut end, moves_written) = (start.clone(), metric.length(&steps));
    let Err(illegal) = end.play(&steps) else {
        return Replay { steps, end, moves_made: moves_written, moves_written, obstacle: None };
    };
    // A move is made whole or not at all.
    let begun = metric.moves(&steps[..=illegal]).last().map_or(0, |(_, count)| count - 1);
    end.make_slide(steps[illegal].opposite(), begun);
    let legal = illegal - begun;
    let obstacle = metric.moves(&steps[legal..]).next();
    let obstacle = obstacle.map(|(direction, count)| Obstacle::Edge { direction, count });
    steps.truncate(legal);
    Replay { moves_made: metric.length(&steps), steps, end, moves_written, obstacle }
}

/// `slide` finds what one of the `written` moves stands for.
fn play_slides<T>(
    start: &Board,
    written: impl ExactSizeIterator<Item = T>,
    metric: Metric,
    slide: impl Fn(&TileFinder, T) -> Result<(Direction, usize), Obstacle>,
) -> Result<Replay, NotationError> {
    let (mut finder, moves_written) = (TileFinder::new(start, metric), written.len());
    let (mut steps, mut moves_made, mut obstacle) = (Vec::with_capacity(moves_written), 0, None);
    for next in written {
        match slide(&finder, next) {
            Ok((_, count)) if steps.len() + count > MAX_MOVES => return Err(Fault::TooManyMoves.into()),
            Ok((direction, count)) => {
                for _ in 0..count {
                    finder.step(direction);
                    steps.push(direction);
                }
                moves_made += 1;
            }
            Err(found) => {
                obstacle = Some(found);
                break;
            }
        }
    }
    let mut end = start.clone();
    end.play(&steps).expect("each move was just checked");
    Ok(Replay { steps, end, moves_made, moves_written, obstacle })
}

/// A row and a column.
type Place = (usize, usize);

/// A board that knows where its tiles are. There may be millions of moves, so none takes a division.
struct TileFinder {
    shape: Shape,
    reach: usize,
    has_twins: bool,
    /// By cell. The blank's cell keeps the tile that left it.
    tiles: Vec<u16>,
    /// By number, where such a tile is.
    places: Vec<Option<Place>>,
    blank: Place,
}

impl TileFinder {
    fn new(board: &Board, metric: Metric) -> Self {
        let shape = board.shape();
        let mut places = vec![None; shape.cells()];
        for (cell, &tile) in board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            places[usize::from(tile)] = Some(shape.row_and_column(cell));
        }
        let (tiles, blank) = (board.tiles().to_vec(), shape.row_and_column(board.blank()));
        Self { shape, reach: metric.reach(), has_twins: board.has_twins(), tiles, places, blank }
    }

    /// The way that the blank goes when `tile` is touched, and how far. It must be `way`, if that is given.
    #[inline]
    fn slide_of(&self, tile: u32, way: Option<Direction>) -> Result<(Direction, usize), Obstacle> {
        let place = self.places.get(tile as usize).copied().flatten().ok_or(Obstacle::NoSuchTile(tile))?;
        if self.has_twins {
            return self.slide_of_twin(tile, way);
        }
        match self.slide_from(place).ok_or(Obstacle::OutOfReach(tile))? {
            (direction, _) if way.is_some_and(|way| way != direction) => Err(Obstacle::OtherWay(tile)),
            slide => Ok(slide),
        }
    }

    /// The move that takes the blank to `place`.
    #[inline]
    fn slide_from(&self, place: Place) -> Option<(Direction, usize)> {
        let (rows, columns) = (place.0.abs_diff(self.blank.0), place.1.abs_diff(self.blank.1));
        if rows.min(columns) > 0 || !(1..=self.reach).contains(&(rows + columns)) {
            return None;
        }
        // A lookup, as the directions are too random to branch on.
        let is_before = place.0 + place.1 < self.blank.0 + self.blank.1;
        Some(([[Right, Down], [Left, Up]][usize::from(is_before)][usize::from(rows > 0)], rows + columns))
    }

    /// The move that makes the board with these `cells`.
    fn slide_to(&self, cells: &[u16]) -> Result<(Direction, usize), Obstacle> {
        let blank = cells.iter().position(|&tile| tile == 0).ok_or(Obstacle::Jump)?;
        let (direction, count) = self.slide_from(self.shape.row_and_column(blank)).ok_or(Obstacle::Jump)?;
        let (mut tiles, mut cell) = (self.tiles.clone(), self.cell(self.blank));
        for _ in 0..count {
            let next = self.shape.step(cell, direction);
            (tiles[cell], tiles[next], cell) = (tiles[next], 0, next);
        }
        if tiles == cells { Ok((direction, count)) } else { Err(Obstacle::Jump) }
    }

    fn slide_of_twin(&self, tile: u32, way: Option<Direction>) -> Result<(Direction, usize), Obstacle> {
        let (row, column) = self.blank;
        let room = [self.shape.height() - 1 - row, column, self.shape.width() - 1 - column, row];
        let mut found = None;
        for direction in
            Direction::ALL.into_iter().filter(|&direction| way.is_none_or(|way| way == direction))
        {
            let mut cell = self.cell(self.blank);
            for count in 1..=room[direction.index()].min(self.reach) {
                cell = self.shape.step(cell, direction);
                if u32::from(self.tiles[cell]) == tile && found.replace((direction, count)).is_some() {
                    return Err(Obstacle::Twins(tile));
                }
            }
        }
        found.ok_or(if way.is_some() { Obstacle::OtherWay(tile) } else { Obstacle::OutOfReach(tile) })
    }

    /// Makes a legal step of the blank.
    #[inline]
    fn step(&mut self, direction: Direction) {
        let (down, right) = direction.offset();
        let next = (self.blank.0.wrapping_add_signed(down), self.blank.1.wrapping_add_signed(right));
        let (to, tile) = (self.cell(self.blank), self.tiles[self.cell(next)]);
        self.tiles[to] = tile;
        self.places[usize::from(tile)] = Some(std::mem::replace(&mut self.blank, next));
    }

    #[inline]
    fn cell(&self, (row, column): Place) -> usize {
        row * self.shape.width() + column
    }
}
