#!/usr/bin/env bash
# Usage: catalogue.sh PLAIN TSAN ASAN [MUTANT...]
# Puts each mutant in turn into a copy of the tree, and shows that profsim catches it. The first
# three arguments are up-to-date build folders inside the tree.
#
# To add a mutant, write catalogue/NAME.fault like its neighbours, and run `make faults FAULT=NAME`.
# It has a sentence on what it breaks, three settings, and the changes.
#   build    plain, tsan or asan
#   command  A hunt must need at most 10,000 runs. The core without the mutant makes them all, so
#            give --runs under a sanitizer.
#   ends     an extended regular expression for a check, crash, expect or a sanitizer's verdict
# "@ FILE" begins a change, in which - marks old text, + new text, and a space text that stays. The
# old text may be part of a line, and must occur exactly once in the file. With no old text, the new
# goes at the top. CI builds with warnings as errors, so leave nothing unused.
#
# The profiler shares a heap with the simulator, so without AddressSanitizer a write after free may
# end differently when its run is repeated alone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../../.."
exec </dev/null

catalogue=$PWD/harness/tests/faults/catalogue
seconds_max=60
repeats=20
# The mutants whose saved scenarios are followed up.
saved_examples=" stop-ignores-handlers default-action-restored signal-after-end lock-order \
uninstall-after-unlock "

refuse() {
    echo "faults: $1" >&2
    exit 2
}

# Ends one mutant's trial, and shows what its latest command printed.
fail() {
    printf '%-28s FAILED: %s\n' "$name" "$1"
    tail -n 60 "$log" | sed 's/^/    /' >&2
    exit 1
}

field() {
    sed -n "s/^$1: //p" "$catalogue/$name.fault"
}

# ---- Changing the copy ----

