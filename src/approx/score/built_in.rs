//! The weights that are built into the binary, and which shapes each set serves.

use std::sync::OnceLock;

use super::model::{MAX_SIDE, Model};
use crate::puzzle::Shape;

pub(super) const FILES: [&[u8]; 6] = [
    include_bytes!("weights/thin.bin"),
    include_bytes!("weights/5x5.bin"),
    include_bytes!("weights/6x6.bin"),
    include_bytes!("weights/7x7.bin"),
    include_bytes!("weights/10x10.bin"),
    include_bytes!("weights/14x14.bin"),
];

/// The weights that were trained on the boards most like `shape`. `None` for a line, or too long a side.
pub(in crate::approx) fn model_for(shape: Shape) -> Option<&'static Model> {
    static MODELS: [OnceLock<Option<Model>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let (short, long) = (shape.width().min(shape.height()), shape.width().max(shape.height()));
    if short == 1 || long > MAX_SIDE {
        return None;
    }
    let index = match shape.cells() {
        _ if short <= 4 && long >= short + 3 => 0,
        ..=29 => 1,
        30..=41 => 2,
        42..=59 => 3,
        60..=121 => 4,
        _ => 5,
    };
    MODELS[index].get_or_init(|| Model::from_bytes(FILES[index])).as_ref()
}
