#!/usr/bin/env bash
# Whatever stops an update, each golden is the old one or the new one. The command is doomed.c.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../cli/lib.sh"

# Leaves two stale goldens in s, with their old text in `old` and their right text in `new`.
stale_goldens() {
    scenario s/a.yaml
    exits 0 check s --update
    cp s/a.golden new
    sed 's/exact 5/exact 4/' new | tee old s/a.golden >s/b.golden
    cp s/a.yaml s/b.yaml
    gives 1 cmp old new
}

# goldens_are A B: the files that the two goldens equal.
goldens_are() {
    gives 0 cmp s/a.golden "$1"
    gives 0 cmp s/b.golden "$2"
}

nothing_else_is_left() {
    same "$(find s -type f | sort | xargs)" 's/a.golden s/a.yaml s/b.golden s/b.yaml'
}

test_a_full_disk_from_the_start() {
    stale_goldens
    (ulimit -f 0 && "$profsim" check s --update; echo "status $?") 2>&1 | cat >said
    has said 'File too large'
    has_line said 'status 2'
    goldens_are old old
    nothing_else_is_left
}

test_a_disk_that_fills_under_a_golden() {
    stale_goldens
    DOOM=full exits 2 check s --update
    has "$err" "cannot write 's/b.golden': No space left on device"
    goldens_are new old
    nothing_else_is_left
}

test_a_full_disk_under_standard_output() {
    stale_goldens
    "$profsim" check s --update >/dev/full 2>"$err"
    same $? 2
    has "$err" 'cannot write to standard output: No space left on device'
    goldens_are new old
    nothing_else_is_left
}

test_a_closed_pipe() {
    stale_goldens
    exec 3> >(true)
    wait $!
    "$profsim" check s --update >&3 2>"$err"
    same $? 2
    has "$err" 'Broken pipe'
    goldens_are new old
    nothing_else_is_left
}

test_a_signal_that_can_be_caught() {
    stale_goldens
    DOOM=15 exits 143 check s --update
    goldens_are new old
    nothing_else_is_left
}

test_a_kill_leaves_nothing_in_the_way() {
    stale_goldens
    DOOM=9 exits 137 check s --update
    goldens_are new old
    exits 0 check s --update
    same "$(<"$err")" ''
    goldens_are new new
}

run_tests
