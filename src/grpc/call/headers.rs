//! The request headers that the server reads. A malformed one counts as absent.

use std::time::Duration;

use http::{HeaderMap, HeaderName};

pub(in crate::grpc) const GRPC_TIMEOUT: HeaderName = HeaderName::from_static("grpc-timeout");
const TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");
const TRACEPARENT_BYTES: usize = 55;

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

/// The W3C trace context: a version, a trace, a parent and flags, all in lower-case hex.
pub(super) fn traceparent(headers: &HeaderMap) -> Option<&str> {
    let mut values = headers.get_all(TRACEPARENT).iter();
    let (text, rest) = values.next()?.to_str().ok()?.split_at_checked(TRACEPARENT_BYTES)?;
    let is_hex = text.bytes().all(|byte| matches!(byte, b'-' | b'0'..=b'9' | b'a'..=b'f'));
    let is_shaped = text.split('-').map(str::len).eq([2, 32, 16, 2]);
    let has_ids = text.split('-').skip(1).take(2).all(|id| id.bytes().any(|digit| digit != b'0'));
    let suits_version = match &text[..2] {
        "ff" => false,
        "00" => rest.is_empty(),
        // A later version may add fields, which are passed over.
        _ => rest.is_empty() || rest.starts_with('-'),
    };
    (is_hex && is_shaped && has_ids && suits_version && values.next().is_none()).then_some(text)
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
