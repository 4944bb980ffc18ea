//! The playground's files, built into the binary from `playground/page`.

use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use http::{HeaderValue, Request, Response};
use include_dir::{Dir, include_dir};
use tonic::body::Body;

use super::document;

/// The page loads and calls only its own server, and no script can turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/playground/page");

pub(super) fn file(request: &Request<Body>) -> Option<Response<Body>> {
    let wanted = match request.uri().path().strip_prefix('/')? {
        "" => "index.html",
        path => path,
    };
    let mut response = document(request, media_type(wanted)?, PAGE.get_file(wanted)?.contents_utf8()?);
    let headers = response.headers_mut();
    headers.insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    // After an upgrade, old modules must not mix with new ones.
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    Some(response)
}

fn media_type(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1 {
        "css" => Some("text/css; charset=utf-8"),
        "html" => Some("text/html; charset=utf-8"),
        "js" => Some("text/javascript; charset=utf-8"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn get(path: &str) -> Option<Response<Body>> {
        file(&Request::get(path).body(Body::empty()).unwrap())
    }

    fn assert_served(folder: &Path, url: &str) {
        for entry in folder.read_dir().unwrap().map(Result::unwrap) {
            let url = format!("{url}/{}", entry.file_name().display());
            if entry.path().is_dir() {
                assert_served(&entry.path(), &url);
            } else if !url.contains("/.") {
                assert!(get(&url).is_some(), "{url} is not served");
            }
        }
    }

    #[test]
    fn the_page_folder_is_served_and_nothing_else() {
        assert_served(&Path::new(env!("CARGO_MANIFEST_DIR")).join("playground/page"), "");
        assert!(get("/?from=readme").is_some());
        assert!(["/view", "/../package.json", "/Cargo.toml"].into_iter().all(|path| get(path).is_none()));
    }
}
