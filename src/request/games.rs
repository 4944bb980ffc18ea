//! A game's questions about a puzzle: a hint, a verdict, and the shortest solutions.

use super::{FieldError, Operation, Query};
use crate::solver::{Hint, Listing, Options, Solver, Verification, VerifyOptions};

#[derive(Debug)]
pub(crate) struct HintQuery(pub Query);

impl Operation for HintQuery {
    type Answer = Hint;

    fn options(&self) -> &Options {
        self.0.options()
    }

    fn run(&self, solver: &Solver, options: &Options) -> Result<Hint, FieldError> {
        Ok(solver.hint(&self.0.puzzle, options))
    }
}

#[derive(Debug)]
pub(crate) struct VerifyQuery {
    pub query: Query,
    /// As written. There may be millions, so they are read only when they are played.
    pub moves: String,
    pub compare: bool,
}

impl Operation for VerifyQuery {
    type Answer = Verification;

    fn options(&self) -> &Options {
        self.query.options()
    }

    fn run(&self, solver: &Solver, options: &Options) -> Result<Verification, FieldError> {
        let Query { puzzle, settings } = &self.query;
        let how = VerifyOptions::new().convention(settings.convention).compare(self.compare);
        let verification = solver.verify(puzzle, &self.moves, &how.solve_options(options.clone()));
        verification.map_err(|error| FieldError::new("moves", error))
    }
}

#[derive(Debug)]
pub(crate) struct ListingQuery {
    pub query: Query,
    pub limit: usize,
}

impl ListingQuery {
    /// A `limit` of 0 is the default one.
    pub fn new(mut query: Query, limit: i32) -> Result<Self, FieldError> {
        // It needs a proof, and so has a proof's default time limit.
        query.settings.options.require_optimal = true;
        query.options().check()?;
        match usize::try_from(limit) {
            Ok(0) => Ok(Self { query, limit: Listing::DEFAULT_LIMIT }),
            Ok(limit @ ..=Listing::MAX_LIMIT) => Ok(Self { query, limit }),
            _ => Err(FieldError::out_of_range("limit", limit, Listing::MAX_LIMIT)),
        }
    }
}

impl Operation for ListingQuery {
    type Answer = Listing;

    fn options(&self) -> &Options {
        self.query.options()
    }

    fn run(&self, solver: &Solver, options: &Options) -> Result<Listing, FieldError> {
        Ok(solver.list_solutions(&self.query.puzzle, options, self.query.settings.convention, self.limit))
    }
}
