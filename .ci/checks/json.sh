#!/usr/bin/env bash
# Calls the server by the Connect protocol, with real curl and `buf curl`.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

start_server --threads 2
service=http://$server_address/tilepath.v1.SolverService
sample='{"start":{"text":"12345678."},"goal":{"text":"123.46758"}}'
bad='{"start":{"text":"12345677."}}'

for version in --http1.1 --http2-prior-knowledge; do
    call() { curl -sS "$version" -w ' HTTP %{http_code}' "${@:2}" "$service/$1"; }
    call Solve -H 'content-type: application/json' -d "$sample" | expect '"moves":"LUL"' 'HTTP 200'
    call Solve --json "$bad" | expect invalid_argument '"field":"start.text"' 'HTTP 400'
    call Solve -d "$sample" | expect "-H 'content-type: application/json'" 'HTTP 415'
    call SolvePath --json "$sample" | expect 'call Solve' 'HTTP 415'
    gzip <<<'{"width":30,"height":30,"count":50}' |
        call Scramble --compressed --include -H 'content-encoding: gzip' --json @- |
        expect 'content-encoding: gzip' '"complete":true}' 'HTTP 200'
    # curl asks leave before it sends a body as long as this.
    printf '%2000000s' "$sample" | call Solve --json @- | expect '"moves":"LUL"'
    # These are refused while curl is still sending.
    printf '%17000000s' "$sample" | call Solve --json @- | expect --max-message-size 'HTTP 429'
    printf '%2000000s' "$sample" | call SolvePath --json @- | expect 'HTTP 415'
done

# buf speaks protobuf, and learns the service from the file or through reflection.
for schema in --schema=proto --http2-prior-knowledge; do
    call() { buf curl "$schema" -d "$2" "$service/$1"; }
    call Solve "$sample" | expect '"moves": "LUL"'
    call SolvePath "$sample" | expect '"step": 0' '"step": 3'
    call Scramble '{"width":30,"height":30,"count":50}' | expect '"complete": true'
    for rpc in Solve SolveProgress; do
        refused call "$rpc" "$bad" | expect invalid_argument google.rpc.BadRequest
    done
done
call SolveBatch "$sample $bad" | expect '"moves": "LUL"' '"code": 3'

echo "curl and buf curl: JSON and the Connect protocol answer"
