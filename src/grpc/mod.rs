//! The gRPC service. A call passes through these modules in order:
//!
//! `server` (sockets, TLS, shutdown), `web` (Connect, gRPC-Web and the playground), `api` (tokens, limits,
//! deadline, JSON and gzip), `handlers` (one for each RPC), and `convert` (messages to the values of `request`, and back).

mod api;
mod call;
mod codec;
pub(crate) mod convert;
mod handlers;
mod json;
pub(crate) mod proto;
mod schema;
pub(crate) mod server;
mod status;
pub(crate) mod tls_faults;
pub(crate) mod web;
