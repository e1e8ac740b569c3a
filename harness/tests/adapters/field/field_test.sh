#!/usr/bin/env bash
# Usage: field_test.sh PROFILER SCENARIO CHECK COMMAND [OPTION]...
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../../cli/lib.sh"
check=$3
arguments=("$4" "$(realpath "$2")" "${@:5}")

test_the_bug_is_caught() {
    expect_crashes
    FIELD_BUG=1 exits 1 "${arguments[@]}"
    grep -qaE "error: $check( at|:) " "$out" "$err" || fail "$check did not fire"
}

test_it_passes_without_the_bug() {
    exits 0 "${arguments[@]}"
}

run_tests
