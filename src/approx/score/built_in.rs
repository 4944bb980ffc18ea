//! The weights that are built into the binary, and which shapes each set serves.

use std::sync::OnceLock;

use super::model::{MAX_SIDE, Model, SHORT_SIDE};
use crate::approx::smooth::is_smooth;
use crate::puzzle::{Metric, Problem, Shape};

pub(super) const FILES: [&[u8]; 12] = [
    include_bytes!("weights/thin.bin"),
    include_bytes!("weights/5x5.bin"),
    include_bytes!("weights/6x6.bin"),
    include_bytes!("weights/7x7.bin"),
    include_bytes!("weights/10x10.bin"),
    include_bytes!("weights/20x20.bin"),
    include_bytes!("weights/multi-thin.bin"),
    include_bytes!("weights/multi-5x5.bin"),
    include_bytes!("weights/multi-7x7.bin"),
    include_bytes!("weights/multi-10x10.bin"),
    include_bytes!("weights/8x8.bin"),
    include_bytes!("weights/smooth.bin"),
];

/// The weights that were trained on the boards most like `shape`. `None` for a line, or too long a side.
pub(in crate::approx) fn model_for(shape: Shape, metric: Metric) -> Option<&'static Model> {
    let (short, long) = (shape.width().min(shape.height()), shape.width().max(shape.height()));
    let longest = if metric == Metric::SingleTile { MAX_SIDE } else { SHORT_SIDE };
    if short == 1 || long > longest {
        return None;
    }
    let is_thin = short <= 4 && long >= short + 3;
    let index = match (metric, shape.cells()) {
        (Metric::SingleTile, _) if is_thin => 0,
        (Metric::SingleTile, ..=29) => 1,
        (Metric::SingleTile, 30..=41) => 2,
        (Metric::SingleTile, 42..=59) => 3,
        (Metric::SingleTile, 60..=71) => 10,
        (Metric::SingleTile, 72..=121) => 4,
        (Metric::SingleTile, _) => 5,
        (Metric::MultiTile, _) if is_thin => 6,
        (Metric::MultiTile, ..=29) => 7,
        (Metric::MultiTile, 30..=59) => 8,
        (Metric::MultiTile, _) => 9,
    };
    model(index)
}

/// The weights for `problem`: those of its shape, unless it is smooth.
pub(in crate::approx) fn model_of(problem: &Problem, metric: Metric) -> Option<&'static Model> {
    let usual = model_for(problem.shape(), metric)?;
    if metric == Metric::SingleTile && is_smooth(problem) { model(FILES.len() - 1) } else { Some(usual) }
}

fn model(index: usize) -> Option<&'static Model> {
    static MODELS: [OnceLock<Option<Model>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    MODELS[index].get_or_init(|| Model::from_bytes(FILES[index])).as_ref()
}
