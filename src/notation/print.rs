//! Boards as text.

use std::fmt;

use crate::puzzle::{Board, Target};

/// Nine characters for 3x3 (`123.46758`), and otherwise rows with slashes (`1 2 3/4 5 0`). A single row
/// ends in a slash, so that the text always shows the size.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text())
    }
}

/// As a board is printed, with `?` for each free cell: `123??????`, `1 2 3/? ? ?`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text())
    }
}

impl Target {
    pub(crate) fn text(&self) -> String {
        let mut ascii = Vec::new();
        self.board().append_cells(&mut ascii, |cell| self.is_free(cell));
        String::from_utf8(ascii).unwrap_or_default()
    }
}

impl Board {
    pub(crate) fn text(&self) -> String {
        let mut ascii = Vec::new();
        self.append_text(&mut ascii);
        String::from_utf8(ascii).unwrap_or_default()
    }

    pub(crate) fn append_text(&self, ascii: &mut Vec<u8>) {
        self.append_cells(ascii, |_| false);
    }

    fn append_cells(&self, ascii: &mut Vec<u8>, is_free: impl Fn(usize) -> bool) {
        let (width, height) = (self.shape().width(), self.shape().height());
        if (width, height) == (3, 3) {
            let text: [u8; 9] = std::array::from_fn(|cell| match is_free(cell) {
                true => b'?',
                false => b".12345678"[usize::from(self.tiles()[cell])],
            });
            return ascii.extend_from_slice(&text);
        }
        // A tile has at most four digits, and one separator.
        let mut end = ascii.len();
        ascii.resize(end + 5 * self.tiles().len(), 0);
        let text = ascii.as_mut_slice();
        for (row, tiles) in self.tiles().chunks(width).enumerate() {
            for (cell, &tile) in (row * width..).zip(tiles) {
                text[end] = b'?';
                end += if is_free(cell) { 1 } else { write_number(tile, &mut text[end..]) };
                text[end] = b' ';
                end += 1;
            }
            text[end - 1] = b'/';
        }
        ascii.truncate(end - usize::from(height > 1));
    }
}

/// Returns the number of digits.
fn write_number(mut number: u16, text: &mut [u8]) -> usize {
    let length = number.checked_ilog10().unwrap_or(0) as usize + 1;
    for digit in text[..length].iter_mut().rev() {
        *digit = b'0' + (number % 10) as u8;
        number /= 10;
    }
    length
}
