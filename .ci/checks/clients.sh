#!/usr/bin/env bash
# Runs the Python, Node and Go clients against a real server, and lints and type-checks them.
set -euo pipefail

debian=(protobuf-compiler libprotobuf-dev protoc-gen-go protoc-gen-go-grpc
    golang-google-grpc-dev golang-github-golang-protobuf-1-5-dev)
if ! dpkg --status "${debian[@]}" &>/dev/null; then
    apt-get update -qq
    apt-get install -qq --no-install-recommends "${debian[@]}" >/dev/null
fi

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

# Debian's Go libraries are not modules, so the client is built in a GOPATH.
mkdir src
mv examples/go src/tilepath
cd src/tilepath
export GO111MODULE=off GOPATH=$scratch:/usr/share/gocode
go generate
go run . "$address" | expect_output Go
go vet .
gofmt -d main.go | diff /dev/null -
