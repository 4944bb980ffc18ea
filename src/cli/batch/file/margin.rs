//! The numbers beside each board in a published list: an index before it, and figures such as its length after it.

use std::cmp::Ordering;

use super::defaults::Defaults;
use super::warnings::Topic;
use super::{fields, spreadsheet};
use crate::notation::{self, Line};
use crate::puzzle::Shape;

/// How many lines choose a file's margin.
const SAMPLE: usize = 16;
/// With more, a mistyped board could pass for a smaller one and its figures.
const MOST_FIGURES: usize = 4;
const SPACES: &[char] = &[' ', '\t'];
const MARKS: &[char] = &[',', ';', '|'];

/// It is the same on every line of a file, since one line alone may fit two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Margin {
    has_index: bool,
    figures: usize,
    before_figure: &'static [char],
}

impl Margin {
    /// With no size given, a smaller board could be a part of a larger one.
    pub const FEWEST_CELLS: usize = 9;

    /// The one margin that makes boards of most of `lines`, none of which is a board as it stands.
    pub fn find<'a>(lines: impl Iterator<Item = &'a str>, defaults: &Defaults) -> Option<Self> {
        let context = defaults.context;
        // Such a line is a board of another size, and never a smaller one with figures. An index may complete it by chance.
        let is_whole = |line: &str| {
            let row = Shape::new(Line::read(line).cells.len(), 1).ok();
            notation::read_board(line, context.sized(row)).is_ok()
        };
        let lines: Vec<_> = lines.skip_while(|line| Line::read(line).cells.is_empty()).take(SAMPLE).collect();
        lines.iter().find(|line| !is_whole(line))?;
        let is_board = |text| {
            let puzzle = notation::read_puzzle(text, context, None);
            puzzle.is_ok_and(|puzzle| context.size.is_some() || puzzle.shape().cells() >= Self::FEWEST_CELLS)
        };
        let votes = |margin: Self| {
            let may_vote =
                |line: &&&str| !line.trim().contains('\n') && (margin.figures == 0 || !is_whole(line));
            lines
                .iter()
                .filter(may_vote)
                .filter_map(|line| margin.split(line))
                .filter(|(_, board)| is_board(board))
                .count()
        };
        // The fewest figures that will do, since a goal may pass for one.
        let [with_index, without] = [true, false].map(|has_index| {
            let margins = (0..=MOST_FIGURES).flat_map(|figures| {
                [SPACES, MARKS].map(|before_figure| Self { has_index, figures, before_figure })
            });
            margins
                .map(|margin| (votes(margin), margin))
                .find(|&(votes, _)| votes > 0 && 2 * votes >= lines.len())
        });
        let count = |found: Option<(usize, Self)>| found.map(|(votes, _)| votes);
        let (_, margin) = match count(with_index).cmp(&count(without)) {
            Ordering::Greater => with_index?,
            Ordering::Less => without?,
            Ordering::Equal => return None,
        };
        if margin.figures > 0 {
            let warning = || format!("numbers after the board are ignored, {} on each line", margin.figures);
            defaults.warnings.raise(Topic::IgnoredFigures, warning);
        }
        Some(margin)
    }

    /// The index, which may be empty, and the board. `None` if the line has no such margin.
    pub fn split(self, line: &str) -> Option<(&str, &str)> {
        let (mut index, mut rest) = ("", fields::trim(line));
        if self.has_index {
            let (first, after) = rest.split_once(|c| SPACES.contains(&c) || MARKS.contains(&c))?;
            (index, rest) = (first.trim_matches('"').trim_end_matches(['.', ')']), after);
            spreadsheet::whole_number(index)?;
        }
        for _ in 0..self.figures {
            let (board, figure) = rest.rsplit_once(self.before_figure)?;
            figure.replace(['"', ','], "").trim().parse::<f64>().ok()?;
            rest = board.trim_end();
        }
        Some((index, rest))
    }
}
