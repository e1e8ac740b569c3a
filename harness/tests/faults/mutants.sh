#!/usr/bin/env bash
# Usage: mutants.sh BUILD SEED COUNT [MUTANT...]
# Draws COUNT mechanical changes to the core, or takes those named, and runs the same commands on
# each. BUILD must have the tests enabled. docs/faults.md gives the method.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
exec </dev/null

# What every mutant meets, in this order. They run in a scratch folder that has the scenarios.
declare -A commands=(
    [check]='check scenarios --fail-fast -j 1'
    [sweep]='sweep scenarios --profiler core --min-exact 99.5 -j 1'
    [races]='hunt scenarios --runs 5 --set profiler.check_races=true --shrink-time 1ms -j 1'
    [generate]='hunt --generate --runs 10000 --shrink-time 1ms -j 1'
    [hunt]='hunt scenarios --runs 100 --shrink-time 1ms -j 1'
)
order=(check sweep races generate hunt)
memory_kib=$((2 * 1024 * 1024))

refuse() {
    echo "mutants: $1" >&2
    exit 2
}

# ---- Building, in the folder $work ----

# Usage: recipe TARGET PATTERN. Prints the first of ninja's commands for TARGET that matches.
recipe() {
    ninja -C "$build" -t commands "$1" | grep -e "$2" | sed -n '1{s/ -MD .*//;p}' ||
        refuse "no command that builds $1 matches '$2'"
}

# Usage: compile KIND SOURCE..., where KIND is guest, as profsim has the core, or plain.
compile() {
    local source flags='-Wno-error -Werror=return-type -Werror=int-conversion'
    [[ $1 == guest ]] || flags+=' -O2 -g0'
    mkdir -p "$work/$1"
    for source in "${@:2}"; do
        (cd "$build" && eval "${compilers[$1]} $flags -iquote ${scratch@Q}/include" \
            "-c ${work@Q}/src/$source -o ${work@Q}/$1/$source.o") >"$work/log" 2>&1 || return
    done
}

# Usage: link_program KIND TARGET. The objects come before the archives, so the linker takes them
# in place of the archives' own. Both of the core's adapters then drive the hunted copy.
link_program() {
    local line=${linkers[$2]/ harness\/libcore.a/ harness/libhunted.a harness/libcore.a}
    (cd "$build" && eval "${line%% -o *} -o ${work@Q}/program ${work@Q}/$1/*.o ${line#* -o "$2"}")
}

# ---- Running ----

# Usage: limited CPU_SECONDS ARGUMENT... A hang is measured in CPU time, so that a busy machine
# catches no mutant. The limit on real time is only for a process that blocks for ever.
# Closing the pipe at a worker's hang spares the wait for every other scenario's.
limited() {
    (
        cd "$work"
        ulimit -S -c 0 -v "$memory_kib" -t "$1"
        TMPDIR=$work timeout --foreground 300 ./program "${@:2}" || exit
    ) 2>&1 | sed '/CPU time limit/q' >"$work/log"
}

# Usage: passes NAME, of one of the commands
passes() {
    local words
    read -ra words <<<"${commands[$1]}"
    limited "${cpu_seconds[$1]}" "${words[@]}"
}

failures() {
    sed '/^ok /d' "$work/log" | tail -n 40
}

# Usage: ending STATUS. Prints the check that fired, or else how the latest command failed.
ending() {
    {
        sed -nE -e 's/.*CPU time limit.*/1 hang/p' \
            -e 's/^.*error: ([a-z-]+) at [0-9].*/3 \1/p' \
            -e 's/^.* ends in ([a-z-]+).*/3 \1/p' \
            -e 's/^FAIL .* \(([a-z -]+)[,)].*/4 \1/p' "$work/log"
        case $1 in
        124 | 152) echo 1 hang ;; # from timeout, and SIGXCPU
        1??) echo 2 crash ;;
        *) echo 5 other ;;
        esac
    } | sort -s -k 1,1 | sed -n '1s/^. //p'
}

# Prints the first of the core's own tests that fails, if any does.
failing_test() {
    local test
    for test in "${tests[@]}"; do
        link_program plain "$test"
        limited 3 || { echo "${test##*/}" && return; }
    done
}

# ---- One mutant ----

# Usage: judge NAME ASIDE CHANGE. Prints its outcome, a tab, and what caught it.
judge() {
    local file=${1%%:*} sources source command same=yes outcome=aside test
    awk -v name="$1" -f "$here/mutate.awk" "$scratch/original/src/$file" >"$work/src/$file"
    mapfile -t sources < <(grep -F "/src/$file " "$scratch/includes" | sed 's/\.o:.*/.c/')
    compile plain "${sources[@]}" || { printf 'uncompiled\t\n' && return; }
    for source in "${sources[@]}"; do
        cmp -s {"$work","$scratch/original"}/plain/"$source.o" || same=''
    done
    # An ordering also binds other compilers and CPUs, so the same code here proves nothing.
    [[ -z $same || $3 == *memory_order_* ]] || { printf 'equivalent\t\n' && return; }
    if [[ $2 != aside ]]; then
        compile guest "${sources[@]}"
        link_program guest profsim
        for command in "${order[@]}"; do
            passes "$command" || { printf 'caught\t%s %s\n' "$command" "$(ending $?)" && return; }
        done
        outcome=survived
    fi
    test=$(failing_test)
    printf '%s\t%s\n' "$outcome" "$test"
}

