#!/usr/bin/env bash
# Prints the speed table of docs/performance.md. In each round a figure and its baseline are measured
# one after the other. See lib.sh for the usage.
here=$(dirname "${BASH_SOURCE[0]}")
# shellcheck source=lib.sh
source "$here/lib.sh"

rounds=${ROUNDS:-7}

# Usage: each_round FUNCTION [MOST_ROUNDS]
each_round() {
    local round
    for ((round = 0; round < rounds && round < ${2:-rounds}; round++)); do "$1"; done
}

# Usage: compare SERIES FIGURE BASELINE
compare() {
    note "$1" "$2"
    note "$1-baseline" "$3"
    note "$1-ratio" "($2) / ($3)"
}

# Usage: report SERIES WHAT UNIT BASELINE TARGET TEST
# The test is applied to the median of the rounds' ratios.
report() {
    table_row "$2" "$(spread "$1" "$3")" "$4: $(spread "$1-baseline" "$3")" \
        "$(spread "$1-ratio" '')" "$5" "$(verdict "$(median "$1-ratio") $6")"
}

skip() { table_row "$1" "skipped: no $2" '' '' '' ''; }

json_count() { grep -o "\"$1\": *[0-9]*" "$scratch/out" | awk 'NR == 1 { print $NF }' FS='[: ]'; }

# ---- The simulator ----

round_run() {
    measure_profsim run "$scratch/run.yaml" --format folded
    local ticks own_s=$cpu_s
    ticks=$(awk '{ print $NF }' "$scratch/out")
    compare speed "$ticks / $own_s" 1000
    [[ -n $base ]] || return 0
    measure_base run "$scratch/run.yaml" --format folded
    compare base "$ticks / $own_s" "$ticks / $cpu_s"
}

row_run() {
    deep_scenario $((500000 / shrink)) >"$scratch/run.yaml"
    each_round round_run
    report speed "\`run\`, 1 kHz, 16 frames, a call for each tick" ' ticks/s' 'real time' \
        '1,000 or more' '>= 1000'
    [[ -z $base ]] || report base 'The same' ' ticks/s' 'the base' '1.5 or more' '>= 1.5'
}

round_ring() {
    local runs=$((50000 / shrink))
    measure "${one_core[@]}" "$scratch/relacy" $runs
    local relacy_s=$cpu_s
    measure "${one_core[@]}" "$programs/$ring" hunt "$scratch/empty.yaml" -j1 --runs $runs \
        --format json
    compare speed "$(json_count runs) / $cpu_s" "$runs / $relacy_s"
}

# Usage: against_relacy PROGRAM WHAT LEAST_RATIO
against_relacy() {
    local ring=$1 cxx=("${CXX:-c++}" -O3 -std=c++14 -fpermissive -w -U_FORTIFY_SOURCE)
    if ! "${cxx[@]}" -E "$here/relacy.cc" &>/dev/null; then
        skip "$2" Relacy
        return
    fi
    [[ -x $scratch/relacy ]] || "${cxx[@]}" "$here/relacy.cc" -o "$scratch/relacy"
    echo 'isolates: {app: []}' >"$scratch/empty.yaml"
    each_round round_ring
    report speed "$2" ' runs/s' Relacy "$3 or more" ">= $3"
}

row_ring() { against_relacy ring 'A hunt of a ring of 8 slots and 16 items' 1; }

row_static() { against_relacy static_ring 'The same, with its state in static variables' 0.1; }

round_shrink() {
    wanted_status=1 measure "${one_core[@]}" "$build/profsim-gperftools" hunt \
        "$here/../../scenarios/basics/calls.yaml" -j1 --save "$scratch/saved.yaml"
    rm "$scratch/saved.yaml"
    compare time "$cpu_s" 1
}

row_shrink() {
    local what='Finding, shrinking and saving a failure of gperftools'
    if [[ ! -x $build/profsim-gperftools ]]; then
        skip "$what" gperftools
        return
    fi
    each_round round_shrink 3
    report time "$what" ' s' 'the aim' 'under 1' '< 1'
}

round_hunt() {
    measure "${one_core[@]}" "$programs/real_core" cycle
    read -r baseline _ <"$scratch/out"
    measure_profsim hunt "$scratch/cycle.yaml" -j1 --runs $((10000 / shrink)) --format json
    compare speed "$(json_count runs) / $cpu_s" "$baseline"
}

row_hunt() {
    cat >"$scratch/cycle.yaml" <<EOF
functions: {main: [{work: 10ms}]}
isolates: {app: [{start: p}, {call: main}, {stop: p}]}
EOF
    each_round round_hunt
    report speed 'A hunt of the core: start, 10 ticks, stop' ' runs/s' 'real threads' \
        '200 or more' '>= 200'
}

round_check() {
    measure_profsim check "$here/../../scenarios" -j1
    compare time "$cpu_s" 2
}

round_check_released() {
    measure_base check "$released" -j1
    local base_s=$cpu_s
    measure_profsim check "$released" -j1
    compare base "$cpu_s" "$base_s"
}

