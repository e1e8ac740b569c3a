#!/usr/bin/env bash
# What holds of the project's scenarios as a whole. Takes the command and the top of the source.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
root=$(realpath "$2")

# Prints the rows of the last sweep that are about building, leaving or lacking a frame.
frame_rows() {
    grep -E '^(prologue|epilogue|stub) ' "$out"
}

# Whether a scenario keeps from the core something that a whole walk needs: the memory to learn of
# code, a function's frame rules, or the entry frames.
withholds() {
    [[ $1 == */code/unknown-* ]] ||
        grep -qE 'frame_rules: (missing|wrong)|entry_frames: private' "$1"
}

test_the_core_passes_every_sweep_and_is_exact_around_frames() {
    local file
    for file in "$root"/scenarios/*/*.yaml; do
        exits 0 sweep "$file" --profiler core
        grep -q '^ *- .*corrupt:\|{corrupt:' "$file" ||
            same "$file: $(awk '$1 == "all" { print $5 }' "$out") wrong" "$file: 0 wrong"
        if ! grep -q '^Left out' "$out" && ! withholds "$file"; then
            same "$file: $(frame_rows | awk '$3 + $4 + $5 > 0')" "$file: "
            frame_rows >>rows
        fi
    done
    same "$(cut -d ' ' -f 1 rows | sort -u | xargs)" 'epilogue prologue stub'
}

test_the_scenarios_pass_a_sweep_and_a_hunt_with_their_own_profilers() {
    exits 0 sweep "$root/scenarios"
    exits 0 hunt "$root/scenarios" --runs 10
}

test_the_core_is_exact_in_99_percent_of_all_samples() {
    exits 0 sweep "$root/scenarios" --profiler core --min-exact 99
    # Every wrong sample is excused, also where a scenario expects one of another profiler.
    same "$(awk '$1 == "all" { print $5 - $7 }' "$out")" 0
}

test_every_kind_of_step_is_swept() {
    local file
    for file in "$root"/scenarios/{code,coroutines,inlining,walkers}/*.yaml; do
        exits 0 sweep "$file"
        awk 'NF == 5 && $2 ~ /^[1-9]/ && $1 != "all" { print $1 }' "$out" >>swept
    done
    exits 0 sweep "$file" --format json
    same "$(sort -u swept)" "$(keys_of by_step | sort)"
}

# keys_of NAME: those of an object at the top level of the last JSON output.
keys_of() {
    sed -n "/^  \"$1\": {/,/^  }/s/^    \"\([^\"]*\)\".*/\1/p" "$out"
}

# That the claims hold is the business of `profsim check`.
test_every_counter_of_the_core_is_claimed_above_zero() {
    local counter
    scenario s.yaml
    exits 0 run s.yaml --format json
    keys_of counters | grep -v '^os_' >names
    has_line names signals
    while read -r counter; do
        grep -rqE --include='*.yaml' "^ *- \{counter: $counter, count: [1-9]" "$root/scenarios" ||
            echo "$counter"
    done <names >unclaimed
    same "unclaimed: $(xargs <unclaimed)" 'unclaimed: '
}

test_every_scenario_that_the_docs_name_exists() {
    local path
    grep -ohE 'scenarios/[A-Za-z0-9_/-]+\.yaml' "$root"/README.md "$root"/docs/*.md | sort -u >named
    has_line named scenarios/walkers/prologue.yaml
    while read -r path; do
        [[ -f $root/$path ]] || echo "$path"
    done <named >missing
    same "missing: $(xargs <missing)" 'missing: '
}

run_tests
