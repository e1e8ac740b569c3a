# shellcheck shell=bash disable=SC2154 # bench.sh has the variables
# The rows of bench.sh for profiler/examples/lua.

lua_shares=$here/../../profiler/examples/lua/tests/shares.lua

# Usage: lua_third SERIES PATTERN OTHER_PATTERN FILE
# Each line of the file ends in a count. Notes the first pattern's share of the two.
lua_third() {
    note "$1" "$(awk -v a="$2" -v b="$3" '$0 ~ a { x += $NF } $0 ~ b { y += $NF }
        END { print 100 * x / (x + y) }' "$4")"
}

round_lua() {
    local plain_s hook_s
    measure "$programs/lua_count_hook" 0 "${script[@]}"
    plain_s=$cpu_s
    measure "$programs/lua_count_hook" "$count" "${script[@]}"
    hook_s=$cpu_s
    note hook-rate "$(<"$scratch/out") / $hook_s"
    measure "$luaprof" --counters --folded "$scratch/folded" --cpuprofile "$scratch/cpuprofile" \
        "${script[@]}"
    compare time "$cpu_s / $plain_s" "$hook_s / $plain_s"
    note resolved "$(awk '{ n[$1] = $2 } END { print 100 * n["resolved"] / n["signals"] }' "$scratch/err")"
    lua_third functions ';third' ';two_thirds' "$scratch/folded"
    lua_third C ';c_third' ';c_two_thirds' "$scratch/folded"
    grep -oE '"line": ?[0-9]+, ?"ticks": ?[0-9]+' "$scratch/cpuprofile" | tr -cs '0-9\n' ' ' >"$scratch/lines"
    lua_third lines "^ $(lua_line 'a third') " "^ $(lua_line 'two thirds') " "$scratch/lines"
}

lua_line() { grep -n -- "end -- $1\$" "$lua_shares" | cut -d: -f1; }

row_lua() {
    local luaprof=$build/profiler/examples/lua/luaprof script=("$lua_shares" $((1500 / shrink)))
    local count=100000 pair
    if [[ ! -x $luaprof ]]; then
        skip 'Lua at 1 kHz' 'Lua 5.4'
        return
    fi
    # The count that makes the peer's hook run 1,000 times a second.
    measure "$programs/lua_count_hook" $count "${script[@]}"
    count=$(calc "int($count * $(<"$scratch/out") / $cpu_s / 1000)")
    each_round round_lua
    report time 'Lua at 1 kHz, in CPU time over unprofiled' '' \
        "a count hook at $(rounded "$(median hook-rate)") Hz" '1 or less' '<= 1'
    table_row "Lua's ticks that are resolved" "$(spread resolved %)" '' '' '95% or more' \
        "$(verdict "$(median resolved) >= 95")"
    for pair in functions C lines; do
        table_row "Lua's share of a known third: $pair" "$(spread "$pair" %)" '' '' '33.3%, within 3' \
            "$(verdict "($(median "$pair") - 33.3) ^ 2 <= 9")"
    done
}
