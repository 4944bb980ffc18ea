//! The batch reader alone, for its fuzz target.

use std::io::Read;

use super::file::{Arrival, Defaults, Reader};

/// A description of each row, or of why the file has none.
pub(crate) fn read_batch_rows(input: impl Read) -> Result<Vec<String>, String> {
    let mut reader =
        Reader::open(input, Defaults::default(), Arrival::Whole).map_err(|error| error.to_string())?;
    let mut rows = Vec::new();
    while let Some(block) = reader.next_block().map_err(|error| error.to_string())? {
        rows.extend(block.indices().map(|index| format!("{} {:?}", block.place(index), block.row(index))));
    }
    Ok(rows)
}
