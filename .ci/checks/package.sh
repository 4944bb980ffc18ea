#!/usr/bin/env bash
# Uses $TILEPATH, which .ci/run installs from the package, away from the checkout.
set -euo pipefail

# shellcheck source=tests/common/server.sh
source tests/common/server.sh

root=$PWD
TILEPATH=$(realpath "$TILEPATH")
cd "$scratch"

# same WHAT EXPECTED ACTUAL
same() {
    [[ $2 == "$3" ]] || { echo "$1: expected '$2', got '$3'" >&2 && exit 1; }
}

same "solve" 22 "$(printf '13524678.\n46758123.\n' | "$TILEPATH" solve)"

start_server --threads 2
same "solve --server" 22 "$("$TILEPATH" solve --server "http://$server_address" 13524678. 46758123.)"
grpcurl -plaintext -d '{"start":{"text":"1234567.8"}}' "$server_address" tilepath.v1.SolverService/Solve >answer.json
same "grpcurl" '"moves": "R"' "$(grep -o '"moves": "[A-Z]*"' answer.json)"
curl --silent --show-error --fail --noproxy '*' "http://$server_address/" | cmp - "$root/playground/page/index.html"
echo "ok: the installed tilepath solves and serves"
