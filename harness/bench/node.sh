# shellcheck shell=bash disable=SC2154 # bench.sh has the variables
# The rows of bench.sh for profiler/examples/node.

# Usage: node_third CPUPROFILE
# Prints the percentage that the workload's `third` has of it and `twoThirds` together.
node_third() {
    node -p 'const { nodes } = JSON.parse(fs.readFileSync(process.argv[1]));
        const sum = (some) => some.reduce((hits, node) => hits + (node.hitCount ?? 0) +
            sum(nodes.filter(({ id }) => node.children?.includes(id))), 0);
        const total = (name) => sum(nodes.filter((node) => node.callFrame.functionName === name));
        100 * total("third") / (total("third") + total("twoThirds"))' "$1"
}

round_node() {
    local script=("$here/../../profiler/examples/node/tests/workload.js" $((400 / shrink)))
    local plain_s peer_s
    measure node "${script[@]}"
    plain_s=$cpu_s
    measure node --cpu-prof --cpu-prof-dir="$scratch" --cpu-prof-name=peer.cpuprofile "${script[@]}"
    peer_s=$cpu_s
    rm -f "$scratch"/ours.*
    PROFILE_PREFIX=$scratch/ours measure node --interpreted-frames-native-stack \
        --no-short-builtin-calls -r "$addon/profile.js" "${script[@]}"
    compare time "$cpu_s / $plain_s" "$peer_s / $plain_s"
    note resolved "$(awk '/ticks resolved$/ { print 100 * $(NF - 4) / $(NF - 2) }' "$scratch/err")"
    compare share "$(node_third "$scratch"/ours.*.cpuprofile)" "$(node_third "$scratch/peer.cpuprofile")"
}

row_node() {
    local addon=$build/profiler/examples/node peer="\`node --cpu-prof\`"
    if [[ ! -f $addon/addon.node ]]; then
        skip 'Node.js at 1 kHz' 'headers of Node.js'
        return
    fi
    # The difference is small, so it takes many short rounds to see it.
    local rounds=$((rounds * 3))
    each_round round_node
    report time 'Node.js at 1 kHz, in CPU time over unprofiled' '' "$peer" '1 or less' '<= 1'
    table_row "Node's ticks that are resolved" "$(spread resolved %)" '' '' '95% or more' \
        "$(verdict "$(median resolved) >= 95")"
    report share "Node's share of a known third" % "$peer" '33.3%, within 3' \
        "&& ($(median share) - 33.3) ^ 2 <= 9"
}
