# shellcheck shell=bash
# Gives a check a scratch folder and a server on a free port. Both go when the check ends.

scratch=$(mktemp -d)
server=
export TILEPATH_TABLE_DIR=$scratch/tables

stop_server() {
    if [[ -n $server ]]; then
        kill "$server"
        wait "$server"
        server=
    fi
}
trap 'stop_server || true; rm -rf "$scratch"' EXIT

# start_server BINARY: sets $address.
start_server() {
    mkfifo "$scratch/ready"
    "$1" serve --listen 127.0.0.1:0 >"$scratch/ready" &
    server=$!
    exec {ready}<"$scratch/ready"
    rm "$scratch/ready"
    # shellcheck disable=SC2034 # The check reads it.
    read -r -t 60 -u "$ready" _ _ address
}
