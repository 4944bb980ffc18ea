//! Which pages may call, and the CORS headers that tell their browsers so.

use std::str::FromStr;

use http::header::{
    ACCESS_CONTROL_ALLOW_CREDENTIALS, ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS,
    ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE,
    ACCESS_CONTROL_REQUEST_HEADERS, ORIGIN, VARY,
};
use http::{HeaderMap, HeaderValue, Request, Response, StatusCode, Uri};
use tonic::body::Body;

use super::host;

/// The longest that Chromium keeps the answer to a preflight.
const PREFLIGHT_SECONDS: u32 = 7200;

/// These have the status of a call that fails before its first message, and say how messages are packed.
const EXPOSED_HEADERS: &str = "grpc-status, grpc-message, grpc-status-details-bin, grpc-retry-pushback-ms, \
    retry-after, grpc-encoding, connect-content-encoding";

/// A value of `--allow-origin`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Any,
    /// Spelt as browsers send it: in lower case, with no default port and no slash at the end.
    Only(String),
}

#[derive(Debug, thiserror::Error)]
#[error("an origin is a scheme, a host and perhaps a port, such as https://example.com:8443; or * for all")]
pub(crate) struct BadOrigin;

impl FromStr for Origin {
    type Err = BadOrigin;

    fn from_str(text: &str) -> Result<Self, BadOrigin> {
        let text = text.trim().to_ascii_lowercase();
        if text == "*" {
            return Ok(Self::Any);
        }
        let uri: Uri = text.parse().map_err(|_| BadOrigin)?;
        let (scheme, host) = uri.scheme_str().zip(uri.host()).ok_or(BadOrigin)?;
        let bare = format!("{scheme}://{host}");
        let whole = uri.port_u16().map_or_else(|| bare.clone(), |port| format!("{bare}:{port}"));
        // Anything more, such as a path or a wildcard, would never match what a browser sends.
        if text.strip_suffix('/').unwrap_or(&text) != whole || host.is_empty() || host.contains('*') {
            return Err(BadOrigin);
        }
        let has_default_port = matches!((scheme, uri.port_u16()), ("http", Some(80)) | ("https", Some(443)));
        Ok(Self::Only(if has_default_port { bare } else { whole }))
    }
}

/// Where a request comes from.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Caller {
    /// A page of this server's, or no browser at all.
    Own,
    /// A page of an origin that is allowed by name.
    Friend(HeaderValue),
    /// A page that only `*` allows.
    Guest(HeaderValue),
    Stranger,
}

impl Caller {
    pub fn of(request: &Request<Body>, allowed: &[Origin]) -> Self {
        let Some(origin) = request.headers().get(ORIGIN) else { return Self::Own };
        if allowed.iter().any(|allowed| matches!(allowed, Origin::Only(name) if name == origin)) {
            Self::Friend(origin.clone())
        } else if allowed.contains(&Origin::Any) {
            Self::Guest(origin.clone())
        } else if is_same_origin(request, origin) {
            Self::Own
        } else {
            Self::Stranger
        }
    }

    /// Lets an allowed page read a response.
    pub fn share(self, response: &mut HeaderMap) {
        // With `*`, this would let every site call with its visitors' cookies and client certificates.
        if matches!(self, Self::Friend(_)) {
            response.insert(ACCESS_CONTROL_ALLOW_CREDENTIALS, HeaderValue::from_static("true"));
        }
        if let Self::Friend(origin) | Self::Guest(origin) = self {
            response.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            response.insert(ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static(EXPOSED_HEADERS));
            response.insert(VARY, ORIGIN.into());
        }
    }
}

fn is_same_origin(request: &Request<Body>, origin: &HeaderValue) -> bool {
    // This header is right even when a proxy has changed the host, but plain HTTP does not always get it.
    if let Some(site) = request.headers().get("sec-fetch-site") {
        return site == "same-origin";
    }
    let origin = origin.to_str().ok().and_then(|origin| origin.split_once("://"));
    origin
        .zip(host::of(request))
        .is_some_and(|((_, origin), host)| origin.as_bytes().eq_ignore_ascii_case(host))
}

/// Agrees to a call with whatever metadata the page wants to send.
pub(super) fn preflight(request: &HeaderMap) -> Response<Body> {
    let mut response = Response::new(Body::empty());
    *response.status_mut() = StatusCode::NO_CONTENT;
    let headers = response.headers_mut();
    headers.insert(ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("POST"));
    headers.insert(ACCESS_CONTROL_MAX_AGE, PREFLIGHT_SECONDS.into());
    if let Some(wanted) = request.get(ACCESS_CONTROL_REQUEST_HEADERS) {
        headers.insert(ACCESS_CONTROL_ALLOW_HEADERS, wanted.clone());
    }
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_are_spelt_as_browsers_send_them() {
        for (typed, sent) in [
            ("https://example.com", "https://example.com"),
            (" HTTPS://Example.com/ ", "https://example.com"),
            ("https://example.com:443", "https://example.com"),
            ("http://example.com:443/", "http://example.com:443"),
            ("http://[::1]:5173", "http://[::1]:5173"),
            ("capacitor://localhost", "capacitor://localhost"),
        ] {
            assert_eq!(typed.parse::<Origin>().unwrap(), Origin::Only(sent.into()));
        }
    }

    #[test]
    fn what_could_never_match_is_refused() {
        for typed in [
            "",
            "example.com",
            "localhost:5173",
            "https://",
            "https://example.com/game",
            "https://example.com?x",
            "https://example.com:99999",
            "https://*.example.com",
            "https://user@example.com",
        ] {
            assert!(typed.parse::<Origin>().is_err(), "{typed}");
        }
    }

    #[test]
    fn callers_are_told_apart() {
        let caller = |allowed: &str, headers: &[(&str, &str)]| {
            let request = Request::builder().header("host", "solver.test:50051");
            let request =
                headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
            Caller::of(&request.body(Body::empty()).unwrap(), &[allowed.parse().unwrap()])
        };
        let game = "https://game.test";
        let origin = HeaderValue::from_static(game);
        assert_eq!(caller(game, &[]), Caller::Own);
        assert_eq!(caller(game, &[("origin", game)]), Caller::Friend(origin.clone()));
        assert_eq!(caller("*", &[("origin", game)]), Caller::Guest(origin));
        assert_eq!(caller(game, &[("origin", "http://solver.test:50051")]), Caller::Own);
        assert_eq!(
            caller(game, &[("origin", "https://proxy.test"), ("sec-fetch-site", "same-origin")]),
            Caller::Own
        );
        for stranger in ["http://solver.test", "http://game.test", "https://game.test.other.test", "null"] {
            assert_eq!(caller(game, &[("origin", stranger)]), Caller::Stranger, "{stranger}");
        }
    }
}