# A base cannot run the scenarios that came after it, so the two meet on those of the release.
row_check() {
    local archives=("$here"/../../.ci/released/*.tar.gz) released=$scratch/share/profsim/scenarios
    each_round round_check 3
    report time "\`check scenarios\`" ' s' 'the aim' 'under 1' '< 1'
    [[ -n $base ]] || return 0
    tar -xf "${archives[0]}" -C "$scratch"
    grep '^[^#]' "$here/../../.ci/released/corrected" | (cd "$released" && xargs rm -f)
    each_round round_check_released
    report base "The release's scenarios" ' s' 'the base' '1 or less' '<= 1'
}

# ---- Import ----

# Usage: real_log TICKS
# A log of node's own, without its shared libraries, and with each tick repeated in place.
real_log() {
    node --prof --no-short-builtin-calls --no-logfile-per-isolate --logfile="$scratch/node.log" -e '
        const build = (n) => n ? { left: build(n - 1), right: build(n - 1) } : String(Math.random());
        const digits = (tree) => typeof tree === "string" ? tree.replace(/\D/g, "").length
            : digits(tree.left) + digits(tree.right);
        for (const end = Date.now() + 500; Date.now() < end; ) digits(build(2));'
    awk -v wanted="$1" -v have="$(grep -c '^tick,' "$scratch/node.log")" '
        /^tick,/ { for (seen++; written < wanted * seen / have; written++) print; next }
        !/^shared-library/' "$scratch/node.log"
}

round_import() {
    measure "${one_core[@]}" node --prof-process "$scratch/ticks.log"
    local node_s=$cpu_s node_bytes=$peak_bytes
    measure_profsim import "$scratch/ticks.log"
    compare speed "$ticks / $cpu_s" "$ticks / $node_s"
    compare memory "$peak_bytes / 1e6" "$node_bytes / 1e6"
    [[ -n $base ]] || return 0
    local own_s=$cpu_s
    measure_base import "$scratch/ticks.log"
    compare base "$ticks / $own_s" "$ticks / $cpu_s"
}

row_import() {
    local ticks=$((200000 / shrink)) peer="\`node --prof-process\`" what
    what="\`import\`, $(rounded $ticks) ticks"
    if ! command -v node >/dev/null; then
        skip "$what" node
        return
    fi
    real_log $ticks >"$scratch/ticks.log"
    each_round round_import 5
    report speed "$what" ' ticks/s' "$peer" '50 or more' '>= 50'
    [[ -z $base ]] || report base 'The same' ' ticks/s' 'the base' '1 or more' '>= 1'
    report memory 'Its peak memory' ' MB' "$peer" 'under 1' '< 1'
}

# ---- The core on real threads ----

# Usage: against_gperftools FIGURE [PREFIX...]
against_gperftools() {
    measure "${@:2}" "$programs/real_core" "$1"
    read -r figure depth <"$scratch/out"
    measure "${@:2}" env TCMALLOC_STACKTRACE_METHOD=generic_fp "$programs/real_gperftools" "$1"
    read -r baseline baseline_depth <"$scratch/out"
    compare "$1" "$figure" "$baseline"
}

round_handler() { CPUPROFILE_FREQUENCY=1 against_gperftools handler "${one_core[@]}"; }

row_handler() {
    local what="The core's handler, above an empty one"
    if [[ ! -x $programs/real_gperftools ]]; then
        skip "$what" gperftools
        return
    fi
    each_round round_handler
    report handler "$what, $depth frames" ' ns' "gperftools, $baseline_depth frames" '1 or less' '<= 1'
}

# On the CPU clock, gperftools would get no more than the kernel's tick rate.
round_rate() { CPUPROFILE_FREQUENCY=10000 CPUPROFILE_REALTIME=1 against_gperftools rate; }

row_rate() {
    local what="The core's rate, asked for 10 kHz"
    if [[ ! -x $programs/real_gperftools ]]; then
        skip "$what" gperftools
        return
    fi
    each_round round_rate 5
    report rate "$what" ' Hz' gperftools '9,500 Hz or more' "&& $(median rate) >= 9500"
}

round_jit() {
    local host=("$build/profiler/examples/jit/jit_host" --work $((10000 / shrink)))
    measure "${host[@]}" --rate 0
    local unprofiled_s=$cpu_s
    measure "${host[@]}" --rate 1000
    compare time "$cpu_s" "$unprofiled_s"
}

row_jit() {
    # The difference is small, so it takes many short rounds to see it.
    local rounds=$((rounds * 3))
    each_round round_jit
    report time 'The JIT host at 1 kHz, in CPU time' ' s' unprofiled 'under 1.01' '< 1.01'
}

# shellcheck source=lua.sh
source "$here/lua.sh"
# shellcheck source=node.sh
source "$here/node.sh"

choose_rows run ring static hunt shrink import handler rate jit lua node check
table_head What Figure Baseline Ratio Target Met
run_rows
