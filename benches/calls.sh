#!/usr/bin/env bash
# Calls a second under h2load, by gRPC and as JSON, beside the same server's health check; and the server's idle memory.
# Usage: [THREADS=N] benches/calls.sh [CALLS [ROUNDS]]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

calls=${1:-30000}
rounds=${2:-21}

# One async thread for the server leaves a core for h2load.
start_server --threads "${THREADS:-1}"
echo "idle memory: $(($(ps -o rss= -p "$server_pid") * 1024 / 1000000)) MB"

# Framed messages: an empty one, and 13524678. to 46758123., whose 22 moves are the mean for 3x3.
printf '\0\0\0\0\0' >"$scratch/Check"
printf '\0\0\0\0\x1a\x0a\x0b\x0a\x09%s\x12\x0b\x0a\x09%s' 13524678. 46758123. >"$scratch/Solve"
cp "$scratch/Solve" "$scratch/SolvePath"
printf '{"start":{"text":"%s"},"goal":{"text":"%s"}}' 13524678. 46758123. >"$scratch/JSON"

# load NAME PATH CONTENT_TYPE: one round, which sends the file NAME.
load() {
    h2load -n "$calls" -c 4 -m 32 -d "$scratch/$1" -H "content-type: $3" -H 'te: trailers' \
        "http://$server_address/$2" | awk '/^finished in/ { print $4 }' >>"$scratch/$1.rates"
}

# The rounds take turns, so that a change in the machine's load falls on all alike.
for ((round = 0; round < rounds; round++)); do
    for rpc in grpc.health.v1.Health/Check tilepath.v1.SolverService/{Solve,SolvePath}; do
        load "${rpc#*/}" "$rpc" application/grpc
    done
    load JSON tilepath.v1.SolverService/Solve application/json
done

# h2load sees only HTTP, where an error is a success too.
curl -sS "http://$server_metrics/metrics" | expect \
    "{rpc=\"Health\",code=\"OK\",outcome=\"none\"} $((calls * rounds))" \
    "{rpc=\"Solve\",code=\"OK\",outcome=\"optimal\"} $((2 * calls * rounds))" \
    "{rpc=\"SolvePath\",code=\"OK\",outcome=\"optimal\"} $((calls * rounds))"

median() { sort -n "$scratch/$1.rates" | sed -n "$(((rounds + 1) / 2))p"; }
for pair in Check:Check Solve:Check SolvePath:Check JSON:Solve; do
    name=${pair%:*} base=${pair#*:}
    awk -v name="${name/Check/health}" -v rate="$(median "$name")" -v base="${base/Check/health}" -v whole="$(median "$base")" \
        'BEGIN { printf "%-9s %7.0f calls a second, %3.0f%% of %s\n", name, rate, 100 * rate / whole, base }'
done
