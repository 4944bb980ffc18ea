//! The request headers that the server reads. A malformed one counts as absent.

use std::time::Duration;

use http::{HeaderMap, HeaderName};

const GRPC_TIMEOUT: HeaderName = HeaderName::from_static("grpc-timeout");
const TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");

/// Longer than any call, and short enough to add to the clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) fn timeout(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get(GRPC_TIMEOUT)?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    Some(unit.saturating_mul(count.parse().ok()?).min(LONGEST_TIMEOUT))
}

/// The W3C trace context: a version, a trace, a parent and flags, all in hex.
pub(super) fn traceparent(headers: &HeaderMap) -> Option<&str> {
    let text = headers.get(TRACEPARENT)?.to_str().ok()?;
    let is_hex = text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    (is_hex && text.split('-').map(str::len).eq([2, 32, 16, 2])).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timeouts_are_read_in_every_unit() {
        let read = |text: &str| timeout(&HeaderMap::from_iter([(GRPC_TIMEOUT, text.parse().unwrap())]));
        for text in ["1M", "60S", "60000m", "60000000u"] {
            assert_eq!(read(text), Some(Duration::from_secs(60)), "{text}");
        }
        assert_eq!(read("0n"), Some(Duration::ZERO));
        assert_eq!(read("99999999H"), Some(LONGEST_TIMEOUT));
        for text in ["", "S", "5", "-5S", "5s", "99999999999999999999S"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
