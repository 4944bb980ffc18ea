# shellcheck shell=bash

# skip WHAT WHY: ends a check that cannot go on, and says so, here and at the end of .ci/run.
skip() {
    echo "SKIPPED in $0: $1, because $2" | tee -a "${SKIPPED_LOG:-/dev/null}"
    exit 0
}
