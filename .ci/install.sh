#!/usr/bin/env bash
# Installs tilepath from the unpacked output of `cargo package`, as FOLDER/bin/tilepath.
# With `git`, installs from this repository's last commit instead.
# Usage: .ci/install.sh FOLDER [git]
set -euo pipefail
folder=$(realpath -m "$1")
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A release build compiles every dependency again, which takes many minutes. So the
# dependencies are those of the tests, and only tilepath itself is compiled as for a release.
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
profile=(--profile dev)
for setting in opt-level=3 debug-assertions=false overflow-checks=false; do
    profile+=(--config "profile.dev.package.tilepath.$setting")
done
# Packaged files all have one old date, so an earlier build of them would look up to date.
cargo clean --quiet --package tilepath --target-dir "$target"

if [[ ${2:-} == git ]]; then
    from=(--git "file://$PWD" tilepath)
else
    cargo package --locked --allow-dirty --no-verify --target-dir "$scratch"
    mkdir "$scratch/source"
    tar -xzf "$scratch"/package/tilepath-*.crate -C "$scratch/source" --strip-components 1
    from=(--path "$scratch/source")
fi
cd "$scratch"
cargo install --locked "${from[@]}" "${profile[@]}" --root "$folder" --target-dir "$target"
[[ $(ls "$folder/bin") == tilepath ]] || { echo "more than tilepath was installed" >&2 && exit 1; }
