#!/usr/bin/env bash
# check --list, --fail-fast and --review, and how changed goldens are grouped.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

# recorded NAME...: scenarios in s, each with its golden and a length of its own.
recorded() {
    local name ms=0
    mkdir s
    for name; do
        echo "{functions: {f: [{work: $((++ms))ms}]}, isolates: {app: [{call: f}]}}" >"s/$name.yaml"
    done
    exits 0 check s --update
}

stale() {
    sed -i 's/^  os_delivered .*/&0/' "$@"
}

# Prints the names of the goldens that are still stale.
still_stale() {
    grep -l '^  os_delivered .*0$' s/*.golden | sed 's|s/||; s/.golden//' | xargs
}

test_list_runs_nothing() {
    mkdir s
    echo 'not a scenario' | tee s/b.yaml >s/a.yaml
    exits 0 check s --list --junit j.xml
    same "$(xargs <"$out") $(ls)" 's/a.yaml s/b.yaml s'
    exits 0 check s --list --filter 'b.*'
    same "$(<"$out")" s/b.yaml
    exits 2 check missing.yaml --list
}

test_fail_fast_stops_at_the_first_failure_in_order() {
    recorded a b c d
    stale s/[bd].golden
    exits 1 check s --fail-fast -j 4
    has_line "$out" '1 passed, 1 failed, 2 not run'
    lacks "$out" s/c.yaml
    exits 1 check s --fail-fast --tap
    has "$out" 'Bail out!'
}

test_review_accepts_and_skips() {
    recorded a b c d e
    stale s/[abde].golden
    exits 1 check s --review <<<$'s\nwhat\n A\r\n\naccept'
    same "$(still_stale)" 'a d'
    has_line "$out" '-  os_delivered 20'
    has_line "$out" '3 passed, 2 failed'
    exits 1 check s --review </dev/null
    exits 1 check s --review <<<$'q\na'
    same "$(still_stale)" 'a d'
    exits 0 check s --review <<<all
    exits 0 check s
    exits 2 check s --review --update
}

test_review_shows_a_new_golden_and_never_offers_a_failing_run() {
    scenario s/a.yaml 'expect: [{stack: main, self: 9}]'
    scenario s/b.yaml
    exits 1 check s --review <<<$'a\na'
    has_line "$out" '+    "parse" self 3 total 3'
    same "$(grep -c 'a to accept' "$out") $(echo s/*.golden)" '1 s/b.golden'
}

test_one_changed_counter_is_shown_once() {
    recorded {a..i}
    stale s/*.golden
    exits 1 check s --junit j.xml --html pages
    has_line "$out" 'FAIL s/a.yaml (golden differs): counters only: os_delivered'
    has_line "$out" 'FAIL 8 more like s/a.yaml (golden differs): counters only: os_delivered'
    has_line "$out" '0 passed, 9 failed'
    same "$(grep -c '^@@' "$out") $(grep -c '^@@' j.xml) $(find pages -name 'failure-*' | wc -l)" '1 9 9'
    exits 1 check s --tap
    same "$(grep -c '^not ok' "$out") $(grep -c '^# @@' "$out")" '9 9'
    exits 1 check s/a.yaml s --filter '[a-h].yaml'
    follow 0 'to accept all that fail only their goldens'
    same "$(still_stale)" i
}

test_only_equal_changes_of_a_profile_are_grouped() {
    recorded a b c d e
    sed -i 's/"(program)"/"(old)"/' s/[abe].golden
    sed -i 's/"(program)"/"(older)"/' s/c.golden
    sed -i 's/wrong 0/wrong 1/' s/d.golden
    sed -i 's/}$/, expect: [{stack: f, self: 0}]}/' s/e.yaml
    exits 1 check s
    same "$(grep '^FAIL' "$out")" "$(printf 'FAIL %s\n' \
        's/a.yaml (golden differs): the profile changed' \
        's/c.yaml (golden differs): the profile changed' \
        's/d.yaml (golden differs): the verdicts or checks changed' \
        's/e.yaml (expect, golden differs): the profile changed' \
        '1 more like s/a.yaml (golden differs): the profile changed')"
    has_line "$out" '  s/b.yaml'
}

run_tests
