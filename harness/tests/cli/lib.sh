# shellcheck shell=bash
# Shared by the tests of the command, each of which takes its path and ends with run_tests.
# Every test_* function runs in an empty folder of its own.

set -u
profsim=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
out=$scratch/out
err=$scratch/err
unset NO_COLOR

# Skips the whole file, in the way that meson knows.
skip() {
    echo "skipped: $1"
    exit 77
}

# needs PROGRAM...
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || skip "no $program"
    done
}

# For tests that crash on purpose: profsim reports that, and AddressSanitizer keeps to its other errors.
expect_crashes() {
    export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}handle_segv=0
}

fail() {
    printf '%s\n' "line ${BASH_LINENO[-4]}: $*" '--- stdout' "$(cat "$out")" '--- stderr' "$(cat "$err")"
    exit 1
}

# gives STATUS COMMAND...: runs it, with its output in $out and $err.
gives() {
    local status=0
    "${@:2}" >"$out" 2>"$err" || status=$?
    [[ $status == "$1" ]] || fail "status $status, not $1, from: ${*:2}"
}

# exits STATUS ARGUMENT...
exits() {
    gives "$1" "$profsim" "${@:2}"
}

# on_terminal STATUS ARGUMENTS: takes those as one string, and leaves the whole screen in $out.
on_terminal() {
    gives "$1" env TERM=xterm SHELL="$BASH" script -qec "${profsim@Q} $2" /dev/null </dev/null
}

has() {
    grep -qaF -- "$2" "$1" || fail "${1##*/} lacks: $2"
}

has_line() {
    grep -qaxF -- "$2" "$1" || fail "${1##*/} lacks the line: $2"
}

lacks() {
    ! grep -qaF -- "$2" "$1" || fail "${1##*/} has: $2"
}

same() {
    [[ $1 == "$2" ]] || fail "'$1' is not '$2'"
}

# scenario FILE [LINE]...: main runs for 2 ticks and its callee parse for 3. The lines follow, from
# line 6.
scenario() {
    mkdir -p -- "$(dirname -- "$1")"
    printf '%s\n' 'functions:' '  main: [{work: 2ms}, {call: parse}]' '  parse: [{work: 3ms}]' \
        'isolates:' '  app: [{call: main}]' "${@:2}" >"$1"
}

# two_calls FILE [LINE]...: no time passes. The naive profiler gets 3 of its samples wrong.
two_calls() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' 'functions: {main: [{call: leaf}], leaf: []}' 'isolates: {app: [{call: main}]}' \
        "${@:2}" >"$1"
}

# two_titles FILE [LINE]...: f runs for 2 ticks under `outer` alone, then for 2 under `inner` too.
two_titles() {
    printf '%s\n' 'functions: {f: [{work: 2ms}]}' \
        'isolates: {app: [{start: outer}, {call: f}, {start: inner}, {call: f}]}' "${@:2}" >"$1"
}

# Runs the command that the last output offers after a label such as "to accept".
follow() {
    local command
    command=$(sed -n "s/^  $2: //p" "$out" "$err" | head -n 1)
    [[ $command ]] || fail "no command after '$2'"
    gives "$1" bash -c "$command"
}

printed_token() {
    sed -n 's/^  to repeat: .* --replay //p' "$err" | head -n 1
}

run_tests() {
    local name failed=0
    for name in $(compgen -A function test_); do
        mkdir "$scratch/$name"
        if (cd "$scratch/$name" && "$name"); then
            echo "ok $name"
        else
            echo "FAILED $name"
            failed=1
        fi
    done
    return "$failed"
}
