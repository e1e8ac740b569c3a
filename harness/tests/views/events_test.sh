#!/usr/bin/env bash
# run --events.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

test_events_come_in_order_with_their_lines() {
    scenario a.yaml 'sampler: {latency: 250us}'
    exits 0 run a.yaml --events
    has_line "$out" '     1.000000     2  app           signal-raised      SIGPROF'
    has_line "$out" '     3.250000     3  app           handler-entered    SIGPROF'
    same "$(grep -c 'tick . is exact' "$out")" 4
    tail -n +2 "$out" | LC_ALL=C sort -scn || fail 'time runs backwards'
}

# Its events fill any pipe, and take minutes to list.
endless() {
    echo '{functions: {f: [{work: 1us}]}, isolates: {app: [{repeat: 50000000, do: [{call: f}]}]}}' >a.yaml
}

# A hang is ten seconds.
test_a_reader_that_waits_is_no_hang() {
    endless
    "$profsim" run a.yaml --events 2>"$err" | (sleep 12 && head -n 5000) >"$out"
    same "$(wc -l <"$out") $(<"$err")" '5000 profsim: error: cannot write to standard output: Broken pipe'
}

test_a_failed_write_ends_the_run_with_its_cause() {
    endless
    timeout 20 "$profsim" run a.yaml --events 2>"$err" | head -n 1 >"$out"
    same "${PIPESTATUS[0]} $(<"$err")" '2 profsim: error: cannot write to standard output: Broken pipe'
    gives 2 timeout 20 "$profsim" run a.yaml --events -o /dev/full
    has "$err" "cannot write '/dev/full': No space left on device"
}

test_names_are_escaped_and_columns_stay_aligned() {
    printf '%s\n' 'functions: {"a\nb\e[2J": [{work: 1ms}]}' 'isolates: {"né\t": [{call: "a\nb\e[2J"}]}' >a.yaml
    exits 0 run a.yaml --events
    lacks "$out" $'\e'
    lacks "$out" $'\t'
    has "$out" 'code-created       a\nb'
    same "$(sed 's/é/e/g' "$out" | awk '{ print match($0, /thread-started/) }' | sort -u | grep -cvx 0)" 1
}

test_a_replay_lists_the_failing_schedule() {
    printf '%s\n' 'isolates: {a: [{start: p}, {work: 2ms}, {stop: p}, {work: 1ms}]}' >a.yaml
    exits 0 run a.yaml --profiler naive --events
    lacks "$out" default-action
    exits 1 hunt a.yaml --profiler naive
    exits 1 run a.yaml --profiler naive --events --replay "$(printed_token)"
    has "$out" default-action
}

test_events_go_to_a_file_and_a_failed_write_is_told() {
    scenario a.yaml
    exits 0 run a.yaml --events -o events.txt
    exits 0 run a.yaml --events
    cmp "$out" events.txt || fail 'the file differs'
    exits 2 run a.yaml --events -o /dev/full
}

test_options_that_conflict_are_refused() {
    scenario a.yaml
    exits 2 run a.yaml --events --explain 1
    has "$err" 'only one of'
    exits 2 run a.yaml --events --format json
    has "$err" 'only text'
    exits 2 run a.yaml --events --profile app
    exits 2 run a.yaml --seeds 2 --format folded
    exits 2 run a.yaml --seeds 2 --replay x
    has "$err" 'cannot go with --seeds'
}

test_a_setting_without_its_section_is_pointed_there() {
    scenario a.yaml
    exits 2 run a.yaml --events --set jitter=1ms
    has "$err" "did you mean 'sampler.jitter'?"
    exits 2 run a.yaml --set ring=4
    has "$err" "did you mean 'profiler.ring'?"
}

run_tests
