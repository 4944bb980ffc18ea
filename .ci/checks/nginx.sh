#!/usr/bin/env bash
# deploy/nginx.conf, started by the command in its first lines, with the usual limit on open files.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh
# shellcheck source=.ci/lib/skip.sh
source .ci/lib/skip.sh

# nginx cannot pick a free port, so it takes those that a server has just had.
free_address() {
    start_server --threads 1
    kill "$server_pid"
    wait "$server_pid"
}
start_server --threads 1 --allow-host solver.test
replica=$server_address
free_address
proxy=$server_address
until [[ $server_address != "$proxy" ]]; do free_address; done
http1=$server_address
mkdir "$scratch/deploy"
sed "s/127.0.0.1:50050/$proxy/; s/127.0.0.1:50080/$http1/; s/127.0.0.1:5005[12]/$replica/" deploy/nginx.conf \
    >"$scratch/deploy/nginx.conf"
command=$(sed -n 's/^# *\(nginx .*\)/\1/p;T;q' deploy/nginx.conf)
(cd "$scratch" && ulimit -Sn 1024 && TMPDIR=$scratch exec bash -c "exec $command") 2>"$scratch/nginx.log" &
nginx_pid=$!
is_up() { "$TILEPATH" health --server "$proxy" &>/dev/null; }
wait_until is_up

# attempt MOVES: a request for Verify with about that many.
attempt() {
    printf '{"start":{"text":"1234567.8"},"moves":"%sR"}' "$(head -c "$(($1 / 2))" /dev/zero | sed 's/\x0/LR/g')"
}
# post RPC [CURL_FLAG...]: sends standard input as JSON.
post() {
    curl -sS -H 'content-type: application/json' --data-binary @- "${@:2}" "http://$http1/tilepath.v1.SolverService/$1"
}
for moves in 300000 3000000; do
    attempt "$moves" | grpcurl -plaintext -d @ "$proxy" tilepath.v1.SolverService/Verify | expect VERDICT_SOLVED
    attempt "$moves" | post Verify | expect VERDICT_SOLVED
done
post Scramble <<<'{"width":20,"height":20,"count":500}' | grep -o '"tiles"' | wc -l | expect 500
post Solve -i <<<'{"start":{"text":"11"}}' | expect ' 400 ' invalid_argument
post GetServerInfo -H 'host: solver.test:80' -H 'origin: http://solver.test:80' <<<'{}' | expect version
post GetServerInfo -H 'host: other.test' <<<'{}' | expect --allow-host
post GetServerInfo -H 'origin: http://other.test' <<<'{}' | expect --allow-origin
curl -sS "http://$http1/" | cmp - playground/page/index.html
printf '\0\0\0\0\0' | curl -sS -H 'content-type: application/grpc-web' --data-binary @- \
    "http://$http1/tilepath.v1.SolverService/GetServerInfo" | tr -d '\0' | expect grpc-status:0
# The playground's searches are Connect streams. This request is 30 bytes.
printf '\0\0\0\0\036{"start":{"text":"123.46758"}}' | curl -sS -H 'content-type: application/connect+json' --data-binary @- \
    "http://$http1/tilepath.v1.SolverService/SolveProgress" | tr -d '\0' | expect '"moves":"RDR"' '"done":true'

connections=$(sed -n 's/^ *worker_connections \(.*\);/\1/p' deploy/nginx.conf)
read -r worker _ <"/proc/$nginx_pid/task/$nginx_pid/children" || true
has_room() { (($(awk '/^Max open files/ { print $4 }' "/proc/$worker/limits") > connections)); }
wait_until has_room
refused grep -E '\[(crit|alert|emerg)\]|open file' "$scratch/nginx.log"

((EUID == 0)) || skip "nginx under root" "this is another user"
echo "nginx: started by root, it carries large requests, JSON and the playground, and has room for its connections"
