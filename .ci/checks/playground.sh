#!/usr/bin/env bash
# Lints and type-checks the playground, and plays it in Chromium against a real server.
set -euo pipefail

cd playground
npm ci --silent
npm run --silent lint
npm test --silent
