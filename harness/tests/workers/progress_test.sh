#!/usr/bin/env bash
# The progress line of long work.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

needs script

# shows PATTERN COMMAND: starts it on a terminal with minutes of work, and types Ctrl-C on seeing that.
shows() {
    printf '%s\n' 'functions: {f: [{work: 1ms}]}' \
        'isolates: {app: [{repeat: 100000000, do: [{call: f}]}]}' >long.yaml
    : >"$out" 2>"$err"
    # shellcheck disable=SC2094 # the typist watches the screen
    {
        until grep -qaE "$1" "$out" || ((SECONDS > 30)); do sleep 0.05; done
        printf '\3'
    } | SHELL=$BASH script -qfec "${profsim@Q} $2 long.yaml" /dev/null >>"$out"
    grep -qaE $'\r'"[0-9]+s: $1" "$out" || fail "no progress line from $2"
}

test_run() { shows '[1-9][0-9]* ms simulated, [1-9][0-9]* ticks' run; }
test_sweep() {
    shows '[1-9][0-9]* ms simulated, [1-9][0-9]* ticks' 'sweep --max-steps 9000000000 --max-ticks 9000000000'
}
test_check() { shows '0 of 1 scenarios' check; }

test_none_without_a_terminal() {
    printf '%s\n' 'isolates: {app: [{work: 100000s}]}' >long.yaml
    exits 1 check long.yaml --timeout 0.7
    lacks "$err" $'\r'
    lacks "$out" $'\r'
}

run_tests
