# shellcheck shell=bash
# What bench.sh and growth.sh share. Both take a release build's folder, and from the environment:
#   ROWS    the rows to measure (default: all)
#   ROUNDS  how many times to measure each
#   SHRINK  divides the sizes, for a quick look (default 1)
#   BASE    the profsim of another build, which some rows then measure too
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

build=$(realpath "${1:?usage: $0 BUILD_DIR}")
programs=$build/harness/bench
profsim=$build/profsim
base=${BASE:+$(realpath -e "$BASE")}
# shellcheck disable=SC2034 # for the caller
shrink=${SHRINK:-1}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The last CPU that we may use, since the first tends to take the interrupts.
one_core=(taskset -c "$(taskset -cp $$ | sed 's/.*[ ,-]//')")

# Usage: measure COMMAND...
# Sets cpu_s and peak_bytes, and leaves the command's output in $scratch/out. The command must
# exit with $wanted_status, or 0.
measure() {
    local figures
    figures=$("$programs/measure" "$scratch/out" "${wanted_status:-0}" "$@" 2>"$scratch/err") || {
        cat "$scratch/err" >&2
        exit 1
    }
    # shellcheck disable=SC2034 # for the caller
    read -r cpu_s peak_bytes <<<"$figures"
}

measure_profsim() { measure "${one_core[@]}" "$profsim" "$@"; }

measure_base() { profsim=$base measure_profsim "$@"; }

calc() { awk "BEGIN { printf \"%.10g\\n\", ($1) }"; }

# Usage: note SERIES EXPRESSION
note() { calc "$2" >>"$scratch/$1.series"; }

median() { sort -g "$scratch/$1.series" | awk '{ v[NR] = $1 } END { print v[int((NR + 1) / 2)] }'; }

# Prints three significant digits, with commas between the thousands.
rounded() {
    awk -v x="$1" 'BEGIN { x = sprintf("%.3g", x) + 0; print (x >= 1000 ? sprintf("%.0f", x) : x) }' |
        sed -E ':a; s/^([0-9]+)([0-9]{3})/\1,\2/; ta'
}

# Usage: spread SERIES UNIT
spread() {
    local values
    mapfile -t values < <(sort -g "$scratch/$1.series")
    echo "$(rounded "$(median "$1")")$2 [$(rounded "${values[0]}"), $(rounded "${values[-1]}")]"
}

verdict() { if [[ $(calc "$1") == 1 ]]; then echo yes; else echo '**no**'; fi; }

table_row() {
    printf '| %s ' "$@"
    echo '|'
}

table_head() {
    table_row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

# Usage: choose_rows ALL...
# Sets rows.
choose_rows() {
    local row
    read -ra rows <<<"${ROWS:-$*}"
    for row in "${rows[@]}"; do
        if [[ " $* " != *" $row "* ]]; then
            echo "$0: no row named '$row'; the rows are: $*" >&2
            exit 2
        fi
    done
}

run_rows() {
    local row
    for row in "${rows[@]}"; do
        rm -f "$scratch"/*.series
        "row_$row"
    done
}

# Usage: deep_scenario TICKS
# Sixteen frames, the innermost of which is called anew for each tick.
deep_scenario() {
    local level
    echo 'isolates: {app: [{call: f1}]}'
    echo 'functions:'
    for level in {1..14}; do echo "  f$level: [{call: f$((level + 1))}]"; done
    echo "  f15: [{repeat: $1, do: [{call: f16}]}]"
    echo '  f16: [{work: 1ms}]'
}
