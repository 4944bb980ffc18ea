//! Progress on standard error. Nothing is drawn, and no thread is started, unless that is a terminal.

use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use console::Term;
use indicatif::{
    HumanDuration, MultiProgress, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle, TermLike,
};

static BARS: OnceLock<MultiProgress> = OnceLock::new();

const STEPS: u64 = 10_000;
const REDRAW: Duration = Duration::from_millis(100);

const SPINNER: &str = "{spinner} {elapsed:>3}  {wide_msg}";
const BAR: &str = "{msg} [{wide_bar}] {percent:>3}%  {elapsed}, {eta} left";
/// A bar whose time left comes from the work itself, and not from its pace so far.
const ESTIMATE: &str = "{msg} [{wide_bar}] {percent:>3}%  {elapsed}, about {prefix} left";

/// One line of progress, which is erased when this is dropped.
#[derive(Debug)]
pub(super) struct Progress(Option<ProgressBar>);

impl Progress {
    /// A bar for work whose share done is known.
    pub fn bar(message: impl Into<String>) -> Self {
        Self::start(BAR, message.into())
    }

    /// A spinner for work of unknown length.
    pub fn spinner(message: impl Into<String>) -> Self {
        Self::start(SPINNER, message.into())
    }

    fn start(template: &'static str, message: String) -> Self {
        if !is_live(&Term::stderr()) {
            return Self(None);
        }
        let bar = BARS
            .get_or_init(|| MultiProgress::with_draw_target(WithMargin::standard_error()))
            .add(ProgressBar::new(STEPS))
            .with_style(style(template))
            .with_message(message)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(REDRAW);
        Self(Some(bar))
    }

    /// Counts the time from `started`, for work that began before it was shown.
    pub fn since(mut self, started: Instant) -> Self {
        self.0 = self.0.take().map(|bar| bar.with_elapsed(started.elapsed()));
        self
    }

    /// Sets the share done, from 0 to 1. Any thread may call this, as often as it likes.
    pub fn set_share(&self, share: f64) {
        if let Some(bar) = &self.0 {
            bar.set_position((share.clamp(0.0, 1.0) * STEPS as f64) as u64);
        }
    }

    /// Turns a spinner into a bar with the share done and the time left, or back.
    pub fn set_estimate(&self, estimate: Option<(f64, Duration)>) {
        let Some(bar) = &self.0 else { return };
        if let Some((share, left)) = estimate {
            self.set_share(share);
            bar.set_prefix(roughly(left));
        }
        bar.set_style(style(if estimate.is_some() { ESTIMATE } else { SPINNER }));
    }

    pub fn set_message(&self, message: impl Into<String>) {
        if let Some(bar) = &self.0 {
            bar.set_message(message.into());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.0 {
            bar.finish_and_clear();
        }
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

/// `time` in one unit, such as `3 hours`.
pub(super) fn roughly(time: Duration) -> String {
    HumanDuration(time).to_string()
}

/// Whether `stream` is a terminal that can draw over what it shows.
pub(super) fn is_live(stream: &Term) -> bool {
    stream.is_term() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Runs `print` with the bars out of its way.
pub(super) fn above_bars<T>(print: impl FnOnce() -> T) -> T {
    match BARS.get() {
        Some(bars) => bars.suspend(print),
        None => print(),
    }
}

/// A terminal whose last columns are left free. The echo of Ctrl-C would wrap a full line, and the bar could
/// then not be erased.
#[derive(Debug)]
struct WithMargin(Term);

impl WithMargin {
    fn standard_error() -> ProgressDrawTarget {
        ProgressDrawTarget::term_like_with_hz(Box::new(Self(Term::buffered_stderr())), 20)
    }
}

impl TermLike for WithMargin {
    fn width(&self) -> u16 {
        self.0.size().1.saturating_sub("^C^C".len() as u16).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, line: &str) -> io::Result<()> {
        self.0.write_line(line)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
