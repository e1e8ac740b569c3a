#!/usr/bin/env bash
# Workers, shards, limits and summaries.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# ignores_workers STATUS ARGUMENT...
ignores_workers() {
    exits "$1" hunt "${@:2}" --format json -j 1
    cp "$out" alone
    exits "$1" hunt "${@:2}" --format json -j 3
    same "$(cat "$out")" "$(cat alone)"
}

# shards_add_up ARGUMENT...: leaves the summaries in whole and part-N.
shards_add_up() {
    exits 0 hunt "$@" --format json -o whole
    for shard in 1 2 3; do
        exits 0 hunt "$@" --format json -o "part-$shard" --shard "$shard/3"
    done
    for key in runs steps atomic; do
        same "$(total "$key" part-?)" "$(total "$key" whole)"
    done
}

test_the_result_does_not_depend_on_workers() {
    overlapping a.yaml
    for strategy in random pct exhaustive; do
        ignores_workers 0 a.yaml --strategy "$strategy" --runs 300
        same "$(total runs "$out")" 300
        ignores_workers 1 a.yaml --strategy "$strategy" --profiler naive --shrink-time 200
    done
    ignores_workers 0 --generate --runs 300
    ignores_workers 0 a.yaml --runs 1200 # Beyond the first 512, runs vary earlier ones.
}

test_the_seed_picks_the_schedules() {
    overlapping a.yaml
    exits 0 hunt a.yaml --runs 100 -o one.json
    exits 0 hunt a.yaml --runs 100 -o two.json --seed 2
    (($(total steps one.json) != $(total steps two.json))) || fail 'both seeds take the same steps'
}

test_shards_add_up() {
    scenario a.yaml
    shards_add_up a.yaml --runs 200
    shards_add_up a.yaml --runs 200 --strategy pct
    shards_add_up a.yaml --runs 2
    shards_add_up a.yaml --runs 1700
    shards_add_up --generate --runs 200
    shards_add_up a.yaml --strategy exhaustive
    same "$(total distinct whole)" "$(total runs part-?)"
    same "$(grep -lE '"finished": ?true' part-? | wc -l)" 3
}

test_time_ends_a_hunt() {
    scenario a.yaml
    exits 0 hunt a.yaml --time 0.7
    has "$out" 'no failure (time is up)'
    exits 0 hunt a.yaml --time 0.7 --strategy exhaustive --bound 9
    has "$out" 'not finished'
    exits 0 hunt a.yaml --time 100 --runs 10
    lacks "$out" 'time is up'
}

test_an_interrupt_gives_a_summary() {
    local pid
    scenario a.yaml
    : >"$err" # or the wait below may see the last test's
    set -m # for a process group of its own, as at a terminal
    "$profsim" hunt a.yaml --time 100 -j 2 >"$out" 2>"$err" &
    pid=$!
    until grep -qs . "/proc/$pid/task/$pid/children" || [[ -s $err ]]; do
        sleep 0.01
    done
    kill -INT -- "-$pid"
    wait "$pid"
    same $? 0
    matches "$out" '^random: [0-9]+ runs?, .* no failure \(interrupted\)$'
}

test_the_progress_line_is_for_a_terminal() {
    scenario a.yaml
    exits 0 hunt a.yaml --time 0.7
    lacks "$err" $'\r'
    on_terminal 0 'hunt a.yaml --time 0.7'
    matches "$out" $'\r[0-9]+s: [0-9]+ runs?, [0-9]+ distinct schedules'
}

test_the_summary() {
    scenario a.yaml
    exits 0 hunt a.yaml --runs 1
    has "$out" 'random: 1 run, 1 distinct schedule, no failure'
    has "$out" 'counters that no run reached:'
    has "$out" ' code_moved'
    lacks "$out" ' code_created'
    exits 0 hunt a.yaml --runs 50 --format json
    for key in strategy runs steps failures distinct points unreached interrupted; do
        has "$out" "\"$key\":"
    done
    same "$(total failures "$out")" 0
    same "$(total '(step|call|atomic|block|wait|access|load)' "$out")" "$(total steps "$out")"
    for point in step call atomic wait; do
        (($(total "$point" "$out") > 0)) || fail "no point of kind $point"
    done
}

test_blocks_are_points_or_the_hunt_warns() {
    scenario a.yaml
    exits 0 hunt a.yaml --runs 20 --blocks --format json
    (($(total block "$out") > 0)) || has "$err" 'the hunt saw no basic block'
}

# refuses WORDS ARGUMENT...
refuses() {
    exits 2 hunt "${@:2}"
    has "$err" "$1"
    same "$(cat "$out")" ''
}

test_bad_usage() {
    scenario a.yaml
    refuses 'either a PATH or --generate'
    refuses 'either a PATH or --generate' a.yaml --generate
    refuses 'does not go with' --generate --strategy exhaustive
    refuses "did you mean 'frames'" --generate --set vm.frame=sp
    refuses '--bound goes with' a.yaml --bound 1
    refuses 'at most 100' a.yaml --strategy exhaustive --bound 101
    refuses '--time must be' a.yaml --time 0
    refuses --runs a.yaml --runs 0
    refuses pct a.yaml --strategy ptc
    refuses missing.yaml missing.yaml
    for shard in 0/2 3/2 1/0 1 1/ /2 1/2x 1/99999999999999999999; do
        refuses '--shard takes K/N' a.yaml --shard "$shard"
    done
}

test_a_hunt_with_no_run_does_not_pass_in_silence() {
    scenario a.yaml
    refuses 'time was up before the first run' a.yaml --time 1ns
    refuses 'time was up before the first run' a.yaml --time 1ns --strategy exhaustive
    exits 0 hunt a.yaml --runs 2 --shard 3/3
    has "$err" 'warning: this shard has no runs'
    exits 0 hunt a.yaml --runs 2 --shard 2/3
    lacks "$err" 'no runs'
}

run_tests
