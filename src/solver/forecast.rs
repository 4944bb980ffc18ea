use std::time::{Duration, Instant};

use crate::search::Iteration;

/// Guesses how long IDA* will take, from how its iterations have grown. It only shares out time: no answer
/// depends on it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    began: Option<Instant>,
    /// Of the iteration that began last.
    bound: usize,
    last: Option<Finished>,
}

#[derive(Clone, Copy, Debug)]
struct Finished {
    bound: usize,
    nodes: u64,
    seconds: f64,
    growth: f64,
}

impl Forecast {
    const USUAL_GROWTH: f64 = 7.0;
    const SHORTEST_SECONDS: f64 = 1e-6;

    /// Notes that an iteration begins, and so that the one before has ended.
    pub fn observe(&mut self, iteration: Iteration) {
        let now = Instant::now();
        if let Some((began, nodes)) = self.began.replace(now).zip(iteration.previous_nodes) {
            // Early iterations grow faster than later ones.
            let growth = self
                .last
                .map_or(Self::USUAL_GROWTH, |last| (nodes as f64 / last.nodes as f64).clamp(2.0, 8.0));
            let bound = iteration.proof.lower_bound - 2;
            self.last = Some(Finished { bound, nodes, seconds: (now - began).as_secs_f64(), growth });
        }
        self.bound = iteration.proof.lower_bound;
    }

    /// The time of the iteration with this bound. Until one has ended, it is the least that can be hoped for.
    pub fn iteration(&self, bound: usize) -> Duration {
        let hope = Finished {
            bound: self.bound,
            nodes: 1,
            seconds: Self::SHORTEST_SECONDS,
            growth: Self::USUAL_GROWTH,
        };
        let seconds =
            |last: Finished| last.seconds * last.growth.powf(bound.saturating_sub(last.bound) as f64 / 2.0);
        let basis = self.last.or(self.began.map(|_| hope));
        Duration::try_from_secs_f64(basis.map_or(0.0, seconds)).unwrap_or(Duration::MAX)
    }

    /// The time to show that nothing is shorter than `length`, which the last iteration dominates.
    pub fn proof_of(&self, length: usize) -> Duration {
        self.iteration(length.saturating_sub(2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Proof;

    #[test]
    fn a_first_iteration_that_never_ends_does_not_promise_a_proof() {
        let mut forecast = Forecast::default();
        forecast.observe(Iteration {
            proof: Proof { lower_bound: 1000, nodes_expanded: 0 },
            previous_nodes: None,
        });
        assert!(forecast.proof_of(1002) < Duration::from_millis(1));
        assert!(forecast.proof_of(1100) > Duration::from_secs(3600));
    }
}
