//! Gives a grid its size, and checks that it is a board.

use super::Fault;
use super::rows::{Breaks, Cell, CellGrid};
use super::token::{Kind, Token, sides};
use crate::puzzle::{Shape, Target};

/// A line that may give the size of the board below it: `3`, `3 2` or `3x2`.
#[derive(Clone, Debug)]
pub(super) struct SizeLine {
    pub shape: Shape,
    /// `3x2` is width and height; `3 2` may be either way round.
    ordered: bool,
    text: String,
}

impl SizeLine {
    /// The size, if `tokens` are that and nothing more.
    pub fn read(tokens: &[Token]) -> Option<Self> {
        let is_plain = |token: &Token| !matches!(token.kind, Kind::Slash | Kind::Open | Kind::Close);
        let line = tokens
            .get(..=tokens.iter().rposition(Token::is_content)?)
            .filter(|line| line.iter().all(is_plain))?;
        let line = line.iter().skip_while(|token| !token.is_content());
        let words = line.filter(|token| token.is_content() || token.kind == Kind::LineEnd);
        let words: Vec<_> = words.take(4).map(|token| token.text).collect();
        let text = words.join(" ");
        let ((width, height), ordered) = match words[..] {
            [first, second] => ((first.parse().ok()?, second.parse().ok()?), false),
            [_] | [_, "x" | "X" | "*", _] => (sides(&text)?, true),
            _ => return None,
        };
        Some(Self { shape: Shape::new(width, height).ok()?, ordered, text })
    }

    pub fn matches(&self, shape: Shape) -> bool {
        shape == self.shape || shape == self.shape.transposed()
    }
}

