#!/usr/bin/env bash
# profsim check: the claims of a scenario's expect.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

test_true_claims_hold() {
    scenario a.yaml 'expect:' \
        '- {stack: main, self: 2, total: 5, nodes: 1, requests: 0, allocations: 0}' \
        '- {stack: "main;parse", self: 2..4}' \
        '- {stack: parse, absent: true}' \
        '- {samples: 5}' \
        '- {verdict: exact, count: 5}' \
        '- {counter: os_raised, count: 5}'
    exits 0 check . --update
}

test_every_false_claim_is_shown() {
    scenario a.yaml 'expect:' \
        '- {stack: main, self: 3, total: 6..9}' \
        '- {stack: "main;parse", absent: true}' \
        '- {stack: parse, self: 3}' \
        '- {samples: 4}' \
        '- {verdict: wrong, count: 1}' \
        '- {counter: os_raised, count: 0}' \
        '- {check: deadlock}'
    exits 1 check a.yaml --update
    has_line "$out" 'a.yaml:7:17: error: this expectation fails'
    has "$out" 'a.yaml:9:18: error: this expectation fails: the run has no such stack'
    same "$(grep '^[-+][a-z]' "$out")" "$(printf '%s\n' \
        "-self of 'main': 3" "+self of 'main': 2" \
        "-total of 'main': 6..9" "+total of 'main': 5" \
        "-nodes of 'main;parse': 0" "+nodes of 'main;parse': 1" \
        "-self of 'parse': 3" "+self of 'parse': 0" \
        '-samples: 4' '+samples: 5' \
        "-verdict 'wrong': 1" "+verdict 'wrong': 0" \
        "-counter 'os_raised': 0" "+counter 'os_raised': 5" \
        "-check 'deadlock': 1 or more" "+check 'deadlock': 0")"
}

test_titles() {
    two_titles a.yaml 'expect:' '- {stack: f, self: 6}' '- {stack: "outer;f", self: 4}' \
        '- {stack: f, profile: inner, self: 2}' '- {stack: inner, total: 2}' \
        '- {samples: 4, profile: outer}'
    exits 0 check . --update
}

test_lines_and_names_as_folded() {
    cat >a.yaml <<'END'
profiler: {lines: caller}
functions:
  main: [{call: "a;b\nc", line: 2}, {call: "a;b\nc", line: 3}]
  "a;b\nc": [{work: 1ms, line: 7}, {work: 2ms, line: 8}]
isolates: {app: [{call: main}]}
expect:
  - {stack: "main;a:b c", self: 6, nodes: 2}
  - {stack: "main;a:b c", line: 8, self: 4}
  - {stack: "main;a:b c", call_line: 3, self: 3, total: 3}
END
    exits 0 check . --update
}

test_unknown_names_are_located() {
    scenario a.yaml 'expect:' '- {counter: os_riased, count: 0}' '- {verdict: exakt, count: 5}' \
        '- {check: dedlock}'
    exits 2 check a.yaml --update
    has "$err" "a.yaml:7:13: error: no counter named 'os_riased'; did you mean 'os_raised'?"
    has "$err" "a.yaml:8:13: error: no verdict named 'exakt'; did you mean 'exact'?"
    has "$err" "a.yaml:9:11: error: no check named 'dedlock'; did you mean 'deadlock'?"
}

test_another_profiler_skips_counters_that_it_lacks() {
    scenario a.yaml 'expect: [{counter: only_in_the_core, count: 1}]'
    exits 0 check . --update --profiler naive
    scenario a.yaml 'expect: [{counter: os_raised, count: 1}]'
    exits 1 check . --update --profiler naive
}

run_tests
