#!/usr/bin/env bash
# What follows a failure: the story, the token and the saved scenario.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

hunt_naive() {
    overlapping a.yaml
    exits 1 hunt a.yaml --shrink-time 200 --profiler naive --runs 500 --save saved.yaml "$@"
}

# As any scenario, it needs its golden, and a run that fails is never recorded.
passes_with_core() {
    exits 0 check "$1" --profiler core --update
    exits 0 check "$1" --profiler core
}

test_the_printed_command_fails_in_the_same_way() {
    local first
    hunt_naive
    first=$(grep -m 1 'error: ' "$err")
    for _ in 1 2 3; do
        follow 1 'to repeat'
        has_line "$err" "$first"
    done
    exits 0 run a.yaml --profiler naive
    exits 0 hunt a.yaml --runs 500
}

test_the_story_shows_a_wrong_sample_land() {
    printf '%s\n' 'functions: {main: [{signal: prologue}, {call: leaf}, {work: 50ms}], leaf: []}' \
        'isolates: {app: [{work: 1ms}, {call: main}]}' >a.yaml
    exits 1 hunt a.yaml --profiler naive
    matches "$err" ' app .* SIGPROF lands at a VM step \(prologue\): tick 2$'
    matches "$err" ' app .* violation: wrong-sample: tick 2 '
    lacks "$err" sim_
}

# The tick is wrong because g has taken f's address by the time that names are looked up.
test_the_story_says_what_a_thread_is_doing() {
    printf '%s\n' 'functions: {f: &body [{work: 1ms}, {native: wait, do: [{idle: 1ms}]}], g: *body}' \
        'isolates: {app: [{call: f}, {free: f}, {call: g}]}' >a.yaml
    exits 1 hunt a.yaml --profiler naive
    has "$err" 'SIGPROF lands while the thread is working: tick 1'
    lacks "$err" sim_
    exits 1 hunt a.yaml --profiler naive --set sampler.latency=500us
    has "$err" 'SIGPROF lands while the thread is idle: tick 1'
    lacks "$err" sim_
}

test_the_story_tells_a_fatal_event_once() {
    echo 'isolates: {app: [{start: p}, {stop: p}, {signal: now}]}' >a.yaml
    exits 1 hunt a.yaml --profiler naive
    same "$(grep -c ' app .* default-action: ' "$err")" 1
}

test_a_token_that_does_not_fit_says_where() {
    local token
    hunt_naive
    token=$(printed_token)
    scenario other.yaml
    exits 2 run other.yaml --profiler naive --replay "$token"
    matches "$err" 'does not fit .* diverged at step [1-9]'
    exits 2 run a.yaml --replay "$token"
    matches "$err" 'does not fit .* diverged at step [1-9]'
    exits 2 run a.yaml --profiler naive --replay "v2${token#v1}"
    has "$err" 'a version that this profsim does not read'
    exits 2 run a.yaml --profiler naive --replay "${token%?}"
    has "$err" 'damaged or cut short'
}

test_the_saved_file_is_a_regression_test() {
    hunt_naive --seed 5
    for line in '  strategy: random' '  seed: 5' '  runs: 2000'; do
        has_line saved.yaml "$line"
    done
    (($(grep -c 'start:' saved.yaml) < 3)) || fail 'nothing was taken out of the scenario'
    follow 1 'to check'
    has "$out" ' --replay v1-'
    lacks "$out" 'of its hunt'
    exits 1 check saved.yaml --update
    passes_with_core saved.yaml
}

test_a_saved_token_that_does_not_fit_is_hunted_afresh() {
    hunt_naive
    sed -i 's/^isolates:/isolates:\n  early: [{work: 1us}]/' saved.yaml
    exits 1 check saved.yaml
    has "$out" 'of its hunt ends in'
    follow 1 'to repeat'
}

test_a_damaged_saved_token_is_located() {
    hunt_naive
    sed -i 's/token: v1-/&z/' saved.yaml
    exits 2 check saved.yaml
    cat "$err" >>"$out"
    matches "$out" '^saved.yaml:[0-9]+:[0-9]+: error: cannot read the token'
}

test_no_time_to_shrink_still_gives_a_reproducer() {
    hunt_naive --shrink-time 0
    same "$(grep -c 'start:' saved.yaml)" 3
    follow 1 'to repeat'
    exits 1 check saved.yaml
    has "$out" ' --replay v1-'
    lacks "$out" 'of its hunt'
}

test_a_generated_failure_is_saved() {
    exits 1 hunt --generate --profiler naive --runs 500
    follow 1 'to repeat'
    passes_with_core hunt-*.yaml
}

test_settings_reach_generated_scenarios_and_the_saved_one() {
    exits 1 hunt --generate --profiler naive --runs 500 --set vm.interpreter=machine-stack
    has hunt-*.yaml 'interpreter: machine-stack'
    follow 1 'to repeat'
}

test_json_describes_the_failure() {
    hunt_naive --format json
    same "$(total failures "$out")" 1
    same "$(total run "$out")" "$(total runs "$out")"
    for key in failure check command; do
        has "$out" "\"$key\":"
    done
    matches "$out" "\"token\": ?\"$(printed_token)\""
    matches "$out" '"saved": ?"saved.yaml"'
}

test_a_failure_never_replaces_its_scenario() {
    overlapping a.yaml
    cp a.yaml before
    exits 2 hunt a.yaml --profiler naive --save a.yaml
    gives 0 cmp a.yaml before
    exits 2 hunt a.yaml --profiler naive --save /dev/full
    follow 1 'to repeat'
}

run_tests
