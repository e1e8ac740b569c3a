#!/usr/bin/env bash
# Importing the V8 log of a run gives the run's own profile. Takes the command and the scenarios.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

scenarios=$(realpath "$2")

# round_trip FILE [OPTION]...
round_trip() {
    exits 0 run "$@" -o own.folded
    exits 0 run "$@" -o a.log
    exits 0 import a.log -o back.folded
    lacks "$err" damaged
    gives 0 diff --label "$*" own.folded back.folded
}

figure() {
    sed -n "s/^    \"$1\": \([0-9]*\).*/\1/p" run.json
}

# The log has the whole of every tick. So it differs from a profile that lost ticks or frames, that
# takes only every Nth tick, that is discarded or a child's, or that is cut in the middle of an optimised frame.
# With private entry frames, a profile also has C frames that the log leaves out.
can_match() {
    "$profsim" run "$1" --profiler core -o run.json 2>/dev/null &&
        [[ $(figure declined) == 0 && $(figure wrong) == 0 && $(figure partial) == $(figure cut_depth) ]] &&
        ! { grep -q 'entry_frames: private' "$1" && grep -q 'kind: internal' "$1"; } &&
        ! grep -q '"lost": [1-9]' run.json &&
        ! grep -q 'start:.*interval:\|teardown: abrupt\|fork:' "$1" && ! { [[ $(figure partial) != 0 ]] && grep -q inline: "$1"; }
}

test_every_scenario() {
    local file title all=0 matched=0
    while read -r file; do
        all=$((all + 1))
        can_match "$file" || continue
        matched=$((matched + 1))
        while read -r title; do
            round_trip "$file" --profiler core --profile "$title"
        done < <(sed -n 's/^      "title": "\([^\\]*\)",$/\1/p' run.json)
    done < <(find "$scenarios" -name '*.yaml')
    echo "$matched of $all scenarios can match"
    ((matched * 3 > all * 2)) || fail 'too few'
}

test_deep_stacks() {
    for depth in 255 256 257 1024 3000; do
        printf '%s\n' 'functions: {f: [{work: 2ms}]}' "isolates: {app: [{call: f, depth: $depth}]}" >a.yaml
        round_trip a.yaml
    done
    has back.folded '(truncated);f;'
}

test_lines_inlining_and_deopts_come_back() {
    cat >a.yaml <<'END'
functions:
  outer: {script: a b.js, line: 10, body: [{call: "in, ner 😀"}, {work: 1ms}]}
  "in, ner 😀": {script: b.js, line: 20, body: [{work: 2ms}, {deopt: wrong map}, {work: 4ms}]}
isolates:
  app: [{optimize: outer, inline: ["in, ner 😀"]}, {call: outer}]
END
    round_trip a.yaml
    exits 0 import a.log --format json
    tr -d ' \n' <"$out" >flat
    for text in '"line":12,"hits":1' '"line":21,"hits":2' '"line":23,"hits":4' '"reason":"wrongmap"'; do
        has flat "$text"
    done
    exits 0 import a.log --format folded --no-inline
    same "$(<"$out")" $'outer 3\nouter;in, ner 😀 4'
}

test_spaces_in_names_come_back() {
    local name script
    for name in ' f ' ' f' 'f  ' ' ' ' /f' 'get /f' "$(printf '%40s' f)"; do
        for script in '' 'script: a.js,' 'script: " a b.js ",'; do
            [[ ${#name} == 40 && $script == *b.js* ]] && continue # past the spaces that are tried
            printf '%s\n' "functions: {'$name': {$script body: [{work: 2ms}]}}" \
                "isolates: {app: [{call: '$name'}]}" >a.yaml
            round_trip a.yaml
            same "$(<back.folded)" "$name 2"
        done
    done
}

test_the_profiler_plays_no_part() {
    scenario a.yaml
    exits 0 run a.yaml -o core.log
    exits 0 run a.yaml -o blind.log --set profiler.walker=pc-only
    gives 0 cmp core.log blind.log
}

run_tests
