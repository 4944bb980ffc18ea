//! The gRPC service. A call passes through these modules in order:
//!
//! `server` (sockets, TLS, shutdown), `web` (gRPC-Web and the playground), `api` (tokens, limits, deadline),
//! `handlers` (one for each RPC), and `convert` (messages to the values of `request`, and back).

mod api;
mod call;
mod codec;
pub(crate) mod convert;
mod handlers;
pub(crate) mod proto;
pub(crate) mod server;
mod status;
pub(crate) mod web;
