#!/usr/bin/env bash
# Builds large tables with the real command, and holds the answers against published ones.
# PUBLIC_BOARDS names a folder with korf100.tsv, antipodes-15.tsv and histograms.tsv; without it those are skipped.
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
for name in korf100 antipodes-15; do
    diff <(lengths "$PUBLIC_BOARDS/$name.tsv") <(awk -F'\t' 'NR > 1 { print "optimal", $6 }' "$PUBLIC_BOARDS/$name.tsv")
    echo "$name: published lengths"
done
for size in 2x2 3x2 4x2 3x3 5x2 4x3; do
    "$TILEPATH" tables build $size
    published=$(awk -F'\t' -v size=$size '$1 "x" $2 == size { print $6 }' "$PUBLIC_BOARDS/histograms.tsv")
    [[ $("$TILEPATH" tables verify $size | sed -n 's/.*by distance: //p') == "$published" ]] || fail "$size: wrong histogram"
done
echo "exact tables: published histograms"
