//! Calls made byte by byte, for the tests of what generated clients do not send.

use std::io::{Read, Write};

use bytes::Bytes;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use http::{HeaderMap, Method, Version};
use http_body_util::{BodyExt, Full};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::Value;
use tonic::Status;
use tonic::body::Body;

use crate::common::Server;

pub const VERSIONS: [Version; 2] = [Version::HTTP_11, Version::HTTP_2];
pub const EASY: &str = r#"{"start":{"text":"123.46758"}}"#;

pub struct Call {
    request: http::Request<Body>,
}

impl Call {
    /// A POST over HTTP/2. `rpc` is a method of `SolverService`, or a whole path.
    pub fn new(server: &Server, rpc: &str, content_type: &str, body: impl Into<Bytes>) -> Self {
        let service = if rpc.starts_with('/') { "" } else { "/tilepath.v1.SolverService/" };
        let request = http::Request::post(format!("{}{service}{rpc}", server.url()))
            .version(Version::HTTP_2)
            .header("content-type", content_type);
        Self { request: request.body(Body::new(Full::new(body.into()))).unwrap() }
    }

    /// A unary call with JSON, over HTTP/1.1.
    pub fn json(server: &Server, rpc: &str, body: impl ToString) -> Self {
        Self::new(server, rpc, "application/json", body.to_string()).over(Version::HTTP_11)
    }

    pub fn over(mut self, version: Version) -> Self {
        *self.request.version_mut() = version;
        self
    }

    pub fn method(mut self, method: Method) -> Self {
        *self.request.method_mut() = method;
        self
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.request.headers_mut().insert(name, value.parse().unwrap());
        self
    }

    pub fn body(mut self, body: Body) -> Self {
        *self.request.body_mut() = body;
        self
    }

    /// The response, with its body unread.
    pub async fn open(self) -> http::Response<Body> {
        let is_http2 = self.request.version() == Version::HTTP_2;
        let client = Client::builder(TokioExecutor::new())
            .http2_only(is_http2)
            .http2_initial_stream_window_size(64 << 10)
            .build_http();
        client.request(self.request).await.unwrap().map(Body::new)
    }

    pub async fn send(self) -> Reply {
        let (mut head, body) = self.open().await.into_parts();
        let body = body.collect().await.unwrap();
        head.headers.extend(body.trailers().cloned().unwrap_or_default());
        Reply { status: head.status.as_u16(), headers: head.headers, body: body.to_bytes() }
    }
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// With the trailers.
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Reply {
    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!((self.status, self.header("content-type")), (status, "application/json"), "{self:?}");
        parse(&self.body)
    }

    /// Checks that this is a Connect error whose message has these words.
    #[track_caller]
    pub fn error(&self, status: u16, code: &str, words: &str) -> Value {
        let error = self.json(status);
        assert!(error["code"] == code && error["message"].as_str().unwrap().contains(words), "{error}");
        error
    }

    pub fn grpc_status(&self) -> Status {
        Status::from_header_map(&self.headers).unwrap()
    }

    /// The flags and the bytes of each message of a stream.
    pub fn messages(&self) -> Vec<(u8, &[u8])> {
        let (mut messages, mut rest) = (Vec::new(), &self.body[..]);
        while let Some((&[flags, a, b, c, d], after)) = rest.split_first_chunk() {
            let message;
            (message, rest) = after.split_at(u32::from_be_bytes([a, b, c, d]) as usize);
            messages.push((flags, message));
        }
        assert!(rest.is_empty());
        messages
    }
}

pub fn parse(json: &[u8]) -> Value {
    serde_json::from_slice(json).unwrap()
}

pub fn framed(flags: u8, message: impl AsRef<[u8]>) -> Vec<u8> {
    [&[flags][..], &(message.as_ref().len() as u32).to_be_bytes(), message.as_ref()].concat()
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

pub fn gunzip(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut bytes).unwrap();
    bytes
}
