//! Moves as text.

use std::io::Write;

use crate::puzzle::{Board, Convention, Direction, Metric, Moves};

/// How moves are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MoveFormat {
    /// `DDDLU`
    #[default]
    Letters,
    /// `D3LU`
    Compact,
    /// The numbers of the tiles to touch, apart by spaces.
    Tiles,
}

/// All that decides the text of moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveStyle {
    pub format: MoveFormat,
    pub convention: Convention,
    pub metric: Metric,
}

impl MoveStyle {
    /// Whether the text of moves from `start` has one meaning. A number does not say which twin to touch.
    pub fn suits(self, start: &Board) -> bool {
        self.format != MoveFormat::Tiles || !start.has_twins()
    }

    /// Whether all of `steps` can be written. Tile numbers end at a move that leaves the board.
    pub fn can_write(self, start: &Board, steps: &[Direction]) -> bool {
        self.suits(start) && (self.format != MoveFormat::Tiles || start.clone().play(steps).is_ok())
    }

    /// The text of so many steps is no longer than this.
    pub fn most_bytes(self, steps: usize) -> usize {
        if self.format == MoveFormat::Tiles { "9999 ".len() * steps } else { steps }
    }

    pub fn text(self, start: &Board, steps: &[Direction]) -> String {
        ascii_text(|ascii| self.append(start, steps, ascii))
    }

    #[inline]
    pub fn append(self, start: &Board, steps: &[Direction], ascii: &mut Vec<u8>) {
        match self.format {
            MoveFormat::Letters => ascii.extend(steps.iter().map(|&step| letter(step, self.convention))),
            MoveFormat::Compact => append_runs(steps, self.convention, ascii),
            MoveFormat::Tiles => append_tiles(start.clone(), steps, self.metric, ascii),
        }
    }
}

impl Moves {
    /// Like [`letters`](Self::letters), with each run of a letter as that letter and a count.
    ///
    /// ```
    /// let moves: tilepath::Moves = "DDDLU".parse()?;
    /// assert_eq!(moves.compact(tilepath::Convention::Blank), "D3LU");
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    pub fn compact(&self, convention: Convention) -> String {
        ascii_text(|ascii| append_runs(self, convention, ascii))
    }

    /// The numbers of the tiles to touch, one for each move in `metric`, apart by spaces. `None` if a move leaves
    /// the board, or if `start` has twins, which a number does not tell apart.
    ///
    /// ```
    /// use tilepath::{Board, Metric, Moves};
    ///
    /// let (start, moves): (Board, Moves) = (".12453786".parse()?, "RRDD".parse()?);
    /// assert_eq!(moves.tiles(&start, Metric::SingleTile).unwrap(), "1 2 3 6");
    /// assert_eq!(moves.tiles(&start, Metric::MultiTile).unwrap(), "2 6");
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    pub fn tiles(&self, start: &Board, metric: Metric) -> Option<String> {
        let style = MoveStyle { format: MoveFormat::Tiles, metric, ..MoveStyle::default() };
        style.can_write(start, self).then(|| style.text(start, self))
    }
}

fn ascii_text(append: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut ascii = Vec::new();
    append(&mut ascii);
    String::from_utf8(ascii).unwrap_or_default()
}

#[inline]
fn letter(step: Direction, convention: Convention) -> u8 {
    convention.convert(step).letter() as u8
}

fn append_runs(steps: &[Direction], convention: Convention, ascii: &mut Vec<u8>) {
    for (direction, count) in Metric::MultiTile.moves(steps) {
        ascii.push(letter(direction, convention));
        if count > 1 {
            append_number(count, ascii);
        }
    }
}

fn append_tiles(mut board: Board, steps: &[Direction], metric: Metric, ascii: &mut Vec<u8>) {
    let slides = metric.moves(steps).map_while(|(direction, count)| board.make_slide(direction, count));
    for (index, slide) in slides.enumerate() {
        ascii.extend((index > 0).then_some(b' '));
        append_number(slide.tile().into(), ascii);
    }
}

fn append_number(number: usize, ascii: &mut Vec<u8>) {
    // Writing to a vector cannot fail.
    let _ = write!(ascii, "{number}");
}
