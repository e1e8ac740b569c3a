#!/usr/bin/env bash
# Usage: import_node_test.sh PROFSIM PRINT_TICKS
# Imports logs that node writes now, and holds them to V8's own processor.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
print_ticks=$(realpath "$2")
# shellcheck source=../cli/lib.sh
source "$here/../cli/lib.sh"
needs node

# record WORKLOAD [NODE_FLAG]...: leaves v8.log.
record() {
    gives 0 node --prof --log-deopt --no-logfile-per-isolate --logfile=v8.log \
        --allow-natives-syntax --expose-gc "${@:2}" "$here/workloads/$1.js"
}

# agrees FUNCTION. V8's processor would run nm on each library, and pass over any code inside one.
agrees() {
    grep -av '^shared-library' v8.log >bare.log
    gives 0 node --prof-process --preprocess bare.log
    mv "$out" theirs.json
    gives 0 "$print_ticks" <v8.log
    mv "$out" ours.txt
    gives 0 node "$here/agree.js" theirs.json ours.txt "$1"
    cat "$out"
}

# ticks_in PATTERN: sums the folded stacks that end so.
ticks_in() {
    awk -v ending="$1 [0-9]+\$" '$0 ~ ending { sum += $NF } END { print sum + 0 }' "$out"
}

test_inlining() {
    record inlining
    agrees outer

    exits 0 import v8.log --format folded --no-inline
    local in_outer
    in_outer=$(ticks_in ';drive;outer')
    same "$(ticks_in ';drive;outer;middle;leaf')" 0
    exits 0 import v8.log --format folded
    ((in_outer >= 20 && $(ticks_in ';drive;outer;middle;leaf') * 10 >= in_outer * 9)) ||
        fail "leaf lacks nine tenths of the $in_outer ticks in outer's code"
}

test_deopt() {
    local script=$here/workloads/deopt.js inner outer
    inner=$(grep -n '// the deopt' "$script" | cut -d: -f1)
    outer=$(grep -n '// its caller' "$script" | cut -d: -f1)
    record deopt
    agrees total

    exits 0 import v8.log
    has "$out" "- deopt \"wrong map\" at \"$script:$inner;$script:$outer\" count"
}

test_moving_code() {
    record moving --stress-compaction
    agrees churn

    # The moves matter: without them, most ticks in churn are lost or misnamed.
    exits 0 import v8.log --format folded
    local with_moves
    with_moves=$(ticks_in ';drive;churn')
    grep -av '^code-move' v8.log >unmoved.log
    exits 0 import unmoved.log --format folded
    (($(ticks_in ';drive;churn') * 2 < with_moves)) || fail 'the hot code did not move'
}

test_functions_of_one_name_and_time_in_cxx() {
    record namesakes --no-short-builtin-calls
    grep -av '^shared-library' v8.log >bare.log
    gives 0 node --prof-process bare.log
    mv "$out" theirs.txt
    exits 0 import v8.log --no-inline -o ours.html
    gives 0 node "$here/ranking.js" theirs.txt ours.html namesakes.js
    cat "$out"

    exits 0 import v8.log --format folded --root derive
    (($(ticks_in '[(]unresolved[)]') * 10 < $(ticks_in ''))) || fail 'time in C++ has no name'
    exits 0 import v8.log -o real.yaml
    exits 0 compare v8.log real.yaml --by-place --max-distance 0
}

test_a_cpuprofile_and_a_trace_of_one_run() {
    gives 0 node --cpu-prof --cpu-prof-name=a.cpuprofile \
        --trace-event-categories disabled-by-default-v8.cpu_profiler "$here/workloads/namesakes.js"
    exits 0 compare a.cpuprofile node_trace.1.log --only '*namesakes.js' --max-distance 0.3
}

test_the_guides_first_command_keeps_a_worker_and_the_main_thread() {
    local words log
    cat >app.js <<'END'
const { Worker, isMainThread } = require('node:worker_threads');
function inMain() { for (let i = 0; i < 2e8; i++); }
function inWorker() { for (let i = 0; i < 2e8; i++); }
if (isMainThread) new Worker(__filename).on('online', inMain);
else inWorker();
END
    read -ra words < <(grep -m 1 '^    node ' "$here/../../../docs/v8-logs.md")
    gives 0 "${words[@]}"
    for log in isolate-*-v8*.log; do
        exits 0 import "$log" --format folded --only inMain --only inWorker --leaves
        lacks "$err" 'overwritten'
        cut -d ' ' -f 1 "$out" | paste -sd + >>found
    done
    same "$(sort found)" $'inMain\ninWorker'
}

test_names_as_node_writes_them() {
    mkdir 'a dir, too'
    cat >'a dir, too/names.js' <<'END'
for (const name of ['a,b', 'two\nlines', 'get é😀']) {
  const named = { [name]() { for (let i = 0; i < 1e5; i++); } }[name];
  const source = `({ ${JSON.stringify(name)}() { named(); } })`;
  const start = process.cpuUsage(), caller = eval(source)[name];
  while (process.cpuUsage(start).user < 1e5) caller();
}
END
    gives 0 node --prof --no-opt --no-logfile-per-isolate --logfile=v8.log 'a dir, too/names.js'
    exits 0 import v8.log --format folded
    same "$(cat "$err")" ''
    has "$out" ';(anonymous);a,b;'
    has "$out" ';(anonymous);two lines;'
    has "$out" ';(anonymous);get é😀;'
}

run_tests
