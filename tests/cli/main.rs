//! The command line, tested by running the real binary and, for `--server`, a real server.

#[path = "../common/mod.rs"]
pub mod common;

mod batch;
mod canned;
mod encodings;
mod files;
#[cfg(target_os = "linux")]
mod frozen;
mod games;
mod grade;
mod manual;
#[cfg(unix)]
mod prove;
mod replicas;
mod resume;
mod run;
mod server;
mod solve;
#[cfg(target_os = "linux")]
mod table_lock;
mod variants;
