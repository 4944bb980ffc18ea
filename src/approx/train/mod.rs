//! Trains the learned score, on boards that it scrambles itself. A recipe always gives the same bytes.
//! The tuner does the same for the constants of the flow.

pub(super) mod boards;
mod lesson;
mod recipes;
mod tuner;
mod weights;

pub(super) use lesson::draw_by_odds;
use recipes::Round;
pub use recipes::{RECIPES, Recipe};
pub use tuner::{SUBJECTS, Subject};
use weights::Weights;

use super::score::Score;
use super::score::model::Model;
use crate::budget::{Budget, Limit, Resources};
use crate::puzzle::{Random, Shape};

/// How the boards of the last tenth of a stage went.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The steps done so far.
    pub steps: usize,
    /// The moves of all solved boards.
    pub moves: usize,
    /// Their Manhattan distances.
    pub distance: usize,
    /// The boards that were not solved.
    pub failures: usize,
}

impl Recipe {
    /// Makes the weights file. `base` is the content of the file named by [`Recipe::base`].
    pub fn make(&self, base: Option<&[u8]>, report: &mut dyn FnMut(Progress)) -> Result<Vec<u8>, String> {
        let base = base.map(|bytes| Model::from_bytes(bytes).ok_or("the base is not a weights file"));
        let (mut model, mut random) = (base.transpose()?, Random::new(self.seed));
        for stage in self.stages {
            let trained = stage.train(self, model.as_ref(), &mut random, report);
            model = Some(trained.map_err(|limit| format!("training met a limit: {limit:?}"))?);
        }
        Ok(model.unwrap_or_default().to_bytes())
    }
}

impl Round {
    fn train(
        &self,
        &Recipe { metric, scramble, .. }: &Recipe,
        base: Option<&Model>,
        random: &mut Random,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Model, Limit> {
        let resources = Resources::new(1, usize::MAX);
        let budget = Budget::new(&resources, None, None);
        let longest_side =
            self.shapes.iter().fold(0, |longest, &(width, height)| width.max(height).max(longest));
        let mut weights = Weights::new(base, longest_side, random);
        let mut progress = Progress::default();
        for step in 1..=self.steps {
            let (width, height) = self.shapes[random.below(self.shapes.len())];
            let shape = Shape::new(width, height).expect("recipes name real shapes");
            let layout = boards::layout(shape, random);
            let score = Score::new(&weights.export(), layout, budget, &mut || Ok(()))?;
            for _ in 0..self.boards {
                let problem = scramble(layout, random);
                match lesson::learn(&mut weights, &score, &problem, (metric, self), random, budget)? {
                    Some(moves) => {
                        progress.moves += moves;
                        progress.distance += problem.manhattan();
                    }
                    None => progress.failures += 1,
                }
            }
            let warmed = step.min(50) as f32 / 50.0;
            weights.descend(self.rate * warmed * (self.steps + 1 - step) as f32 / self.steps as f32);
            if step % self.steps.div_ceil(10) == 0 {
                report(Progress { steps: step, ..std::mem::take(&mut progress) });
            }
        }
        Ok(weights.export())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Metric;

    const STAGE: Round =
        Round { shapes: &[(5, 5)], steps: 100, boards: 4, width: 32, rate: 0.006, is_careful: false };

    #[test]
    fn training_from_nothing_shortens_solutions() {
        let mut ratios = Vec::new();
        let mut report = |progress: Progress| ratios.push(progress.moves as f64 / progress.distance as f64);
        STAGE.train(&RECIPES[0], None, &mut Random::new(1), &mut report).unwrap();
        assert!(ratios[9] < 0.8 * ratios[0], "{ratios:?}");
    }

    /// If this hash changes, the recipes no longer make the built-in weights, so make those again.
    #[test]
    fn a_recipe_always_makes_the_same_file() {
        let recipe = Recipe {
            name: "test",
            base: None,
            scramble: boards::scramble,
            metric: Metric::SingleTile,
            seed: 1,
            stages: &[Round { steps: 3, ..STAGE }],
        };
        let make = |recipe: Recipe| recipe.make(None, &mut |_| {}).unwrap();
        let file = make(recipe);
        assert_eq!(xxhash_rust::xxh3::xxh3_64(&file), 3_605_721_559_591_329_279);
        assert!(file != make(Recipe { seed: 2, ..recipe }));
        assert!(recipe.make(Some(&file[1..]), &mut |_| {}).is_err());
    }

    #[test]
    fn each_base_is_made_before_it_is_needed() {
        for (index, recipe) in RECIPES.iter().enumerate() {
            assert!(
                recipe.base.is_none_or(|base| RECIPES[..index].iter().any(|earlier| earlier.name == base))
            );
        }
    }
}
