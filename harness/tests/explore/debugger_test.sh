#!/usr/bin/env bash
# A replay under gdb.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

needs gdb

# debug BUG GDB_ARGUMENT...
debug() {
    plant "$1"
    exits 1 hunt bug.yaml
    gives 0 gdb -nx -batch "${@:2}" --args "$profsim" run bug.yaml --replay "$(printed_token)"
}

test_a_crash_stops_in_the_profiler() {
    debug unchecked-malloc -ex run -ex backtrace
    matches "$out" '^#[0-9].* allocate_unchecked '
}

test_a_race_repeats_past_a_breakpoint() {
    debug two-preemptions -ex 'break run_second' -ex run -ex continue
    matches "$out" '^Breakpoint 1[.0-9]*, .*run_second'
    has "$err" 'error: profiler-error'
}

test_a_backtrace_in_a_handler_shows_what_was_really_interrupted() {
    scenario a.yaml
    gives 0 gdb -nx -batch -ex 'break src/handler.c:on_signal' -ex run -ex backtrace \
        --args "$profsim" run a.yaml --profiler core
    matches "$out" '^#[0-9].* vm_interpret '
}

run_tests
