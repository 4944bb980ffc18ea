#!/usr/bin/env bash
# The short form of the h2load benchmark: every call must succeed. No speed is asserted.
set -euo pipefail

benches/calls.sh 2000 1
