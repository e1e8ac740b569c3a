#!/usr/bin/env bash
# profsim check: JUnit, TAP and colour.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

hostile=$'c <&"]]> # TODO \x01\xff\n\xc3\xa9'

one_of_each() {
    scenario a.yaml
    exits 0 check a.yaml --update
    scenario b.yaml 'sede: 1'
    scenario "$hostile.yaml"
}

test_junit() {
    one_of_each
    exits 2 check . --junit out.xml
    has out.xml '<testsuite name="profsim" tests="3" failures="1" errors="1">'
    has out.xml 'name="./a.yaml" file="./a.yaml"/>'
    has out.xml '<error message="bad scenario">./b.yaml:6:1: error: '
    has out.xml '<failure message="golden missing">'
    has out.xml 'name="./c &lt;&amp;&quot;]]&gt; # TODO \x01\xff\né.yaml"'
    lacks out.xml ']]>'
    lacks out.xml $'\x01'
    gives 0 iconv -f UTF-8 -t UTF-16 out.xml
}

test_junit_spares_scenarios() {
    one_of_each
    exits 2 check --junit b.yaml a.yaml
    has b.yaml isolates
    exits 2 check a.yaml --junit nowhere/out.xml
}

test_tap() {
    one_of_each
    exits 2 check . --tap --color always
    same "$(grep -av '^# ' "$out")" "$(printf '%s\n' 'TAP version 13' '1..3' 'ok 1 - ./a.yaml' \
        'not ok 2 - ./b.yaml' 'not ok 3 - ./c <&"]]> \x23 TODO \x01\xff\x0aé.yaml')"
    has "$out" '# ./b.yaml:6:1: error: '
    same "$(tail -n 1 "$out")" '# 1 passed, 2 failed'
    lacks "$out" $'\e'
}

# fails_on_terminal ARGUMENTS: as one string.
fails_on_terminal() {
    on_terminal 1 "$1"
    has "$out" '0 passed, 1 failed'
}

test_colour_only_on_a_terminal() {
    scenario a.yaml
    exits 1 check .
    lacks "$out" $'\e['
    exits 1 check . --color always
    has "$out" $'\e[31mFAIL'
    if ! command -v script >/dev/null; then
        echo 'skipped the rest: there is no script command to make a terminal with'
        return
    fi
    fails_on_terminal 'check .'
    has "$out" $'\e[31mFAIL'
    fails_on_terminal 'check . --color never'
    lacks "$out" $'\e['
    NO_COLOR=1 fails_on_terminal 'check .'
    lacks "$out" $'\e['
}

run_tests
