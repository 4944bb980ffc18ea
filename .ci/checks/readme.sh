#!/usr/bin/env bash
# Runs the console examples of the README and two pages of the manual against a real server, and compares what they print.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

start_server --threads 2
tilepath() { "$TILEPATH" "$@"; }

# A command starts at "$ " and goes on past each backslash. Every other line is output.
awk -v commands="$scratch/commands" -v shown="$scratch/shown" '
    /^```/ { inside = $0 == "```console"; next }
    !inside { next }
    sub(/^\$ /, "") || continued { print > commands; continued = /\\$/; next }
    { print > shown }
' README.md docs/json.md docs/algorithms.md
expect grpcurl 'curl -s' --heuristic <"$scratch/commands"
diff "$scratch/shown" <(eval "$(sed "s/localhost:50051/$server_address/" "$scratch/commands")")
echo "the README, the JSON page and the comparison of algorithms show real output"
