#!/usr/bin/env bash
# The short form of the trial with real nginx and a killed replica.
set -euo pipefail

benches/replicas.sh 2000
