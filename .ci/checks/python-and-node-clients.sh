#!/usr/bin/env bash
# Runs the Python and Node clients against a real server, and lints and type-checks them.
# Then grpc-js, with its default settings, meets connections that the server closes.
set -euo pipefail

python_tests=$PWD/tests/python

# shellcheck source=.ci/lib/example-clients.sh
source .ci/lib/example-clients.sh
cp "$OLDPWD/tests/node/closing.js" examples/node
export PIP_DISABLE_PIP_VERSION_CHECK=1

follow_manual Python | expect_output Python
usual_address=$server_address
start_server --threads 1 --max-queue 0 --max-message-size 64KiB
(
    cd examples/python
    cp "$python_tests"/*.py .
    PATH=$PWD/.venv/bin:$PATH
    pip install -q 'ruff==0.17.*' 'mypy==2.5.*' mypy-protobuf types-grpcio
    python -m grpc_tools.protoc -I ../../proto --mypy_grpc_out=quiet:. tilepath/v1/solver.proto
    ruff check .
    ruff format --check .
    mypy ./*.py
    python hints.py "$usual_address" | expect 'solved after'
    python retries_and_gzip.py "$server_address" "$server_metrics" "$(block '## Retries')"
)
server_address=$usual_address

follow_manual Node | expect_output Node
npm --prefix examples/node run --silent lint

start_server --max-connection-age 100ms --drain 1m --log-level debug
node examples/node/closing.js "$server_address" "$server_pid"
wait "$server_pid"
refused grep 'cut off' "$server_log"
connections=$(grep -o 'rpc="Solve" .*' "$server_log" | grep -o 'peer=[^ ]*' | sort -u | wc -l)
((connections > 1)) || fail "grpc-js was never asked to reconnect"
echo "ok: grpc-js loses nothing to --max-connection-age or to a stop"
