//! A status as the Connect protocol writes it.

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderValue, Response, StatusCode};
use http_body_util::Full;
use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tonic::body::Body;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::grpc::schema;
use crate::grpc::status::code_name;

pub(super) fn to_json(status: &Status) -> Value {
    let code = match status.code() {
        Code::Cancelled => "canceled".into(),
        code => code_name(code).to_ascii_lowercase(),
    };
    let mut error = json!({ "code": code, "message": status.message() });
    let details = tonic_types::Status::decode(status.details()).unwrap_or_default().details;
    if !details.is_empty() {
        error["details"] = details.iter().map(detail).collect();
    }
    error
}

/// `debug` repeats `value` for callers that have no protobuf.
fn detail(detail: &prost_types::Any) -> Value {
    let name = detail.type_url.rsplit('/').next().unwrap_or_default();
    let debug = schema::message(name).and_then(|kind| DynamicMessage::decode(kind, &*detail.value).ok());
    json!({ "type": name, "value": BASE64_STANDARD_NO_PAD.encode(&detail.value), "debug": debug })
}

/// The answer to a unary call that failed.
pub(super) fn response(status: &Status) -> Response<Body> {
    response_as(http_status(status.code()), status)
}

/// The same, where HTTP has a more exact status than the code's own.
pub(super) fn response_as(http_status: StatusCode, status: &Status) -> Response<Body> {
    let text = Bytes::from(format!("{}\n", to_json(status)));
    let mut response = Response::new(Body::new(Full::new(text)));
    *response.status_mut() = http_status;
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if let Some(delay) = status.get_details_retry_info().and_then(|info| info.retry_delay) {
        headers.insert(RETRY_AFTER, delay.as_secs().into());
    }
    if status.code() == Code::Unauthenticated {
        headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

fn http_status(code: Code) -> StatusCode {
    match code {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::Unauthenticated => StatusCode::UNAUTHORIZED,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Cancelled => StatusCode::from_u16(499).unwrap_or(StatusCode::BAD_REQUEST),
        Code::Ok | Code::Unknown | Code::Internal | Code::DataLoss => StatusCode::INTERNAL_SERVER_ERROR,
        Code::Unimplemented => StatusCode::NOT_IMPLEMENTED,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Code::DeadlineExceeded => StatusCode::GATEWAY_TIMEOUT,
    }
}
