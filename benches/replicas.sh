#!/usr/bin/env bash
# deploy/nginx.conf over two replicas, one of which is killed during a batch. Every board must be answered once.
# Usage: benches/replicas.sh [BOARDS]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

boards=${1:-10000}

start_server --threads 1
survivor=$server_address survivor_metrics=$server_metrics
start_server --threads 1
victim=$server_address victim_metrics=$server_metrics victim_pid=$server_pid

# nginx cannot pick a free port, so it takes one that a server has just had.
start_server --threads 1
proxy=$server_address
kill "$server_pid"
wait "$server_pid"
sed "s/127.0.0.1:50050/$proxy/; s/127.0.0.1:50051/$survivor/; s/127.0.0.1:50052/$victim/" deploy/nginx.conf \
    >"$scratch/nginx.conf"
nginx -p "$scratch" -e stderr -c "$scratch/nginx.conf" 2>"$scratch/nginx.log" &
is_up() { "$TILEPATH" health --server "$proxy" &>/dev/null; }
wait_until is_up

answered_by() {
    curl -sS "http://$1/metrics" | awk '/^tilepath_batch_items_total/ { sum += $2 } END { print sum + 0 }'
}
both_are_at_work() {
    (($(answered_by "$victim_metrics") >= boards / 10 && $(answered_by "$survivor_metrics") > 0))
}

# Each 5x5 takes its whole time limit, so the batch is long enough to be caught halfway.
"$TILEPATH" scramble --size 5x5 --count "$boards" --seed 1 >"$scratch/boards"
started=$SECONDS
"$TILEPATH" batch --server "$proxy" --time-limit 2ms "$scratch/boards" >"$scratch/answers" &
batch_pid=$!
wait_until both_are_at_work
before_kill=$(answered_by "$victim_metrics")
kill -0 "$batch_pid" || fail "the batch ended before a replica could be killed"
disown "$victim_pid"
kill -KILL "$victim_pid"
wait "$batch_pid" || fail "the batch failed"

# Row n must have the id n, and moves that solve board n.
tail -n +2 "$scratch/answers" | paste - "$scratch/boards" | awk -F '\t' -v boards="$boards" '
    {
        split($9, tiles, "[ /]")
        for (cell = 1; cell <= 25; cell++) if (tiles[cell] == 0) blank = cell
        for (i = 1; i <= length($7); i++) {
            letter = substr($7, i, 1)
            onto = blank + (letter == "U" ? -5 : letter == "D" ? 5 : letter == "L" ? -1 : 1)
            tiles[blank] = tiles[onto]; tiles[onto] = 0; blank = onto
        }
        for (cell = 1; cell < 25; cell++) if (tiles[cell] != cell) wrong++
        if ($1 != NR - 1) wrong++
    }
    END { exit wrong > 0 || NR != boards }' || fail "not every board was answered exactly once"

# Single calls never notice a dead replica, nor one that is killed during the call.
for _ in {1..10}; do
    "$TILEPATH" solve --server "$proxy" 13524678. 46758123. | expect 22
done
seconds=$((SECONDS - started))
TILEPATH_LISTEN=$victim start_server --threads 1
victim_metrics=$server_metrics victim_pid=$server_pid
has_a_search() { curl -sS "http://$victim_metrics/metrics" | grep -x 'tilepath_busy_workers 1' >/dev/null; }
call_until_it_has_one() {
    "$TILEPATH" hint --server "$proxy" --time-limit 2s "$(head -n 1 "$scratch/boards")" &>/dev/null &
    callers+=($!)
    sleep 0.5
    has_a_search
}
callers=()
wait_until call_until_it_has_one
disown "$victim_pid"
kill -KILL "$victim_pid"
for caller in "${callers[@]}"; do
    wait "$caller" || fail "a call was lost with its replica"
done
echo "$boards boards answered exactly once in $seconds s; a replica was killed after $before_kill of its own"