impl CellGrid<'_> {
    fn cells(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.rows.iter().flatten()
    }

    /// Those that are not free.
    fn shown(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.cells().filter(|cell| !cell.is_free)
    }

    fn blanks(&self) -> impl Iterator<Item = &Cell<'_>> {
        self.shown().filter(|cell| cell.value == 0)
    }

    pub fn has_free_cells(&self) -> bool {
        self.cells().any(|cell| cell.is_free)
    }

    fn count(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }

    /// The length that most rows have, or in a tie the longer.
    fn width(&self) -> usize {
        let mut votes = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0) + 1];
        self.rows.iter().for_each(|row| votes[row.len()] += 1);
        (0..votes.len()).max_by_key(|&length| votes[length]).unwrap_or(0)
    }

    /// Roughly how many cells would have to change to make this a board.
    pub fn flaws(&self) -> usize {
        let (width, count) = (self.width(), self.count());
        let uneven: usize = self.rows.iter().map(|row| row.len().abs_diff(width)).sum();
        let wrong = match self.vocabulary.has_patterns() {
            true => {
                self.shown().filter(|cell| cell.value as usize > count).chain(self.blanks().skip(1)).count()
            }
            false => self.missing(count).filter(|&tile| tile != 0).count(),
        };
        uneven + wrong + 2 * usize::from(count < 2)
    }

    /// How many whole boards the cells would make, if they are several boards run together.
    pub fn boards_run_together(&self) -> Option<usize> {
        let mut values: Vec<_> = self.shown().map(|cell| cell.value).collect();
        values.sort_unstable();
        let copies = values.iter().filter(|&&value| value == 1).count();
        let is_even = values.chunk_by(u32::eq).all(|equal| equal.len() == copies);
        (copies > 1 && is_even && values.len() >= 4 * copies).then_some(copies)
    }

    /// The values below `count` that no cell has.
    fn missing(&self, count: usize) -> impl Iterator<Item = u32> {
        let mut present = vec![false; count];
        for cell in self.shown().filter(|cell| (cell.value as usize) < count) {
            present[cell.value as usize] = true;
        }
        (0..count as u32).filter(move |&tile| !present[tile as usize])
    }

    pub fn target(&self, size: Option<Shape>, line: Option<&SizeLine>) -> Result<Target, Fault> {
        let is_list = match self.breaks {
            Breaks::Flat => true,
            Breaks::AfterEachCell => {
                self.width() == 1
                    && size.or(line.map(|line| line.shape)).is_some_and(|shape| !shape.is_line())
            }
            Breaks::Drawn => false,
        };
        let shape = if is_list { self.flat_shape(size, line)? } else { self.drawn_shape()? };
        if let Some(line) = line.filter(|line| !line.matches(shape)) {
            return Err(Fault::SizeLine { line: line.text[..].into(), found: format!("is {shape}") });
        }
        match (size, self.vocabulary.blank) {
            (Some(expected), _) if expected != shape => Err(Fault::WrongShape { found: shape, expected }),
            (_, Some(blank)) if self.blanks().next().is_none() && !self.has_free_cells() => {
                Err(Fault::NoNamedBlank(blank))
            }
            _ => {
                let tiles = self.tiles_among(shape.cells()).map_err(|wrong| self.why_wrong(wrong, shape))?;
                Target::new(shape, &tiles).map_err(Fault::Invalid)
            }
        }
    }

    fn drawn_shape(&self) -> Result<Shape, Fault> {
        let expected = self.width();
        match self.rows.iter().position(|row| row.len() != expected) {
            Some(index) => Err(Fault::RowLength { row: index + 1, found: self.rows[index].len(), expected }),
            None => Shape::new(expected, self.rows.len()).map_err(Fault::Invalid),
        }
    }

    fn flat_shape(&self, size: Option<Shape>, line: Option<&SizeLine>) -> Result<Shape, Fault> {
        let count = self.count();
        let square = Shape::new(count.isqrt(), count.isqrt()).ok().filter(|shape| shape.cells() == count);
        match (size, line) {
            (Some(shape), _) if shape.cells() == count => Ok(shape),
            (Some(shape), _) => {
                square.filter(|_| self.flaws() == 0).ok_or(Fault::CellCount { found: count, shape })
            }
            (None, Some(line)) if line.shape.cells() != count => {
                Err(Fault::SizeLine { line: line.text[..].into(), found: format!("has {count} cells") })
            }
            (None, Some(line)) if line.ordered || line.shape == line.shape.transposed() => Ok(line.shape),
            (None, Some(line)) => {
                Err(Fault::Ambiguous(line.shape.to_string(), line.shape.transposed().to_string()))
            }
            (None, None) => square.ok_or_else(|| self.why_not_square(count)),
        }
    }

    /// Cells that make no board at any size are more likely a square with a cell lost or added.
    fn why_not_square(&self, count: usize) -> Fault {
        let side = (count + 1).isqrt();
        match Shape::new(side, side) {
            _ if count < 2 => Shape::new(count, 1).err().map_or(Fault::Empty, Fault::Invalid),
            Ok(shape) if shape.cells().abs_diff(count) == 1 && self.tiles_among(count).is_err() => {
                Fault::CellCount { found: count, shape }
            }
            _ => Fault::SizeNeeded { cells: count },
        }
    }

    fn why_wrong(&self, wrong: &Cell, shape: Shape) -> Fault {
        let mut blanks = self.blanks();
        let missing = self.missing(shape.cells()).last().unwrap_or(0);
        let may_lack_blank = self.has_free_cells();
        match (blanks.next(), blanks.next(), wrong.value as usize) {
            (Some(first), Some(second), _) => Fault::TwoBlanks(first.text.into(), second.text.into()),
            (None, _, value)
                if value <= shape.cells() && self.vocabulary.has_patterns() && !may_lack_blank =>
            {
                Fault::NoBlank
            }
            (blank, _, value) if value < shape.cells() + usize::from(blank.is_none() && !may_lack_blank) => {
                Fault::repeated(wrong.value, missing, self.numbering.as_ref())
            }
            (blank, ..) => {
                let missing = Some(missing).filter(|_| !self.vocabulary.has_patterns());
                Fault::TooHigh { tile: wrong.text.into(), missing, shape, may_be_blank: blank.is_none() }
            }
        }
    }

    /// The cells of a target of `count` cells, or the first that is too high or may not be repeated.
    fn tiles_among(&self, count: usize) -> Result<Vec<Option<u16>>, &Cell<'_>> {
        let has_blank = self.blanks().next().is_some();
        // The highest number is plainly the blank only where no tile repeats, and among free cells only as the last.
        let is_last = self.cells().last().is_some_and(|cell| !cell.is_free && cell.value as usize == count);
        let blank = if has_blank || (self.has_free_cells() && !is_last) { 0 } else { count };
        let may_repeat = self.vocabulary.has_patterns() && (has_blank || self.has_free_cells());
        let mut present = vec![false; count];
        self.cells()
            .map(|cell| {
                if cell.is_free {
                    return Ok(None);
                }
                let tile = if cell.value as usize == blank { 0 } else { cell.value as usize };
                let is_repeated = std::mem::replace(present.get_mut(tile).ok_or(cell)?, true);
                if is_repeated && !(may_repeat && tile != 0) { Err(cell) } else { Ok(Some(tile as u16)) }
            })
            .collect()
    }
}
