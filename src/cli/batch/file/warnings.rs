//! What may be wrong with a batch as a whole. Each topic gets one warning, however many rows or files raise it.

use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub(in crate::cli) enum Topic {
    IgnoredGoal,
    IgnoredMoves,
    IgnoredBlank,
    IgnoredFigures,
    TwoBoards,
    EmptyFile,
    OtherReading,
}

/// By topic. Any thread may read the row that raises one.
#[derive(Debug, Default)]
pub(in crate::cli) struct Warnings([OnceLock<String>; Topic::OtherReading as usize + 1]);

impl Warnings {
    pub fn raise(&self, topic: Topic, warning: impl FnOnce() -> String) {
        self.0[topic as usize].get_or_init(warning);
    }

    pub fn raised(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|warning| warning.get().map(String::as_str))
    }
}
