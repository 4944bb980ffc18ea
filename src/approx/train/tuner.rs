//! Fits the flow's constants by an evolution strategy. Passes have fixed widths, so no clock is read.
//!
//! Each trial solves one board twice: with a random change added to all constants, and with it taken off. The
//! constants then move a little toward the shorter of the two.

use super::boards::{layout, patterned, uniform};
use crate::approx::flow::{EnergyWeights, Flow, LaneWeights, Law, Passage, Tuning};
use crate::budget::{Budget, Resources};
use crate::puzzle::{Layout, Metric, Problem, Random, Shape};

/// One set of constants, and the boards that it is fitted on.
#[derive(Clone, Copy, Debug)]
pub struct Subject {
    /// The name of its source file, without the extension.
    pub name: &'static str,
    metric: Metric,
    scramble: fn(Layout, &mut Random) -> Problem,
    /// The width and height of a board, and the widest beam for it. A trial draws one, and may narrow its beam.
    settings: &'static [(usize, usize, usize)],
}

/// Every set of constants.
pub const SUBJECTS: &[Subject] = &[
    Subject {
        name: "steps",
        metric: Metric::SingleTile,
        scramble: uniform,
        settings: &[
            (12, 12, 32),
            (20, 20, 32),
            (26, 26, 256),
            (32, 32, 128),
            (40, 40, 16),
            (64, 64, 64),
            (16, 36, 128),
            (8, 40, 128),
        ],
    },
    Subject {
        name: "thin",
        metric: Metric::SingleTile,
        scramble: uniform,
        settings: &[(2, 40, 256), (2, 100, 64), (3, 60, 128), (3, 100, 64), (4, 50, 256), (6, 80, 64)],
    },
    Subject {
        name: "smooth",
        metric: Metric::SingleTile,
        scramble: patterned,
        settings: &[(18, 18, 256), (22, 22, 256), (26, 26, 128), (32, 32, 64), (40, 40, 64), (16, 30, 64)],
    },
    Subject {
        name: "slides",
        metric: Metric::MultiTile,
        scramble: uniform,
        settings: &[(16, 16, 128), (20, 20, 128), (32, 32, 64), (50, 50, 32), (10, 40, 64), (3, 40, 128)],
    },
];

/// The share of a change that is kept at first, for each percent that it gains. It falls evenly to zero.
const RATE: f32 = 0.03;
/// A pass that loses its way counts as no more than this many percent longer.
const MOST_PERCENT: f32 = 4.0;

impl Subject {
    /// Goes on from the built-in constants, and returns the source of their file. After each tenth of the
    /// trials, it reports their number so far and their mean length over the Manhattan distance.
    pub fn tune(&self, trials: usize, report: &mut dyn FnMut(usize, f32)) -> String {
        let (metric, mut random, mut ratios) = (self.metric, Random::new(1), Vec::new());
        let mut tuning = *Tuning::of(&self.draw(&mut random).0, metric);
        for trial in 1..=trials {
            let (problem, width) = self.draw(&mut random);
            let signs: Vec<f32> =
                constants(&mut tuning, metric).iter().map(|_| [-1.0, 1.0][random.below(2)]).collect();
            let changed = |mut tuning: Tuning, share: f32| {
                for ((value, step), sign) in constants(&mut tuning, metric).into_iter().zip(&signs) {
                    *value += share * sign * step;
                }
                tuning
            };
            // Whether a real call hands over depends on its time, so the constants must serve both ways.
            let hands_over = metric == Metric::SingleTile && problem.shape().width() >= 16 && trial % 3 > 0;
            let [added, taken] =
                [1.0, -1.0].map(|share| length(&problem, metric, changed(tuning, share), width, hands_over));
            let percent = (200.0 * (taken - added) / (taken + added)).clamp(-MOST_PERCENT, MOST_PERCENT);
            tuning = changed(tuning, RATE * percent * (trials + 1 - trial) as f32 / trials as f32);
            ratios.push((added + taken) / (2 * problem.manhattan()) as f32);
            if trial % trials.div_ceil(10) == 0 {
                report(trial, ratios.iter().sum::<f32>() / ratios.len() as f32);
                ratios.clear();
            }
        }
        format!(
            "//! Written by the tuner, `tools/tune.rs`.\n\nuse super::{{Descent, EnergyWeights, LaneWeights, Law, Sweep, Tuning}};\n\n\
             pub(super) const TUNING: Tuning = {tuning:.3?};\n"
        )
    }

