# shellcheck shell=bash
# Shared by the tests of the hunt.

# shellcheck source=../cli/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/lib.sh"

expect_crashes

# plant BUG: writes bug.yaml, in which planted.c has that bug.
plant() {
    echo "isolates: {$1: []}" >bug.yaml
}

# overlapping FILE: two profiles overlap, and a third follows them.
overlapping() {
    printf '%s\n' 'functions: {load: [{work: 2.5ms}], serve: [{work: 3.5ms}]}' 'isolates:' \
        '  app: [{call: load}, {start: outer}, {call: load}, {start: inner}, {call: serve},' \
        '    {stop: inner}, {call: load}, {stop: outer}, {start: again}, {call: serve}]' >"$1"
}

matches() {
    grep -qaE -- "$2" "$1" || fail "${1##*/} has no match for: $2"
}

# total KEY FILE...: adds up a number over JSON summaries.
total() {
    grep -ohE "\"$1\": ?[0-9]+" "${@:2}" | awk -F: '{ sum += $2 } END { print sum + 0 }'
}

# deviations N: the story has that many.
deviations() {
    same "$(grep -c '^>' "$err")" "$1"
}
