#!/usr/bin/env bash
# The choice of a format, and the shape of a .cpuprofile and of a trace.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/fixtures.sh"
needs jq

test_the_extension_picks_and_the_bytes_repeat() {
    rich_scenario a.yaml
    for pair in cpuprofile:cpuprofile pprof:pprof pprof:pb.gz trace:trace.json trace:trace; do
        exits 0 run a.yaml -o "a.${pair#*:}"
        exits 0 run a.yaml --format "${pair%:*}"
        cmp "$out" "a.${pair#*:}" || fail "$pair differs"
    done
    gives 0 gzip -t a.pb.gz
    same "$(od -An -tx1 -j3 -N5 a.pb.gz)" ' 00 00 00 00 00' # no name and no time
}

# A ring of two slots takes two of six ticks.
test_every_format_shows_lost_ticks() {
    local format
    echo '{profiler: {ring: 2}, isolates: {app: [{drain: pause}, {work: 6ms}]}}' >a.yaml
    for format in txt folded cpuprofile pb.gz json html trace log; do
        exits 0 run a.yaml -o "a.$format"
    done
    has a.txt '4  66.7%      -    (lost)'
    has_line a.folded '(lost) 4'
    holds a.cpuprofile '[.nodes[.samples[] - 1].callFrame.functionName] | join("")' \
        '"(program)(program)(lost)(lost)(lost)(lost)"'
    has <(gzip -dc a.pb.gz) '(lost)'
    holds a.json '.profiles[0] | [.hits, .lost]' '[2,4]'
    has a.html '"(lost)"'
    holds a.trace '[.traceEvents[].args.lost // empty]' '[4]'
    has_line a.log profiler,lost,4
}

test_every_command_has_one_rule_for_extensions() {
    local command words
    scenario a.yaml
    for command in sweep 'hunt --runs 1' 'compare a.yaml' 'run --seeds 2'; do
        read -ra words <<<"$command a.yaml"
        exits 2 "${words[@]}" -o s.html
        has "$err" "'s.html' names a file of html"
        [[ $command != hunt* ]] || has "$err" 'use --html FILE'
        [[ ! -e s.html ]] || fail 'it was written'
        exits 2 "${words[@]}" -o s.out
        has "$err" 'give --format text, or use one of: text (.txt), json (.json)'
        exits 0 "${words[@]}" -o s.log --format text
        exits 0 "${words[@]}" -o s.json
        has s.json '"version": 1'
    done
    exits 2 run a.yaml -o ev.out
    has "$err" 'give --format text'
    exits 0 run a.yaml --events -o ev.log
    exits 0 run a.yaml --events -o ev.out
    cmp ev.log ev.out || fail 'they differ'
}

test_folded_escapes_controls_only_for_a_terminal() {
    printf '%s\n' 'functions: {"a;\e[2J": [{work: 2ms}]}' 'isolates: {app: [{call: "a;\e[2J"}]}' >a.yaml
    exits 0 run a.yaml --format folded
    has_line "$out" $'a:\e[2J 2'
    on_terminal 0 'run a.yaml --format folded'
    has "$out" 'a:\x1b[2J 2'
    exits 0 run a.yaml
    has "$out" 'a:\x1b[2J'
}

test_a_spool_is_kept_in_tmpdir() {
    scenario a.yaml
    TMPDIR=$PWD/tmp exits 2 run a.yaml -o a.trace
    has "$err" 'see TMPDIR'
    mkdir tmp
    TMPDIR=$PWD/tmp exits 0 run a.yaml -o a.trace
    gives 0 rmdir tmp
}

test_an_unknown_extension_is_refused() {
    scenario a.yaml
    exits 2 run a.yaml -o a.svg
    has "$err" "no format has the extension '.svg'"
    has "$err" 'cpuprofile (.cpuprofile)'
    [[ ! -e a.svg ]] || fail 'it was written'
    exits 0 run a.yaml -o a.svg --format folded
    exits 0 run a.yaml -o /dev/null
    mkdir v1.2
    for path in v1.2/plain .hidden; do
        exits 0 run a.yaml -o "$path"
        has "$path" 'Profile "app"'
    done
}

