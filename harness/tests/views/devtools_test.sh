#!/usr/bin/env bash
# The profile model of Chrome DevTools reads our files and gives our counts.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/fixtures.sh"
needs node jq
model=$here/../../../.ci/node_modules/@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js
[[ -f $model ]] || skip 'run npm ci --prefix .ci'

# Leaves in `seen` what the model makes of a.yaml's profile.
load() {
    exits 0 run a.yaml -o a.cpuprofile "$@"
    gives 0 node "$here/devtools.mjs" "$model" a.cpuprofile
    cp "$out" seen
}

counts() {
    holds seen '[.hits, ([.stacks[] | "\(.names | join(";")) \(.samples)"] | sort[])]' "$1"
}

test_counts_and_times() {
    scenario a.yaml
    load
    counts '[5,"main 2","main;parse 3"]'
    holds seen '[.stacks[].selfMs] | sort' '[2,3]'
}

test_isolates_places_and_lines() {
    rich_scenario a.yaml
    load
    counts '[18,"main 2","main;parse 8","parse 8"]'
    holds seen '.stacks[] | select(.names == ["parse"]) | .place + .lines' \
        '["parser.js",39,4,{"line":41,"ticks":3},{"line":42,"ticks":5}]'
}

test_titles_become_frames() {
    two_titles a.yaml
    load
    counts '[6,"inner;f 2","outer;f 4"]'
    load --profile inner
    counts '[2,"f 2"]'
}

test_a_run_with_no_profile() {
    echo 'isolates: {app: [{repeat: 0, do: [{start: never}]}]}' >a.yaml
    load
    counts '[0]'
}

test_names_stay_text() {
    hostile_scenario a.yaml
    load
    same "$(jq -r '[.stacks[0] | .names[0], .place[0], .bailout] | unique[]' seen)" "$hostile"
}

run_tests
