#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| tilepath::internals::fuzz::move_text(bytes));
