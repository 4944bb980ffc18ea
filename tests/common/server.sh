# shellcheck shell=bash
# Sourced by scripts that run servers, from the repository's root. What they start is stopped when they exit.

if [[ -z ${TILEPATH:-} ]]; then
    cargo build --release --quiet
    TILEPATH=${CARGO_TARGET_DIR:-target}/release/tilepath
fi

scratch=$(mktemp -d)
export TILEPATH_TABLE_DIR=$scratch/tables

clean_up() {
    local job
    for job in $(jobs -p); do
        kill "$job" 2>/dev/null || true
    done
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# wait_until COMMAND...: runs it until it succeeds, for a minute at most.
wait_until() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        ((SECONDS < deadline)) || fail "waited in vain for: $*"
        sleep 0.02
    done
}

# start_server FLAG...: starts one on free ports, and sets server_pid, server_address, server_metrics and
# server_log.
# shellcheck disable=SC2034  # The sourcing script reads them.
start_server() {
    local output
    output=$(mktemp -p "$scratch")
    server_log=$output.log
    "$TILEPATH" serve --listen "${TILEPATH_LISTEN:-127.0.0.1:0}" --metrics-listen 127.0.0.1:0 "$@" >"$output" 2>"$server_log" &
    server_pid=$!
    wait_until grep -q '^metrics on ' "$output"
    server_address=$(sed -n 's/^listening on //p' "$output")
    server_metrics=$(sed -n 's/^metrics on //p' "$output")
}

# expect TEXT... : fails unless standard input holds each of these.
expect() {
    local text wanted
    text=$(cat)
    for wanted in "$@"; do
        [[ $text == *"$wanted"* ]] || fail "no '$wanted' in: $text"
    done
}

# refused COMMAND...: prints all that it writes, and fails if it succeeds.
refused() {
    if "$@" 2>&1; then
        fail "this should have been refused: $*"
    fi
}
