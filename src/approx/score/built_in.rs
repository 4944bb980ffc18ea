//! The weights that are built into the binary, and which shapes each set serves.

use std::sync::OnceLock;

use super::model::{MAX_SIDE, Model};
use crate::puzzle::Shape;

const FILES: [&[u8]; 3] = [
    include_bytes!("weights/small.bin"),
    include_bytes!("weights/medium.bin"),
    include_bytes!("weights/large.bin"),
];

/// The weights that were trained on the boards most like `shape`, unless it has too long a side.
pub(in crate::approx) fn model_for(shape: Shape) -> Option<&'static Model> {
    static MODELS: [OnceLock<Option<Model>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    if shape.is_line() || shape.width().max(shape.height()) > MAX_SIDE {
        return None;
    }
    let index = match shape.cells() {
        ..=27 => 0,
        28..=56 => 1,
        _ => 2,
    };
    MODELS[index].get_or_init(|| Model::from_bytes(FILES[index])).as_ref()
}
