#!/usr/bin/env bash
# --allow, an adapter's allowances, and hunt --keep-going. Takes the profsim of planted.c.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# The naive profiler gives f's two ticks to g, which takes its address.
misnamed() {
    printf '%s\n' 'functions: {f: [{work: 2ms}], g: [{work: 3ms}]}' \
        'isolates: {app: [{call: f}, {free: f}, {call: g}]}' 'profiler: {name: naive}' >s.yaml
}

three_bugs() {
    echo 'isolates: {one-preemption: [], leak: [], unchecked-malloc: []}' >bug.yaml
}

test_an_allowed_check_is_counted_and_fails_nothing() {
    misnamed
    exits 1 run s.yaml --allow deadlock
    has "$err" 'to repeat: '"$profsim"' run s.yaml --allow deadlock'
    exits 0 run s.yaml --allow deadlock --allow wrong-sample --format json
    has_line "$err" 's.yaml: note: wrong-sample is allowed (2 times): --allow names it'
    has "$out" '"allowed": "--allow names it"'
    exits 0 run s.yaml --allow wrong-sample --seeds 3
    has "$err" 'wrong-sample is allowed (3 seeds)'
    exits 0 sweep s.yaml --allow wrong-sample
    has "$err" 'wrong-sample is allowed'
    exits 0 check s.yaml --allow wrong-sample --update
    has "$out" 'wrong-sample allowed (2 times)'
    has_line s.golden '  wrong-sample 2'
    exits 1 check s.yaml
}

test_an_unknown_check_gets_a_suggestion() {
    local command
    misnamed
    for command in run check sweep hunt; do
        exits 2 "$command" s.yaml --allow wrong_sample
        has "$err" "no check named 'wrong_sample'; did you mean 'wrong-sample'?"
    done
}

test_an_adapter_allows_a_check_with_a_reason() {
    plant one-preemption
    PLANTED_ALLOWS=profiler-error PLANTED_REASON='it counts loosely' exits 0 hunt bug.yaml --runs 300
    matches "$err" 'profiler-error is allowed \([0-9]+ runs\): it counts loosely'
    PLANTED_ALLOWS=profiler-error PLANTED_REASON='it counts loosely' exits 0 hunt . --runs 300
    has_line "$out" 'profiler-error is allowed: it counts loosely'
    PLANTED_ALLOWS=profiler-error exits 2 run bug.yaml
    has "$err" "'profiler-error' needs a reason"
    PLANTED_ALLOWS=profiler-eror PLANTED_REASON=why exits 2 run bug.yaml
    has "$err" "did you mean 'profiler-error'?"
}

test_a_hunt_goes_on_past_an_allowed_check_that_ends_a_run() {
    overlapping a.yaml
    exits 0 hunt a.yaml --profiler naive --allow default-action --allow wrong-sample --runs 60 --no-faults
    has "$out" 'random: 60 runs'
    matches "$err" 'an allowed check ended [0-9]+ of the runs'
    exits 1 hunt a.yaml --profiler naive
    exits 0 run a.yaml --profiler naive --replay "$(printed_token)" --allow default-action
    has "$err" 'an allowed check ended the run'
}

test_a_saved_failure_allows_what_the_hunt_did() {
    misnamed
    exits 1 hunt s.yaml --allow wrong-sample --save saved.yaml --no-faults
    has "$err" 'ends in default-action'
    matches "$err" 'to repeat: .* --allow wrong-sample --replay'
    has saved.yaml '- check: wrong-sample'
    follow 1 'to check'
    has "$out" default-action
    lacks "$out" 'error: wrong-sample'
}

test_keep_going_reports_each_kind_once_for_any_number_of_workers() {
    three_bugs
    mkdir kept
    exits 1 hunt bug.yaml --keep-going --runs 400 -j 1 --save kept/first.yaml
    matches "$out" '^random: 400 runs, .* 3 failures$'
    same "$(sed -n 's/: in .* of the runs, first in run.*//p' "$out" | sort | xargs)" \
        'crash memory-left profiler-error'
    same "$(grep -c '^Run [0-9]* ends in' "$err") $(find kept -type f | wc -l)" '3 3'
    cp "$out" one
    exits 1 hunt bug.yaml --keep-going --runs 400 -j 4 --shrink-time 0
    same "$(cat "$out")" "$(cat one)"
    exits 1 hunt bug.yaml --keep-going --runs 400 --shrink-time 0 --format json
    has_line "$out" '  "failures": 3,'
    has "$out" '"findings"'
}

test_keep_going_finishes_an_exhaustive_hunt() {
    echo 'isolates: {leak: []}' >bug.yaml
    exits 1 hunt bug.yaml --keep-going --strategy exhaustive
    has "$out" 'memory-left: in'
    matches "$out" '^finished: every schedule'
}

run_tests
