#!/usr/bin/env bash
# profsim sweep. Takes the command and the top of the source.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
scenarios=$(realpath "$2")/scenarios

# Prints the exact, partial, declined and wrong counts of one kind of step.
row() {
    awk -v kind="$1" '$1 == kind { print $2, $3, $4, $5 }' "$out"
}

# The command that a failed sweep offers shows the same step, stacks and memory, and only that.
repeats() {
    local first
    first=$(grep -E 'stack|registers|0x|to repeat' "$err" | sed 's/tick [0-9]* //')
    follow 1 'to repeat'
    same "$(grep -E 'stack|registers|0x|to repeat' "$err" | sed 's/tick [0-9]* //')" "$first"
    same "$(row all)" '0 0 0 1'
}

test_each_instruction_gets_one_sample() {
    two_calls s.yaml
    exits 0 sweep s.yaml
    same "$(row prologue)" '8 0 0 0'
    same "$(row epilogue)" '6 0 0 0'
    same "$(row entry-frame)" '14 0 0 0'
    has "$out" '100.0% of'
}

test_the_naive_profiler_loses_the_caller_of_a_leaf_with_no_frame() {
    two_calls s.yaml
    exits 1 sweep s.yaml --profiler naive
    same "$(row prologue)" '6 0 0 2'
    same "$(row epilogue)" '5 0 0 1'
    has "$err" "at a step of kind 'prologue'"
    has_line "$err" '  true stack:    leaf (line 1) < main'
    has_line "$err" '  sampled stack: leaf'
    has "$err" '<- sp'
    repeats
}

test_the_naive_profiler_is_not_asked_for_inlined_functions() {
    exits 0 sweep "$scenarios/naive/inlining.yaml" --set sampler.interval=1s
    same "$(row inline)" '1 0 0 0'
}

test_the_naive_profiler_misnames_a_reused_address() {
    exits 1 sweep "$scenarios/naive/address-reuse.yaml" --set sampler.interval=1s
    has_line "$err" '  true stack:    f (line 1)'
    has_line "$err" '  sampled stack: g'
    has "$err" '--set sampler.interval=1s'
    repeats
}

test_the_command_to_repeat_quotes_its_path() {
    two_calls "it's a.yaml"
    exits 1 sweep "it's a.yaml" --profiler naive
    repeats
}

test_limited_and_corrupted_samples_are_left_out() {
    two_calls s.yaml
    exits 0 sweep s.yaml --set profiler.max_depth=1
    same "$(row prologue)" '4 4 0 0'
    has_line "$out" 'Left out: 7 that the scenario limits on purpose.'
    has "$out" '100.0% of'

    # 16 ticks, and the steps before the work and before the end of the block.
    exits 0 sweep "$scenarios/walkers/corrupt-fp.yaml"
    has_line "$out" 'Left out: 18 that its corruption of the stack made wrong.'
}

test_json_goes_to_a_file_that_is_named_so() {
    two_calls s.yaml
    exits 1 sweep s.yaml --profiler naive -o result.json
    same "$(cat "$out")" ''
    has "result.json" '"wrong": 3'
    has "result.json" '"by_step"'
}

test_bad_usage() {
    two_calls s.yaml
    exits 2 sweep
    has "$err" 'sweep needs PATH'
    exits 2 sweep . --step 1
    has "$err" '--step goes with one file alone'
    exits 2 sweep s.yaml --step 0
    has "$err" '--step takes a whole number'
    exits 2 sweep s.yaml --step 9999
    has "$err" 'there is no step 9999'
    exits 2 sweep s.yaml --format pprof
    has "$err" "expected 'text' or 'json'"
    exits 2 sweep s.yaml --profiler nave
    has "$err" "did you mean 'naive'?"
    exits 2 sweep missing.yaml
    has "$err" missing.yaml
    exits 2 sweep s.yaml -o s.yaml
    has s.yaml 'isolates:'
}

run_tests
