//! The batch reader alone, for its fuzz target.

use std::io::Read;

use super::file::{Arrival, Defaults, Reader};
use crate::puzzle::Shape;

/// A description of each row, or of why the file has none. `flags` picks how the file is read.
pub(crate) fn read_batch_rows(input: impl Read, flags: usize) -> Result<Vec<String>, String> {
    let (mut defaults, mut arrival) = (Defaults::default(), Arrival::Whole);
    match flags % 8 {
        0 => arrival = Arrival::AmongOthers,
        1 => defaults.needs_moves = true,
        2 => defaults.context.blank = Some(3),
        3 => defaults.context.size = Shape::new(3, 2).ok(),
        4 => defaults.goal = Some("top-row".into()),
        _ => {}
    }
    let mut reader = Reader::open(input, defaults, arrival).map_err(|error| error.to_string())?;
    let mut rows = Vec::new();
    while let Some(block) = reader.next_block().map_err(|error| error.to_string())? {
        rows.extend(block.indices().map(|index| format!("{} {:?}", block.place(index), block.row(index))));
    }
    Ok(rows)
}
