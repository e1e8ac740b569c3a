#!/usr/bin/env bash
# Takes a build of unwinder.c, the top of the source, and the name of the library that it calls.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
root=$(realpath "$2")
library=$3
if [[ $library == libgcc ]]; then
    ways=(libgcc backtrace) options=(--profiler field)
else
    ways=(unw_backtrace unw_init_local unw_init_local2) options=(--profiler field --allow handler-lock)
fi
export WAY=${ways[0]}

# Functions of two frame sizes take turns at one address, and a coroutine has two resumers.
churn() {
    cat >churn.yaml <<'END'
functions:
  main:
    - repeat: 2
      do: [{call: a}, {free: a}, {optimize: b}, {call: b}, {free: b}, {resume: task}, {call: other}]
  a: [{work: 100us}, {move: a}, {gc: 100us}, {native: sqrt, exit: fast, do: [{work: 100us}]}]
  b: [{try: [{call: thrower}]}, {deopt: map}, {optimize: b, osr: true}, {work: 100us}]
  thrower: [{native: each, frame_pointer: junk, do: [{call: deeper}]}]
  deeper: [{throw: error}]
  other: [{resume: task}]
  task: [{call: a}, {yield: now}, {gc: 100us}, {yield: now}]
isolates: {app: [{call: main}, {gc: 1ms}]}
END
}

all_are_exact() {
    same "$(jq -c '.verdicts | [.exact > 0, .partial + .declined + .wrong]' "$out")" '[true,0]'
}

test_every_step_is_exact() {
    local frames files
    churn
    mapfile -t files < <(grep -LE 'corrupt:|unwind_table:|repeat: [0-9]{3}|depth: [0-9]{3}' \
        "$root"/scenarios/{basics,code,coroutines,inlining,walkers}/*.yaml)
    for WAY in "${ways[@]}"; do
        for frames in fp sp; do
            exits 0 sweep churn.yaml "${files[@]}" "${options[@]}" --format json -j 1 \
                --set vm.frames=$frames --set vm.interpreter=none
            all_are_exact
        done
    done
}

test_a_hunt_is_clean_and_repeats_itself() {
    churn
    exits 0 hunt churn.yaml "${options[@]}" --runs 100 --format json
    cp "$out" first
    exits 0 hunt churn.yaml "${options[@]}" --runs 100 --format json
    cmp first "$out" || fail 'two hunts differ'
}

test_a_scenario_may_ask_for_the_tables() {
    scenario a.yaml 'vm: {frames: sp}'
    NO_CLAIM=1 exits 0 sweep a.yaml "${options[@]}" --set vm.unwind_tables=true --format json
    all_are_exact
    NO_CLAIM=1 exits 1 run a.yaml "${options[@]}"
    has_line "$err" '  sampled stack: parse'
}

test_only_libunwind_takes_a_lock() {
    scenario a.yaml
    exits "$([[ $library == libgcc ]] && echo 0 || echo 1)" run a.yaml
    [[ $library == libgcc ]] || has "$err" 'error: handler-lock'
}

test_a_walk_that_strays_is_explained() {
    local explanation="strayed into the simulator's own stack"
    scenario a.yaml
    KEEP_OWN_FRAMES=1 exits 1 run a.yaml "${options[@]}" --explain 1
    has "$err" "$explanation"
    has "$out" "$explanation"
    echo '{functions: {f: [{dump: managed}]}, isolates: {app: [{call: f}]}}' >a.yaml
    WALK_AT_DUMP=1 exits 1 run a.yaml "${options[@]}"
    has "$err" "$explanation"
    exits 1 run "$root/scenarios/field/33-bad-unwind-table.yaml" "${options[@]}"
    has "$err" 'error: wrong-sample'
    lacks "$err" "$explanation"
}

run_tests
