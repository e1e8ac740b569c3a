#!/usr/bin/env bash
# Names stay text in every format. The tests of pprof and DevTools have their share.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/fixtures.sh"
needs jq xmllint prove

folded_name=${hostile//;/:}
folded_name=${folded_name//$'\n'/ }

# all_are_the_name FORMAT FILTER
all_are_the_name() {
    hostile_scenario a.yaml
    exits 0 run a.yaml --format "$1"
    same "$(jq -r "[$2] | unique[]" "$out")" "$hostile"
}

test_text() {
    hostile_scenario a.yaml
    exits 0 run a.yaml
    has "$out" "${folded_name/$'\e'/\\x1b}"
    lacks "$out" $'\e'
    ! grep -q '^c ' "$out" || fail 'a name has begun a line'
}

test_folded() {
    hostile_scenario a.yaml
    exits 0 run a.yaml --format folded
    same "$(<"$out")" "$folded_name 3"
}

test_json() {
    all_are_the_name json '.profiles[0] | .title, .isolate, .tags[0].name,
        (.nodes[] | select(.self > 0) | .name, .script, .bailout, .allocations[0].class)'
}

test_cpuprofile() {
    all_are_the_name cpuprofile '.nodes[] | select(.hitCount > 0).callFrame | .functionName, .url'
}

test_trace() {
    all_are_the_name trace '.traceEvents[] | (select(.ph == "M").args.name), (select(.ph == "B").name),
        (select(.cat == "tick").args | .true, .sampled), (select(.cat == "profile").args.title),
        (select(.name == "bailout").args | .function, .reason)'
}

test_v8log() {
    hostile_scenario a.yaml
    exits 0 run a.yaml -o a.log
    ! grep -q '^c ' a.log || fail 'a name has begun a line'
    exits 0 import a.log --format json
    same "$(<"$err")" ''
    same "$(jq -r '.profiles[0].nodes[] | select(.self == 3).name' "$out")" "$hostile"
}

# Its path and its failure both hold the name.
failing_scenario() {
    hostile_scenario a.yaml
    jq --arg stack "$folded_name" '.expect = [{$stack, self: 4}]' a.yaml >"${hostile//\//}.yaml"
    rm a.yaml
}

test_junit() {
    failing_scenario
    exits 1 check . --junit a.xml
    gives 0 xmllint --xpath 'count(//*)' a.xml
    same "$(<"$out")" 4
    gives 0 xmllint --xpath 'string(//failure)' a.xml
    has "$out" '</script>'
    has "$out" '解析 😀'
}

test_tap() {
    failing_scenario
    exits 1 check . --tap
    has "$out" '解析 😀'
    cp "$out" a.tap
    gives 1 prove --exec cat a.tap
    has "$out" 'Tests: 1 Failed: 1'
    lacks "$out" 'Parse errors'
}

run_tests
