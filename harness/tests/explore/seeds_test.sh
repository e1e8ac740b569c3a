#!/usr/bin/env bash
# run --seeds.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

# There is one tick, at 1 ms plus up to 999 us, and it is as likely in either half.
coin() {
    printf '%s\n' 'sampler: {jitter: 999us}' \
        'functions: {heads: [{work: 1499.5us}], tails: [{work: 499.5us}]}' \
        'isolates: {app: [{call: heads}, {call: tails}]}' >a.yaml
}

# At 2 ms, main and parse get a tick each, though parse has 60% of the time.
test_the_table_and_the_json() {
    scenario a.yaml 'sampler: {interval: 2ms}'
    exits 0 run a.yaml --seed 5 --seeds 20
    has_line "$out" '20 runs from seed 5, with 2 samples each'
    has_line "$out" '  60.00%   50.00%  -10.00%    0.00%  main;parse'
    has_line "$out" '  40.00%   50.00%  +10.00%    0.00%  main'
    exits 0 run a.yaml --seeds 2 --format json
    has "$out" '"share": 0.5,'
    coin
    exits 0 run a.yaml --seeds 2
    has_line "$out" '2 runs from seed 1, with 1 sample each'
    exits 0 run a.yaml --seeds 2 --format json
    has "$out" '"true": 0.750125,'
}

test_one_cpu_gives_the_same_bytes() {
    coin
    exits 0 run a.yaml --seeds 40 -o all.json
    gives 0 taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$profsim" run a.yaml --seeds 40 -o one.json
    cmp all.json one.json || fail 'they differ'
}

test_a_title_is_picked() {
    two_titles a.yaml
    exits 0 run a.yaml --seeds 2 --profile outer
    has_line "$out" ' 100.00%  100.00%    0.00%    0.00%  f'
    exits 2 run a.yaml --seeds 2 --profile outre
    same "$(grep -c "did you mean 'outer'" "$err")" 1
}

test_a_check_that_fires_names_its_seed() {
    scenario a.yaml
    exits 1 run a.yaml --seeds 3 --seed 7 --profiler naive --set 'functions.main=[{signal: prologue}, {call: parse}]'
    has "$err" '--seed 7'
    follow 1 'to repeat'
}

test_a_violation_has_one_shape() {
    local run=(run a.yaml --seed 7 --profiler naive --format json
        --set 'functions.main=[{signal: prologue}, {call: parse}]') one count
    scenario a.yaml
    exits 1 "${run[@]}"
    one=$(sed -n '/"violations"/,/^  ]/p' "$out")
    count=$(sed -n 's/^ *"count": \(.*\),/\1/p' <<<"$one")
    exits 1 "${run[@]}" --seeds 3
    one=${one/'"runs": 1,'/'"runs": 3,'}
    same "$(sed -n '/"violations"/,/^  ]/p' "$out")" "${one/"\"count\": $count,"/"\"count\": $((3 * count)),"}"
    has_line "$out" '      "seed": 7,'
}

test_the_number_of_seeds_is_bounded() {
    scenario a.yaml
    exits 2 run a.yaml --seeds 1
    has "$err" 'from 2 to 1000000,'
    exits 2 run a.yaml --seeds 1000001
    has "$err" 'from 2 to 1000000,'
}

run_tests
