#!/usr/bin/env bash
# A profiler that crashes, hangs or varies. The command here is unruly.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"
expect_crashes
crash_line=$(grep -nF '*nowhere = 1' "$(dirname "$0")/unruly.c" | cut -d: -f1)

# habit NAME [LINE]...
habit() {
    printf '%s\n' "isolates: {$1: [{work: 1ms}]}" "${@:2}" >"$1.yaml"
}

test_a_death_fails_only_its_scenario() {
    for name in abort calm crash quit; do
        habit "$name"
    done
    exits 1 check . --update -j2
    has_line "$out" 'FAIL ./crash.yaml (did not finish)'
    has_line "$out" '1 passed, 3 failed'
    has "$err" 'error: crash at 0ns: SIGABRT'
    same "$(echo ./*.golden)" ./calm.unruly.golden
}

test_run_reports_a_crash() {
    habit crash
    exits 1 run crash.yaml --seed 4
    has "$err" 'error: crash at 0ns: '
    has "$err" 'run crash.yaml --seed 4'
    has "$err" "unruly.c:$crash_line"
    grep -q Sanitizer "$err" || has_line "$err" '  bad address: 0x4'
}

test_a_crash_in_the_child_of_a_fork_fails_the_run() {
    echo 'isolates: {child-crash: [{fork: []}]}' >s.yaml
    exits 1 run s.yaml
    has "$err" "s.yaml:1:27: error: crash at 0ns: "
    has "$err" "on 'child-crash (child)'"
    exits 1 hunt s.yaml --shrink-time 1
    has "$err" 'error: crash at 0ns: '
}

test_a_hang_is_timed_out() {
    habit hang
    exits 1 check . --update --timeout 200ms
    has_line "$out" 'FAIL ./hang.yaml (timed out)'
    has "$out" 'took longer than the --timeout of 200ms'
}

test_the_watchdog_finds_a_hang() {
    habit hang
    habit later
    echo 'isolates: {child-hang: [{fork: []}]}' >child.yaml
    exits 1 check . --update -j2 --timeout 0
    has "$err" "on 'child-hang (child)'"
    has "$err" 'error: hang at 0ns: '
    # With a point in each block, the loop spends most of its time in the simulator.
    grep -q __asan_init "$profsim" || has "$err" ', in hang unruly.c:'
    has_line "$out" '1 passed, 2 failed'
}

descendants() {
    local child
    for child in $(<"/proc/$1/task/$1/children"); do
        echo "$child"
        descendants "$child"
    done
}

test_workers_die_with_the_command() {
    local workers pid
    habit hang
    mkdir tmp
    TMPDIR=$PWD/tmp "$profsim" check . --update --junit out.xml >"$out" 2>"$err" &
    until [[ -d hanging ]]; do sleep 0.02; done
    workers=$(descendants $!)
    kill $!
    wait $!
    [[ $workers ]] || fail 'it had no worker'
    for pid in $workers; do
        for _ in {1..250}; do
            grep -qs '^State:.[^ZX]' "/proc/$pid/status" || continue 2
            sleep 0.02
        done
        fail "worker $pid is still there"
    done
    same "$(find . -type f)" ./hang.yaml
}

test_what_a_profiler_prints_goes_to_standard_error() {
    habit chatter
    exits 0 check . --update
    has_line "$err" 'chatter from the profiler'
    lacks "$out" 'from the profiler'
}

test_the_first_differing_event_is_named() {
    habit dawdle
    exits 1 check . --update
    has "$out" 'error: two runs differ, first at event '
    has "$out" '  first run:  1us '
    has "$out" '  second run: 2us '
    same "$(echo ./*.golden)" './*.golden'
}

test_a_long_run_is_compared_to_its_end_through_a_small_file() {
    printf '%s\n' 'functions: {f: [{work: 1ms}]}' 'isolates:' \
        '  app: [{repeat: 100000, do: [call: f, free: f]}]' \
        '  dawdle: {after: 101s, body: []}' >long.yaml
    ulimit -f 7000
    exits 1 check long.yaml --update
    has "$out" 'error: two runs differ, first in the 1000 events up to event '
    sed -i /dawdle/d long.yaml
    exits 0 check long.yaml --update --allow never-sampled
}

test_a_differing_result_is_shown() {
    habit miscount
    exits 1 check . --update
    has_line "$out" '-  quirks 1'
    has_line "$out" '+  quirks 2'
}

test_runs_share_a_process_only_by_claim() {
    habit remember
    exits 0 check . --update
    UNRULY_CLAIMS_NO_STATE=1 exits 1 check .
    has_line "$out" 'FAIL ./remember.yaml (runs differ)'
}

test_exactly_the_expected_checks_must_fire() {
    habit fail
    exits 1 check . --update
    has "$out" 'error: profiler-error at 0ns: '
    exits 1 run fail.yaml --format json
    has "$out" '"check": "profiler-error"'
    habit fail 'expect: [{check: profiler-error}, {check: spin}]'
    exits 1 check . --update
    habit fail 'expect: [{check: profiler-error}]'
    exits 0 check . --update
    has_line fail.unruly.golden '  profiler-error 1'
}

test_the_built_in_profilers_are_there_too() {
    scenario a.yaml 'profiler: {name: naive}'
    exits 0 run a.yaml --format json
    has "$out" '"profiler": "naive"'
    exits 0 run a.yaml --format json --profiler core
    has "$out" '"profiler": "core"'
}

run_tests
