//! Boards whose blank is a number that the writer names, and whose other numbers only give the tiles' order.

/// How one board was numbered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Numbering {
    pub blank: i32,
    /// The number of each tile from 1, in rising order.
    numbers: Vec<u32>,
}

impl Numbering {
    pub fn new(blank: i32, mut numbers: Vec<u32>) -> Self {
        numbers.sort_unstable();
        numbers.dedup();
        Self { blank, numbers }
    }

    /// The tile that was written as `number`.
    pub fn tile(&self, number: u32) -> Option<u32> {
        self.numbers.binary_search(&number).ok().map(|index| index as u32 + 1)
    }

    /// How `tile` was written. `None` for the blank.
    pub fn number(&self, tile: u32) -> Option<u32> {
        self.numbers.get((tile as usize).checked_sub(1)?).copied()
    }

    /// Whether the tiles are 0, 1, 2 and so on, with none left out.
    pub fn counts_from_zero(&self) -> bool {
        self.numbers.iter().copied().eq(0..self.numbers.len() as u32)
    }
}
