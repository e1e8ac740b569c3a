#!/usr/bin/env bash
# Help, and what bad usage is told.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

test_help() {
    exits 0 --help
    has "$out" 'usage: profsim COMMAND'
    local commands command
    commands=$(sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' "$out")
    [[ $commands == *check* ]] || fail 'check is not listed'
    for command in $commands; do
        exits 0 "$command" --bogus --help
        has "$out" "usage: profsim $command "
        has_line "$out" 'example:'
        same "$("$profsim" help "$command")" "$(<"$out")"
    done
}

test_version() {
    exits 0 --version
    [[ $(<"$out") =~ ^profsim\ [0-9]+\.[0-9]+\.[0-9]+$ ]] || fail 'no version'
}

# refused MESSAGE ARGUMENT...
refused() {
    exits 2 "${@:2}"
    has "$err" "$1"
    same "$(<"$out")" ''
}

test_bad_usage() {
    scenario a.yaml
    refused 'usage: profsim COMMAND'
    refused "did you mean 'check'?" chek
    refused "a command must come before '--seed'" --seed 1 run a.yaml
    refused 'run needs FILE' run
    refused 'check needs PATH' check
    refused "also given 'b.yaml'" run a.yaml b.yaml
    refused "did you mean '--seed'?" run a.yaml --sead 1
    refused "did you mean 'json'?" run a.yaml --format jsno
    refused "did you mean 'naive'?" run a.yaml --profiler niave
    refused "not '-1'" run a.yaml --seed -1
    refused "not '0'" check a.yaml -j0
    refused "no option named '--\\x1b[2J'" run a.yaml $'--\e[2J'
}

test_bad_input() {
    refused 'missing.yaml' run missing.yaml
    scenario a.yaml 'profiler: {name: croe}'
    refused 'a.yaml:6:18: error: ' run a.yaml
    has "$err" "did you mean 'core'?"
    exits 0 run a.yaml --profiler core
}

# The input is missing too, and that would be the error if the work came first.
test_an_output_that_cannot_be_written_is_noticed_before_the_work() {
    local command
    mkdir -p folder pages/index.html
    for command in 'run -o' 'sweep -o' 'hunt -o' 'hunt --save' 'hunt --html' 'import -o' \
        'compare b.yaml -o' 'check --junit'; do
        read -ra command <<<"$command"
        exits 2 "${command[@]}" no/such a.yaml
        same "$(cat "$out" "$err")" "profsim: error: cannot write 'no/such': No such file or directory"
        exits 2 "${command[@]}" folder a.yaml
        same "$(cat "$out" "$err")" "profsim: error: cannot write 'folder': Is a directory"
        exits 2 "${command[@]}" /dev/null a.yaml
        lacks "$err" 'cannot write'
    done
    exits 2 check --html pages a.yaml
    same "$(cat "$out" "$err")" "profsim: error: cannot write 'pages/index.html': Is a directory"
    exits 2 run -o unmade a.yaml
    same "$(find . -type f)" ''
}

run_tests
