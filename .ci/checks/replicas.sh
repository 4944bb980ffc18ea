#!/usr/bin/env bash
# The short form of the trial with real nginx and replicas that are restarted, frozen and killed.
set -euo pipefail

benches/replicas.sh 2000
