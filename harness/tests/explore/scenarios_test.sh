#!/usr/bin/env bash
# What holds of the project's scenarios as a whole. Takes the command and the top of the source.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
root=$(realpath "$2")

# Prints the rows of the last sweep that are about building, leaving or lacking a frame.
frame_rows() {
    grep -E '^(prologue|epilogue|stub) ' "$out"
}

total() {
    awk -v name="$1" '$1 == name { print $2 }' "$out"
}

test_the_core_passes_every_sweep_and_is_exact_around_frames() {
    local file
    for file in "$root"/scenarios/*/*.yaml; do
        exits 0 sweep "$file" --profiler core
        grep -q '^ *- .*corrupt:\|{corrupt:' "$file" ||
            same "$file: $(awk '$1 == "all" { print $5 }' "$out") wrong" "$file: 0 wrong"
        if ! grep -q '^Left out' "$out"; then
            same "$file: $(frame_rows | awk '$3 + $4 + $5 > 0')" "$file: "
            frame_rows >>rows
        fi
    done
    same "$(cut -d ' ' -f 1 rows | sort -u | xargs)" 'epilogue prologue stub'
}

test_the_core_is_exact_in_95_percent_of_all_samples() {
    gives 0 bash "$root/harness/tests/explore/totals.sh" "$profsim" "$root/scenarios" core
    same "$(total wrong)" 0
    same "at least 95%: $(($(total exact) * 100 >= $(total judged) * 95))" 'at least 95%: 1'
}

test_every_kind_of_step_is_swept() {
    local file
    for file in "$root"/scenarios/{code,inlining,walkers}/*.yaml; do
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
