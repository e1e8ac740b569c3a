#!/usr/bin/env bash
# The installed bash completion.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=../../packaging/completion.bash
source "$prefix/share/bash-completion/completions/profsim.bash"

# The real one works only while a line is being completed.
compopt() {
    [[ $* != '+o default' ]] || fallback=
}

# offers WORD...: prints what is offered for the last, or FILES if that is left to bash.
offers() {
    local COMP_WORDS=(profsim "$@") COMP_CWORD=$# COMPREPLY fallback=FILES
    _profsim
    echo "${COMPREPLY[*]:-$fallback}"
}

test_commands() {
    same "$(complete -p profsim)" 'complete -o default -F _profsim profsim'
    same "$(offers '')" "$(commands | xargs) help --help --version"
    same "$(offers sw)" sweep
    same "$(offers help sw)" sweep
}

test_every_option_and_choice_of_the_help() {
    local command option line
    for command in $(commands); do
        help_section "$command" options | sed 's/^-., //' >lines
        same "$(offers "$command" - | tr ' ' '\n' | sort)" "$(cut -d ' ' -f 1 lines | sort)"
        while read -r option line; do
            same "$(offers "$command" "$option" '')" "$(tr -d , <<<"${line##*: }")"
        done < <(grep -E '^[^ ]+ (NAME|WHEN) .*: ' lines)
    done
}

test_values() {
    same "$(offers run --format fo)" folded
    same "$(offers run --format = fo)" folded
    same "$(offers run --profiler =)" 'core naive core-deferred relaxed'
    same "$(offers run --seed '')" ''
    same "$(offers check -j '')" ''
}

test_files() {
    same "$(offers run '')" FILES
    same "$(offers run -o '')" FILES
    same "$(offers check --update '')" FILES
    same "$(offers check -- -)" FILES
}

run_tests
