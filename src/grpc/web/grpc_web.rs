//! gRPC-Web.

use futures_util::FutureExt;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{Request, Response};
use tonic::body::Body;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};

use super::content_type::{ContentType, Protocol};
use crate::grpc::api::Api;
use crate::grpc::call::{Dialect, Format};

pub(super) async fn answer(
    api: Api,
    mut request: Request<Body>,
    is_text: bool,
    format: Format,
) -> Response<Body> {
    let header =
        |is_text, format| ContentType { protocol: Protocol::GrpcWeb { is_text }, format }.to_header();
    let headers = request.headers_mut();
    let accepted = headers.get(ACCEPT).and_then(ContentType::read);
    let wants_text =
        accepted.is_some_and(|accepted| accepted.protocol == Protocol::GrpcWeb { is_text: true });
    // tonic's layer never looks into a message, but knows the types only as spelt for protobuf.
    headers.insert(CONTENT_TYPE, header(is_text, Format::Proto));
    headers.insert(ACCEPT, header(wants_text, Format::Proto));

    let dialect = Dialect { format, is_framed: true };
    let api = service_fn(move |request| api.clone().answer(request, Ok(dialect)).never_error());
    let Ok(mut response) = GrpcWebLayer::new().layer(api).oneshot(request).await;
    response.headers_mut().insert(CONTENT_TYPE, header(wants_text, format));
    response
}
