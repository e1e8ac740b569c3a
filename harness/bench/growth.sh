#!/usr/bin/env bash
# Prints the growth table of docs/performance.md: the cost of a size, and of ten times that size.
# See lib.sh for the usage.
# shellcheck source=lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

rounds=${ROUNDS:-3}
# Memory is flat if it grows by less than this.
slack_bytes=1000000

# Usage: grow WHAT LARGE_SIZE BYTES_EACH COMMAND...
# The command measures the size that is added to its arguments. BYTES_EACH is the memory that one
# more item may take, or `any`.
grow() {
    local large=$(($2 / shrink)) round
    local small=$((large / 10))
    for ((round = 0; round < rounds; round++)); do
        "${@:4}" $small
        local small_s=$cpu_s
        note small-s "$cpu_s"
        note small-bytes "$peak_bytes"
        "${@:4}" $large
        note large-s "$cpu_s"
        note large-bytes "$peak_bytes"
        note ratio "$cpu_s / $small_s"
    done

    local more_bytes=$(($(median large-bytes) - $(median small-bytes))) memory holds=1
    memory="$(rounded "$(calc "$more_bytes / ($large - $small)")") bytes each"
    ((more_bytes > slack_bytes)) || memory=flat
    [[ $3 == any ]] || holds=$((more_bytes <= $3 * (large - small) + slack_bytes))
    table_row "$1" "$(rounded $large)" \
        "$(rounded "$(median small-s)") s, $(rounded "$(median large-s)") s" "$(spread ratio '')" \
        "$(megabytes small-bytes), $(megabytes large-bytes)" "$memory" \
        "$(verdict "$(median ratio) <= ${most_ratio:-12} && $holds")"
}

megabytes() { echo "$(rounded "$(calc "$(median "$1") / 1e6")") MB"; }

# Usage: run_scenario FORMAT WRITER SIZE
run_scenario() {
    "$2" "$3" >"$scratch/scenario.yaml"
    measure_profsim run "$scratch/scenario.yaml" --format "$1" -o /dev/null
}

# ---- Scenarios. Each takes a size. ----

many_functions() {
    echo 'isolates: {app: [{call: main}]}'
    echo 'functions:'
    seq -f '  f%.0f: [{work: 1ms}]' "$1"
    echo '  main:'
    seq -f '  - call: f%.0f' "$1"
}

many_classes() {
    echo 'isolates:'
    echo '  app:'
    seq -f '  - allocate: c%.0f' "$1"
}

many_titles() {
    echo 'isolates:'
    echo '  app:'
    seq "$1" | sed 's/.*/  - start: t&\n  - work: 1ms\n  - stop: t&/'
}

# Usage: check_failing SIZE. Each function has an entry of `expect`, and all fail.
check_failing() {
    { many_functions "$1" && echo 'expect:' &&
        seq -f '- {stack: "main;f%.0f", self: 2}' "$1"; } >"$scratch/scenario.yaml"
    wanted_status=1 measure_profsim check "$scratch/scenario.yaml"
}

# One isolate compiles every function, and then runs each while all are alive.
much_live_code() {
    echo 'isolates: {app: [{call: main}]}'
    echo 'functions:'
    seq -f '  f%.0f: [{work: 1ms}]' "$1"
    echo '  main:'
    for action in compile call; do seq -f "  - $action: f%.0f" "$1"; done
}

many_isolates() {
    echo 'functions: {main: [{repeat: 200, do: [{call: leaf}]}], leaf: [{work: 1ms}]}'
    echo 'isolates:'
    seq -f '  i%.0f: [{call: main}]' "$1"
}

churn() {
    echo 'functions: {f: [{work: 1ms}]}'
    echo "isolates: {app: [{repeat: $1, do: [{call: f}, {free: f}]}]}"
}

# ---- Logs ----

# A megabyte of a log in which code comes and goes, and one tick in ten follows a compilation.
log_megabyte() {
    deep_scenario 10 | sed 's/{call: f1}/{repeat: 1000, do: [{call: f1}, {free: f16}]}/' \
        >"$scratch/log.yaml"
    "$profsim" run "$scratch/log.yaml" -o "$scratch/whole.log"
    head -c 1000000 "$scratch/whole.log" | sed '$d'
}

# The log comes through a pipe, so it takes no disk.
import_bytes() {
    measure_profsim import - < <(seq $(($1 / 1000000)) | sed 's/.*/part.log/' |
        (cd "$scratch" && xargs cat))
}

# ---- Rows ----

row_samples() { grow 'Samples, as folded stacks' 10000000 0 run_scenario folded deep_scenario; }

row_listed() {
    grow 'Samples, listed in a .cpuprofile' 10000000 16 run_scenario cpuprofile deep_scenario
}

row_functions() { grow Functions 100000 any run_scenario folded many_functions; }
row_code() { grow 'Live code objects' 100000 any run_scenario folded much_live_code; }
row_classes() { grow 'Allocation classes' 100000 any run_scenario json many_classes; }
row_titles() { grow 'Titles on a page' 20000 any run_scenario html many_titles; }
row_expects() { grow 'Expectations that fail' 20000 any check_failing; }
row_churn() { grow 'Rounds of compile and free' 1000000 0 run_scenario folded churn; }

row_isolates() {
    local most_ratio=15
    grow Isolates 1000 any run_scenario folded many_isolates
    [[ -n $base ]] || return 0
    rm "$scratch"/*.series
    profsim=$base grow 'The same, with the base' 1000 any run_scenario folded many_isolates
}

row_log() {
    log_megabyte >"$scratch/part.log"
    grow 'Bytes of V8 log' 1000000000 0 import_bytes
}

choose_rows samples listed functions code isolates classes titles expects log churn
table_head 'What grows' To 'Time at a tenth, and in full' Ratio 'Peak memory' Grows Met
run_rows