test_pprof_is_kept_from_a_terminal() {
    command -v script >/dev/null || return 0
    scenario a.yaml
    on_terminal 2 'run a.yaml --format pprof'
    has "$out" 'pprof is binary'
}

test_cpuprofile_times_do_not_drift() {
    scenario a.yaml
    exits 0 run a.yaml --set sampler.interval=2500ns -o a.cpuprofile
    holds a.cpuprofile '[.startTime, .endTime, (.timeDeltas | length, add, unique)]' '[0,5000,2000,5000,[2,3]]'
}

test_cpuprofile_has_a_sample_for_each_hit() {
    echo '{functions: {f: [{work: 5ms}]}, isolates: {app: [{start: p, max_samples: 2}, {call: f}]}}' >a.yaml
    exits 0 run a.yaml -o a.cpuprofile
    holds a.cpuprofile '[([.nodes[].hitCount] | add), (.samples | length), .timeDeltas]' \
        '[5,5,[1000,1000,1000,1000,1000]]'
}

test_an_import_is_exported() {
    scenario a.yaml
    exits 0 run a.yaml -o a.log
    exits 0 import a.log -o a.cpuprofile
    holds a.cpuprofile '[(.samples | length), (.nodes[] | select(.hitCount > 0) | .callFrame.functionName, .hitCount)]' \
        '[5,"main",2,"parse",3]'
    exits 0 import a.log -o a.pprof
    gives 0 gzip -t a.pprof
    exits 2 import a.log -o a.trace
}

# events FILE CONDITION 'EVENT,...': each is TID PHASE NAME TIME.
events() {
    holds "$1" "[.traceEvents[] | select($2) | \"\\(.tid) \\(.ph) \\(.name) \\(.ts)\"] | join(\",\")" "\"$3\""
}

test_a_trace_has_calls_ticks_and_code_for_each_thread() {
    cat >a.yaml <<'END'
functions:
  f: [{work: 1ms}, {call: g}]
  g: [{gc: 500500ns}, {deopt: why}]
isolates:
  app:
    body: [{optimize: f, inline: [g]}, {call: f}]
    threads: {side: [{idle: 1200us}]}
END
    exits 0 run a.yaml -o a.trace
    events a.trace '.tid == 1 and (.ph == "B" or .ph == "E") and .name != "g"' \
        '1 B f 0,1 B (garbage collector) 1000,1 E (garbage collector) 1500.5,1 E f 1500.5'
    events a.trace '.name == "g" and .args.inlined' '1 B g 1000'
    events a.trace '.tid == 2 and .cat == "state"' '2 B (idle) 0,2 E (idle) 1200'
    events a.trace '.cat == "tick" and .args.true == "f"' '1 i exact 1000'
    events a.trace '.cat == "tick" and .args.true == "(idle)"' '2 i exact 1000'
    events a.trace '.args.reason == "why"' '1 i deopt 1500.5'
    holds a.trace '[.traceEvents[] | select(.name == "thread_name").args.name]' '["app","app/side"]'
    # shellcheck disable=SC2016 # the variable is one of jq
    holds a.trace 'reduce (.traceEvents[] | select(.tid == 1)) as $e ([]; if $e.ph == "B" then . + [$e.name]
        elif $e.ph != "E" then . elif last == $e.name then .[:-1] else error("not nested") end)' '[]'
}

test_a_title_picks_the_ticks_of_a_trace() {
    two_titles a.yaml
    exits 0 run a.yaml -o a.trace --profile inner
    events a.trace '.cat == "tick"' '1 i exact 3000,1 i exact 4000'
}

test_a_trace_shows_a_wrong_sample() {
    echo '{functions: {f: [{signal: prologue}, {call: g}], g: [{work: 1us}]}, isolates: {app: [{call: f}]}}' >a.yaml
    exits 1 run a.yaml --profiler naive -o a.trace
    holds a.trace 'any(.traceEvents[]; .name == "wrong" and .args.true == "g")' true
}

run_tests
