//! What the port serves beside native gRPC: the Connect protocol, gRPC-Web, and the playground.

mod connect;
mod connect_error;
mod content_type;
mod grpc_web;
mod host;
mod linger;
mod origin;
mod playground;

use std::sync::Arc;

use bytes::Bytes;
use futures_util::future::{BoxFuture, FutureExt, ready};
use http::header::{ALLOW, CONTENT_LENGTH, CONTENT_TYPE, ORIGIN, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderValue, Method, Request, Response, StatusCode, Version};
use http_body_util::Full;
use tonic::Status;
use tonic::body::Body;

pub(crate) use host::Host;
pub(crate) use origin::Origin;

use super::api::Api;
use super::call::Dialect;
use super::schema;
use content_type::{ContentType, Protocol};
use origin::Caller;

const OTHER_HOST: &str = "this server does not answer to that host name; see --allow-host";
const OTHER_ORIGIN: &str = "this origin may not call; see --allow-origin";
const NOT_A_POST: &str =
    "a call is a POST, with `content-type: application/json` and the request as its body";
const OTHER_CONTENT_TYPE: &str = "send JSON with `content-type: application/json` (for curl, add \
    -H 'content-type: application/json'); this port also takes application/proto, application/connect+json, \
    application/grpc-web, and application/grpc over HTTP/2";

/// Stands in front of the [`Api`]. The page needs no token, but every call still passes the API's checks.
#[derive(Clone, Debug)]
pub(super) struct Web {
    api: Api,
    playground: bool,
    allowed_origins: Arc<[Origin]>,
    allowed_hosts: Arc<[Host]>,
}

impl Web {
    pub fn new(api: Api, playground: bool, allowed_origins: Vec<Origin>, allowed_hosts: Vec<Host>) -> Self {
        Self { api, playground, allowed_origins: allowed_origins.into(), allowed_hosts: allowed_hosts.into() }
    }

    pub fn answer(&self, request: Request<Body>) -> BoxFuture<'static, Response<Body>> {
        let content_type = ContentType::of(&request);
        let is_for_us = host::is_allowed(&request, &self.allowed_hosts);
        match content_type {
            // A page on another origin cannot send this type without a preflight, which does check its origin.
            // A browser names the origin of every POST, so a call with none may use any host name.
            Some(ContentType { protocol: Protocol::Grpc, format })
                if request.version() == Version::HTTP_2
                    && request.method() == Method::POST
                    && (is_for_us || !request.headers().contains_key(ORIGIN)) =>
            {
                self.api.clone().answer(request, Ok(Dialect { format, is_framed: true })).boxed()
            }
            _ if matches!(*request.method(), Method::GET | Method::HEAD) => {
                ready(self.page(&request, is_for_us)).boxed()
            }
            _ => self
                .clone()
                .answer_plain_http(linger::after_refusal(request), content_type, is_for_us)
                .boxed(),
        }
    }

    fn page(&self, request: &Request<Body>, is_for_us: bool) -> Response<Body> {
        if !is_for_us {
            return notice(request, StatusCode::FORBIDDEN, OTHER_HOST);
        }
        if schema::method(request.uri().path()).is_ok() {
            return allowing(notice(request, StatusCode::METHOD_NOT_ALLOWED, NOT_A_POST), "OPTIONS, POST");
        }
        self.playground.then(|| playground::file(request)).flatten().unwrap_or_else(|| {
            notice(
                request,
                StatusCode::NOT_FOUND,
                "there is no such page; this port serves gRPC, gRPC-Web and JSON",
            )
        })
    }

    /// Answers whatever is neither native gRPC nor a request for a page.
    async fn answer_plain_http(
        self,
        request: Request<Body>,
        content_type: Option<ContentType>,
        is_for_us: bool,
    ) -> Response<Body> {
        let caller = Caller::of(&request, &self.allowed_origins);
        let refuse =
            |http_status, reason| connect_error::response_as(http_status, &Status::unimplemented(reason));
        let mut response = if !is_for_us {
            connect_error::response(&Status::permission_denied(OTHER_HOST))
        } else if caller == Caller::Stranger {
            connect_error::response(&Status::permission_denied(OTHER_ORIGIN))
        } else if request.method() == Method::OPTIONS {
            origin::preflight(request.headers())
        } else if request.method() != Method::POST {
            allowing(refuse(StatusCode::METHOD_NOT_ALLOWED, NOT_A_POST), "GET, HEAD, OPTIONS, POST")
        } else {
            match content_type.map(|ContentType { protocol, format }| (protocol, format)) {
                Some((Protocol::ConnectUnary, format)) => connect::unary(self.api, request, format).await,
                Some((Protocol::ConnectStream, format)) => connect::stream(self.api, request, format).await,
                Some((Protocol::GrpcWeb { is_text }, format)) => {
                    grpc_web::answer(self.api, request, is_text, format).await
                }
                Some((Protocol::Grpc, _)) | None => {
                    refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, OTHER_CONTENT_TYPE)
                }
            }
        };
        caller.share(response.headers_mut());
        response
    }
}

fn allowing(mut refusal: Response<Body>, methods: &'static str) -> Response<Body> {
    refusal.headers_mut().insert(ALLOW, HeaderValue::from_static(methods));
    refusal
}

fn notice(request: &Request<Body>, status: StatusCode, text: &str) -> Response<Body> {
    let mut response = document(request, "text/plain; charset=utf-8", format!("{text}\n"));
    *response.status_mut() = status;
    response
}

fn document(request: &Request<Body>, content_type: &'static str, text: impl Into<Bytes>) -> Response<Body> {
    let text = text.into();
    let length = text.len();
    // Over HTTP/2, hyper would send a body even in answer to HEAD.
    let body = if request.method() == Method::HEAD { Body::empty() } else { Body::new(Full::new(text)) };
    let mut response = Response::new(body);
    let headers = response.headers_mut();
    headers.insert(CONTENT_LENGTH, length.into());
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
