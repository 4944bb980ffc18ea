#!/usr/bin/env bash
# Plans a proof here, and queues its parts and a job that prints the answer. Run it again to take a proof up.
# sbatch reads SBATCH_PARTITION, SBATCH_ACCOUNT, SBATCH_TIMELIMIT and SBATCH_MEM_PER_NODE from the environment.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: [THREADS=N] $0 DIR PARTS [START [GOAL]]" >&2
    exit 2
fi
scripts=$(dirname "$(realpath "$0")") dir=$(realpath -m "$1") parts=$2
shift 2

tilepath prove "$@" --dir "$dir" --plan-only
# An unsolvable puzzle has its answer already, and no plan.
[[ -e $dir/plan.tsv ]] || exit 0

mkdir -p "$dir/logs"
queue() { sbatch --parsable --chdir "$dir" --cpus-per-task "${THREADS:-1}" "$@" | cut -d';' -f1; }
array=$(queue --array "0-$((parts - 1))" "$scripts/part.sbatch")
# It follows failed parts too, and searches what they left.
answer=$(queue --dependency "afterany:$array" "$scripts/answer.sbatch")
echo "Job $array searches the parts. Job $answer then writes $dir/answer.txt."
