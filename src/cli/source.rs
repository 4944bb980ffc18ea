//! A file or standard input, and how much of it has been read.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A file, or standard input.
pub(super) struct Source {
    input: Box<dyn Read + Send>,
    gauge: Arc<Gauge>,
}

/// How much of some [`Source`]s has been read.
#[derive(Default)]
pub(super) struct Gauge {
    pub is_typed: bool,
    /// Their size, if they are all regular files.
    total_bytes: Option<u64>,
    bytes_read: AtomicU64,
}

impl Source {
    /// `-` is standard input.
    pub fn open(path: &Path, gauge: Arc<Gauge>) -> io::Result<Self> {
        let input: Box<dyn Read + Send> =
            if is_dash(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        Ok(Self { input, gauge })
    }

    pub fn name_of(path: &Path) -> String {
        if is_dash(path) { "standard input".into() } else { path.display().to_string() }
    }
}

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.gauge.bytes_read.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

impl Gauge {
    pub fn of(paths: &[PathBuf]) -> Arc<Self> {
        let size = |path: &PathBuf| path.metadata().ok().filter(|about| about.is_file() && !is_dash(path));
        Arc::new(Self {
            is_typed: paths.iter().any(|path| is_dash(path)) && io::stdin().is_terminal(),
            total_bytes: paths.iter().map(|path| size(path).map(|about| about.len())).sum(),
            bytes_read: AtomicU64::new(0),
        })
    }

    pub fn has_known_size(&self) -> bool {
        self.total_bytes.is_some()
    }

    /// About how many rows there are in all, if the rest are like those that have been read.
    pub fn expected_rows(&self, rows_read: u64) -> Option<f64> {
        let share_read = self.bytes_read.load(Relaxed).max(1) as f64 / self.total_bytes?.max(1) as f64;
        Some(rows_read.max(1) as f64 / share_read)
    }
}
