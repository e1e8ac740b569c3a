#!/usr/bin/env bash
# Hunts the races of races.cc through the installed library. Takes the command.
races=$(realpath "$(dirname "$0")/races.cc")
# shellcheck source=installed.sh
source "$(dirname "$0")/installed.sh"
needs_header g++ new
needs_header clang++ new
read -ra cflags < <(pkg-config --cflags profsim)

# hunts STATUS RACE [OPTION...]
hunts() {
    echo "isolates: {$2: []}" >"$2.yaml"
    gives "$1" ./a.out hunt "$2.yaml" --runs 5000 "${@:3}"
}

# finds RACE: the default schedule passes, so a deviation is to blame.
finds() {
    hunts 1 "$1"
    has "$err" 'ends in profiler-error.'
    has "$err" '> '
    lacks "$err" 'keep static state'
}

# tells COMMENT TEXT: the story has that text at the line which has that comment.
tells() {
    grep -qE "races\.cc:$(line_of "$1") +$2" "$err" || fail "the story lacks '$2' at $1"
}

line_of() {
    grep -n "// $1\$" "$races" | cut -d: -f1
}

# reports RACE TEXT LATER EARLIER: the last two are the comments at the accesses.
reports() {
    hunts 0 "$1" --runs 100
    hunts 1 "$1" --set profiler.check_races=true
    has "$err" 'Run 1 ends in data-race.'
    follow 1 'to repeat'
    has "$err" "$2, with nothing to order the two"
    grep -qE "^  this access is in .*races\.cc:$(line_of "$3")\$" "$err" || fail "no $3"
    grep -qE "^  the earlier one is in .*races\.cc:$(line_of "$4")\$" "$err" || fail "no $4"
}

check_data_races() {
    local race
    reports early-read 'read what another thread had written' 'the plain read' 'the plain write'
    reports early-free 'freed what another thread had read' 'the free' 'the plain read'
    reports early-aligned 'freed what another thread had read' 'the free' 'the plain read'
    for race in parcel block destructor wide lock message; do
        hunts 0 "good-$race" --runs 100 --set profiler.check_races=true
    done
}

# tells_of_a_stale_load LOAD STORE OLD_VALUE NEW_VALUE
tells_of_a_stale_load() {
    same "$(grep -c 'load is stale' "$err")" 1
    tells "the stale $1" 'this acquire load is stale'
    tells "the older $2" "it sees $3, from this relaxed store"
    tells "the newer $2" "and not $4, from this release store"
}

hunt_them_all() {
    local race
    for race in lost-std lost-atomic lost-sync torn; do
        finds "$race"
    done
    has "$err" 'SIGUSR1 lands at a plain write'
    for race in std atomic sync pair message; do
        hunts 0 "good-$race" --runs 1000
    done
    for race in lock flag; do
        hunts 0 "good-$race" --runs 100
    done

    finds stale-bool
    tells_of_a_stale_load bool bool 1 0
    hunts 0 stale --memory sc --runs 1000
    finds stale
    tells_of_a_stale_load load store 1 2
    cp "$err" story
    same "$(grep -c '^>' story)" 1 # The writer runs first by default, so the load is all it takes.
    lacks story 'std::__atomic'
    follow 1 'to repeat'
    has "$err" 'error: profiler-error'
    cp story "$err"
    follow 1 'to check'
    has "$out" 'error: profiler-error'
}

one_command() {
    builds "$@" -Wall -Wextra -Werror "$races" -- profsim
    hunt_them_all
    check_data_races
}

test_gcc_O0() { one_command g++ -O0; }
test_gcc_O2() { one_command g++ -O2; }
test_clang_O0() { one_command clang++ -O0; }
test_clang_O2() { one_command clang++ -O2; }

# Its token counts accesses, and after this edit it switches at a harmless one.
test_a_saved_failure_outlives_an_edit_that_moves_its_access() {
    builds g++ "$races" -- profsim
    hunts 1 torn --save saved.yaml
    sed 's/^    low = 1;/    flag = 0; flag = 0; flag = 0; flag = 0; &/' "$races" >edited.cc
    builds g++ edited.cc -- profsim
    gives 1 ./a.out check saved.yaml --update
    has "$out" 'of its hunt ends in profiler-error'
}

test_a_check_of_races_warns_if_it_can_see_nothing() {
    echo '{profiler: {check_races: true}, isolates: {early-read: []}}' >blind.yaml
    echo '#include <profsim.h>
int main(int argc, char **argv) { static profsim_adapter a = {"a"}; return profsim_main(argc, argv, &a); }' >empty.cc
    builds g++ empty.cc -- profsim
    gives 0 ./a.out run blind.yaml
    has "$err" 'warning: check_races saw no plain access'
    gives 0 ./a.out check blind.yaml --update
    has "$out" 'warning: check_races saw no plain access'
    builds g++ "$races" -- profsim
    gives 1 ./a.out run blind.yaml
    lacks "$err" warning
}

test_a_linked_library() {
    gives 0 clang++ -O2 -DLIBRARY -shared -fPIC "${cflags[@]}" "$races" -o libraces.so
    builds g++ -DADAPTER "$races" ./libraces.so -- profsim
    hunt_them_all
}

test_an_opened_library() {
    gives 0 g++ -O0 -DLIBRARY -shared -fPIC "${cflags[@]}" "$races" -o libraces.so
    builds g++ -DADAPTER -DOPENS='"./libraces.so"' "$races" -- profsim
    hunt_them_all
}

run_tests
