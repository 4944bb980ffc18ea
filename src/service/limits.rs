//! The limits that an operator sets.

use std::time::Duration;

use bytesize::ByteSize;
use clap::value_parser;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// The highest time limit that a request may ask for
    #[arg(long, env = "TILEPATH_MAX_TIME_LIMIT", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = positive_time)]
    pub max_time_limit: Duration,

    /// How many calls may wait for a thread
    #[arg(long, env = "TILEPATH_MAX_QUEUE", value_name = "N", default_value_t = 256)]
    #[arg(value_parser = value_parser!(u32).range(..=1_000_000))]
    pub max_queue: u32,

    /// The largest request message
    #[arg(long, env = "TILEPATH_MAX_MESSAGE_SIZE", value_name = "BYTES", default_value = "16MiB")]
    #[arg(value_parser = message_size)]
    pub max_message_size: usize,

    /// How many calls one connection may have open
    #[arg(long, env = "TILEPATH_MAX_STREAMS", value_name = "N", default_value_t = 1024)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub max_streams: u32,

    /// How many connections may be open
    #[arg(long, env = "TILEPATH_MAX_CONNECTIONS", value_name = "N", default_value_t = 4096)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub max_connections: u32,

    /// Ask a client to reconnect after about this long, so that it finds new replicas [default: never]
    #[arg(long, env = "TILEPATH_MAX_CONNECTION_AGE", value_name = "TIME", value_parser = positive_time)]
    pub max_connection_age: Option<Duration>,

    /// How long a connection with no call, or a batch with no item, is kept
    #[arg(long, env = "TILEPATH_IDLE_TIMEOUT", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = positive_time)]
    pub idle_timeout: Duration,

    /// How long a call is kept when its caller stops reading, or stops halfway through a request
    #[arg(long, env = "TILEPATH_STALL_TIMEOUT", value_name = "TIME", default_value = "60s")]
    #[arg(value_parser = positive_time)]
    pub stall_timeout: Duration,

    /// How long open calls may take to finish after SIGTERM or Ctrl-C
    #[arg(long, env = "TILEPATH_DRAIN", value_name = "TIME", default_value = "10s", value_parser = time)]
    pub drain: Duration,
}

/// At most a year, so that adding it to the clock cannot overflow.
fn time(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text.trim()) {
        Ok(time) if time.as_secs() <= 365 * 24 * 3600 => Ok(time),
        Ok(_) => Err("the most is 365 days".into()),
        Err(_) => Err("give a number and a unit, such as 250ms, 30s or 5m".into()),
    }
}

fn positive_time(text: &str) -> Result<Duration, String> {
    Some(time(text)?).filter(|time| !time.is_zero()).ok_or_else(|| "it must be above zero".into())
}

fn message_size(text: &str) -> Result<usize, String> {
    Some(byte_size(text)?).filter(|size| (1 << 10..=1 << 30).contains(size)).ok_or("use 1KiB to 1GiB".into())
}

/// Reads `4096`, `500MB`, `512Mi` or `1.5GiB`.
pub(crate) fn byte_size(text: &str) -> Result<usize, String> {
    // The parser takes no sign, and no fraction without a unit. It reads a size that overflows as the largest.
    let size = format!("{}B", text.trim().trim_start_matches('+').trim_end_matches(['b', 'B'])).parse();
    let bytes = size.ok().and_then(|ByteSize(bytes)| bytes.try_into().ok());
    bytes.filter(|&bytes| bytes < usize::MAX).ok_or_else(|| "give a size such as 4096, 500MB or 2GiB".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_operators_write_them() {
        for (text, bytes) in [
            ("+4096.0", 4096),
            ("500MB", 500_000_000),
            ("512Mi", 512 << 20),
            ("1.5 GiB", 3 << 29),
            (".5k", 500),
        ] {
            assert_eq!(byte_size(text), Ok(bytes), "{text}");
        }
        for text in ["", "MB", "-1", "1XB", "inf", "NaN", "1e3", "99999999999TB"] {
            assert!(byte_size(text).is_err(), "{text}");
        }
    }
}
