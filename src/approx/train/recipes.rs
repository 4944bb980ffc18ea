//! How each built-in weights file is made.

use super::boards::{patterned, scramble, uniform};
use crate::puzzle::{Layout, Metric, Problem, Random};

/// One run of training.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    /// The width and height of its boards. Each step draws one.
    pub shapes: &'static [(usize, usize)],
    /// How often the weights change.
    pub steps: usize,
    /// How many boards are solved for each step.
    pub boards: usize,
    /// The width of the beam that solves them.
    pub width: usize,
    /// The learning rate at first. It falls evenly to zero.
    pub rate: f32,
    /// Whether its beams avoid pockets, as the solver's do. Weights for large boards come out worse if they do from the first.
    pub is_careful: bool,
}

impl Round {
    const fn careful(self) -> Self {
        Self { is_careful: true, ..self }
    }
}

/// The making of one weights file.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The file's name, without its extension.
    pub name: &'static str,
    /// The file that it starts from, which an earlier recipe makes.
    pub base: Option<&'static str>,
    pub(super) scramble: fn(Layout, &mut Random) -> Problem,
    pub(super) metric: Metric,
    pub(super) seed: u64,
    pub(super) stages: &'static [Round],
}

const fn stage(
    shapes: &'static [(usize, usize)],
    steps: usize,
    boards: usize,
    width: usize,
    rate: f32,
) -> Round {
    Round { shapes, steps, boards, width, rate, is_careful: false }
}

/// Every recipe, in the order in which they can be made. Boards grow a little at a time, because a
/// beam teaches nothing on boards that it cannot solve.
pub const RECIPES: &[Recipe] = &[
    Recipe {
        name: "5x5",
        base: None,
        scramble,
        metric: Metric::SingleTile,
        seed: 5,
        stages: &[stage(&[(5, 5)], 1000, 16, 32, 0.003), stage(&[(5, 5)], 1200, 24, 128, 0.001)],
    },
    Recipe {
        name: "6x6",
        base: Some("5x5"),
        scramble,
        metric: Metric::SingleTile,
        seed: 6,
        stages: &[stage(&[(6, 6)], 500, 12, 48, 0.002), stage(&[(6, 6)], 1200, 12, 128, 0.0008)],
    },
    Recipe {
        name: "7x7",
        base: Some("6x6"),
        scramble,
        metric: Metric::SingleTile,
        seed: 7,
        stages: &[stage(&[(7, 7)], 600, 8, 48, 0.0015), stage(&[(7, 7)], 1200, 10, 128, 0.0007)],
    },
    Recipe {
        name: "8x8",
        base: Some("7x7"),
        scramble,
        metric: Metric::SingleTile,
        seed: 10,
        stages: &[
            stage(&[(8, 8), (8, 9), (6, 11)], 400, 6, 64, 0.0008),
            stage(&[(9, 9), (10, 10), (10, 10), (10, 10), (7, 12)], 800, 5, 64, 0.0005),
        ],
    },
    Recipe {
        name: "10x10",
        base: Some("7x7"),
        scramble,
        metric: Metric::SingleTile,
        seed: 10,
        stages: &[
            stage(&[(8, 8), (8, 9), (6, 11)], 400, 6, 64, 0.0008).careful(),
            stage(&[(9, 9), (10, 10), (10, 10), (10, 10), (10, 10), (7, 12)], 1300, 8, 96, 0.0005).careful(),
        ],
    },
    Recipe {
        name: "thin",
        base: Some("6x6"),
        scramble,
        metric: Metric::SingleTile,
        seed: 3,
        stages: &[
            stage(&[(2, 8), (3, 7), (3, 9), (4, 7), (4, 9)], 600, 12, 48, 0.002),
            stage(&[(2, 11), (2, 16), (3, 10), (3, 15), (4, 10), (4, 14)], 800, 10, 64, 0.001),
        ],
    },
    Recipe {
        name: "14x14",
        base: Some("8x8"),
        scramble,
        metric: Metric::SingleTile,
        seed: 14,
        stages: &[
            stage(&[(11, 11), (12, 12), (9, 15)], 250, 3, 64, 0.0003),
            stage(&[(13, 13), (14, 14), (15, 15), (16, 16), (11, 16)], 350, 2, 64, 0.0002),
        ],
    },
    Recipe {
        name: "20x20",
        base: Some("14x14"),
        scramble: uniform,
        metric: Metric::SingleTile,
        seed: 77,
        stages: &[stage(&[(20, 20)], 300, 2, 64, 0.00008).careful()],
    },
    Recipe {
        name: "smooth",
        base: Some("10x10"),
        scramble: patterned,
        metric: Metric::SingleTile,
        seed: 11,
        stages: &[
            stage(&[(9, 9), (10, 10), (10, 10), (11, 11), (12, 12), (14, 14)], 700, 3, 64, 0.0005).careful()
        ],
    },
    Recipe {
        name: "multi-5x5",
        base: Some("5x5"),
        scramble,
        metric: Metric::MultiTile,
        seed: 105,
        stages: &[
            stage(&[(5, 5)], 600, 12, 32, 0.004),
            stage(&[(4, 4), (5, 5), (5, 5), (5, 5)], 900, 16, 96, 0.0015),
        ],
    },
    Recipe {
        name: "multi-7x7",
        base: Some("multi-5x5"),
        scramble,
        metric: Metric::MultiTile,
        seed: 107,
        stages: &[
            stage(&[(6, 6), (7, 7)], 500, 8, 32, 0.002),
            stage(&[(6, 6), (7, 7), (7, 7)], 700, 8, 64, 0.001),
        ],
    },
    Recipe {
        name: "multi-10x10",
        base: Some("multi-7x7"),
        scramble,
        metric: Metric::MultiTile,
        seed: 110,
        stages: &[
            stage(&[(8, 8), (8, 9), (6, 11)], 350, 4, 32, 0.0012),
            stage(&[(9, 9), (10, 10), (10, 10), (10, 10), (7, 12)], 800, 4, 40, 0.0007),
        ],
    },
    Recipe {
        name: "multi-thin",
        base: Some("multi-7x7"),
        scramble,
        metric: Metric::MultiTile,
        seed: 103,
        stages: &[
            stage(&[(2, 8), (3, 7), (3, 9), (4, 7), (4, 9)], 500, 8, 32, 0.002),
            stage(&[(2, 11), (2, 16), (3, 10), (3, 15), (4, 10), (4, 14)], 600, 6, 48, 0.001),
        ],
    },
];
