#!/usr/bin/env bash
# Runs the Rust client against a real server, and lints it.
set -euo pipefail

root=$PWD
# shellcheck source=.ci/lib/example-clients.sh
source .ci/lib/example-clients.sh

# The client shares the server's versions of its dependencies, and keeps them compiled between runs.
cp "$root/Cargo.lock" examples/rust
export CARGO_TARGET_DIR=$root/target/rust-client CARGO_PROFILE_DEV_DEBUG=false

follow_manual Rust | expect_output Rust
cd examples/rust
cargo fmt --check
cargo clippy --quiet -- -D warnings
