//! What `build.rs` generates from `proto/`: the messages, their proto JSON, the client and the server.

pub(crate) use generated::*;
pub(crate) use pbjson_types::Duration;

/// The encoded `FileDescriptorSet` of the service, comments included.
pub(crate) const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/own/descriptors.bin"));

#[allow(clippy::all, reason = "generated code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/own/tilepath.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/own/tilepath.v1.serde.rs"));
    include!(concat!(env!("OUT_DIR"), "/own/tilepath.v1.SolverService.rs"));
}

/// The metadata, and its value, with which a caller of `SolveBatch` asks for heartbeats.
pub(crate) const HEARTBEAT: (&str, &str) = ("tilepath-heartbeat", "on");
