//! The numbers beside each board in a published list: an index before it, and figures such as its length after it.

use super::defaults::Defaults;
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
    /// The one margin that makes boards of most of `lines`, none of which is a board as it stands.
    pub fn find<'a>(lines: impl Iterator<Item = &'a str>, defaults: &Defaults) -> Option<Self> {
        let context = defaults.context;
        // Such a line only lacks its size.
        let is_whole = |line: &str| {
            let row = Shape::new(Line::read(line).cells.len(), 1).ok();
            context.size.is_none() && notation::read_board(line, context.sized(row)).is_ok()
        };
        let lines: Vec<_> = lines.take(SAMPLE).collect();
        lines.iter().find(|line| !is_whole(line))?;
        let is_board = |text| {
            let puzzle = notation::read_puzzle(text, context, None);
            puzzle.is_ok_and(|puzzle| context.size.is_some() || puzzle.shape().cells() >= 9)
        };
        let votes = |margin: Self| {
            lines.iter().filter_map(|line| margin.split(line)).filter(|(_, board)| is_board(board)).count()
        };
        let [with_index, without] = [true, false].map(|has_index| {
            let margins = [SPACES, MARKS].into_iter().flat_map(|before_figure| {
                (0..=MOST_FIGURES).map(move |figures| Self { has_index, figures, before_figure })
            });
            margins.map(|margin| (votes(margin), margin)).rev().max_by_key(|&(votes, _)| votes)
        });
        let (first, second) = with_index.zip(without).filter(|(first, second)| first.0 != second.0)?;
        let (votes, margin) = if first.0 > second.0 { first } else { second };
        (2 * votes >= lines.len()).then_some(margin)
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
