#!/usr/bin/env bash
# Installs tilepath from the unpacked output of `cargo package`, and uses it away from the checkout.
# With the argument `git`, installs from this repository's last commit instead.
set -euo pipefail

# shellcheck source=tests/common/server.sh
source tests/common/server.sh

root=$PWD
target=${CARGO_TARGET_DIR:-$root/target}

# A build folder of its own leaves $TILEPATH alone. Seeding it saves compiling the dependencies again.
mkdir -p "$scratch/target"
if [[ -d $target/release ]]; then
    cp -a --reflink=auto "$target/release" "$scratch/target"
    cargo clean --quiet --release --package tilepath --target-dir "$scratch/target"
fi

if [[ ${1:-} == git ]]; then
    from=(--git "file://$root" tilepath)
else
    cargo package --locked --allow-dirty --no-verify --target-dir "$scratch/target"
    mkdir "$scratch/source"
    tar -xzf "$scratch"/target/package/tilepath-*.crate -C "$scratch/source" --strip-components 1
    from=(--path "$scratch/source")
fi
cd "$scratch"
cargo install --locked "${from[@]}" --root installed --target-dir target
rm -rf source target

# same WHAT EXPECTED ACTUAL
same() {
    [[ $2 == "$3" ]] || { echo "$1: expected '$2', got '$3'" >&2 && exit 1; }
}

tilepath=$scratch/installed/bin/tilepath
same "installed programs" tilepath "$(ls installed/bin)"
same "solve" 22 "$(printf '13524678.\n46758123.\n' | "$tilepath" solve)"

TILEPATH=$tilepath
start_server --threads 2
same "solve --server" 22 "$("$tilepath" solve --server "http://$server_address" 13524678. 46758123.)"
grpcurl -plaintext -d '{"start":{"text":"1234567.8"}}' "$server_address" tilepath.v1.SolverService/Solve >answer.json
same "grpcurl" '"moves": "R"' "$(grep -o '"moves": "[A-Z]*"' answer.json)"
curl --silent --show-error --fail --noproxy '*' "http://$server_address/" | cmp - "$root/playground/page/index.html"
echo "ok: the installed tilepath solves and serves"
