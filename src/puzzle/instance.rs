//! What a call searches.

use std::sync::Arc;

use super::{Colouring, Direction, Lengths, Metric, PatternProblem, Problem, Puzzle, Shape, Symmetry, Tiles};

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
        let sole = pattern.numberings(1).and_then(|all| <[Problem; 1]>::try_from(all).ok());
        Some((
            Self { form: sole.map_or(Form::Pattern(pattern), |[problem]| Form::Numbered(problem)), metric },
            back,
        ))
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

    /// For a heuristic that was chosen by the layout of a numbered problem.
    #[inline]
    pub fn expect_numbered(&self) -> &Problem {
        self.numbered().expect("one numbering's estimate is no bound for a pattern")
    }

    pub fn is_solved(&self) -> bool {
        match &self.form {
            Form::Numbered(problem) => problem.is_solved(),
            Form::Pattern(pattern) => pattern.is_solved(),
        }
    }

    /// What its [`colours`](Self::colours) must become.
    pub fn colouring(&self) -> Arc<Colouring> {
        match &self.form {
            Form::Numbered(problem) => Arc::new(Colouring::of_layout(problem.layout())),
            Form::Pattern(pattern) => Arc::clone(pattern.colouring()),
        }
    }

    /// Another problem, in the same metric.
    pub fn with_problem(&self, problem: Problem) -> Self {
        Self { form: Form::Numbered(problem), metric: self.metric }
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
        blank_home.map_or(Lengths::Any(self.metric), |home| {
            Lengths::with_parity_of(self.shape().distance(self.blank(), home))
        })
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
