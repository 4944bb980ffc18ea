//! What depends on the CPU or the operating system. The only `unsafe` in the crate is here.
#![allow(unsafe_code)]

#[cfg(feature = "service")]
mod allocator;
mod below;
mod dispatch;
mod pages;
mod prefetch;
pub(crate) mod simd;

use std::sync::LazyLock;

#[cfg(feature = "service")]
pub(crate) use allocator::{return_freed_memory, spare_address_space, trim_heap};
pub(crate) use below::Below;
pub(crate) use dispatch::with_best_instructions;
pub(crate) use pages::Pages;
pub(crate) use prefetch::prefetch;

/// Whether `TILEPATH_PORTABLE=1` asks for the code that runs on any CPU, so that it can be tested on every one.
pub(crate) fn portable_only() -> bool {
    static PORTABLE: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("TILEPATH_PORTABLE").is_some_and(|value| value == "1"));
    *PORTABLE
}
