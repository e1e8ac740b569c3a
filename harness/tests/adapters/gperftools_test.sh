#!/usr/bin/env bash
# Takes the command, the top of the source, and profsim-gperftools if it was built.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
(($# >= 3)) || skip 'no gperftools'
root=$(realpath "$2")
profsim=$(realpath "$3")

test_its_goldens_hold() {
    local goldens=("$root"/scenarios/*/*.gperftools.golden)
    exits 0 check --as-is "${goldens[@]/%.gperftools.golden/.yaml}"
}

test_it_counts_plain_calls_whatever_the_environment() {
    scenario a.yaml
    gives 0 env TCMALLOC_STACKTRACE_METHOD=libgcc CPUPROFILE_REALTIME=1 \
        "$profsim" run a.yaml --format folded
    same "$(cat "$out" "$err")" $'main 2\nmain;parse 3'
}

wrong_steps() {
    awk 'NF == 5 && $5 ~ /^[1-9]/ { print $1, $5 }' "$out" | xargs
}

# Before the push of fp and after it, and after the pop, fp is the caller's. Only parse has a caller.
test_it_loses_the_caller_in_prologues_and_epilogues() {
    scenario a.yaml
    exits 1 sweep a.yaml
    same "$(wrong_steps)" 'prologue 2 epilogue 1 all 3'
    lacks "$err" $'\r'
    follow 1 'to repeat'
    same "$(awk '$1 == "all" { $1 = ""; print }' "$out" | xargs)" '0 0 0 1'
    has_line "$err" '  sampled stack: parse'
}

# Each tick lands in the frameless stub, and is wrong. None may be charged to another step.
test_the_timers_ticks_do_not_blur_a_sweep() {
    printf '%s\n' 'functions:' '  main: [{call: caller}]' '  caller: [{call: leaf}]' \
        '  leaf: {kind: stub, body: [{work: 5ms}]}' 'isolates: {app: [{call: main}]}' >a.yaml
    exits 1 run a.yaml --format folded
    same "$(cat "$out")" 'main;leaf 5'
    exits 1 sweep a.yaml --set sampler.interval=1s
    cp "$out" without_ticks
    has "$out" stub
    exits 1 sweep a.yaml
    same "$(cat "$out")" "$(cat without_ticks)"
}

# gperftools installs its handler before main. That must not catch the late signal of `naive`.
test_another_profiler_does_not_inherit_its_handler() {
    exits 0 check "$root/scenarios/naive/late-signal.yaml"
    sed '/^expect/,$d' "$root/scenarios/naive/late-signal.yaml" >a.yaml
    exits 1 hunt a.yaml --runs 1 --shrink-time 1ms
    has "$err" 'Run 1 ends in default-action'
}

# Nor does it install it again, so one that the program installs takes every tick, as on Linux.
test_the_programs_own_handler_displaces_it() {
    scenario a.yaml 'vm: {handler: plain}'
    exits 1 run a.yaml --format folded
    same "$(cat "$out")" ''
    has "$err" "error: ignored-signal at 1ms: a tick was discarded because its signal is ignored or goes to the program's own"
}

test_a_tick_on_a_thread_that_runs_no_script_has_no_frame() {
    echo '{vm: {helper: true}, isolates: {app: [{signal: helper}, {work: 500us}]}}' >a.yaml
    exits 0 run a.yaml
    has_line "$out" 'verdicts: 1 exact, 0 partial, 0 declined, 0 wrong'
}

test_as_is_records_what_fails_and_catches_a_change() {
    printf '%s\n' 'functions: {main: [{call: f}], f: {kind: stub, body: [{work: 2ms}]}}' \
        'isolates: {app: [{call: main}]}' 'expect: [{stack: "main;f", self: 2}]' >a.yaml
    exits 1 check a.yaml --update
    exits 1 check a.yaml --as-is
    follow 0 'to accept'
    has_line a.gperftools.golden '  wrong-sample 2'
    sed -i s/2ms/3ms/ a.yaml
    exits 1 check a.yaml --as-is
    exits 1 check a.yaml --as-is --update --profiler core
}

run_tests
