//! Standard output for answers, and standard error for everything else. Neither panics on a closed pipe.

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Stdout, Write};

use super::progress;

/// The reader of standard output has left. The command ends quietly.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub(super) struct ClosedPipe;

/// Buffered standard output, for `write!` and `writeln!`. End with [`flush`](Self::flush), which reports a
/// full disk.
pub(super) struct Output(BufWriter<Stdout>);

impl Output {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout()))
    }

    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> anyhow::Result<()> {
        self.0.write_fmt(text).map_err(explain)
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.0.write_all(bytes).map_err(explain)
    }

    pub fn flush(&mut self) -> anyhow::Result<()> {
        self.0.flush().map_err(explain)
    }
}

fn explain(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => ClosedPipe.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    }
}

/// Prints one line on standard error, above any progress bar. Control characters are escaped, since the
/// line may quote a file or a server.
pub(super) fn note(message: impl Display) {
    let mut line = printable(&message.to_string());
    line.push('\n');
    // With standard error gone too, there is nobody left to tell.
    progress::above_bars(|| drop(io::stderr().write_all(line.as_bytes())));
}

/// `text` with nothing in it that a terminal would obey.
pub(super) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len() + 1);
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}
