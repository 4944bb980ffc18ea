#!/usr/bin/env bash
# Calls every RPC with real grpcurl, which knows the service only through reflection.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh

buf format --diff --exit-code
start_server --threads 2

call() { grpcurl -plaintext -d "$2" "$server_address" "tilepath.v1.SolverService/$1"; }
sample='"start":{"text":"12345678."},"goal":{"text":"123.46758"}'

grpcurl -plaintext "$server_address" list | expect tilepath.v1.SolverService grpc.health.v1.Health
grpcurl -plaintext "$server_address" describe tilepath.v1.SolveResponse | expect '// What kind of answer this is.'
grpcurl -plaintext "$server_address" grpc.health.v1.Health/Check | expect '"SERVING"'
for version in v1 v1alpha; do
    grpcurl -plaintext -d '{"list_services":""}' "$server_address" \
        "grpc.reflection.$version.ServerReflection/ServerReflectionInfo" | expect tilepath.v1.SolverService
done

call Solve "{$sample}" | expect OUTCOME_OPTIMAL '"moveCount": 3' '"moves": "LUL"'
call Solve '{"start":{"text":"12345678."}}' | expect '"moveCount": 0' '"lowerBound": 0'
call Solve '{"start":{"text":"21345678."}}' | expect OUTCOME_UNSOLVABLE '"moveCount": -1'
call SolvePath "{$sample}" | expect '"step": 0' '"step": 3' '"text": "1234567.8"' DIRECTION_LEFT
call SolveProgress "{$sample}" | expect '"done": true'
call SolveBatch "{$sample,\"id\":\"good\"} {\"id\":\"bad\"}" | expect '"index": "0"' '"moves": "LUL"' '"code": 3'
call Hint "{$sample}" | expect DIRECTION_LEFT '"tile": 8' '"complete": true'
call Verify "{$sample,\"moves\":\"LUL\",\"compare\":true}" | expect VERDICT_SOLVED '"excessMoves": 0'
call ListSolutions '{"start":{"text":"564178X23"},"goal":{"text":"7568X4123"}}' | expect '"total": "1"' URRULLDR
call Scramble '{"width":3,"height":3,"distance":0,"seed":0}' | expect '"text": "12345678."' '"seed": "0"'
call GetServerInfo '{}' | expect '"maxTimeLimit": "60s"' '"maxSide": 100'

refused call Solve '{"start":{"text":"12345677."}}' |
    expect InvalidArgument google.rpc.BadRequest '"field": "start.text"'
echo "grpcurl: every RPC answers through reflection"
