#!/usr/bin/env bash
# The installed lessons, and the example in each command's help.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
data=$prefix/share/profsim

test_the_lessons_match_their_goldens() {
    gives 0 "$prefix/bin/profsim" check "$data/scenarios/lessons"
    has "$data/docs/scenarios.md" '# The scenario language'
    has "$data/scenario.schema.json" '"isolates"'
}

test_every_commands_example_works() {
    local command words
    mkdir scenarios
    cp -r "$data/scenarios/inlining" scenarios
    cp "$data"/scenarios/{basics/calls,lifecycle/overlapping,naive/inlining}.yaml .
    mv inlining.yaml scenarios/inline.yaml
    exits 0 run calls.yaml --format v8log -o isolate-v8.log
    for command in $(commands); do
        read -ra words < <(help_section "$command" example)
        same "${words[*]:0:2}" "profsim $command"
        case $command in
        sweep) exits 1 "${words[@]:1}" ;; # It shows the naive profiler being caught.
        hunt) exits 0 "${words[@]:1}" --runs 100 ;;
        *) exits 0 "${words[@]:1}" ;;
        esac
    done
}

run_tests