# Usage: try_mutant LINE, from the list of mutate.awk
try_mutant() {
    local name aside change work result began_us=${EPOCHREALTIME/./} tenths
    IFS=$'\t' read -r name aside change <<<"$1"
    work=$(mktemp -d -p "$scratch")
    cp -r "$scratch/original/src" "$work"
    ln -s "$scratch/original/scenarios" "$work"
    result=$(judge "$name" "$aside" "$change")
    [[ -z $named || $result != caught* ]] || failures >&2
    rm -rf "$work"
    printf '%s\t%s\t%s\n' "$name" "$result" "$change" >>"$scratch/results"
    tenths=$(((${EPOCHREALTIME/./} - began_us) / 100000))
    printf '%-36s %3d.%d s  %s\n' "$name" $((tenths / 10)) $((tenths % 10)) "${result/$'\t'/ }" >&2
}

# ---- All of them ----

# The unchanged core goes the same way as a mutant. A mutant gets twice the CPU time it needs.
try_original() {
    local work=$scratch/original command test
    local sources=("$work"/src/*.c)
    sources=("${sources[@]##*/}")
    { compile plain "${sources[@]}" && compile guest "${sources[0]}"; } ||
        refuse "the core does not compile: $(<"$work/log")"
    link_program guest profsim
    for command in "${order[@]}"; do
        cpu_seconds[$command]=1
        until passes "$command"; do
            # However it failed, since a hunt tells of a worker that ran out of time as a crash.
            ((cpu_seconds[$command] < 16)) ||
                refuse "without a mutant, '${commands[$command]}' fails: $(failures)"
            ((cpu_seconds[$command] *= 2))
        done
        ((cpu_seconds[$command] *= 2))
        echo "Each process may take ${cpu_seconds[$command]} s of CPU in: profsim ${commands[$command]}" >&2
    done
    test=$(failing_test)
    [[ -z $test ]] || refuse "without a mutant, $test fails"
}

# Usage: try_each LINE..., one to a CPU
try_each() {
    local line running=0 cpus
    cpus=$(nproc)
    for line; do
        ((running++ < cpus)) || wait -n || true
        try_mutant "$line" &
    done
    wait
}

if (($# < 3)) || [[ ! $2 =~ ^[0-9]+$ || ! $3 =~ ^[1-9][0-9]{0,5}$ ]]; then
    refuse 'usage: mutants.sh BUILD SEED COUNT [MUTANT...], with whole numbers and a COUNT above 0'
fi
[[ -f $1/build.ninja ]] || refuse "$1 is not a build folder"
build=$(realpath "$1") seed=$2 count=$3 named=${4:-}
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
cd "$here/../../.."

scratch=$(mktemp -d)
trap 'jobs -rp | xargs -r kill || true; rm -rf "$scratch"' EXIT
mkdir "$scratch/original"
cp -r profiler/src scenarios "$scratch/original"
cp -r profiler/include "$scratch"

# The order comes from a hash of the seed and the name, so a larger COUNT only adds mutants.
sha256sum <<<"$seed" >"$scratch/salt"
awk -f "$here/mutate.awk" "$scratch"/original/src/*.[ch] |
    sort -R --random-source="$scratch/salt" -t $'\t' -k 1,1 >"$scratch/sites"
mapfile -t drawn <"$scratch/sites"
title="Seed $seed, among ${#drawn[@]} sites"
if [[ $named ]]; then
    drawn=() count=$(($# - 3)) title='By name'
    for name in "${@:4}"; do
        line=$(awk -F '\t' -v name="$name" '$1 == name' "$scratch/sites")
        [[ $line ]] || refuse "no mutant is named '$name'; a name is FILE:LINE:COLUMN:OPERATOR"
        drawn+=("$line")
    done
fi

tests=(profiler/tests/*_test.c)
tests=("${tests[@]%.c}")
ninja -C "$build" profsim "${tests[@]}" >"$scratch/log" 2>&1 ||
    refuse "profsim and the core's tests do not build: $(tail -n 40 "$scratch/log")"
export CCACHE_DISABLE=1
declare -A compilers linkers cpu_seconds
compilers[guest]=$(recipe profsim 'libhunted.* -c .*profiler/src/')
compilers[plain]=$(recipe "${tests[0]}" ' -c .*profiler/src/')
for target in profsim "${tests[@]}"; do
    linkers[$target]=$(recipe "$target" " -o $target ")
done
# A line for each source, with the files that it includes
(cd "$build" && eval "${compilers[plain]} -MM ${scratch@Q}/original/src/*.c") |
    sed -z 's/\\\n//g; s/\n/ \n/g' >"$scratch/includes"

try_original
: >"$scratch/results"
tried=0 compiled=0
while ((compiled < count && tried < ${#drawn[@]})); do
    batch=("${drawn[@]:tried:count-compiled}")
    try_each "${batch[@]}"
    tried=$((tried + ${#batch[@]}))
    (($(wc -l <"$scratch/results") == tried)) || refuse 'a mutant could not be tried'
    compiled=$(awk -F '\t' '$2 != "uncompiled"' "$scratch/results" | wc -l)
done
sort -V "$scratch/results" | awk -v title="$title" -f "$here/mutants.awk"
