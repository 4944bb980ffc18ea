//! The playground's files, built into the binary from `playground/page`.

use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY};
use http::{HeaderValue, Request, Response};
use tonic::body::Body;

use super::document;

/// The page loads and calls only its own server, and no script can turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'";

macro_rules! files {
    ($($path:literal,)*) => {
        &[$(($path, include_str!(concat!("../../../playground/page/", $path))),)*]
    };
}

/// Each path with its text.
const FILES: &[(&str, &str)] = files![
    "game/metronome.js",
    "game/timeline.js",
    "icon.svg",
    "index.html",
    "main.js",
    "playground.js",
    "rpc/client.js",
    "rpc/grpc-web.js",
    "rpc/grpcurl.js",
    "rpc/messages.js",
    "rpc/protobuf.js",
    "style/board.css",
    "style/controls.css",
    "style/page.css",
    "view/answer.js",
    "view/board.js",
    "view/command.js",
    "view/dom.js",
    "view/gestures.js",
    "view/mosaic.js",
    "view/setup.js",
    "view/stage.js",
    "view/tiles.js",
];

pub(super) fn file(request: &Request<Body>) -> Option<Response<Body>> {
    let wanted = match request.uri().path().strip_prefix('/')? {
        "" => "index.html",
        path => path,
    };
    let (path, text) = FILES.iter().find(|(path, _)| *path == wanted)?;
    let mut response = document(request, media_type(path)?, text);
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
                assert!(get(&url).is_some(), "{url} is missing from FILES");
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
