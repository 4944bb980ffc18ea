//! Which protocol a request speaks, by its content type.

use http::header::CONTENT_TYPE;
use http::{HeaderValue, Request};
use tonic::body::Body;

use crate::grpc::call::Format;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protocol {
    Grpc,
    GrpcWeb { is_text: bool },
    ConnectUnary,
    ConnectStream,
}

/// None of these is a type that a page may send to another origin without a preflight.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContentType {
    pub protocol: Protocol,
    pub format: Format,
}

impl ContentType {
    pub fn of(request: &Request<Body>) -> Option<Self> {
        Self::read(request.headers().get(CONTENT_TYPE)?)
    }

    /// Case does not matter. Nor do parameters, since JSON is always UTF-8.
    pub fn read(value: &HeaderValue) -> Option<Self> {
        if value == "application/grpc" {
            return Some(Self { protocol: Protocol::Grpc, format: Format::Proto });
        }
        let essence = value.to_str().ok()?.split(';').next()?.trim().to_ascii_lowercase();
        let subtype = essence.strip_prefix("application/")?;
        let (protocol, format) = match subtype.split_once('+').unwrap_or((subtype, "proto")) {
            ("json" | "proto", _) => (Protocol::ConnectUnary, subtype),
            ("connect", format) => (Protocol::ConnectStream, format),
            ("grpc-web", format) => (Protocol::GrpcWeb { is_text: false }, format),
            ("grpc-web-text", format) => (Protocol::GrpcWeb { is_text: true }, format),
            ("grpc", "json") => (Protocol::Grpc, "json"),
            // gRPC's clients put their codec's own name here, and many codecs write protobuf.
            ("grpc", _) => (Protocol::Grpc, "proto"),
            _ => return None,
        };
        let format = match format {
            "proto" => Format::Proto,
            "json" => Format::Json,
            _ => return None,
        };
        Some(Self { protocol, format })
    }

    pub fn to_header(self) -> HeaderValue {
        let [proto, json] = match self.protocol {
            Protocol::Grpc => ["application/grpc", "application/grpc+json"],
            Protocol::GrpcWeb { is_text: false } => {
                ["application/grpc-web+proto", "application/grpc-web+json"]
            }
            Protocol::GrpcWeb { is_text: true } => {
                ["application/grpc-web-text+proto", "application/grpc-web-text+json"]
            }
            Protocol::ConnectUnary => ["application/proto", "application/json"],
            Protocol::ConnectStream => ["application/connect+proto", "application/connect+json"],
        };
        HeaderValue::from_static(if self.format == Format::Json { json } else { proto })
    }
}
