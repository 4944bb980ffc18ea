#!/usr/bin/env bash
# Installs tilepath from the unpacked output of `cargo package`, as FOLDER/bin/tilepath.
# With `git`, installs from this repository's last commit instead.
# Usage: .ci/install.sh FOLDER [git]
set -euo pipefail
folder=$(realpath -m "$1")
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A build folder of its own keeps the dependencies compiled, and takes no lock from other builds.
target=$(realpath -m "${CARGO_TARGET_DIR:-target}/installed")
# Packaged files all have one old date, so an earlier build of them would look up to date.
cargo clean --quiet --release --package tilepath --target-dir "$target"

if [[ ${2:-} == git ]]; then
    from=(--git "file://$PWD" tilepath)
else
    cargo package --locked --allow-dirty --no-verify --target-dir "$scratch"
    mkdir "$scratch/source"
    tar -xzf "$scratch"/package/tilepath-*.crate -C "$scratch/source" --strip-components 1
    from=(--path "$scratch/source")
fi
cd "$scratch"
cargo install --locked "${from[@]}" --root "$folder" --target-dir "$target"
[[ $(ls "$folder/bin") == tilepath ]] || { echo "more than tilepath was installed" >&2 && exit 1; }
