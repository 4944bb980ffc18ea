#!/usr/bin/env bash
# Runs the Go client against a real server, and lints it.
set -euo pipefail

debian=(protobuf-compiler libprotobuf-dev protoc-gen-go protoc-gen-go-grpc
    golang-google-grpc-dev golang-github-golang-protobuf-1-5-dev)
if ! dpkg --status "${debian[@]}" &>/dev/null; then
    apt-get update -qq
    apt-get install -qq --no-install-recommends "${debian[@]}" >/dev/null
fi

# shellcheck source=.ci/lib/example-clients.sh
source .ci/lib/example-clients.sh

# Debian's Go libraries are not modules, so the client is built in a GOPATH.
mkdir src
mv examples/go src/tilepath
cd src/tilepath
export CGO_ENABLED=0 GO111MODULE=off GOPATH=$scratch:/usr/share/gocode
go generate
go run . "$server_address" | expect_output Go
go vet .
gofmt -d main.go | diff /dev/null -
