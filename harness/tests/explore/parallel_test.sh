#!/usr/bin/env bash
# Shards under GNU parallel, as docs/hunting.md has them.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

needs parallel

in_parallel() {
    gives "$1" env PARALLEL_HOME="$PWD" parallel --quote --halt now,fail=1 \
        "$profsim" hunt a.yaml --runs 400 "${@:2}" -j 1 --shard '{}/4' -o 'shard-{}.json' ::: 1 2 3 4
}

test_shards_add_up() {
    overlapping a.yaml
    exits 0 hunt a.yaml --runs 400 -o whole.json
    in_parallel 0
    same "$(total runs shard-?.json)" 400
    same "$(total steps shard-?.json)" "$(total steps whole.json)"
}

test_a_failure_in_a_shard_is_the_failure_of_all() {
    overlapping a.yaml
    in_parallel 1 --profiler naive
    follow 1 'to repeat'
}

run_tests
