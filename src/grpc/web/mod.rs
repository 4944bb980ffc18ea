//! What browsers get on the gRPC port: gRPC-Web, and the playground.

mod origin;
mod playground;

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt, ready};
use http::header::{ALLOW, CONTENT_LENGTH, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderValue, Method, Request, Response, StatusCode, Version};
use http_body_util::Full;
use tonic::body::Body;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};

pub(crate) use origin::Origin;

use super::api::Api;
use origin::Caller;

const GRPC: &[u8] = b"application/grpc";
const GRPC_WEB: &[u8] = b"application/grpc-web";

/// Stands in front of the [`Api`]. The page needs no token, but every call still passes the API's checks.
#[derive(Clone, Debug)]
pub(super) struct Web {
    api: Api,
    playground: bool,
    allowed_origins: Arc<[Origin]>,
}

impl Web {
    pub fn new(api: Api, playground: bool, allowed_origins: Vec<Origin>) -> Self {
        Self { api, playground, allowed_origins: allowed_origins.into() }
    }

    pub fn answer(&self, request: Request<Body>) -> BoxFuture<'static, Response<Body>> {
        if is_native_grpc(&request) {
            self.api.clone().answer(request).boxed()
        } else if matches!(*request.method(), Method::GET | Method::HEAD) {
            ready(self.page(&request)).boxed()
        } else {
            self.clone().answer_browser(request).boxed()
        }
    }

    fn page(&self, request: &Request<Body>) -> Response<Body> {
        self.playground.then(|| playground::file(request)).flatten().unwrap_or_else(|| {
            notice(
                request,
                StatusCode::NOT_FOUND,
                "there is no such page; this port serves gRPC and gRPC-Web\n",
            )
        })
    }

    /// Answers whatever is neither native gRPC nor a request for a page.
    async fn answer_browser(self, request: Request<Body>) -> Response<Body> {
        let caller = Caller::of(&request, &self.allowed_origins);
        let mut response = if caller == Caller::Stranger {
            notice(&request, StatusCode::FORBIDDEN, "this origin may not call; see --allow-origin\n")
        } else if request.method() == Method::OPTIONS {
            origin::preflight(request.headers())
        } else if request.method() != Method::POST {
            let mut refusal = notice(&request, StatusCode::METHOD_NOT_ALLOWED, "a call is a POST\n");
            refusal.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD, OPTIONS, POST"));
            refusal
        } else if content_type(&request).starts_with(GRPC_WEB) {
            let api = service_fn(move |request| self.api.clone().answer(request).never_error());
            let Ok(response) = GrpcWebLayer::new().layer(api).oneshot(request).await;
            response
        } else {
            let remedy = "send application/grpc over HTTP/2, or application/grpc-web\n";
            notice(&request, StatusCode::UNSUPPORTED_MEDIA_TYPE, remedy)
        };
        caller.share(response.headers_mut());
        response
    }
}

/// A page on another origin cannot send this content type without a preflight, which does check its origin.
fn is_native_grpc(request: &Request<Body>) -> bool {
    let subtype = content_type(request).strip_prefix(GRPC);
    request.version() == Version::HTTP_2
        && request.method() == Method::POST
        && matches!(subtype, Some([] | [b'+' | b';', ..]))
}

fn content_type(request: &Request<Body>) -> &[u8] {
    request.headers().get(CONTENT_TYPE).map_or(&[], HeaderValue::as_bytes)
}

fn notice(request: &Request<Body>, status: StatusCode, text: &'static str) -> Response<Body> {
    let mut response = document(request, "text/plain; charset=utf-8", text);
    *response.status_mut() = status;
    response
}

fn document(request: &Request<Body>, content_type: &'static str, text: &'static str) -> Response<Body> {
    // Over HTTP/2, hyper would send a body even in answer to HEAD.
    let body = if request.method() == Method::HEAD {
        Body::empty()
    } else {
        Body::new(Full::new(Bytes::from(text)))
    };
    let mut response = Response::new(body);
    let headers = response.headers_mut();
    headers.insert(CONTENT_LENGTH, text.len().into());
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
