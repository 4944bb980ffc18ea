#!/usr/bin/env bash
# Usage: fuzz/run.sh [SECONDS [TARGET...]]. Runs each target for that long, and stops at the first failure.
set -euo pipefail
cd "$(dirname "$0")/.."

# cargo-fuzz passes flags that a stable compiler takes only with this set.
export RUSTC_BOOTSTRAP=1

seconds=${1:-300}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
    mapfile -t targets < <(cargo fuzz list)
fi

for target in "${targets[@]}"; do
    mkdir -p "fuzz/corpus/$target"
    # The readers are safe Rust, so a sanitizer would only slow them. Overflow checks are on.
    cargo fuzz run --sanitizer none --codegen-units 16 "$target" "fuzz/corpus/$target" "fuzz/seeds/$target" \
        -- -max_total_time="$seconds" -timeout=10 -max_len=1024 -dict=fuzz/words.dict -print_final_stats=1
done
