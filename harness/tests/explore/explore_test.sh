#!/usr/bin/env bash
# What a hunt finds among the bugs of planted.c, and what it leaves alone.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
sources=$(realpath "$(dirname "$0")")

# finds BUG CHECK [OPTION...]: a plain run passes, the hunt fails, and its command fails alike.
finds() {
    plant "$1"
    exits 0 run bug.yaml
    exits 1 hunt bug.yaml --shrink-time 200 "${@:3}"
    has "$err" "ends in $2."
    has "$out" '1 failure'
    cp "$out" summary
    cp "$err" story
    follow 1 'to repeat'
    has "$err" "error: $2"
    cp story "$err"
}

# exhausts BUG BOUND [OPTION...]
exhausts() {
    plant "$1"
    exits 0 hunt bug.yaml --strategy exhaustive --bound "${@:2}"
    has_line "$out" "finished: every schedule with a preemption bound of $2 was run"
}

test_one_preemption() {
    exhausts one-preemption 0
    for strategy in exhaustive random pct; do
        finds one-preemption profiler-error --strategy "$strategy"
        matches "$err" "^>.* one-preemption .* is preempted here by 'one-preemption/thread-1'"
    done
}

test_two_preemptions() {
    exhausts two-preemptions 1
    finds two-preemptions profiler-error --strategy exhaustive --bound 2
    has summary 'not finished: every schedule was run up to a preemption bound of 1, not 2'
    deviations 2
    for strategy in random pct; do
        finds two-preemptions profiler-error --strategy "$strategy"
        deviations 2
    done
}

test_the_story_names_the_source_line() {
    local line
    line=$(grep -n 'atomic_store(&shared->total' "$sources/planted.c" | cut -d: -f1)
    finds one-preemption profiler-error
    matches "$err" "^>.* add planted.c:$line +is preempted"
}

test_an_exhaustive_hunt_that_is_cut_short_says_so() {
    plant spin-lock
    exits 0 hunt bug.yaml --strategy exhaustive --bound 2 --runs 20
    has "$out" 'exhaustive: 20 runs, 20 distinct schedules'
    has "$out" 'not finished'
}

test_a_spin_lock_neither_starves_nor_is_reported() {
    exhausts spin-lock 2
    for strategy in random pct; do
        exits 0 hunt bug.yaml --strategy "$strategy" --runs 1000
        has "$out" "$strategy: 1000 runs"
    done
}

# needs_a_fault BUG HOW_THE_WAIT_ENDS
needs_a_fault() {
    exhausts "$1" 2 --no-faults
    for strategy in exhaustive random pct; do
        finds "$1" profiler-error --strategy "$strategy"
        matches "$err" "^>.*the wait ends $2"
    done
}

test_a_spurious_wake_up() {
    needs_a_fault no-recheck 'for no reason'
}

test_eintr() {
    needs_a_fault no-retry 'with EINTR'
}

test_a_crash_yields_its_reproducer() {
    exhausts unchecked-malloc 1 --no-faults
    for strategy in exhaustive random pct; do
        finds unchecked-malloc crash --strategy "$strategy"
        has "$err" 'resource-refused: malloc'
        lacks "$err" 'error: the run '
        follow 1 'to check'
        has "$out" 'error: crash'
    done
}

test_each_allocation_fails_in_turn() {
    finds leak memory-left
    has "$err" 'one refused resource'
}

test_a_signal_lands_inside_malloc() {
    finds signal-in-malloc profiler-error
    has "$err" 'SIGUSR1 lands at malloc'
}

test_static_state_gets_a_fork_for_each_run() {
    plant static-state
    exits 1 hunt bug.yaml --runs 50
    has "$err" 'keep static state'
    export PLANTED_KEEPS_STATE=1
    exits 0 hunt bug.yaml --runs 50
    finds one-preemption profiler-error
    deviations 1
    finds unchecked-malloc crash
}

# never_samples STATUS SCRIPT [OPTION...]: how run and hunt end with a profiler that sends nothing.
never_samples() {
    echo "isolates: {app: [$2]}" >a.yaml
    exits "$1" hunt a.yaml --runs 20 "${@:3}"
    exits "$1" run a.yaml "${@:3}"
}

test_a_profiler_that_never_samples_fails() {
    never_samples 1 '{work: 2ms}, {idle: 2ms}'
    has "$err" 'error: never-sampled'
    has "$err" 'does not start the profiler'
    never_samples 0 '{work: 2ms}, {idle: 2ms}' --profiler core
    never_samples 0 '{work: 2ms}, {idle: 2ms}' --set sampler.clock=cpu
    never_samples 0 '{start: p}, {work: 2ms}, {stop: p}, {work: 9ms}, {start: p}, {work: 2ms}'
}

# The first job, which refuses resources, is still busy when a later one has found the failure.
test_an_interrupt_loses_no_failure() {
    plant stall
    : >"$err" # or the wait below may see the last test's
    "$profsim" hunt bug.yaml --strategy exhaustive -j 2 >"$out" 2>"$err" &
    until [[ -d failed || -s $err ]]; do
        sleep 0.01
    done
    kill -INT $!
    touch go
    wait $!
    same $? 1
    has "$out" '1 failure (interrupted)'
    has "$err" 'ends in profiler-error'
}

# All of the isolates are ready when the main thread first waits.
test_exhaustive_claims_nothing_of_threads_that_it_was_not_offered() {
    echo 'isolates: {a: [], b: [], c: [], d: [], e: [], f: []}' >a.yaml
    exits 0 hunt a.yaml --strategy exhaustive --bound 0
    matches "$out" '^finished: '
    sed -i 's/}/, g: []}/' a.yaml
    exits 0 hunt a.yaml --strategy exhaustive --bound 0
    has_line "$out" 'not finished: no preemption bound was exhausted'
    has "$out" 'More threads were ready at once'
}

test_the_story_names_the_caller_of_an_inlined_helper() {
    finds in-helper profiler-error
    matches "$err" '^>.* add_inlined in add_by_helper planted.c:[0-9]+ +is preempted'
}

run_tests
