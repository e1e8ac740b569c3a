#!/usr/bin/env bash
# Takes luaprof. Scripts run long enough for many ticks, but nothing is asserted of when they fall.
here=$(realpath "$(dirname "$0")")
luaprof=$(realpath "$1")
# shellcheck source=../../../../harness/tests/cli/lib.sh
source "$here/../../../../harness/tests/cli/lib.sh"

spin='local function spin() local t = os.clock() + 0.1 repeat for _ = 1, 1e4 do end until os.clock() > t end'

counter() { sed -n "s/^$1 //p" "$err"; }

# profiles STATUS ARGUMENT...: leaves the stacks in `stacks`. Every tick is counted, and 95% resolved.
profiles() {
    gives "$1" "$luaprof" --rate 10000 --counters --folded folded "${@:2}"
    sed -E 's/ [0-9]+$//; s/function <[^>]*>/?/g' folded >stacks
    same "$(counter queued)" $(($(counter resolved) + $(counter lost_unwalkable)))
    (($(counter signals) > 0 && $(counter resolved) * 100 >= $(counter signals) * 95)) ||
        fail 'too few ticks were resolved'
}

# runs STATUS LINE...: profiles these lines, which may call spin.
runs() {
    printf '%s\n' "$spin" "${@:2}" >a.lua
    profiles "$1" a.lua
}

# possible STACK...: each stack begins one of these, under the main chunk, and each of these that
# has no `|` was seen.
possible() {
    local stack pattern='\((program|lost)\)'
    for stack; do
        [[ $stack == *'|'* ]] || has_line stacks "main chunk;$stack"
        stack=${stack//'?'/'\?'}
        stack=${stack/%spin/spin;clock}
        pattern+="|main chunk(;${stack//;/(;}$(tr -cd ';' <<<";$stack" | sed 's/;/)?/g')"
    done
    same "$(grep -vxE "$pattern" stacks)" ''
}

test_the_workload_with_known_shares_has_only_possible_stacks() {
    profiles 0 --cpuprofile a.cpuprofile --pprof a.pb.gz "$here/shares.lua" 100
    possible 'third;spin' 'resume;?;two_thirds;spin' 'c_third;find' 'c_two_thirds;find' lines \
        'resume;?;(yield|yield)' '(wrap|rep|randomseed|random|tonumber)'
    grep -qE '"line": ?24,' a.cpuprofile || fail 'no ticks on the first line'
    grep -qE '"line": ?25,' a.cpuprofile || fail 'no ticks on the second line'
    gives 0 gzip -dc a.pb.gz
    has "$out" shares.lua
}

test_the_library_behaves_as_lua_s_own() {
    profiles 0 "$here/library.lua" 0.5
    # A CPU timer fires only at the kernel's own tick, which on a busy machine often misses the thread.
    profiles 0 --cpu-time "$here/library.lua" 0.5
}

test_a_coroutine_stands_on_whoever_resumed_it_last() {
    runs 0 'local co = coroutine.create(function()' \
        '  local _ <close> = setmetatable({}, {__close = function() spin() end})' \
        '  local inner = coroutine.wrap(function() spin() end)' \
        '  inner() coroutine.yield() spin() coroutine.yield() end)' \
        'local function first() coroutine.resume(co) end' \
        'local function second() coroutine.resume(co) end' \
        'first() second() coroutine.close(co)'
    possible 'first;resume;?;inner;?;spin' 'second;resume;?;spin' 'close;?;spin' \
        '(first|second);resume;?;(yield|wrap|setmetatable)' '(create|create)'
}

test_a_tail_call_replaces_its_caller_and_a_deep_stack_is_cut() {
    runs 0 'local function callee() spin() end' 'local function caller() return callee() end' \
        'pcall(function() error() end)' 'caller()'
    possible '?;spin' '(caller|pcall);?;error'
    runs 0 'local function down(n) if n > 0 then down(n - 1) else spin() end end' 'down(5000)'
    has_line stacks "(truncated)$(printf ';down%.0s' {1..255});spin"
}

test_an_overflow_of_either_stack_is_the_script_s_to_catch() {
    printf '%s\n' 'local function nest() return coroutine.wrap(nest)() end' \
        'local function recurse() return 1 + recurse() end' \
        'print(pcall(nest)) print(pcall(recurse))' >a.lua
    gives 0 "$luaprof" --rate 100 --folded folded a.lua
    same "$(grep -c '^false.*stack overflow' "$out")" 2
}

test_a_wait_in_c_gets_its_ticks_and_is_not_disturbed() {
    runs 0 'print(io.popen("sleep 0.2; echo late"):read())'
    has_line "$out" late
    possible read '(popen|print)'
}

# shellcheck disable=SC2016 # for the script's shell
test_a_command_neither_meets_a_tick_nor_ignores_the_signal() {
    runs 0 'print(os.execute("sleep 0.1; exit 7"))' 'print(os.execute("kill -PROF $$"))'
    has_line "$out" $'nil\texit\t7'
    has_line "$out" $'nil\tsignal\t'"$(kill -l PROF)"
    possible execute '(execute|print)'
}

test_the_script_s_own_hook_keeps_its_count() {
    runs 0 'local calls = 0' 'debug.sethook(function() calls = calls + 1 end, "", 1000000)' \
        'local function count() for _ = 1, 2e7 + 5e5 do end end' 'count() print(calls)'
    has_line "$out" 20
    possible count '(sethook|print)'
}

test_every_way_to_end_writes_the_profile() {
    local ending
    for ending in '1 error("why")' '1 error({})' '3 os.exit(3)' '4 os.exit(4, true)' \
        '5 coroutine.wrap(os.exit)(5, true)'; do
        rm -f folded
        runs "${ending%% *}" "spin() ${ending#* }"
        has_line stacks 'main chunk;spin'
    done
    # shellcheck disable=SC2016 # for the script's shell
    runs 1 'spin() io.popen("kill -INT $PPID"):read() while true do end'
    has "$err" 'interrupted!'
}

test_arguments_go_to_the_script() {
    gives 0 "$luaprof" - --rate 'a b' <<<'print(arg[0], #arg, ...)'
    has_line "$out" $'-\t2\t--rate\ta b'
}

test_bad_usage_is_refused() {
    echo 'print("ran")' >a.lua
    gives 2 "$luaprof"
    gives 2 "$luaprof" --rate 0 a.lua
    gives 1 "$luaprof" absent.lua
    has "$err" 'cannot open absent.lua'
    gives 2 "$luaprof" --pprof no/such a.lua
    has_line "$out" ran
    has "$err" 'luaprof: cannot write no/such'
}

run_tests
