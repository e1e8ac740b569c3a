#!/usr/bin/env bash
# sweep and hunt on folders and several files.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# at_top KEY: a number at the top level of the last JSON output.
at_top() {
    sed -n "s/^  \"$1\": \([0-9]*\).*/\1/p" "$out"
}

test_a_sweep_adds_up_its_scenarios() {
    two_calls in/a.yaml
    two_calls in/deeper/b.yml
    exits 0 sweep in/a.yaml --format json
    local steps
    steps=$(at_top steps)
    exits 0 sweep in --format json
    same "$(at_top steps) $(at_top passed)" "$((2 * steps)) 2"
    has "$out" '"path": "in/deeper/b.yml"'
    exits 0 sweep in
    has_line "$out" "ok   in/a.yaml: $steps of $steps exact"
    matches "$out" '^prologue +16 +0 +0 +0 +0 +0 +100.0%$'
    exits 0 sweep in --filter deeper
    has_line "$out" '1 passed, 0 failed'
}

test_a_bad_scenario_does_not_stop_the_rest() {
    local command
    echo 'isolates: 3' >a.yaml
    two_calls b.yaml
    mkdir empty
    for command in sweep 'hunt --runs 5'; do
        read -ra command <<<"$command"
        exits 2 "${command[@]}" a.yaml b.yaml
        has_line "$out" 'FAIL a.yaml (bad scenario)'
        has_line "$out" '1 passed, 1 failed'
        exits 2 "${command[@]}" empty
        has "$err" 'found no scenario'
        exits 2 "${command[@]}" . -o b.yaml --format text
        has b.yaml isolates
    done
}

test_an_expected_check_fails_only_a_file_that_is_named_alone() {
    two_calls in/a.yaml 'profiler: {name: naive}' 'expect: [{check: wrong-sample}]'
    exits 1 sweep in/a.yaml
    exits 0 sweep in
    has "$out" 'wrong-sample as expected'
    two_calls in/b.yaml 'profiler: {name: naive}' 'expect: [{check: wrong-sample, count: 0}]'
    two_calls in/c.yaml 'profiler: {name: naive}' 'expect: [{check: deadlock}]'
    exits 1 sweep in
    has_line "$out" '1 passed, 2 failed'
    same "$(grep -c 'true stack' "$err")" 1
    follow 1 'to repeat'
}

test_a_long_scenario_is_thinned_and_not_refused() {
    mkdir in
    echo '{functions: {f: []}, isolates: {app: [{repeat: 3000, do: [{call: f}]}]}}' >in/long.yaml
    exits 2 sweep in/long.yaml --max-ticks 1000
    exits 0 sweep in --max-ticks 1000 --format json
    # 20000 (1 + ln(S / 20000)), within 2%.
    same "$(awk -v s="$(at_top steps)" -v n="$(at_top swept)" 'BEGIN {
        r = n / (20000 * (1 + log(s / 20000))); print (s > 50000 && r > 0.98 && r < 1.02) }')" 1
    same "$(grep -m 1 '"exact"' "$out" | tr -dc 0-9)" "$(at_top swept)"
    exits 0 sweep in
    has "$out" 'thinned to'
}

test_min_exact_is_about_all_that_was_swept() {
    local bad
    two_calls a.yaml
    two_calls b.yaml 'profiler: {name: naive}'
    exits 0 sweep a.yaml --min-exact 100
    # 3 wrong of 41, and then of 82.
    exits 0 sweep b.yaml --allow wrong-sample --min-exact 92.68
    exits 1 sweep b.yaml --allow wrong-sample --min-exact 92.69
    exits 0 sweep . --allow wrong-sample --min-exact 96.3%
    exits 1 sweep . --allow wrong-sample --min-exact 96.4
    has "$err" '79 of 82 samples are exact, which is below --min-exact 96.40%'
    echo 'isolates: {app: [{stop: never}, {repeat: 0, do: [{start: never}]}]}' >none.yaml
    exits 1 sweep none.yaml --min-exact 0
    has "$err" 'no sample was judged'
    for bad in 100.01 -1 nan 1e2 '' 99.999 5%%; do
        exits 2 sweep a.yaml --min-exact "$bad"
    done
}

test_a_hunt_gives_a_long_scenario_fewer_runs() {
    mkdir in
    echo '{functions: {f: []}, isolates: {app: [{repeat: 1000, do: [{call: f}]}]}}' >in/long.yaml
    exits 0 hunt in
    matches "$out" '^ok   in/long.yaml: [0-9]{2} runs$'
    two_calls in/short.yaml
    exits 0 hunt in --runs 7 --format json
    same "$(at_top runs) $(at_top failures)" '14 0'
    exits 0 hunt in --time 1ns
    has_line "$out" 'ok   in/long.yaml: 1 run'
}

test_a_hunt_saves_only_the_first_failure_of_a_kind() {
    mkdir in
    overlapping in/a.yaml
    overlapping in/b.yaml
    exits 1 hunt in --profiler naive -j 1
    has "$out" 'FAIL in/b.yaml (default-action)'
    same "$(find . -name 'hunt-*' | wc -l) $(grep -c 'to repeat' "$out")" '1 2'
    cp "$out" one
    follow 1 'to repeat'
    exits 1 hunt in --profiler naive -j 5
    same "$(cat "$out")" "$(cat one)"
    exits 1 hunt in --profiler naive --format json
    same "$(at_top failures)" 2
}

test_a_hunt_ends_at_a_known_bug_but_not_at_another() {
    mkdir in
    overlapping in/a.yaml
    echo 'expect: [{check: default-action}]' >>in/a.yaml
    exits 0 hunt in --profiler naive
    has "$out" 'ended by default-action as expected'
    sed -i 's/default-action/deadlock/' in/a.yaml
    exits 1 hunt in --profiler naive
}

run_tests
