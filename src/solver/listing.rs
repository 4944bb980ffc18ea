//! How many shortest solutions there are, and the first of them.

use super::driver::{Driver, few_numberings};
use super::solution::what_befell;
use super::{Options, Outcome, Solution, Solver};
use crate::budget::Limit;
use crate::puzzle::{Convention, Direction, Instance, Moves, Puzzle};

/// The shortest solutions of a puzzle, from [`Solver::list_solutions`].
#[derive(Clone, Debug)]
pub struct Listing {
    pub(crate) outcome: Outcome,
    pub(crate) move_count: Option<usize>,
    /// It fits an `i64`.
    pub(crate) total: Option<u64>,
    pub(crate) solutions: Vec<Moves>,
    pub(crate) complete: bool,
    pub(crate) explanation: Option<String>,
    /// The search for the length, with its statistics.
    pub(crate) proof: Solution,
}

impl Listing {
    pub(crate) const DEFAULT_LIMIT: usize = 100;
    /// The most solutions that one call lists.
    pub const MAX_LIMIT: usize = 10_000;

    /// For a `proof` that found no solution.
    fn empty(proof: Solution) -> Self {
        let (outcome, explanation) = (proof.outcome(), proof.explanation());
        let complete = outcome == Outcome::Unsolvable;
        let total = complete.then_some(0);
        Self { outcome, move_count: None, total, solutions: Vec::new(), complete, explanation, proof }
    }

    /// Optimal once the length is proven and the first solution is known. It is never feasible.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The length of each solution, when the outcome is optimal.
    pub fn move_count(&self) -> Option<usize> {
        self.move_count
    }

    /// How many shortest solutions exist, if all were counted. An unsolvable puzzle has 0.
    pub fn total(&self) -> Option<u64> {
        self.total
    }

    /// The first solutions. If a limit stopped the count, they may be fewer than were asked for.
    pub fn solutions(&self) -> &[Moves] {
        &self.solutions
    }

    /// Whether the solutions are as many as were asked for, or all that exist.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// A sentence for people, whenever the outcome is not optimal or there is no total. Its wording may change.
    pub fn explanation(&self) -> Option<String> {
        self.explanation.clone()
    }
}

impl Solver {
    /// Counts the shortest solutions, and lists the first `limit`, up to [`Listing::MAX_LIMIT`], in the
    /// alphabetical order of their letters in `convention`. This needs a proof, whatever `options` say.
    ///
    /// ```
    /// use tilepath::{Convention, Options, Solver};
    ///
    /// let listing = Solver::new().list_solutions(&"867254301".parse()?, &Options::new(), Convention::Blank, 3);
    ///
    /// assert_eq!((listing.total(), listing.move_count()), (Some(40), Some(31)));
    /// assert_eq!(listing.solutions().len(), 3);
    /// # Ok::<(), tilepath::NotationError>(())
    /// ```
    pub fn list_solutions(
        &self,
        puzzle: &Puzzle,
        options: &Options,
        convention: Convention,
        limit: usize,
    ) -> Listing {
        let (options, started) = (options.clone().require_optimal(true), options.now());
        let proof = self.solve(puzzle, &options);
        let Some((length, (instance, back))) =
            proof.move_count().zip(Instance::normalise(puzzle, options.metric))
        else {
            return Listing::empty(proof);
        };
        let order = Direction::ALL.map(|letter| back.inverse().direction(convention.convert(letter)));
        let (counting, _core) = (options.automatic(puzzle.shape()), self.resources.cores.occupy());
        // Each solution belongs to one numbering, so their lists only need merging.
        let parts =
            Some(few_numberings(&instance)).filter(|all| !all.is_empty()).unwrap_or_else(|| vec![instance]);
        let (limit, mut total, mut solutions) = (limit.min(Listing::MAX_LIMIT), Some(0), Vec::new());
        let (mut ending, mut memory) = (Ok(()), None);
        for part in &parts {
            let mut driver = Driver::new(self, part, &counting, started);
            let (count, counted) = driver.count(length, order);
            let graph = count.graph();
            let (first, taken) =
                (graph.solutions().next(), graph.total().unwrap_or(u64::MAX).min(limit as u64) as usize);
            // Until every numbering is counted, an earlier solution may be missing.
            let has_list = counted.is_ok() || (first.is_some() && parts.len() == 1);
            let bytes = (solutions.len() + taken) * first.map_or(length, |moves| moves.len());
            if !has_list || self.resources.memory.resize(&mut memory, bytes).is_err() {
                let limit = counted.err().unwrap_or(Limit::Memory);
                return Listing::empty(Solution::limit_reached(length, limit, proof.stats().clone()));
            }
            solutions.extend(graph.solutions().take(taken).map(|mut moves| {
                back.turn_moves(&mut moves);
                assert!(puzzle.is_solved_by(&moves), "a listed solution misses the goal");
                Moves::from(moves)
            }));
            if parts.len() > 1 {
                solutions.sort_by_cached_key(|moves| moves.letters(convention));
                solutions.truncate(limit);
            }
            let sum = total.zip(graph.total()).map(|(total, more)| total + more);
            (total, ending) = (sum.filter(|&sum| i64::try_from(sum).is_ok()), counted);
        }
        let wanted = total.unwrap_or(u64::MAX).min(limit as u64) as usize;
        let complete = solutions.len() == wanted;
        let explanation = total.is_none().then(|| explain_no_total(ending, solutions.len(), complete));
        let (outcome, move_count) = (Outcome::Optimal, Some(length));
        Listing { outcome, move_count, total, solutions, complete, explanation, proof }
    }
}

fn explain_no_total(ending: Result<(), Limit>, listed: usize, is_complete: bool) -> String {
    let Err(limit) = ending else { return "There are too many shortest solutions to count.".into() };
    let cut = format!("The search {} before it counted every shortest solution", what_befell(limit));
    if is_complete { format!("{cut}.") } else { format!("{cut}, and the list is cut short at {listed}.") }
}
