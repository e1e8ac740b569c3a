#!/usr/bin/env bash
# profsim run: formats, options and output files.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/lib.sh"

folded=$'main 2\nmain;parse 3'

test_formats() {
    scenario a.yaml
    exits 0 run a.yaml --format folded
    same "$(<"$out")" "$folded"
    same "$(<"$err")" ''
    exits 0 run a.yaml
    has "$out" parse
    has_line "$out" 'verdicts: 5 exact, 0 partial, 0 declined, 0 wrong'
    exits 0 run a.yaml --format json --seed 9
    for line in '  "version": 1,' '  "profiler": "core",' '  "seed": 9,' '    "exact": 5,' \
        '  "violations": [],' '  "profiles": ['; do
        has_line "$out" "$line"
    done
}

test_expect_is_left_to_check() {
    scenario a.yaml 'expect: [{stack: main, self: 99}]'
    exits 0 run a.yaml
}

test_settings_and_limits() {
    scenario a.yaml
    exits 0 run a.yaml --format folded --set sampler.interval=500us
    same "$(<"$out")" $'main 4\nmain;parse 6'
    exits 2 run a.yaml --max-ticks 2
    has "$err" --max-ticks
}

test_seed_overrides_the_file() {
    printf '%s\n' 'seed: 5' 'isolates: {app: [{work: 1ms..900ms}]}' >a.yaml
    exits 0 run a.yaml --format folded
    same "$("$profsim" run a.yaml --format folded --seed 5)" "$(<"$out")"
    [[ $("$profsim" run a.yaml --format folded --seed 0) != "$(<"$out")" ]] || fail 'no change'
}

test_titles() {
    two_titles a.yaml
    exits 0 run a.yaml --format folded
    same "$(<"$out")" $'inner;f 2\nouter;f 4'
    exits 0 run a.yaml --format folded --profile inner
    same "$(<"$out")" 'f 2'
    exits 2 run a.yaml --profile iner -o a.txt
    has "$err" "did you mean 'inner'?"
    same "$(ls -A)" a.yaml
}

test_the_format_does_not_change_the_run() {
    echo 'isolates: {app: [{memory: off}, {work: 3ms}]}' >s.yaml
    exits 0 run s.yaml --format folded
    has_line "$out" '(program) 3'
    exits 0 run s.yaml --format cpuprofile
    has "$out" '"hitCount":3'
    has "$out" '"timeDeltas":[1000,1000,1000]'
}

test_a_profile_that_failed_to_start_ends_when_it_began() {
    echo 'isolates: {app: [{memory: off}, {work: 1ms}, {start: b}]}' >s.yaml
    exits 0 run s.yaml --format json
    has "$out" '"start_ns": 1000000,'
    has "$out" '"end_ns": 1000000,'
}

test_one_title_is_summed() {
    echo 'isolates: {a: [{start: t}, {work: 2ms}], b: [{start: t}, {work: 3ms}]}' >a.yaml
    exits 0 run a.yaml --format folded
    same "$(<"$out")" '(program) 5'
}

test_a_violation_fails_but_the_profile_is_printed() {
    printf '%s\n' 'functions: {main: [{signal: prologue}, {call: f}], f: [{work: 1ms}]}' \
        'isolates: {app: [{call: main}]}' >"-it's.yaml"
    exits 1 run --profiler naive --seed 3 --format folded -- "-it's.yaml"
    has "$out" 'main;f '
    has "$err" ': error: wrong-sample at 0ns: '
    has "$err" '--profiler naive --seed 3'
    follow 1 'to repeat'
    has "$err" ': error: wrong-sample at 0ns: '
}

test_the_extension_picks_the_format() {
    scenario a.yaml
    exits 0 run a.yaml -o v1.2.folded
    same "$(<v1.2.folded)" "$folded"
    same "$(<"$out")" ''
    exits 0 run a.yaml -o a.json --format folded
    same "$(<a.json)" "$folded"
}

test_a_bad_extension_is_reported_before_a_bad_token() {
    scenario a.yaml
    exits 2 run a.yaml -o a.bad --replay nonsense
    has "$err" "no format has the extension '.bad'"
    same "$(wc -l <"$err")" 1
    exits 2 run a.yaml -o a.folded --replay nonsense
    has "$err" 'cannot read the token'
}

test_links_and_modes_are_kept() {
    scenario a.yaml
    mkdir real
    ln -s real/p link.folded
    exits 0 run a.yaml -o link.folded
    chmod 640 real/p
    exits 0 run a.yaml -o link.folded
    same "$(<real/p)" "$folded"
    same "$(readlink link.folded) $(stat -c %a real/p) $(ls -A real)" 'real/p 640 p'
}

test_a_pipe_is_written_directly() {
    scenario a.yaml
    mkfifo pipe
    cat pipe >copy &
    exits 0 run a.yaml --format folded -o pipe
    wait
    [[ -p pipe ]] || fail 'the pipe was replaced'
    same "$(<copy)" "$folded"
}

test_the_input_is_not_overwritten() {
    scenario a.yaml
    ln -s a.yaml link
    exits 2 run a.yaml -o link
    has "$err" 'overwrite the input'
    has a.yaml isolates
}

test_a_cap_on_memory_is_shared_out_or_named() {
    # A sanitizer's shadow memory fits under no cap.
    (ulimit -v 2000000 && "$profsim" --version) &>/dev/null || return 0
    { echo 'isolates:' && seq -f '  i%.0f: [{work: 1ms}]' 400; } >a.yaml
    ulimit -v 2000000
    exits 0 run a.yaml
    ulimit -v 204800
    exits 2 run a.yaml
    has "$err" 'the limit of 200 MiB that ulimit -v sets'
}

test_a_failed_write_leaves_the_old_file() {
    scenario a.yaml
    echo old >a.json
    has <( (ulimit -f 0 && "$profsim" run a.yaml -o a.json; echo "status $?") 2>&1 | paste -s) \
        $'cannot write \'a.json\': File too large\tstatus 2'
    same "$(<a.json) $(ls -A)" $'old a.json\na.yaml'
    exits 2 run a.yaml -o nowhere/a.json
    has "$err" 'No such file or directory'
}

test_a_closed_pipe_is_an_error() {
    scenario a.yaml
    exec 3> >(true)
    wait $!
    "$profsim" run a.yaml >&3 2>"$err"
    same $? 2
    same "$(<"$err")" 'profsim: error: cannot write to standard output: Broken pipe'
}

test_a_deep_true_stack_is_not_printed_whole() {
    echo '{profiler: {max_depth: 2}, functions: {f: [{work: 1ms}]},' \
        'isolates: {app: [{call: f, depth: 3000}]}}' >deep.yaml
    exits 0 run deep.yaml
    has "$out" 'f (and deeper)'
    same "$(grep -c ' f$' "$out")" 33
}

run_tests
