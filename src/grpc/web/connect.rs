//! The Connect protocol. A call goes on to the [`Api`] as gRPC, and its reply is changed back.

use bytes::{Buf, Bytes};
use futures_util::{StreamExt, stream};
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, HeaderName, HeaderValue, Request, Response, StatusCode};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use prost_reflect::MethodDescriptor;
use serde_json::json;
use tonic::body::Body;
use tonic::{Code, Status};

use super::connect_error;
use super::content_type::{ContentType, Protocol};
use crate::grpc::api::Api;
use crate::grpc::call::{
    Dialect, Format, GRPC_ACCEPT_ENCODING, GRPC_ENCODING, GRPC_TIMEOUT, PREFIX_BYTES, Prefix,
};
use crate::grpc::schema;
use crate::request::FieldError;
use crate::service::Refusal;

const VERSION: HeaderName = HeaderName::from_static("connect-protocol-version");
const TIMEOUT: HeaderName = HeaderName::from_static("connect-timeout-ms");
const MAX_TIMEOUT_DIGITS: usize = 10;
const STREAM_ENCODING: HeaderName = HeaderName::from_static("connect-content-encoding");
const STREAM_ACCEPT_ENCODING: HeaderName = HeaderName::from_static("connect-accept-encoding");

/// The flags of a stream's last message, which has its status.
const END_OF_STREAM: u8 = 2;

/// One message each way, as the whole body, with the status in HTTP's own.
pub(super) async fn unary(api: Api, mut request: Request<Body>, format: Format) -> Response<Body> {
    let misuse = match schema::method(request.uri().path()) {
        Err(unknown) => Some((StatusCode::NOT_FOUND, unknown)),
        Ok(method) if method.is_client_streaming() || method.is_server_streaming() => {
            Some((StatusCode::UNSUPPORTED_MEDIA_TYPE, not_unary(&method)))
        }
        Ok(_) => None,
    };
    let checked = match &misuse {
        Some((_, status)) => Err(status.clone()),
        None => rename_headers(request.headers_mut(), CONTENT_ENCODING, ACCEPT_ENCODING),
    };
    let reply = api.answer(request, checked.map(|()| Dialect { format, is_framed: false })).await;
    unframe(reply, format).await.unwrap_or_else(|status| match misuse {
        Some((http_status, _)) if status.code() == Code::Unimplemented => {
            connect_error::response_as(http_status, &status)
        }
        _ => connect_error::response(&status),
    })
}

fn not_unary(method: &MethodDescriptor) -> Status {
    let instead = match method.name() {
        "SolvePath" => "call Solve, whose moves give every step",
        "SolveProgress" => "call Solve for the final answer",
        "SolveBatch" => "call Solve for each board",
        "Watch" => "call Check",
        _ => "read solver.proto",
    };
    Status::unimplemented(format!(
        "{} is a stream, which one plain request and reply cannot carry; {instead}, or use a gRPC, gRPC-Web or \
         Connect client, such as grpcurl or buf curl",
        method.name()
    ))
}

/// Gives Connect's headers gRPC's names.
fn rename_headers(headers: &mut HeaderMap, encoding: HeaderName, accepted: HeaderName) -> Result<(), Status> {
    if headers.get(VERSION).is_some_and(|version| version != "1") {
        return Err(FieldError::new(VERSION.as_str(), "the only version is 1").into());
    }
    if let Some(timeout) = headers.get(TIMEOUT) {
        let digits = timeout.to_str().ok().filter(|digits| digits.len() <= MAX_TIMEOUT_DIGITS);
        // Anything longer than 49 days is as good as that.
        let milliseconds =
            digits.and_then(|digits| digits.parse::<u64>().ok()).map(|all| all.min(u32::MAX.into()));
        let timeout = milliseconds.and_then(|milliseconds| format!("{milliseconds}m").try_into().ok());
        let refuse = || {
            FieldError::new(TIMEOUT.as_str(), "give whole milliseconds, in at most 10 digits, such as 5000")
        };
        headers.insert(GRPC_TIMEOUT, timeout.ok_or_else(refuse)?);
    }
    let encoding = headers.get(encoding).cloned();
    // A caller that names none accepts what it sends.
    let accepted = headers.get(accepted).or(encoding.as_ref()).cloned();
    for (name, value) in [(GRPC_ENCODING, encoding), (GRPC_ACCEPT_ENCODING, accepted)] {
        match value {
            Some(value) => headers.insert(name, value),
            None => headers.remove(name),
        };
    }
    Ok(())
}

