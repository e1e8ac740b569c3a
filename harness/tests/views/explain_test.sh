#!/usr/bin/env bash
# run --explain. The lessons show the wrong samples.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

test_a_late_tick_has_both_times_and_its_merged_signals() {
    scenario a.yaml 'sampler: {latency: 1.5ms}'
    exits 0 run a.yaml --explain 2
    has_line "$out" "Tick 2 of 2 was raised at 3ms and delivered to thread 'app' at 4.5ms, 1.5ms later."
    has_line "$out" 'It stands for 2 signals, which merged into one.'
    has_line "$out" 'Its action is at a.yaml:3:12.'
    has_line "$out" 'A script line is a line of the simulated script, not of the YAML file.'
    has "$out" "return address into 'main'"
    has_line "$out" '  sampled: main > parse, script line 2'
}

test_a_signal_to_the_process_has_its_own_raising() {
    scenario a.yaml 'sampler: {latency: 100us}'
    exits 0 run a.yaml --explain 3 --profiler naive
    has "$out" "raised at 3ms and delivered to thread 'app' at 3.1ms"
}

test_a_tick_that_does_not_exist() {
    scenario a.yaml
    exits 0 run a.yaml --explain 5
    exits 2 run a.yaml --explain 6 -o story.txt
    has "$err" 'there is no tick 6: the run has 5 ticks'
    [[ ! -e story.txt ]] || fail 'a file was written'
    exits 2 run a.yaml --explain 0
}

test_partial_and_declined() {
    scenario a.yaml 'profiler: {max_depth: 1}'
    exits 0 run a.yaml --explain 3
    has_line "$out" '  sampled: (truncated) > parse, script line 2'
    has "$out" 'The sample is partial'
    echo '{profiler: {ring: 1}, isolates: {app: [{drain: pause}, {work: 2ms}]}}' >a.yaml
    exits 0 run a.yaml --explain 2
    has "$out" "declined: the profiler gave no stack, and counted it under 'lost_ring_full'"
}

test_a_collection_and_a_stray_signal() {
    printf '%s\n' 'vm: {helper: true}' 'functions: {f: [{gc: 1ms}, {signal: helper}, {work: 1us}]}' \
        'isolates: {app: [{call: f}]}' >a.yaml
    exits 0 run a.yaml --explain 1
    has "$out" "exact: the thread's state was indeed '(garbage collector)'"
    exits 0 run a.yaml --explain 2
    has "$out" 'That thread runs no script'
}

test_a_deep_stack_is_cut_and_its_names_are_escaped() {
    printf '%s\n' 'functions: {"\e[2J": [{work: 1ms}]}' 'isolates: {app: [{call: "\e[2J", depth: 100}]}' >a.yaml
    exits 0 run a.yaml --explain 1
    lacks "$out" $'\e'
    has "$out" '  true:    (36 more) > '
    has "$out" 'The sample is exact: it has the true frames, in order.'
}

run_tests
