//! Load trials against the real server, on loopback. Each asserts what must hold at any speed, and returns its
//! figures as a line of text.

mod memory;
mod mixed;
mod pressure;
mod sharing;
mod stragglers;

use std::time::Duration;

pub use memory::{exhaust, memory};
pub use mixed::{mixed_calls, shapes};
pub use pressure::{busy, overload};
pub use sharing::{batches, proofs};
pub use stragglers::{abandoned, stalled};

use crate::common::Server;

/// The short form is a test, and the full one a benchmark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// A few seconds.
    Short,
    /// Up to a minute.
    Full,
}

impl Scale {
    fn pick<T>(self, short: T, full: T) -> T {
        if self == Self::Short { short } else { full }
    }
}

/// A line of the server's `/proc/PID/status` in MiB, or NaN on any system but Linux.
fn memory_mib(server: &Server, field: &str) -> f64 {
    if !cfg!(target_os = "linux") {
        return f64::NAN;
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0
}

/// The most that the server has held, which must be within its budget.
fn peak_within(server: &Server, budget_mib: f64) -> f64 {
    let peak = memory_mib(server, "VmHWM:");
    assert!(peak.is_nan() || peak <= budget_mib, "{peak} MiB on a budget of {budget_mib}");
    peak
}

fn percentiles(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100].as_secs_f64() * 1000.0;
    format!("median {:.2} ms, p99 {:.2} ms, worst {:.2} ms", at(50), at(99), at(100))
}