/// The one message of a gRPC reply. A long one is passed on as it comes, so it stays under the call's limits.
async fn unframe(reply: Response<Body>, format: Format) -> Result<Response<Body>, Status> {
    let (mut head, mut body) = reply.into_parts();
    if let Some(status) = Status::from_header_map(&head.headers) {
        return Err(status);
    }
    let mut first = next_piece(&mut body).await?.ok_or(Refusal::Panicked)?;
    let Prefix { flags, length } = Prefix::of(&first).ok_or(Refusal::Panicked)?;
    first.advance(PREFIX_BYTES);

    let headers = &mut head.headers;
    headers.clear();
    headers.insert(CONTENT_TYPE, ContentType { protocol: Protocol::ConnectUnary, format }.to_header());
    headers.insert(CONTENT_LENGTH, length.into());
    if flags != 0 {
        headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }

    // HTTP/1 drops a body at its last byte, which would look like a caller that left. So each piece is sent once
    // the next has come. A failure now can only cut the reply short of its length.
    let Some(second) = next_piece(&mut body).await? else {
        return Ok(Response::from_parts(head, Body::new(Full::new(first))));
    };
    let rest = stream::try_unfold((Some(second), body), async |(piece, mut body)| match piece {
        Some(piece) => Ok::<_, Status>(Some((Frame::data(piece), (next_piece(&mut body).await?, body)))),
        None => Ok(None),
    });
    let pieces = stream::iter([Ok(Frame::data(first))]).chain(rest);
    Ok(Response::from_parts(head, Body::new(StreamBody::new(pieces))))
}

/// `None` at the end of a reply whose status is `OK`.
async fn next_piece(body: &mut Body) -> Result<Option<Bytes>, Status> {
    match body.frame().await.ok_or(Refusal::Panicked)??.into_data() {
        Ok(piece) => Ok(Some(piece)),
        Err(frame) => ending(frame.trailers_ref()).map(|()| None),
    }
}

fn ending(trailers: Option<&HeaderMap>) -> Result<(), Status> {
    let status = trailers.and_then(Status::from_header_map).ok_or(Refusal::Panicked)?;
    if status.code() == Code::Ok { Ok(()) } else { Err(status) }
}

/// Messages are framed as in gRPC. HTTP's status is always 200, and the call's is in a last message.
pub(super) async fn stream(api: Api, mut request: Request<Body>, format: Format) -> Response<Body> {
    let checked = schema::method(request.uri().path())
        .and_then(|_| rename_headers(request.headers_mut(), STREAM_ENCODING, STREAM_ACCEPT_ENCODING));
    let (head, body) =
        api.answer(request, checked.map(|()| Dialect { format, is_framed: true })).await.into_parts();
    let mut response = Response::new(if head.headers.contains_key(Status::GRPC_STATUS) {
        Body::new(Full::new(last_message(Some(&head.headers))))
    } else {
        Body::new(body.map_frame(|frame| {
            Frame::data(frame.into_data().unwrap_or_else(|end| last_message(end.trailers_ref())))
        }))
    });
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, ContentType { protocol: Protocol::ConnectStream, format }.to_header());
    if let Some(encoding) = head.headers.get(GRPC_ENCODING) {
        headers.insert(STREAM_ENCODING, encoding.clone());
    }
    response
}

fn last_message(trailers: Option<&HeaderMap>) -> Bytes {
    let end = match ending(trailers) {
        Ok(()) => json!({}),
        Err(status) => json!({ "error": connect_error::to_json(&status) }),
    };
    Prefix::frame(END_OF_STREAM, end.to_string().as_bytes())
}
