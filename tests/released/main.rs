//! What has been released keeps working. README.md says how to add a release.

#[cfg(feature = "service")]
#[path = "../common/mod.rs"]
pub mod common;
#[path = "../library/reference.rs"]
#[allow(missing_docs)]
pub mod reference;

#[cfg(feature = "service")]
mod flags;
#[cfg(feature = "service")]
mod proof_folders;
mod rust_api;
mod table_files;
#[cfg(all(feature = "service", unix))]
mod transcript;
