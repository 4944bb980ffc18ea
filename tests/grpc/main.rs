//! The real server, over a socket.

#[path = "../common/boards.rs"]
pub mod boards;
#[path = "../common/client.rs"]
pub mod client;
#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/other_builder.rs"]
pub mod other_builder;

mod access;
mod address_space;
mod batch;
mod closing;
mod cut_short;
mod games;
mod gzip;
mod json;
mod limits;
mod load;
mod numbering;
mod origins;
mod plain_http;
mod seeing;
mod solve;
mod standards;
mod start_and_stop;
mod streams;
#[path = "../trials/mod.rs"]
pub mod trials;
mod turns;
mod variants;
