//! How a call's time is shared between searching and replying. Nothing here reads a clock.

use std::time::{Duration, Instant};

use super::rpc::Rpc;
use crate::puzzle::Shape;
use crate::service::{Class, Job};
use crate::solver::Options;

/// A gRPC timeout is divided by this for the time that is kept for the reply.
const REPLY_DIVISOR: u32 = 10;
/// The same for `SolvePath`, whose reply is a message a move.
const PATH_REPLY_DIVISOR: u32 = 2;
const MIN_REPLY_TIME: Duration = Duration::from_millis(20);
/// Some clients say `CANCELLED` when their own timer fires, so ours fires this much sooner.
const DEADLINE_MARGIN: Duration = Duration::from_millis(5);

/// How long a search runs before it makes way for waiting calls.
const GRACE: Duration = Duration::from_millis(50);
/// On a small board a proof is near, and is worth a short wait for others.
const SMALL_BOARD_GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug)]
pub(in crate::grpc) struct CallClock {
    pub arrival: Instant,
    /// The caller's `grpc-timeout`.
    pub timeout: Option<Duration>,
    /// The server's `--max-time-limit`.
    pub max_time_limit: Duration,
}

impl CallClock {
    /// When the call must end with `DEADLINE_EXCEEDED`.
    pub fn deadline(self) -> Option<Instant> {
        self.timeout.map(|timeout| self.arrival + timeout - DEADLINE_MARGIN.min(timeout / 2))
    }

    /// A job that may search for as long as `options`, the server and the call's deadline all allow.
    pub fn job(self, rpc: Rpc, options: &Options, shape: Shape, effort: usize) -> Job {
        let time_limit = options.time_limit_for(shape).min(self.max_time_limit);
        let divisor = if rpc == Rpc::SOLVE_PATH { PATH_REPLY_DIVISOR } else { REPLY_DIVISOR };
        let before_reply = self.timeout.map(|all| all.saturating_sub(MIN_REPLY_TIME.max(all / divisor)));
        // The limit of a batch's item counts from the start of its search, and not from the call's arrival.
        let (class, from_arrival) = if rpc == Rpc::SolveBatch {
            (Class::BatchItem(self.arrival), None)
        } else {
            (Class::Call, Some(time_limit))
        };
        let due = from_arrival.into_iter().chain(before_reply).min().map(|time| self.arrival + time);
        let grace = if shape.is_small() { SMALL_BOARD_GRACE } else { GRACE };
        let yields_after = options.accepts_feasible().then_some(grace);
        Job { class, options: options.clone(), admitted: None, time_limit, due, effort, yields_after }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(timeout: Option<u64>, max_time_limit: u64) -> CallClock {
        let max_time_limit = Duration::from_millis(max_time_limit);
        CallClock { arrival: Instant::now(), timeout: timeout.map(Duration::from_millis), max_time_limit }
    }

    #[test]
    fn a_search_gets_the_least_that_its_limits_allow() {
        let (solve, path, batch) = (Rpc::Solver("Solve"), Rpc::SOLVE_PATH, Rpc::SolveBatch);
        let (usual, proof) = (&Options::new(), &Options::new().require_optimal(true));
        let brief = &Options::new().time_limit(Duration::from_millis(250));
        // All in milliseconds: the timeout and the server's maximum; then the limit, when due, and the grace.
        for (rpc, options, size, timeout, max, expected) in [
            (solve, usual, "4x4", None, 60_000, (10_000, Some(10_000), Some(1000))),
            (solve, usual, "5x5", None, 60_000, (1000, Some(1000), Some(50))),
            (solve, proof, "5x5", None, 60_000, (10_000, Some(10_000), None)),
            (solve, proof, "5x5", None, 50, (50, Some(50), None)),
            (solve, brief, "5x5", Some(5000), 60_000, (250, Some(250), Some(50))),
            (solve, usual, "5x5", Some(500), 60_000, (1000, Some(450), Some(50))),
            (solve, usual, "5x5", Some(100), 60_000, (1000, Some(80), Some(50))),
            (solve, usual, "5x5", Some(10), 60_000, (1000, Some(0), Some(50))),
            (path, usual, "5x5", Some(500), 60_000, (1000, Some(250), Some(50))),
            (batch, brief, "5x5", None, 60_000, (250, None, Some(50))),
            (batch, brief, "5x5", Some(5000), 60_000, (250, Some(4500), Some(50))),
        ] {
            let clock = clock(timeout, max);
            let job = clock.job(rpc, options, size.parse().unwrap(), 0);
            let due = job.due.map(|due| (due - clock.arrival).as_millis());
            let found = (job.time_limit.as_millis(), due, job.yields_after.map(|grace| grace.as_millis()));
            assert_eq!(found, expected, "{rpc:?} on {size} with {clock:?}");
        }
    }

    #[test]
    fn the_server_ends_a_call_just_before_its_client_would() {
        for (timeout, expected) in
            [(None, None), (Some(100), Some(95)), (Some(4), Some(2)), (Some(0), Some(0))]
        {
            let clock = clock(timeout, 60_000);
            assert_eq!(clock.deadline().map(|deadline| (deadline - clock.arrival).as_millis()), expected);
        }
    }
}
