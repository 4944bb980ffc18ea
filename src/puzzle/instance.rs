//! What a call searches.

use super::{Direction, Lengths, Metric, PatternProblem, Problem, Puzzle, Shape, Symmetry, Tiles};

/// A solvable puzzle in normal form, and the metric in which its solutions are measured.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance {
    pub form: Form,
    pub metric: Metric,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// Each tile has one home.
    Numbered(Problem),
    /// Tiles have a choice of homes.
    Pattern(PatternProblem),
}

impl Instance {
    /// With the symmetry that takes moves back to the puzzle. `None` if that is unsolvable.
    #[inline]
    pub fn normalise(puzzle: &Puzzle, metric: Metric) -> Option<(Self, Symmetry)> {
        if puzzle.is_plain() {
            let (problem, back) = Problem::normalise(puzzle)?;
            return Some((Self { form: Form::Numbered(problem), metric }, back));
        }
        let (pattern, back) = PatternProblem::normalise(puzzle)?;
        let Some(problem) = pattern.sole_numbering() else {
            return Some((Self { form: Form::Pattern(pattern), metric }, back));
        };
        let symmetry = Symmetry::canonical(problem.shape(), problem.layout().blank_home);
        Some((Self { form: Form::Numbered(problem.turned(symmetry)), metric }, symmetry.inverse().then(back)))
    }

    /// Set if each tile has one home. Only then is a bound of that problem a bound of this.
    #[inline]
    pub fn numbered(&self) -> Option<&Problem> {
        match &self.form {
            Form::Numbered(problem) => Some(problem),
            Form::Pattern(_) => None,
        }
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        match &self.form {
            Form::Numbered(problem) => problem.shape(),
            Form::Pattern(pattern) => pattern.shape(),
        }
    }

    #[inline]
    pub fn blank(&self) -> usize {
        match &self.form {
            Form::Numbered(problem) => problem.blank(),
            Form::Pattern(pattern) => pattern.blank(),
        }
    }

    /// For each cell, the colour of what stands there. Numbered tiles have a colour each.
    pub fn colours(&self) -> Tiles {
        match &self.form {
            Form::Numbered(problem) => {
                problem.homes().iter().map(|&home| problem.layout().colour(home.into())).collect()
            }
            Form::Pattern(pattern) => pattern.colours().into(),
        }
    }

    #[inline]
    pub fn lengths(&self) -> Lengths {
        let blank_home = match &self.form {
            _ if self.metric == Metric::MultiTile => None,
            Form::Numbered(problem) => Some(problem.layout().blank_home),
            Form::Pattern(pattern) => pattern.colouring().blank_home(),
        };
        blank_home
            .map_or(Lengths::Any, |home| Lengths::with_parity_of(self.shape().distance(self.blank(), home)))
    }

    /// What is left after legal steps of the blank.
    pub fn after(&self, steps: &[Direction]) -> Self {
        let mut instance = self.clone();
        for &direction in steps {
            match &mut instance.form {
                Form::Numbered(problem) => problem.slide(direction),
                Form::Pattern(pattern) => pattern.slide(direction),
            }
        }
        instance
    }
}

/// In the single-tile metric.
impl From<Problem> for Instance {
    fn from(problem: Problem) -> Self {
        Self { form: Form::Numbered(problem), metric: Metric::SingleTile }
    }
}