# Usage: replace FILE OLD NEW. With no OLD, NEW goes at the top.
replace() {
    local text
    [[ -f $1 && $1 == profiler/* ]] || fail "it no longer applies: the core has no file $1"
    text=$(<"$1")
    echo "$1" >>"$scratch/changed"
    if [[ -z $2 ]]; then
        printf '%s\n%s\n' "$3" "$text" >"$1"
    elif [[ $text == *"$2"* && $text != *"$2"*"$2"* ]]; then
        printf '%s%s%s\n' "${text%%"$2"*}" "$3" "${text#*"$2"}" >"$1"
    else
        fail "it no longer applies: $1 must hold this exactly once:"$'\n'"$2"
    fi
}

apply() {
    local line file='' old='' new=''
    while IFS= read -r line; do
        case $line in
        @*)
            [[ -z $file ]] || replace "$file" "${old%$'\n'}" "${new%$'\n'}"
            file=${line#@ } old='' new=''
            ;;
        -*) old+=${line:1}$'\n' ;;
        +*) new+=${line:1}$'\n' ;;
        ' '*) old+=${line:1}$'\n' new+=${line:1}$'\n' ;;
        esac
    done < <(sed -n '/^@/,$p' "$catalogue/$name.fault" && printf '\n@\n')
}

revert() {
    local file
    while IFS= read -r file; do
        cp "$scratch/original/$file" "$file"
    done <"$scratch/changed"
    : >"$scratch/changed"
}

rebuild() {
    ninja -C "$build" profsim >"$log" 2>&1 || fail 'it does not build'
}

# ---- Running commands ----

# Usage: exits STATUS COMMAND, where COMMAND is a line for the shell, as profsim prints them.
exits() {
    status=0
    timeout "$seconds_max" bash -c "$2" >"$log" 2>&1 || status=$?
    ((status == $1))
}

# Prints a sanitizer's verdict, or else the check that fired.
ending() {
    sed -nE -e 's/^SUMMARY: [A-Za-z]+Sanitizer: (data race|[^ ]+).*/1 \1/p' \
        -e 's/^.*: runtime error: .*/1 undefined-behavior/p' \
        -e 's/^.*: error: ([a-z-]+) at [0-9].*/2 \1/p' \
        -e 's/^.*: error: this expectation fails.*/3 expect/p' "$log" |
        sort -s -k 1,1 | sed -n '1s/^. //p'
}

# Sets `ended`, `runs`, `elapsed_ms` and `reproducer`.
catch() {
    local began_us=${EPOCHREALTIME/[.,]/}
    exits 1 "$command" || fail "not caught within its runs and $seconds_max s: status $status from $command"
    elapsed_ms=$(((${EPOCHREALTIME/[.,]/} - began_us) / 1000))
    ended=$(ending)
    [[ $ended =~ ^($(field ends))$ ]] || fail "it ends in '$ended', not in $(field ends)"
    runs=$(sed -nE 's/^Run ([0-9]+) ends in .*/\1/p' "$log")
    reproducer=$(sed -n '/^ *to repeat: /{s///p;q}' "$log")
    # An expectation has no command but the check itself.
    [[ $ended != expect ]] || reproducer=$command
    [[ $reproducer ]] || fail 'no command to repeat it was printed'
    if [[ $tool == hunt ]]; then
        grep -q '^Run .* ends in' "$log" || fail 'no story was told'
        [[ -s $saved ]] || fail 'no scenario was saved'
    fi
    if [[ $ended == 'data race' ]]; then
        grep -qE "Thread T[0-9]+ '[^']+'" "$log" || fail 'the report names no simulated thread'
    elif [[ $kind == asan ]]; then
        grep -qE "error: crash at .* on '[^']+'" "$log" || fail 'the report names no simulated thread'
    fi
}

# Usage: repeat FIRST, for every second repeat. Two of these run at once.
repeat() {
    local log=$log.$1 count
    for ((count = $1; count <= repeats; count += 2)); do
        if ! exits 1 "$reproducer" || [[ $(ending) != "$ended" ]]; then
            fail "repeat $count did not end in $ended: status $status from $reproducer"
        fi
    done
}

reproduce() {
    local odd even result=0
    repeat 1 &
    odd=$!
    repeat 2 &
    even=$!
    wait "$odd" || result=1
    wait "$even" || result=1
    return "$result"
}

# The program without the mutant takes the changed one's place, so that the commands are the same.
control() {
    cp --remove-destination "$scratch/original/$kind" "$build/profsim"
    if ! grep -qxF "$command" "$scratch/passed"; then
        exits 0 "$command" || fail "without the mutant, status $status from $command"
        echo "$command" >>"$scratch/passed"
    fi
    # A token describes the mutant's schedule, so it may no longer fit. Nothing else may go wrong.
    exits 0 "$reproducer" || { grep -q 'token does not fit' "$log" && [[ -z $(ending) ]]; } ||
        fail "without the mutant, status $status from $reproducer"
}

# Once the code has changed the token no longer fits, so the budget alone has to find the mutant.
check_saved() {
    local bare=$scratch/bare.yaml
    if ! exits 1 "$build/profsim check ${saved@Q} --update" || [[ $(ending) != "$ended" ]]; then
        fail 'check does not fail on the saved scenario'
    fi
    sed '/^  token: /d' "$saved" >"$bare"
    if ! exits 1 "$build/profsim check ${bare@Q} --update" || [[ -z $(ending) ]]; then
        fail 'check does not fail on the saved scenario without its token'
    fi
}

try_mutant() {
    local kind build tool command saved=$scratch/saved.yaml followed='' shrink_time=200ms
    [[ $saved_examples != *" $name "* ]] || followed=yes shrink_time=10
    kind=$(field build) command=$(field command)
    tool=${command%% *}
    rm -f "$saved" "${saved%.yaml}.golden"
    : >"$log"
    [[ $kind && -v builds[$kind] ]] || fail 'its build must be plain, tsan or asan'
    build=${builds[$kind]}
    command="$build/profsim $command"
    [[ $tool != hunt ]] || command+=" --shrink-time $shrink_time --save $(printf %q "$saved")"

    apply
    rebuild
    catch
    reproduce
    [[ -z $followed ]] || check_saved
    control
    if [[ $followed ]]; then
        exits 0 "$build/profsim check ${saved@Q} --update && $build/profsim check ${saved@Q}" ||
            fail 'without the mutant, check fails on the saved scenario'
    fi
    [[ $kind == plain ]] || tool+=" ($kind)"
    row "$name" "$tool" "$ended" "${runs:-1}" \
        "$((elapsed_ms / 1000)).$((elapsed_ms % 1000 / 100))"
}

row() {
    printf '%-28s %-12s %-20s %5s %8s\n' "$@"
}

# ---- The whole catalogue ----

(($# >= 3)) || refuse 'usage: catalogue.sh PLAIN TSAN ASAN [MUTANT...]'
declare -A builds=([plain]=$1 [tsan]=$2 [asan]=$3)
names=("${@:4}")
((${#names[@]})) || mapfile -t names < <(basename -s .fault "$catalogue"/*.fault)
for name in "${names[@]}"; do
    [[ -f $catalogue/$name.fault ]] || refuse "no mutant named '$name' in $catalogue"
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log
mkdir "$scratch/tree" "$scratch/original"
touch "$scratch/changed" "$scratch/passed"

# Times are kept, so ninja takes the copied builds to be up to date with the copied sources.
cp -a meson* profiler sim reports harness scenarios "$scratch/tree"
cp -a profiler "$scratch/original"
for kind in "${!builds[@]}"; do
    build=$(realpath -m --relative-to=. "${builds[$kind]}")
    [[ $build =~ ^[[:alnum:]_][[:alnum:]_./-]*$ && -x $build/profsim ]] ||
        refuse "${builds[$kind]} must be a build folder inside the tree, with a plain name"
    builds[$kind]=$build
    cp -a --parents "$build" "$scratch/tree"
    cp "$build/profsim" "$scratch/original/$kind"
done
cd "$scratch/tree"

failures=0
row mutant tool ending runs seconds
for name in "${names[@]}"; do
    # Testing the trial with `if` or `||` would turn `set -e` off inside it.
    set +e
    (
        set -e
        try_mutant
    )
    failures=$((failures + ($? != 0)))
    set -e
    revert
done
echo "$((${#names[@]} - failures)) of ${#names[@]} mutants were caught, failed $repeats times of" \
    "$repeats, and passed without the mutant."
((failures == 0))
