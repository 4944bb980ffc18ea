#!/usr/bin/env bash
# deploy/nginx.conf, started by the command in its first lines, with the usual limit on open files.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh
# shellcheck source=.ci/lib/skip.sh
source .ci/lib/skip.sh

# nginx cannot pick a free port, so it takes those that a server has just had.
start_server --threads 1
replica=$server_address
start_server --threads 1
proxy=$server_address
kill "$server_pid"
wait "$server_pid"
mkdir "$scratch/deploy"
sed "s/127.0.0.1:50050/$proxy/; s/127.0.0.1:5005[12]/$replica/" deploy/nginx.conf >"$scratch/deploy/nginx.conf"
command=$(sed -n 's/^# *\(nginx .*\)/\1/p;T;q' deploy/nginx.conf)
(cd "$scratch" && ulimit -Sn 1024 && TMPDIR=$scratch exec bash -c "exec $command") 2>"$scratch/nginx.log" &
nginx_pid=$!
is_up() { "$TILEPATH" health --server "$proxy" &>/dev/null; }
wait_until is_up

# attempt MOVES: a request for Verify with about that many.
attempt() {
    printf '{"start":{"text":"1234567.8"},"moves":"%sR"}' "$(head -c "$(($1 / 2))" /dev/zero | sed 's/\x0/LR/g')"
}
for moves in 300000 3000000; do
    attempt "$moves" | grpcurl -plaintext -d @ "$proxy" tilepath.v1.SolverService/Verify | expect VERDICT_SOLVED
done

connections=$(sed -n 's/^ *worker_connections \(.*\);/\1/p' deploy/nginx.conf)
read -r worker _ <"/proc/$nginx_pid/task/$nginx_pid/children" || true
has_room() { (($(awk '/^Max open files/ { print $4 }' "/proc/$worker/limits") > connections)); }
wait_until has_room
refused grep -E '\[(crit|alert|emerg)\]|open file' "$scratch/nginx.log"

((EUID == 0)) || skip "nginx under root" "this is another user"
echo "nginx: started by root, it carries large requests and has room for its connections"
