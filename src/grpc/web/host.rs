//! Which names the server answers to.
//!
//! A site can point its own name at this server's address. Its pages then count as the server's own, and only the
//! `Host` of their requests gives them away.

use std::net::IpAddr;
use std::str::FromStr;

use http::Request;
use http::header::HOST;
use http::uri::Authority;
use tonic::body::Body;

/// A value of `--allow-host`, with no dot at the end.
#[derive(Clone, Debug)]
pub(crate) struct Host(String);

#[derive(Debug, thiserror::Error)]
#[error("give a host name alone, such as solver.example.com, with no scheme, port or wildcard")]
pub(crate) struct BadHost;

impl FromStr for Host {
    type Err = BadHost;

    fn from_str(text: &str) -> Result<Self, BadHost> {
        let name = text.trim().trim_end_matches('.');
        let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        let is_name = is_name && !name.split('.').any(str::is_empty);
        (is_name || is_address(name)).then(|| Self(name.into())).ok_or(BadHost)
    }
}

fn is_address(host: &str) -> bool {
    host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
}

/// The host and port that a request was sent to.
pub(super) fn of(request: &Request<Body>) -> Option<&[u8]> {
    let authority = request.uri().authority().map(|authority| authority.as_str().as_bytes());
    authority.or_else(|| Some(request.headers().get(HOST)?.as_bytes()))
}

/// With no names given, all are allowed. So is a request that names no host, which no browser sends.
pub(super) fn is_allowed(request: &Request<Body>, allowed: &[Host]) -> bool {
    let is_known = |authority: Authority| {
        let host = authority.host().trim_end_matches('.');
        let mut names = allowed.iter().map(|Host(name)| name.as_str()).chain(["localhost"]);
        is_address(host) || names.any(|name| name.eq_ignore_ascii_case(host))
    };
    allowed.is_empty() || of(request).is_none_or(|host| Authority::try_from(host).is_ok_and(is_known))
}
