#!/usr/bin/env bash
# Usage: hunts.sh PROFSIM RUNS
# Hunts the core for at least RUNS schedules, and stops at the first failure with its status.
# Half of the runs go to life-cycle scenarios and half to generated ones. A tenth of each half
# also switches at basic blocks if BLOCKS is set, which needs a build with block_points.
set -euo pipefail

if (($# != 2)) || [[ ! $2 =~ ^[1-9][0-9]{0,11}$ ]]; then
    echo 'usage: hunts.sh PROFSIM RUNS, where RUNS is a positive whole number' >&2
    exit 2
fi
profsim=$1 runs=$2
folder=$(dirname "${BASH_SOURCE[0]}")/../../../scenarios/lifecycle
folder=$(realpath --relative-to=. "$folder")
scenarios=(overlapping handover-on-a-tick threads-come-and-go several-threads
    late-beside-another-isolate)

# Usage: hunt SHARE ARGUMENT..., for one SHAREth of the runs.
hunt() {
    local command=("$profsim" hunt "${@:2}" --runs $(((runs + $1 - 1) / $1)))
    echo "${command[*]}"
    "${command[@]}"
}

# Usage: hunt_each_way SHARE SUBJECT. The seeds differ, or --generate would repeat its scenarios.
hunt_each_way() {
    hunt $(($1 * 2)) "$2" --seed 1
    hunt $(($1 * 5 / 2)) "$2" --seed 2 --strategy pct
    hunt $(($1 * 10)) "$2" --seed 3 ${BLOCKS:+--blocks}
}

for name in "${scenarios[@]}"; do
    hunt_each_way $((2 * ${#scenarios[@]})) "$folder/$name.yaml"
done
hunt_each_way 2 --generate
echo "No failure in $runs schedules."
