//! Trains the learned score, on boards that it scrambles itself. A recipe always gives the same bytes.

mod lesson;
mod recipes;
mod weights;

pub(super) use lesson::draw_by_odds;
use recipes::Round;
pub use recipes::{RECIPES, Recipe};
use weights::Weights;

use super::score::Score;
use super::score::model::Model;
use crate::budget::{Budget, Limit, Resources};
use crate::puzzle::{Board, Layout, Metric, Problem, Puzzle, Random, Shape};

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
            let trained = stage.train(self.metric, model.as_ref(), &mut random, report);
            model = Some(trained.map_err(|limit| format!("training met a limit: {limit:?}"))?);
        }
        Ok(model.unwrap_or_default().to_bytes())
    }
}

impl Round {
    fn train(
        &self,
        metric: Metric,
        base: Option<&Model>,
        random: &mut Random,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Model, Limit> {
        let resources = Resources::new(1, usize::MAX);
        let budget = Budget::new(&resources, None, None);
        let mut weights = Weights::new(base, random);
        let mut progress = Progress::default();
        for step in 1..=self.steps {
            let (width, height) = self.shapes[random.below(self.shapes.len())];
            let shape = Shape::new(width, height).expect("recipes name real shapes");
            // Most goals have the blank in a corner, but a search from the goal back has it anywhere.
            let blank_home = if random.below(2) == 0 { 0 } else { random.below(shape.cells()) };
            let layout = Layout { shape, blank_home };
            let score = Score::new(&weights.export(), layout, budget, &mut || Ok(()))?;
            for _ in 0..self.boards {
                let problem = scramble(layout, random);
                match lesson::learn(&mut weights, &score, &problem, (metric, self.width), random, budget)? {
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

/// An unsolved board: uniformly random, or one time in three at the end of a random walk.
fn scramble(layout: Layout, random: &mut Random) -> Problem {
    let cells = layout.shape.cells();
    let mut tiles: Vec<u16> = (0..cells as u16).collect();
    tiles.swap(0, layout.blank_home);
    let goal = Board::new(layout.shape, &tiles).expect("the tiles are a permutation");
    loop {
        let length = cells * (2 + random.below(cells));
        let start =
            if random.below(3) == 0 { random.walk(&goal, length) } else { random.solvable_board(&goal) };
        let problem = Puzzle::new(start, goal.clone()).ok().as_ref().and_then(Problem::renumber);
        if let Some(problem) = problem.filter(|problem| !problem.is_solved()) {
            return problem;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAGE: Round = Round { shapes: &[(5, 5)], steps: 100, boards: 4, width: 32, rate: 0.006 };

    #[test]
    fn training_from_nothing_shortens_solutions() {
        let mut ratios = Vec::new();
        let mut report = |progress: Progress| ratios.push(progress.moves as f64 / progress.distance as f64);
        STAGE.train(Metric::SingleTile, None, &mut Random::new(1), &mut report).unwrap();
        assert!(ratios[9] < 0.8 * ratios[0], "{ratios:?}");
    }

    /// If this hash changes, the recipes no longer make the built-in weights, so make those again.
    #[test]
    fn a_recipe_always_makes_the_same_file() {
        let recipe = Recipe {
            name: "test",
            base: None,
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
