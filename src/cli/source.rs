//! A file or standard input, and how much of it has been read.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::exit::bad_input;

/// A file, or standard input.
pub(super) struct Source {
    input: Box<dyn Read + Send>,
    pub name: String,
    pub gauge: Arc<Gauge>,
}

/// How much of a [`Source`] has been read.
#[derive(Default)]
pub(super) struct Gauge {
    pub is_typed: bool,
    /// The size of a regular file.
    total_bytes: Option<u64>,
    bytes_read: AtomicU64,
}

impl Source {
    pub fn open(path: Option<&Path>) -> anyhow::Result<Self> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            let gauge = Arc::new(Gauge { is_typed: io::stdin().is_terminal(), ..Gauge::default() });
            return Ok(Self { input: Box::new(io::stdin()), name: "standard input".into(), gauge });
        };
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| bad_input(format!("cannot read {name}: {error}")))?;
        let total_bytes = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok(Self { input: Box::new(file), name, gauge: Arc::new(Gauge { total_bytes, ..Gauge::default() }) })
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.gauge.bytes_read.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Gauge {
    /// About how many rows there are in all, if the rest are like those that have been read.
    pub fn expected_rows(&self, rows_read: u64) -> Option<f64> {
        let share_read = self.bytes_read.load(Relaxed).max(1) as f64 / self.total_bytes?.max(1) as f64;
        Some(rows_read.max(1) as f64 / share_read)
    }
}
