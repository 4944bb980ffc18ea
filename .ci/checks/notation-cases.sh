#!/usr/bin/env bash
# Runs each case of the JSON Lines file $NOTATION_CASES through `tilepath solve`. A case has a `name`, `stdin`,
# perhaps `args`, and either what it `prints` or why it is `refused`.
set -euo pipefail
# shellcheck source=.ci/lib/skip.sh
source .ci/lib/skip.sh

[[ -n ${NOTATION_CASES:-} ]] || skip "every case" "NOTATION_CASES is not set"
if ! command -v jq > /dev/null; then
    apt-get update -qq && apt-get install -y -qq jq
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TILEPATH_TABLE_DIR="$scratch/tables"
jq -c . "$NOTATION_CASES" > "$scratch/cases"

cases=0
failures=0
while IFS= read -r case; do
    mapfile -t args < <(jq -r '.args // [] | .[]' <<< "$case")
    jq -j .stdin <<< "$case" > "$scratch/stdin"
    status=0
    printed=$("$TILEPATH" solve "${args[@]}" < "$scratch/stdin" 2> "$scratch/stderr") || status=$?
    said=$(< "$scratch/stderr")

    # A refusal's wording is free, so it is shown beside its cause for a reader to compare.
    if cause=$(jq -er '.refused // empty' <<< "$case"); then
        wanted="a refusal"
        echo "refused ($cause): $said"
        [[ $status == 2 && -z $printed && $said == error:* ]] && passed=true || passed=false
    else
        wanted=$(jq -r .prints <<< "$case")
        [[ $status == 0 && $printed == "$wanted" ]] && passed=true || passed=false
    fi
    cases=$((cases + 1))
    if ! $passed; then
        failures=$((failures + 1))
        echo "FAILED $(jq .name <<< "$case"): wanted $wanted, got '$printed' with status $status: $said"
    fi
done < "$scratch/cases"

echo "$((cases - failures)) of $cases cases passed"
((cases > 0 && failures == 0))