    /// A board, and the width of its beam.
    fn draw(&self, random: &mut Random) -> (Problem, usize) {
        let (width, height, widest) = self.settings[random.below(self.settings.len())];
        let layout = layout(Shape::new(width, height).expect("the settings name real shapes"), random);
        ((self.scramble)(layout, random), widest >> random.below(4))
    }
}

/// The moves of a pass or, if it `hands_over`, of its descent and what splicing would add.
fn length(problem: &Problem, metric: Metric, tuning: Tuning, width: usize, hands_over: bool) -> f32 {
    const MOVES_PER_STEP_LEFT: f32 = 2.1;
    let resources = Resources::new(1, usize::MAX);
    let flow = Flow::new(problem, metric).expect("the flow serves every setting");
    let passage =
        flow.pass_under(tuning.handing_over(hands_over), Budget::new(&resources, None, None), width);
    let Passage { moves, descent } = passage.expect("nothing stops the pass");
    match hands_over {
        true => descent as f32 + MOVES_PER_STEP_LEFT * problem.after(&moves[..descent]).manhattan() as f32,
        false => metric.length(&moves) as f32,
    }
}

/// Each constant that is tuned, and how far a trial changes it. That is in proportion for those that must keep
/// their sign, so one that is zero stays so.
fn constants(tuning: &mut Tuning, metric: Metric) -> Vec<(&mut f32, f32)> {
    fn in_proportion(value: &mut f32, share: f32) -> (&mut f32, f32) {
        let step = share * value.abs();
        (value, step)
    }
    let Tuning { descent, sweep, .. } = tuning;
    let mut all = vec![
        (&mut descent.pressure, 0.02),
        (&mut sweep.pressure, 0.1),
        (&mut sweep.forgiveness, 0.06),
        (&mut sweep.reward, 0.8),
        in_proportion(&mut sweep.spread, 0.08),
        in_proportion(&mut sweep.patience, 0.15),
    ];
    let LaneWeights { pull, reach, straying, contrast } = &mut descent.lanes;
    all.extend([pull, reach, straying, contrast].map(|value| in_proportion(value, 0.2)));
    all.extend(sweep.urgency.iter_mut().map(|urgency| (urgency, 0.08)));
    for EnergyWeights { power, linear, arrival, conflict } in [&mut descent.weights, &mut sweep.weights] {
        all.extend([(power, 0.07), (linear, 0.2), (arrival, 0.3), (conflict, 0.4)]);
    }
    let laws = [
        &mut descent.drift,
        &mut descent.crowding,
        &mut descent.toll,
        &mut sweep.crowding,
        &mut sweep.guidance,
    ];
    for (Law { square, thin, by_width, by_side }, share) in laws.into_iter().zip([0.3, 0.25, 0.3, 0.25, 0.12])
    {
        all.extend([in_proportion(square, share), in_proportion(thin, share)]);
        all.extend([(by_width, share / 3.0), (by_side, share / 2.0)]);
    }
    if metric == Metric::MultiTile {
        all.extend([(&mut sweep.friction, 0.1), in_proportion(&mut descent.reach, 0.15)]);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_trials_make_the_same_constants() {
        for &subject in SUBJECTS {
            let subject = Subject { settings: &[(9, 9, 16)], ..subject };
            let tune = |trials| subject.tune(trials, &mut |_, ratio| assert!(ratio > 0.0));
            let source = tune(4);
            assert!(source == tune(4) && source != tune(0));
        }
    }
}
