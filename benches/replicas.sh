#!/usr/bin/env bash
# deploy/nginx.conf over two replicas. A rolling restart during a batch must change no outcome, and when one
# replica is frozen or killed, every board must still be answered once.
# Usage: benches/replicas.sh [BOARDS]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

boards=${1:-10000}

start_server --threads 1
survivor=$server_address survivor_metrics=$server_metrics survivor_pid=$server_pid
start_server --threads 1
victim=$server_address victim_metrics=$server_metrics victim_pid=$server_pid

# nginx cannot pick a free port, so it takes one that a server has just had.
start_server --threads 1
proxy=$server_address
kill "$server_pid"
wait "$server_pid"
sed "/:50080/d; s/127.0.0.1:50050/$proxy/; s/127.0.0.1:50051/$survivor/; s/127.0.0.1:50052/$victim/" deploy/nginx.conf \
    >"$scratch/nginx.conf"
nginx -p "$scratch" -e stderr -c "$scratch/nginx.conf" 2>"$scratch/nginx.log" &
is_up() { "$TILEPATH" health --server "$proxy" &>/dev/null; }
wait_until is_up

answered_by() {
    curl -sS "http://$1/metrics" | awk '/^tilepath_batch_items_total/ { sum += $2 } END { print sum + 0 }'
}
has_answered() { (($(answered_by "$1") >= $2)); }

# A proof that a stop cuts short would be `limit-reached`, and so differ from the undisturbed run.
prove() { "$TILEPATH" batch --server "$proxy" --optimal "$@" | cut -f 1-4; }
"$TILEPATH" scramble --size 4x4 --count "$boards" --seed 1 >"$scratch/proofs"
started=$SECONDS
prove "$scratch/proofs" >"$scratch/undisturbed"
(($(grep -c optimal "$scratch/undisturbed") == boards)) || fail "not every board was proven"
undisturbed_seconds=$((SECONDS - started))

# The boards come through a pipe, a half for each restart, so that the batch cannot end before them.
split -n l/2 -d "$scratch/proofs" "$scratch/half"
mkfifo "$scratch/feed"
started=$SECONDS
prove "$scratch/feed" >"$scratch/restarted" &
batch_pid=$!
exec {feed}>"$scratch/feed"
# restart_during FILE ADDRESS METRICS PID
restart_during() {
    local before
    before=$(answered_by "$3")
    cat "$1" >&"$feed"
    wait_until has_answered "$3" $((before + boards / 100))
    kill -TERM "$4"
    wait "$4" || fail "a replica did not stop in good order"
    TILEPATH_LISTEN=$2 start_server --threads 1 {feed}>&-
}
restart_during "$scratch/half00" "$survivor" "$survivor_metrics" "$survivor_pid"
survivor_metrics=$server_metrics
restart_during "$scratch/half01" "$victim" "$victim_metrics" "$victim_pid"
victim_metrics=$server_metrics victim_pid=$server_pid
exec {feed}>&-
wait "$batch_pid" || fail "the batch failed across a rolling restart"
diff "$scratch/undisturbed" "$scratch/restarted" || fail "a rolling restart changed these outcomes"
echo "$boards proofs had the same outcomes across a rolling restart, in $((SECONDS - started)) s against $undisturbed_seconds s"

# nginx passes over a replica for a while after it was down.
is_back() {
    head -n 16 "$scratch/proofs" | prove >/dev/null
    has_answered "$victim_metrics" 1
}
wait_until is_back

# nginx answers pings for a frozen replica, so only its missing heartbeats give it away.
"$TILEPATH" scramble --size 5x5 --count "$boards" --seed 1 >"$scratch/boards"
before=$(answered_by "$victim_metrics")
exec {feed}> >(exec "$TILEPATH" batch --server "$proxy" --time-limit 2ms --retry-for 4s >"$scratch/answers")
batch_pid=$!
head -n 100 "$scratch/boards" >&"$feed"
wait_until has_answered "$victim_metrics" $((before + 1))
kill -STOP "$victim_pid"
head -n 100 "$scratch/boards" >&"$feed"
exec {feed}>&-
status=0
wait "$batch_pid" || status=$?
kill -CONT "$victim_pid"
((status == 0 && $(grep -c feasible "$scratch/answers") == 200)) || fail "a frozen replica spoilt the batch"
echo "the boards of a frozen replica went to the other"

victim_before=$(answered_by "$victim_metrics") survivor_before=$(answered_by "$survivor_metrics")
both_are_at_work() {
    has_answered "$victim_metrics" $((victim_before + boards / 10)) && has_answered "$survivor_metrics" $((survivor_before + 1))
}

# Each 5x5 takes its whole time limit, so the batch is long enough to be caught halfway.
started=$SECONDS
"$TILEPATH" batch --server "$proxy" --time-limit 2ms "$scratch/boards" >"$scratch/answers" &
batch_pid=$!
wait_until both_are_at_work
before_kill=$(($(answered_by "$victim_metrics") - victim_before))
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
