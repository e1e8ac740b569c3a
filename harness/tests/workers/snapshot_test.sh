#!/usr/bin/env bash
# No run of a hunt sees what another left. The command here is hoarder.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"
expect_crashes

# hunts STATUS PLACE [OPTION]...
hunts() {
    echo 'isolates: {app: []}' >a.yaml
    gives "$1" env "PLACE=$2" "$profsim" hunt a.yaml --runs "${runs:-64}" --no-faults --format json "${@:3}"
}

# Under a sanitizer, each run has a fork anyway.
forks() {
    local count tool
    read -r _ count tool < <(grep '^forks' "$err")
    [[ $tool ]] || test "$count" "$@" || fail "$count forks, which is not $*"
}

# The test can see a leak there.
leaks_by_false_claim() {
    CLAIM=1 hunts 1 "$1" --shrink-time 1ns
}

test_runs_are_undone_in_place() {
    for place in global local data bss block mapping file_mapping stack thread_local library rand \
        environment umask descriptor new_mapping break opened_library; do
        hunts 0 $place
        forks -lt 20
        leaks_by_false_claim $place
    done
}

test_what_cannot_be_undone_takes_a_fork_for_each_run() {
    for place in closed_descriptor replaced_descriptor folder unmapped protected discarded read_only; do
        hunts 0 $place
        forks -gt 64
        leaks_by_false_claim $place
    done
}

test_an_allowed_deadlock_leaves_no_lock_held() {
    hunts 0 deadlock --allow deadlock
    forks -lt 20
    has "$out" '"deadlock": 64'
}

# results STATUS PLACE [OPTION]...
results() {
    rm -f saved.yaml
    touch saved.yaml
    runs=200 hunts "$@" --save saved.yaml --shrink-time 100
    cat "$out" saved.yaml >result
}

test_results_are_those_of_forks_with_any_number_of_workers() {
    for options in '1 race' '0 race --allow profiler-error' '1 race --strategy pct' \
        '0 race --allow profiler-error --strategy exhaustive'; do
        read -ra words <<<"$options"
        HUGE=1 results "${words[@]}" -j1
        mv result forked
        [[ ${words[0]} == 1 ]] || forks -gt 20
        for workers in 1 3; do
            results "${words[@]}" -j$workers
            same "$(<result)" "$(<forked)"
        done
    done
}

test_generated_scenarios_leave_nothing_either() {
    PLACE=bss exits 0 hunt --generate --runs 320 --no-faults --allow never-sampled \
        --allow default-action --allow ignored-signal
    forks -lt 100
}

test_a_crash_after_other_runs_is_found_and_shrunk() {
    runs=200 hunts 1 crash
    has "$out" '"check": "crash"'
    has "$err" 'It takes 1 deviation'
}

run_tests
