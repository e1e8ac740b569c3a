#!/usr/bin/env bash
# Faults that a profiler's handler does not cure, and real calls that block. The command is unruly.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"
expect_crashes

# fails_with HABIT TEXT
fails_with() {
    echo "isolates: {$1: [{work: 1ms}]}" >"$1.yaml"
    exits 1 run "$1.yaml"
    has "$err" "$2"
}

test_a_fault_that_is_not_cured_is_a_crash() {
    for habit in shrug give-up pass-on overflow; do
        fails_with "$habit" 'error: crash at 0ns: '
    done
}

test_a_real_call_that_blocks_is_named() {
    mkfifo silent
    fails_with block "error: unmodelled at 0ns: 'block' blocked in read, a real call" <>silent
}

run_tests
