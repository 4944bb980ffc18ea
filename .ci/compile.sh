#!/usr/bin/env bash
# Lints the Rust code and its docs, with and without the service, and builds the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo clippy --locked --all-targets --all-features -- -D warnings
cargo clippy --locked --no-default-features --lib --test released -- -D warnings
# The doc tests are tiny, and optimising the solver for them takes minutes.
cargo test --locked --no-default-features --doc --config profile.dev.package.tilepath.opt-level=0
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --lib
cargo test --locked --no-run
