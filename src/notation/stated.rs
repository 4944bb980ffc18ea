//! A size that is stated in words: `8x2 puzzle`, `width: 8`, `2 rows`. It holds for the whole text.

use super::Fault;
use super::roles::is_among;
use super::token::{Kind, Token, sides};
use crate::puzzle::Shape;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct StatedSize {
    /// From a title. Like a size line, it matches rows in either order.
    pub in_title: Option<Shape>,
    /// The width and the height.
    sides: [Option<usize>; 2],
}

impl StatedSize {
    /// Notes each `8x2`, `8 x 2` or `8 by 2` in a title.
    pub fn read_title(&mut self, title: &[Token]) -> Result<(), Fault> {
        let parts =
            title.iter().flat_map(|token| token.text.split(|c| !matches!(c, '0'..='9' | 'x' | 'X' | '*')));
        let joined = parts.filter(|part| part.contains(['x', 'X', '*'])).filter_map(sides);
        let spaced = title.windows(3).filter(|three| is_among(three[1].text, &["x", "*", "by"]));
        let spaced = spaced.filter_map(|three| number(&three[0]).zip(number(&three[2])));
        for shape in joined.chain(spaced).filter_map(|(width, height)| Shape::new(width, height).ok()) {
            let first = *self.in_title.get_or_insert(shape);
            if first != shape {
                return Err(Fault::TwoSizes(first.to_string(), shape.to_string()));
            }
        }
        Ok(())
    }

    /// Notes each side that a line names, and removes it with its separator.
    pub fn take_sides(&mut self, line: &mut Vec<Token>) -> Result<(), Fault> {
        let is_separator = |token: &Token| matches!(token.kind, Kind::Separator(_));
        let (mut read, mut kept) = (0, 0);
        while read < line.len() {
            let Some((axis, side, length)) = named_side(&line[read..]) else {
                line[kept] = line[read];
                (read, kept) = (read + 1, kept + 1);
                continue;
            };
            read += length;
            if line.get(read).is_some_and(is_separator) {
                read += 1;
            } else if line[..kept].last().is_some_and(is_separator) {
                kept -= 1;
            }
            // In the API's JSON, 0 leaves a side out.
            if side > 0 && *self.sides[axis].get_or_insert(side) != side {
                return Err(Fault::TwoSizes(self.describe(), describe_side(axis, side)));
            }
        }
        line.truncate(kept);
        Ok(())
    }

    /// The size that is stated, where one side alone needs the number of `cells`.
    pub fn shape(self, cells: impl FnOnce() -> Option<usize>) -> Option<Shape> {
        match (self.sides, self.in_title) {
            ([Some(width), Some(height)], _) => Shape::new(width, height).ok(),
            ([None, None], shape) | (_, shape @ Some(_)) => shape,
            ([Some(width), None], None) => Shape::new(width, exact_quotient(cells()?, width)?).ok(),
            ([None, Some(height)], None) => Shape::new(exact_quotient(cells()?, height)?, height).ok(),
        }
    }

    pub fn allows(self, shape: Shape) -> bool {
        let [width, height] = self.sides;
        self.in_title.is_none_or(|stated| stated == shape || stated == shape.transposed())
            && width.is_none_or(|width| width == shape.width())
            && height.is_none_or(|height| height == shape.height())
    }

    pub fn describe(self) -> String {
        let sides = (0..2).filter_map(|axis| Some(describe_side(axis, self.sides[axis]?)));
        self.in_title.map(|shape| shape.to_string()).into_iter().chain(sides).collect::<Vec<_>>().join(", ")
    }
}

/// The side that `tokens` begin by naming: 0 for the width or 1 for the height, its size, and how many
/// tokens say so.
fn named_side(tokens: &[Token]) -> Option<(usize, usize, usize)> {
    const SIDES: [&[&str]; 2] = [&["width", "w"], &["height", "h"]];
    const COUNTS: [&[&str]; 2] = [&["columns", "cols", "wide"], &["rows", "high", "tall"]];
    let axis =
        |token: &Token, names: [&[&str]; 2]| names.iter().position(|names| is_among(token.text, names));
    let [first, second, rest @ ..] = tokens else { return None };
    if let Some(side) = number(first) {
        let is_label = rest.first().is_some_and(|next| next.kind == Kind::Colon);
        return axis(second, COUNTS).filter(|_| !is_label).map(|axis| (axis, side, 2));
    }
    let length = if second.kind == Kind::Colon { 3 } else { 2 };
    let side = number(tokens.get(length - 1)?)?;
    // `Rows: 1 2/3 0` is a board.
    let next =
        tokens[length..].iter().take(2).find(|token| !matches!(token.kind, Kind::Separator(_) | Kind::Slash));
    let is_count = side <= Shape::MAX_SIDE && !next.is_some_and(Token::is_content);
    let named = axis(first, SIDES).filter(|_| first.kind == Kind::Word || second.kind == Kind::Colon);
    named.or_else(|| axis(first, COUNTS).filter(|_| is_count)).map(|axis| (axis, side, length))
}

fn number(token: &Token) -> Option<usize> {
    match token.kind {
        Kind::Number(value) if token.text.starts_with(|c: char| c.is_ascii_digit()) => Some(value as usize),
        _ => None,
    }
}

fn exact_quotient(cells: usize, side: usize) -> Option<usize> {
    cells.is_multiple_of(side).then(|| cells / side)
}

fn describe_side(axis: usize, side: usize) -> String {
    format!("{} {side}", ["width", "height"][axis])
}
