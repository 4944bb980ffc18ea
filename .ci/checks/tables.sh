#!/usr/bin/env bash
# Builds large tables with the real command, and holds the answers against published ones.
# PUBLIC_BOARDS names a folder of public boards and histograms.tsv; without it those are skipped.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TILEPATH_TABLE_DIR=$scratch/large

fail() { echo "$1" >&2; exit 1; }
lengths() { "$TILEPATH" batch --optimal "$@" | awk -F'\t' 'NR > 1 { print $2, $3 }'; }

# A builder that is killed leaves nothing that loads, and no lock that holds up the next.
timeout -s KILL 3 "$TILEPATH" tables build 4x4 --threads 1 || true
[[ ! -e $TILEPATH_TABLE_DIR/4x4-blank0-large.table ]] || fail "a killed build left a table"
"$TILEPATH" tables build 4x4
"$TILEPATH" tables verify 4x4

"$TILEPATH" scramble --size 4x4 --seed 1 --count 500 >"$scratch/boards"
diff <(lengths "$scratch/boards") <(lengths "$scratch/boards" --table-dir "$scratch/small")
[[ $(lengths "$scratch/boards" | grep -c ^optimal) == 500 ]] || fail "not every board was proven"
echo "small and large tables agree on 500 boards"

[[ -n ${PUBLIC_BOARDS:-} ]] || exit 0
published() { awk -F'\t' 'NR > 1 { print "optimal", $6 }' "$PUBLIC_BOARDS/$1.tsv"; }
for name in korf100 antipodes-15; do
    diff <(lengths "$PUBLIC_BOARDS/$name.tsv") <(published $name)
    echo "$name: published lengths"
done
for size in 2x2 3x2 4x2 3x3 5x2 4x3; do
    "$TILEPATH" tables build $size
    published=$(awk -F'\t' -v size=$size '$1 "x" $2 == size { print $6 }' "$PUBLIC_BOARDS/histograms.tsv")
    [[ $("$TILEPATH" tables verify $size | sed -n 's/.*by distance: //p') == "$published" ]] || fail "$size: wrong histogram"
done
echo "exact tables: published histograms"

"$TILEPATH" tables build 5x5
diff <(lengths "$PUBLIC_BOARDS/korf-felner-easy3.tsv") <(published korf-felner-easy3)
"$TILEPATH" batch --time-limit 200ms "$PUBLIC_BOARDS/korf-felner50.tsv" | paste - "$PUBLIC_BOARDS/korf-felner50.tsv" |
    awk -F'\t' 'NR > 1 && !($4 <= $NF && $NF <= $3 && ($2 == "optimal") == ($3 == $4)) { exit 1 } END { if (NR != 51) exit 1 }' ||
    fail "korf-felner50: a published length is outside its bounds"
echo "5x5: published lengths, and honest bounds"
