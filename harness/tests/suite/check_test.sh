#!/usr/bin/env bash
# profsim check: finding scenarios, and their goldens.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

recorded() {
    scenario "$@"
    exits 0 check --update -- "$1"
}

test_a_missing_golden_fails_until_accepted() {
    scenario "-a dir/it's.yaml"
    exits 1 check -- '-a dir'
    has "$out" "-a dir/it's.golden: error: this golden is missing"
    same "$(tail -n 1 "$out")" '0 passed, 1 failed'
    follow 0 'to accept'
    same "$(head -n 2 "./-a dir/it's.golden")" $'profsim golden 1\nprofiler core'
    exits 0 check -- '-a dir'
    same "$(<"$out")" $'ok   -a dir/it\'s.yaml\n1 passed, 0 failed'
}

test_a_wrong_golden_gives_a_patch() {
    recorded 'a b.yaml'
    cp 'a b.golden' right
    sed -i 's/self 3/self 4/; /^profiler/d' 'a b.golden'
    exits 1 check .
    has_line "$out" '+profiler core'
    grep -q '^-.*"parse" self 4' "$out" || fail 'the old line is not shown'
    if command -v patch >/dev/null; then
        patch -s -p0 <"$out"
    else
        follow 0 'to accept'
    fi
    same "$(<'a b.golden')" "$(<right)"
}

test_crlf_matches_and_is_left_alone() {
    recorded a.yaml
    printf '\xef\xbb\xbf%s' "$(sed 's/$/\r/' a.golden)" >edited
    cp edited a.golden
    exits 0 check .
    exits 0 check . --update
    gives 0 cmp edited a.golden
}

test_update_writes_only_what_changed() {
    recorded a.yaml
    recorded b.yaml
    ln a.golden a.before
    ln b.golden b.before
    sed -i 's/3ms/4ms/' b.yaml
    exits 0 check . --update
    has_line "$out" '1 golden written'
    [[ a.golden -ef a.before ]] || fail 'a.golden was rewritten'
    has b.golden 'self 4'
    has b.before 'self 3'
}

test_update_never_records_a_failure() {
    recorded a.yaml
    cp a.golden before
    scenario a.yaml 'sampler: {interval: 500us}' 'expect: [{stack: main, self: 2}]'
    cp a.yaml b.yaml
    exits 1 check . --update
    gives 0 cmp before a.golden
    [[ ! -e b.golden ]] || fail 'b.golden was written'
}

test_a_damaged_golden_can_be_rewritten() {
    scenario a.yaml
    echo '<<<<<<< HEAD' >a.golden
    exits 2 check a.yaml
    has "$err" 'a.golden:1:1: error: '
    exits 0 check a.yaml --update
    exits 0 check a.yaml
}

test_a_newer_golden_is_never_overwritten() {
    scenario a.yaml
    echo 'profsim golden 2' >a.golden
    exits 2 check a.yaml --update
    has "$err" 'a.golden:1:16: error: this golden is from a newer profsim'
    same "$(<a.golden)" 'profsim golden 2'
}

test_profilers_have_their_own_goldens() {
    recorded a.yaml
    recorded b.yaml 'profiler: {name: naive}'
    exits 0 check . --update --profiler naive
    exits 0 check . --update --profiler core
    same "$(grep '^profiler' -- *.golden | LC_ALL=C sort)" "$(printf '%s\n' 'a.golden:profiler core' \
        'a.naive.golden:profiler naive' 'b.core.golden:profiler core' 'b.golden:profiler naive')"
    same "$(<"$err")" ''
}

test_orphans_are_named_in_folders() {
    recorded a.yaml
    touch gone.golden gone.naive.golden
    exits 0 check .
    has_line "$err" './gone.golden: warning: this golden has no scenario'
    has "$err" './gone.naive.golden: warning'
    exits 0 check a.yaml
    same "$(<"$err")" ''
}

test_finding_nothing_fails() {
    exits 2 check .
    has "$err" 'found no scenario'
    recorded a.yaml
    exits 2 check . --filter zzz
    has "$err" 'no scenario matches'
    exits 2 check a.yaml missing
    has_line "$out" '1 passed, 1 failed'
}

test_a_bad_scenario_does_not_stop_the_rest() {
    scenario a.yaml 'sede: 1'
    scenario b.yaml
    recorded c.yaml
    exits 2 check .
    has "$err" './a.yaml:6:1: error: '
    has_line "$out" 'ok   ./c.yaml'
    has_line "$out" '1 passed, 2 failed'
}

test_two_scenarios_cannot_share_a_golden() {
    recorded a.yaml
    scenario a.yml
    exits 2 check . --update
    has "$err" './a.yml: error: '
}

listed() {
    sed -n 's/^ok   \([^ ]*\).*/\1/p' "$out" | paste -sd ' '
}

test_folders_are_walked_once_in_order() {
    for name in s/b.yml s/B.yaml s/sub/a.yaml s/.git/x.yaml s/.lock.yaml s/x.txt else/e.yaml; do
        scenario "$name"
    done
    ln -s .. s/sub/loop
    ln -s sub s/alias
    ln -s ../else s/far
    exits 0 check --update s/ s/b.yml ./s
    same "$(listed)" 's/B.yaml s/b.yml s/far/e.yaml s/sub/a.yaml'
    exits 0 check s --filter sub/ --filter 'b.*'
    same "$(listed)" 's/b.yml s/sub/a.yaml'
}

test_output_is_the_same_for_any_jobs() {
    echo 'isolates: {app: [{work: 2s}]}' >0-slow.yaml
    for name in 1 2 3 4 5 6; do
        scenario "$name.yaml" "expect: [{stack: main, self: $name}]"
    done
    exits 1 check . --update
    exits 1 check . -j1
    cp "$out" serial
    has_line serial '2 passed, 5 failed'
    exits 1 check . -j7
    same "$(<"$out")" "$(<serial)"
}

test_expectations_set_the_status() {
    scenario a.yaml 'expect: [{samples: 5}, {stack: main, seeds: 2, bias: 0%}]'
    exits 0 check a.yaml --update
    scenario a.yaml 'expect: [{samples: 4}]'
    exits 1 check a.yaml --update
    has_line "$out" '+samples: 5'
    scenario a.yaml 'expect: [{stack: main, seeds: 2, bias: 1%}]'
    exits 1 check a.yaml --update
    has "$out" 'over 2 seeds'
    scenario a.yaml 'expect: [{counter: only_in_the_core, count: 1}]'
    exits 2 check a.yaml --update
    has "$err" 'no counter named'
    exits 0 check a.yaml --update --profiler naive
}

run_tests
