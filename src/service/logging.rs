//! The server's log, on standard error. A thread of its own writes it, so a full pipe cannot stall a call.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::Layer;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

const MAX_WAITING_LINES: usize = 4096;

/// Lines lost since that was last reported.
static LOST_LINES: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(crate) enum LogFormat {
    Text,
    Json,
}

enum LogEntry {
    Line(Vec<u8>),
    Flush(SyncSender<()>),
}

/// The running log. Dropping it writes the lines that still wait.
#[derive(Debug)]
pub(crate) struct Log(SyncSender<LogEntry>);

/// Sends this crate's events, and panics, to the log.
pub(crate) fn start(format: LogFormat, level: LevelFilter) -> anyhow::Result<Log> {
    let (sender, entries) = mpsc::sync_channel(MAX_WAITING_LINES);
    std::thread::Builder::new().name("log".into()).spawn(move || write_entries(&entries))?;

    let log = Log(sender.clone());
    let lines = tracing_subscriber::fmt::layer().with_ansi(false).with_target(false);
    let lines = lines.with_writer(move || LineWriter(sender.clone()));
    let lines = match format {
        LogFormat::Text => lines.boxed(),
        LogFormat::Json => lines.json().flatten_event(true).with_span_list(false).boxed(),
    };
    // Other crates stay out: at debug level they print headers, which hold tokens.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), level);
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines).with(ours))?;
    std::panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "panicked")));
    Ok(log)
}

fn write_entries(entries: &Receiver<LogEntry>) {
    while let Ok(first) = entries.recv() {
        for entry in std::iter::once(first).chain(entries.try_iter().take(MAX_WAITING_LINES)) {
            match entry {
                // With standard error gone, there is nobody left to tell.
                LogEntry::Line(line) => drop(io::stderr().write_all(&line)),
                LogEntry::Flush(done) => done.send(()).unwrap_or_default(),
            }
        }
        let lines = LOST_LINES.swap(0, Relaxed);
        if lines > 0 {
            tracing::warn!(lines, "log lines were lost, because standard error was not read fast enough");
        }
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let (done, flushed) = mpsc::sync_channel(1);
        if self.0.try_send(LogEntry::Flush(done)).is_ok() {
            let _ = flushed.recv_timeout(Duration::from_secs(1));
        }
    }
}

/// The subscriber writes each event whole, in one call.
struct LineWriter(SyncSender<LogEntry>);

impl Write for LineWriter {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.try_send(LogEntry::Line(line.to_vec())).is_err() {
            LOST_LINES.fetch_add(1, Relaxed);
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
