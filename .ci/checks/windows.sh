#!/usr/bin/env bash
# Type-checks the solver alone for Windows, against conda-forge's standard library for this very compiler.
set -euo pipefail
# shellcheck source=.ci/lib/skip.sh
source .ci/lib/skip.sh

target=x86_64-pc-windows-msvc
version=$(rustc --version | cut -d ' ' -f 2)
sysroot=${XDG_CACHE_HOME:-$HOME/.cache}/tilepath-ci/$target-$version
if ! [[ -d $sysroot/lib/rustlib/$target ]]; then
    micromamba create -y -q -p "$sysroot" -c conda-forge "rust-std-$target=$version" >/dev/null ||
        skip "the check for Windows" "conda-forge's rust-std-$target $version could not be installed"
fi
export RUSTFLAGS="--sysroot $sysroot"
cargo clippy --locked --no-default-features --lib --target "$target" -- -D warnings
echo "the solver type-checks for $target"
