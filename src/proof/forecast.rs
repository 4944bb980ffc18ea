use std::time::Duration;

/// Guesses how long a proof will take, from how its iterations have grown. It only shares out time: no answer
/// depends on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forecast {
    /// An iteration from which the others are scaled.
    bound: usize,
    seconds: f64,
    /// Its nodes, once it has ended.
    nodes: Option<u64>,
    growth: f64,
    /// How far apart the bounds of iterations lie.
    pub step: usize,
}

impl Forecast {
    const SHORTEST_SECONDS: f64 = 1e-6;

    /// From one iteration to the next.
    pub(super) fn usual_growth(step: usize) -> f64 {
        if step == 1 { 3.0 } else { 7.0 }
    }

    /// Until an iteration has ended, the forecast is the least that can be hoped for.
    pub fn new(first_bound: usize, step: usize) -> Self {
        Self {
            bound: first_bound,
            seconds: Self::SHORTEST_SECONDS,
            nodes: None,
            growth: Self::usual_growth(step),
            step,
        }
    }

    /// From an estimate of one iteration.
    pub fn sampled(self, bound: usize, seconds: f64) -> Self {
        Self { seconds, ..Self::new(bound, self.step) }
    }

    /// Notes a whole iteration. An estimate of a later one tells more.
    pub fn record(&mut self, bound: usize, nodes: u64, time: Duration) {
        if bound < self.bound {
            return;
        }
        let usual = Self::usual_growth(self.step);
        // Early iterations grow faster than later ones.
        let growth = |last: u64| (nodes as f64 / last.max(1) as f64).clamp(2.0, usual + 1.0);
        let growth = self.nodes.map_or(usual, growth);
        *self = Self { bound, seconds: time.as_secs_f64(), nodes: Some(nodes), growth, ..*self };
    }

    /// The time of the iteration with this bound.
    pub fn iteration(&self, bound: usize) -> Duration {
        let steps = (bound as i32 - self.bound as i32) / self.step as i32;
        let seconds = self.seconds * self.growth.powi(steps);
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }

    /// The time to show that nothing is shorter than `length`, which the last iteration dominates.
    pub fn proof_of(&self, length: usize) -> Duration {
        self.iteration(length.saturating_sub(self.step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_iteration_that_never_ends_does_not_promise_a_proof() {
        let forecast = Forecast::new(1000, 2);
        assert!(forecast.proof_of(1002) < Duration::from_millis(1));
        assert!(forecast.proof_of(1100) > Duration::from_secs(3600));
    }
}
