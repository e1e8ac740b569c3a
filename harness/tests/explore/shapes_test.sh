#!/usr/bin/env bash
# The shape of the VM changes no profile. Takes the command and the top of the source.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
root=$(realpath "$2")

shapes=({none,machine-stack,own-stack}/{fp,sp})

settings_for() {
    settings=(--set "vm.interpreter=${1%/*}" --set "vm.frames=${1#*/}")
}

# Leaves out those whose counts follow the steps, those that damage a word which each shape uses in
# its own way, and those that set a shape or another profiler themselves.
steady_scenarios() {
    grep -rLE --include='*.yaml' \
        'prices|signal: ([^nh]|native)|corrupt:|frame_rules|interpreter:|frames: sp|naive|profiler: relaxed' \
        "$root/scenarios" | sort
}

test_every_shape_gives_the_same_folded_stacks() {
    local file shape count=0
    while read -r file; do
        "$profsim" run "$file" --format folded >plain 2>/dev/null
        for shape in "${shapes[@]:1}"; do
            settings_for "$shape"
            "$profsim" run "$file" --format folded "${settings[@]}" >"$out" 2>"$err"
            cmp -s plain "$out" || fail "$file differs under $shape"
        done
        count=$((count + 1))
    done < <(steady_scenarios)
    ((count > 150)) || fail "only $count scenarios were compared"
}

test_a_walk_by_frame_pointers_is_caught_in_every_other_shape() {
    local shape
    scenario s.yaml
    for shape in "${shapes[@]:1}"; do
        settings_for "$shape"
        "$profsim" run s.yaml --profiler naive --format folded "${settings[@]}" >"$out" 2>"$err"
        lacks "$out" 'main;parse 3'
    done
    exits 0 run s.yaml --profiler naive --format folded
    has_line "$out" 'main;parse 3'
}

test_a_tick_is_explained_in_the_terms_of_its_shape() {
    scenario s.yaml
    exits 0 run s.yaml --explain 3 --set vm.interpreter=machine-stack
    has "$out" "offset in the bytecode of 'parse'"
    exits 0 run s.yaml --explain 3 --set vm.interpreter=own-stack
    has "$out" "a record on the VM's own stack"
    exits 0 run s.yaml --explain 3 --set vm.frames=sp
    has "$out" 'it keeps data in fp'
}

run_tests
