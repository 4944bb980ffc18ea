//! The gRPC service: generated code, conversion to and from it, the handlers and the server.

pub(crate) mod proto;
