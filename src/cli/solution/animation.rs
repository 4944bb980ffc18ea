//! Plays a solution: in place on a terminal, and anywhere else as one grid after another.

use std::thread;
use std::time::Duration;

use console::{Term, style};

use super::path::{Path, PathStep};
use crate::cli::answer::describe_move;
use crate::cli::exit::bad_input;
use crate::cli::output::Output;
use crate::cli::progress;
use crate::puzzle::{Board, Shape};

const LONGEST_DELAY: Duration = Duration::from_millis(250);
/// Unless a delay is given, a long solution is played faster so as to end in about this time.
const LONGEST_SHOW: Duration = Duration::from_secs(30);

/// Where the frames go.
pub(super) struct Screen {
    shape: Shape,
    cell_width: usize,
    is_live: bool,
}

impl Screen {
    pub fn new(shape: Shape) -> Self {
        let is_live = progress::is_live(&Term::stdout());
        Self { shape, cell_width: (shape.cells() - 1).ilog10() as usize + 2, is_live }
    }

    /// Refuses a board that the terminal cannot hold.
    pub fn check_room(&self) -> anyhow::Result<()> {
        // The cursor rests on the line below the frame.
        let (columns, rows) = (self.shape.width() * self.cell_width + 3, self.frame_height() + 1);
        match Term::stdout().size_checked().filter(|_| self.is_live) {
            Some((height, width)) if rows > height.into() || columns > width.into() => {
                Err(bad_input(format!(
                    "--animate needs a terminal of {columns} columns and {rows} rows for a {} board; \
                     enlarge it, or use --path",
                    self.shape
                )))
            }
            _ => Ok(()),
        }
    }

    /// The rows, two borders and a caption.
    fn frame_height(&self) -> usize {
        self.shape.height() + 3
    }

    pub fn play(&self, path: &Path<'_>, delay: Option<Duration>, output: &mut Output) -> anyhow::Result<()> {
        let total = path.move_count();
        let delay = delay.unwrap_or(LONGEST_DELAY.min(LONGEST_SHOW.div_f64(total.max(1) as f64)));
        path.for_each_board(|board, step| {
            if self.is_live && step.is_some() {
                output.flush()?;
                thread::sleep(delay);
                write!(output, "\x1b[{}A", self.frame_height())?;
            }
            self.draw(board, step, output)?;
            match step {
                Some(PathStep { number, slide }) => {
                    write!(output, "{number}/{total} {}", describe_move(slide, &path.query.settings))?
                }
                None => write!(output, "0/{total}")?,
            }
            // Erases what is left of the last frame's caption.
            writeln!(output, "{}", if self.is_live { "\x1b[K" } else { "" })
        })
    }

    fn draw(&self, board: &Board, step: Option<PathStep>, output: &mut Output) -> anyhow::Result<()> {
        let digits = self.cell_width - 1;
        let border = "─".repeat(self.shape.width() * self.cell_width + 1);
        writeln!(output, "┌{border}┐")?;
        for (row, tiles) in board.tiles().chunks(self.shape.width()).enumerate() {
            write!(output, "│")?;
            for (cell, &tile) in (row * self.shape.width()..).zip(tiles) {
                match tile {
                    0 => write!(output, " {:digits$}", "")?,
                    _ if step.is_some_and(|step| step.has_slid_to(cell, self.shape)) => {
                        write!(output, " {:digits$}", style(tile).reverse())?
                    }
                    _ => write!(output, " {tile:digits$}")?,
                }
            }
            writeln!(output, " │")?;
        }
        writeln!(output, "└{border}┘")
    }
}
