#!/usr/bin/env bash
# Runs the Python and Node clients against a real server, and lints and type-checks them.
set -euo pipefail

python_tests=$PWD/tests/python

# shellcheck source=.ci/lib/example-clients.sh
source .ci/lib/example-clients.sh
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
    python retries_and_gzip.py "$server_address" "$server_metrics" "$(block '## Retries')"
)
server_address=$usual_address

follow_manual Node | expect_output Node
npm --prefix examples/node run --silent lint
