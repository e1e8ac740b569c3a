#!/usr/bin/env bash
# run --seeds, and the claims about many seeds.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"

# There is one tick, at 1 ms plus up to 999 us, and it is as likely in either half.
coin() {
    printf '%s\n' 'sampler: {jitter: 999us}' \
        'functions: {heads: [{work: 1499.5us}], tails: [{work: 499.5us}]}' \
        'isolates: {app: [{call: heads}, {call: tails}]}' >a.yaml
}

test_the_figures_are_those_of_the_single_runs() {
    local seed heads=0
    coin
    for seed in {5..24}; do
        exits 0 run a.yaml --seed "$seed" --format folded
        heads=$((heads + $(grep -c heads "$out")))
    done
    ((heads > 0 && heads < 20)) || fail 'the seed changes nothing'
    exits 0 run a.yaml --seed 5 --seeds 20
    has_line "$out" '20 runs from seed 5, with 1 sample each'
    has_line "$out" "$(LC_ALL=C awk -v k="$heads" 'BEGIN {
        t = 149950 / 1999
        printf "%7.2f%% %7.2f%% %+7.2f%% %7.2f%%  heads", t, 5 * k, 5 * k - t, 100 * sqrt(k * (20 - k) / 380) }')"
    exits 0 run a.yaml --seed 5 --seeds 20 --format json
    has "$out" "$(LC_ALL=C awk -v k="$heads" 'BEGIN { printf "\"share\": %g,", k / 20 }')"
    has "$out" '"true": 0.750125,'
}

test_one_cpu_gives_the_same_bytes() {
    coin
    exits 0 run a.yaml --seeds 40 -o all.json
    gives 0 taskset -c "$(taskset -cp $$ | grep -o '[0-9]*$')" "$profsim" run a.yaml --seeds 40 -o one.json
    cmp all.json one.json || fail 'they differ'
}

test_each_title_is_a_whole() {
    two_titles a.yaml 'expect: [{profile: inner, stack: f, seeds: 2, share: 100%}, {stack: "outer;f", seeds: 2, bias: 0%}]'
    exits 0 run a.yaml --seeds 2
    has_line "$out" ' 100.00%  100.00%    0.00%    0.00%  inner;f'
    exits 0 run a.yaml --seeds 2 --profile outer
    has_line "$out" ' 100.00%  100.00%    0.00%    0.00%  f'
    exits 2 run a.yaml --seeds 2 --profile outre
    same "$(grep -c "did you mean 'outer'" "$err")" 1
    exits 0 check a.yaml --update
}

test_a_check_that_fires_names_its_seed() {
    scenario a.yaml
    exits 1 run a.yaml --seeds 3 --seed 7 --profiler naive --set 'functions.main=[{signal: prologue}, {call: parse}]'
    has "$err" 'wrong-sample fired with 3 of 3 seeds'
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

# At 2 ms, main and parse get a tick each, though parse has 60% of the time.
claim() {
    scenario a.yaml 'sampler: {interval: 2ms}' "expect: [{stack: \"main;parse\", $2}]"
    exits "$1" check a.yaml --update
}

test_claims_hold_and_fail() {
    claim 0 'seeds: 2, share: 50%, bias: -10%..-9.5%, spread: ..0%'
    claim 0 'seeds: 2, bias: -10.01 %..'
    claim 1 'seeds: 2, bias: -9.99%..+1%'
    has "$out" "-bias of 'main;parse' over 2 seeds: -9.99%..1.00%"
    has "$out" "+bias of 'main;parse' over 2 seeds: -10.00%"
    claim 1 'seeds: 2, share: ..49.99%'
    claim 1 'seeds: 2, spread: 0.01%..'
    scenario a.yaml 'expect: [{stack: parse, seeds: 2, bias: 0%}]'
    exits 1 check a.yaml --update
    has "$out" 'no run has hits or time in that stack'
}

test_bad_claims_are_located() {
    local text
    for text in 'bias: 1%' 'seeds: 2, self: 1' 'seeds: 1, bias: 1%' 'seeds: 2, bias: '{1,%,1.%,1.234%,100.01%,1%..-1%,99999999999999999999%}; do
        claim 2 "$text"
        has "$err" 'a.yaml:7:'
    done
}

run_tests
