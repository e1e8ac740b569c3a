#!/usr/bin/env bash
# The installed manual page.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
needs mandb

# render WIDTH
render() {
    gives 0 env LC_ALL=C.UTF-8 MANWIDTH="$1" man --warnings=w -l "$prefix/share/man/man1/profsim.1"
}

test_it_renders_without_a_warning() {
    render 80
    same "$(<"$err")" ''
    has "$out" "$("$profsim" --version)"
}

test_it_says_all_that_the_help_says() {
    local command line
    render 1000
    for command in $(commands); do
        sed -n "/^   profsim $command /,/^ \{10,\}profsim $command /p" "$out" |
            tr -s ' \n' ' ' >section
        has section "$("$profsim" "$command" --help | head -n 1)"
        while read -r line; do
            has section " $line "
        done < <(help_section "$command" options | grep -v '^-h,' && help_section "$command" example)
    done
}

test_its_scenario_holds() {
    render 80
    sed -n '/^ *functions:$/,/^$/p' "$out" >a.yaml
    has a.yaml expect:
    exits 0 check a.yaml --update
}

run_tests
