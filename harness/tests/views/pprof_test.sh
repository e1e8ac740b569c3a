#!/usr/bin/env bash
# go tool pprof reads our files and gives our counts.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/fixtures.sh"
needs go jq

# top FILE 'FLAT CUM NAME,...' [FLAG]...
top() {
    gives 0 go tool pprof -top -nodefraction=0 -sample_index=samples "${@:3}" "$1"
    same "$(<"$err")" ''
    same "$(sed '1,/flat%/d' "$out" | awk '{ $2 = $3 = $5 = ""; print }' | tr -s ' ' | LC_ALL=C sort | paste -sd,)" "$2"
}

test_counts_lines_inlining_and_labels() {
    rich_scenario a.yaml
    for profiler in core naive; do
        "$profsim" run a.yaml --profiler "$profiler" -o "$profiler.pprof" 2>/dev/null
    done
    top core.pprof '16 16 parse (inline),2 10 main'
    top core.pprof '2 10 main,8 8 parse (inline)' -tagfocus=isolate=app
    top core.pprof '8 8 parse' -tagfocus=isolate=worker
    top core.pprof '3 3 parse parser.js:41,5 5 parse parser.js:42' -lines -tagfocus=isolate=worker
    top core.pprof '4 4 parse parser.js:42' -lines -tagfocus=tag=io -tagignore=isolate=app
    top core.pprof '4 4 parse' -tagfocus=tag=default -tagignore=isolate=app
    top naive.pprof '8 8 parse' -tagfocus=isolate=worker
    top core.pprof '2 2 main' -sample_index=alloc_objects -tagfocus=class=Array
    top core.pprof '64B 64B main' -sample_index=alloc_space
    gives 0 go tool pprof -top core.pprof
    has "$out" 'Type: wall'
    has "$out" 'of 18ms total'
}

test_the_clock_names_the_second_type() {
    scenario a.yaml
    exits 0 run a.yaml --set sampler.clock=cpu -o a.pprof
    gives 0 go tool pprof -raw a.pprof
    has "$out" 'samples/count cpu/nanoseconds'
    # The naive profiler measures CPU time, whatever the scenario asks for.
    exits 0 run a.yaml --profiler naive -o a.pprof
    gives 0 go tool pprof -raw a.pprof
    has "$out" 'samples/count cpu/nanoseconds'
    has "$out" 'Period: 1000000'
    lacks "$out" alloc_
}

test_titles_become_frames() {
    two_titles a.yaml
    exits 0 run a.yaml -o a.pprof
    top a.pprof '0 2 inner,0 4 outer,6 6 f'
    exits 0 run a.yaml -o a.pprof --profile inner
    top a.pprof '2 2 f'
}

test_an_import_and_a_run_with_no_profile() {
    scenario a.yaml
    exits 0 run a.yaml -o a.log
    exits 0 import a.log -o a.pprof
    top a.pprof '2 5 main,3 3 parse'
    echo 'isolates: {app: [{repeat: 0, do: [{start: never}]}]}' >b.yaml
    exits 0 run b.yaml -o b.pprof
    gives 0 go tool pprof -raw b.pprof
}

test_names_stay_text() {
    hostile_scenario a.yaml
    exits 0 run a.yaml -o a.pprof
    gives 0 go tool pprof -raw a.pprof
    for text in "M=1 $hostile $hostile:" "isolate:[$hostile]" "tag:[$hostile]" "class:[$hostile]"; do
        [[ $(<"$out") == *"$text"* ]] || fail "it lacks: $text"
    done
}

run_tests
