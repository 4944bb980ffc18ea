#!/usr/bin/env bash
# Runs the Python and Node clients against a real server, and lints and type-checks them.
set -euo pipefail

# shellcheck source=.ci/lib/example-clients.sh
source .ci/lib/example-clients.sh
export PIP_DISABLE_PIP_VERSION_CHECK=1

follow_manual Python | expect_output Python
(
    cd examples/python
    PATH=$PWD/.venv/bin:$PATH
    pip install -q 'ruff==0.17.*' 'mypy==2.5.*' mypy-protobuf types-grpcio
    python -m grpc_tools.protoc -I ../../proto --mypy_grpc_out=quiet:. tilepath/v1/solver.proto
    ruff check .
    ruff format --check .
    mypy
)

follow_manual Node | expect_output Node
npm --prefix examples/node run --silent lint
