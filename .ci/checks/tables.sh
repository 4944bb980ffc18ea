#!/usr/bin/env bash
# Builds large tables with the real command, and holds the answers against published ones.
# PUBLIC_BOARDS names a folder of public boards and histograms.tsv; without it those are skipped.
# SLOW_TABLES=1 adds the tables that take a slow machine minutes. Smaller ones of their kinds are always tested.
set -euo pipefail
# shellcheck source=tests/common/server.sh
source tests/common/server.sh
# shellcheck source=.ci/lib/skip.sh
source .ci/lib/skip.sh

# Huge tables are slope tables on 4x4, and a catalog on other sizes.
huge_sizes=(4x4 ${SLOW_TABLES:+2x7})
exact_sizes=(2x2 3x2 4x2 3x3 5x2 ${SLOW_TABLES:+4x3})

lengths() { "$TILEPATH" batch --optimal "$@" | awk -F'\t' 'NR > 1 { print $2, $3 }'; }
# agree COUNT FILE FILE: both hold the same proven lengths, so many of them.
agree() {
    diff "$2" "$3"
    [[ $(grep -c '^optimal [0-9]' "$2") == "$1" ]] || fail "there are not $1 proven lengths"
}

# A builder that is killed leaves nothing that loads, and no lock that holds up the next.
large=$TILEPATH_TABLE_DIR/4x4-blank0-large
"$TILEPATH" tables build 4x4 &
builder=$!
wait_until test -e "$large.lock"
disown "$builder"
kill -KILL "$builder"
[[ ! -e $large.table ]] || fail "a killed build left a table"
"$TILEPATH" tables build 4x4
"$TILEPATH" tables verify 4x4

"$TILEPATH" scramble --size 4x4 --seed 1 --count 500 >"$scratch/boards"
lengths "$scratch/boards" >"$scratch/by-large"
lengths "$scratch/boards" --table-dir "$scratch/small" >"$scratch/by-small"
agree 500 "$scratch/by-large" "$scratch/by-small"
echo "small and large tables agree on 500 boards"

# Tables that are asked for by name are the small ones, even where the large ones are in memory.
start_server --preload 4x4
wait_until "$TILEPATH" health --server "$server_address"
counts() { head -n 20 "$scratch/boards" | "$TILEPATH" batch --heuristic tables "$@" | cut -f 2-5,7; }
diff <(counts --table-dir "$scratch/small" --threads 1) <(counts --server "$server_address" | tee "$scratch/counts")
expect optimal <"$scratch/counts"
kill "$server_pid"

huge=(--table-dir "$scratch/huge")
for size in "${huge_sizes[@]}"; do
    "$TILEPATH" tables build "$size" --tier huge "${huge[@]}"
    "$TILEPATH" tables verify "$size" "${huge[@]}" | expect "$size-huge.table: ok"
    start_server --preload "$size" "${huge[@]}"
    wait_until "$TILEPATH" health --server "$server_address"
    # On 4x4, a blank on an edge has tables that no other goal uses.
    goals=(standard snail)
    [[ "$size" != 4x4 ]] || goals+=('1 0 2 3/4 5 6 7/8 9 10 11/12 13 14 15')
    for goal in "${goals[@]}"; do
        "$TILEPATH" scramble --size "$size" --goal "$goal" --seed 1 --count 100 >"$scratch/boards"
        "$TILEPATH" solve "$(head -n 1 "$scratch/boards")" "$goal" --json --server "$server_address" | expect 'huge pattern tables'
        lengths "$scratch/boards" --goal "$goal" --server "$server_address" >"$scratch/by-huge"
        lengths "$scratch/boards" --goal "$goal" --table-dir "$scratch/small" >"$scratch/by-small"
        agree 100 "$scratch/by-huge" "$scratch/by-small"
    done
    kill "$server_pid"
    "$TILEPATH" tables remove "$size" "${huge[@]}" | expect "$size-huge.table: removed"
done
echo "huge tables give the same lengths on ${huge_sizes[*]}"

[[ -n ${PUBLIC_BOARDS:-} ]] || skip "published lengths, histograms and 5x5 tables" "PUBLIC_BOARDS is not set"
# as_published NAME COUNT [FLAG...]: the first so many boards of that file.
as_published() {
    head -n $(($2 + 1)) "$PUBLIC_BOARDS/$1.tsv" >"$scratch/public.tsv"
    awk -F'\t' 'NR > 1 { print "optimal", $6 }' "$scratch/public.tsv" >"$scratch/published"
    lengths "$scratch/public.tsv" "${@:3}" >"$scratch/found"
    agree "$2" "$scratch/published" "$scratch/found"
    echo "$1: published lengths"
}
as_published korf100 100
as_published antipodes-15 17
if [[ -n ${SLOW_TABLES:-} ]]; then
    "$TILEPATH" tables build 4x4 --metric multi
    as_published multi-tile-100 100 --metric multi
else
    as_published multi-tile-100 10 --metric multi
fi
for size in "${exact_sizes[@]}"; do
    for pair in single:histograms multi:multi-tile-histograms; do
        "$TILEPATH" tables build "$size" --metric "${pair%:*}"
        published=$(awk -F'\t' -v size="$size" '$1 "x" $2 == size { print $6 }' "$PUBLIC_BOARDS/${pair#*:}.tsv")
        found=$("$TILEPATH" tables verify "$size" --metric "${pair%:*}" | sed -n 's/.*by distance: //p')
        [[ -n $found && $found == "$published" ]] || fail "$size: wrong ${pair#*:}"
    done
done
echo "exact tables: published histograms"

"$TILEPATH" tables build 5x5
as_published korf-felner-easy3 3
cp -r tests/released/proofs/planned "$scratch/proof"
"$TILEPATH" prove --dir "$scratch/proof" --part 0/2
"$TILEPATH" prove --dir "$scratch/proof" --part 1/2 --table-dir "$scratch/small"
cut -f 6 "$scratch"/proof/records/*.tsv | sort -u | expect 'large pattern tables' 'small pattern tables'
"$TILEPATH" prove --dir "$scratch/proof" --status | expect 'best 82' 'proven true'
"$TILEPATH" batch --time-limit 200ms "$PUBLIC_BOARDS/korf-felner50.tsv" | paste - "$PUBLIC_BOARDS/korf-felner50.tsv" |
    awk -F'\t' 'NR > 1 && !($4 <= $NF && $NF <= $3 && ($2 == "optimal") == ($3 == $4)) { exit 1 } END { if (NR != 51) exit 1 }' ||
    fail "korf-felner50: a published length is outside its bounds"
echo "5x5: published lengths, and honest bounds"

[[ -n ${SLOW_TABLES:-} ]] || skip "the huge catalog of 2x7, the exact tables of 4x3 and the large multi-tile tables of 4x4" "SLOW_TABLES is not set"
