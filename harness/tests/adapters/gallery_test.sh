#!/usr/bin/env bash
# Builds each profiler of the installed gallery with the command in its first comment, and runs,
# sweeps and hunts it. Takes the command, the source, and the C and C++ compilers. RUNS sets the
# length of a hunt.
c_compiler=$3
cxx_compiler=$4
runs=${RUNS:-200}
# shellcheck source=installed.sh
source "$(dirname "$0")/installed.sh"
pkg-config --exists luajit || skip 'no LuaJIT'
needs_header "$cxx_compiler" gperftools/profiler.h
data=$(pkg-config --variable=prefix profsim)/share/profsim

cc() {
    "$c_compiler" -Wall -Wextra -Werror "$@"
}

c++() {
    "$cxx_compiler" -Wall -Wextra -Werror "$@"
}

# build SOURCE [SED_SCRIPT]: makes a.out the command that `exits` runs.
build() {
    cp "$data"/harness/adapters/gallery/{walk.h,workload.yaml,"$1"} .
    sed -i "${2:-}" "$1"
    gives 0 eval "$(grep -m 1 -oE "(cc|c\+\+) $1 .*\)" "$1")"
    profsim=$PWD/a.out
}

repeats_itself() {
    local view
    for view in --events '--format=json' '--format=html'; do
        exits 0 run workload.yaml "$view"
        cp "$out" first
        exits 0 run workload.yaml "$view"
        cmp first "$out" || fail "two runs differ in $view"
    done
}

# finds STATUS FAILURES ALLOWED: a hunt makes all its runs, fails these checks and is allowed those.
finds() {
    exits "$1" hunt workload.yaml --runs "$runs" --keep-going --shrink-time 1 --format json
    same "$(jq -r '[.findings[]?.check] as $failed |
        "\(.runs)/\($failed | join(" "))/\((.fired | keys) - $failed | join(" "))"' "$out")" \
        "$runs/$2/$3"
}

# sound SOURCE [WAIVER]: it samples at once, and is right at every step.
sound() {
    build "$1"
    repeats_itself
    scenario a.yaml
    exits 0 run a.yaml --format folded
    same "$(cat "$out")" $'main 2\nmain;parse 3'
    exits 0 sweep workload.yaml --format json
    same "$(jq '.verdicts.exact >= .steps and .verdicts.partial == 0' "$out")" true
    finds 0 '' "${2:-}"
}

# The ticks at 1 and 2 ms wait for the entry of parse, at 2.5 ms, and the third meets no safepoint.
is_biased() {
    printf '%s\n' 'functions: {main: [{work: 2500us}, {call: parse}], parse: [{work: 1ms}]}' \
        'isolates: {app: [{call: main}]}' >a.yaml
    exits 0 run a.yaml
    has_line "$out" '    2  66.7%  28.6%      2  66.7%  28.6%      parse'
    has_line "$out" 'bias: 2 of 2 deferred samples have left the stack of their tick; delay 1ms on average, 1.5ms at most'
    has_line "$out" 'verdicts: 2 exact, 0 partial, 1 declined, 0 wrong'
    exits 0 run a.yaml --format json
    same "$(jq -c .bias "$out")" \
        '{"deferred":2,"displaced":2,"mean_delay_ns":1000000,"max_delay_ns":1500000}'
    exits 0 run a.yaml --events
    has "$out" 'tick 1, after 1.5ms'
    exits 0 run a.yaml --explain 1
    has "$out" 'The profiler walked the stack 1.5ms later.'
    has "$out" "The thread was in 'parse'"
    exits 0 sweep workload.yaml
}

test_v8_style() {
    sound v8_style.cc
}

test_firefox_style() {
    sound firefox_style.c handler-lock
}

test_firefox_style_deadlocks_if_its_walk_takes_the_code_lock() {
    build firefox_style.c '
        s/^static unsigned profiles;/& static pthread_mutex_t code = PTHREAD_MUTEX_INITIALIZER;/
        s/^    walk_and_report(.*/pthread_mutex_lock(\&code); & pthread_mutex_unlock(\&code);/
        s/= walk_code_event/= locked_event/
        /^int main/i static int locked_event(struct profsim_thread *t, const struct sim_code_event *e) \
            { pthread_mutex_lock(&code); int r = walk_code_event(t, e); pthread_mutex_unlock(&code); return r; }'
    exits 0 run workload.yaml
    exits 1 hunt workload.yaml
    has "$err" 'error: deadlock'
    has "$err" 'in sem_wait'
    follow 1 'to repeat'
}

test_async_style() {
    sound async_style.c
}

test_excimer_style() {
    build excimer_style.c
    repeats_itself
    is_biased
    exits 0 run a.yaml --explain 1
    has_line "$out" "Tick 1 of 3 was flagged for thread 'app' at 1ms, with no signal."
    finds 0 '' ''
}

# It starts its timer before it has a handler, and at the stop a signal may be on its way.
test_luajit_meets_the_default_action() {
    build luajit.c
    repeats_itself
    is_biased
    finds 1 default-action ''
    exits 1 hunt workload.yaml --shrink-time 1
    has "$err" 'SIGPROF reached'
    grep -qE 'luaJIT_profile_st(art|op) libluajit-5.1.so.2 +sigaction' "$err" ||
        fail "the story does not name LuaJIT's call"
    exits 1 run "$data/scenarios/naive/late-signal.yaml" --profiler luajit
    has "$err" 'error: default-action at 1.5ms'
}

# Each step of its sweep costs a run, so that scenario is a small one.
test_gperftools_is_exact_with_its_default_unwinder() {
    build gperftools.c
    repeats_itself
    scenario a.yaml 'vm: {frames: sp}'
    exits 0 sweep a.yaml --min-exact 100
    runs=$((runs / 2)) finds 0 '' handler-lock
    lacks "$err" PROFILE:
}

run_tests
