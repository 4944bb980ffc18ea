#!/usr/bin/env bash
# Runs each case of the JSON Lines files $NOTATION_CASES and $INPUT_CASES. A case has a `name`, `stdin`, perhaps
# `args`, and what must come of them:
#   prints       all of standard output, from `solve` and the `args`
#   move_counts  the lengths printed, where the `args` begin with the command
#   warns        words that must also be on standard error
#   refused      why it must be refused; with `may_refuse`, a refusal is right too
set -euo pipefail
# shellcheck source=.ci/lib/skip.sh
source .ci/lib/skip.sh

files=(${NOTATION_CASES:+"$NOTATION_CASES"} ${INPUT_CASES:+"$INPUT_CASES"})
((${#files[@]} > 0)) || skip "every case" "neither NOTATION_CASES nor INPUT_CASES is set"
if ! command -v jq > /dev/null; then
    apt-get update -qq && apt-get install -y -qq jq
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TILEPATH_TABLE_DIR="$scratch/tables"
jq -c . "${files[@]}" > "$scratch/cases"

# The lengths in the output of this command, one a line.
lengths() {
    case $1 in
        batch | grade) tail -n +2 | cut -f 3 ;;
        verify) sed -n '1{/^solved$/!q;}; s/^move_count //p' ;;
        *) cat ;;
    esac
}

cases=0
failures=0
while IFS= read -r case; do
    field() { jq -r "$1" <<< "$case"; }
    mapfile -d '' -t args < <(jq -j '(if .move_counts then [] else ["solve"] end) + (.args // []) | .[] + "\u0000"' <<< "$case")
    jq -j .stdin <<< "$case" > "$scratch/stdin"
    status=0
    "$TILEPATH" "${args[@]}" < "$scratch/stdin" > "$scratch/stdout" 2> "$scratch/stderr" || status=$?
    printed=$(lengths "${args[0]}" < "$scratch/stdout")
    said=$(< "$scratch/stderr")
    wanted=$(field '.prints // .move_counts[]?')

    cases=$((cases + 1))
    if [[ $status == 2 && ! -s $scratch/stdout && $said == error:* && -n $(field '.refused // .may_refuse // empty') ]]; then
        # A refusal's wording is free, so it is shown beside its cause for a reader to compare.
        echo "refused ($(field '.refused // .name')): $said"
    elif [[ $status != 0 || -z $wanted || $printed != "$wanted" || $said != *"$(field '.warns // empty')"* ]]; then
        failures=$((failures + 1))
        echo "FAILED $(field .name): wanted '${wanted:-a refusal}', got '$printed' with status $status: $said"
    fi
done < "$scratch/cases"

echo "$((cases - failures)) of $cases cases passed"
((cases > 0 && failures == 0))
