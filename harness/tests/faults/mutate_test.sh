#!/usr/bin/env bash
# Usage: mutate_test.sh MUTATE_AWK
# The mutation step of `make mutants`: which sites it finds, and what it makes of them.
# shellcheck source=../cli/lib.sh
source "$(dirname "$0")/../cli/lib.sh"
mutator=$(realpath "$1")

cat >"$scratch/a.c" <<'END'
#include <a/b.h>
/* 1 < 2 */
int take(struct box *box, int count)
{
    const char *text = "3 && 4";

    if (!box)
        return PROF_INVALID;
    pthread_mutex_lock(&box->lock);
    if (count < 8 || box->full)
        put(box,
            text);
    pthread_mutex_unlock(&box->lock);
    return count - load(box, memory_order_acquire);
}

static bool box_is_valid(const struct box *box)
{
    return true;
}
END

# changes NAME DIFF_LINE...
changes() {
    gives 0 awk -v name="a.c:$1" -f "$mutator" "$scratch/a.c"
    same "$(diff "$scratch/a.c" "$out" | sed -n 's/^> *//p' | tr -s ' ')" "$(printf '%s\n' "${@:2}")"
    same "$(wc -l <"$out")" 20
}

test_lists_every_site_and_no_other() {
    gives 0 awk -f "$mutator" "$scratch/a.c"
    same "$(cut -f 1,2 "$out" | sort -V | tr '\t' ' ')" "$(printf 'a.c:%s\n' \
        '7:9:logic aside' '8:9:statement aside' '9:5:lock -' '9:5:statement -' \
        '10:15:comparison -' '10:17:constant -' '10:19:logic -' '11:9:statement -' \
        '13:5:statement -' '14:18:arithmetic -' '14:30:ordering -' '19:12:constant aside')"
    has "$out" 'if (count [< => <=] 8 || box->full)'
    has "$out" 'drop put(box, text)'
}

test_swaps_one_token() {
    changes 7:9:logic 'if (box)'
    changes 10:15:comparison 'if (count <= 8 || box->full)'
    changes 10:17:constant 'if (count < (8 + 1) || box->full)'
    changes 10:19:logic 'if (count < 8 && box->full)'
    changes 14:18:arithmetic 'return count + load(box, memory_order_acquire);'
    changes 14:30:ordering 'return count - load(box, memory_order_relaxed);'
    changes 19:12:constant 'return false;'
}

test_drops_a_whole_statement() {
    changes 11:9:statement '' ';'
}

test_drops_a_lock_with_its_unlock() {
    changes 9:5:lock ';' ';'
    lacks "$out" pthread_mutex
}

test_refuses_an_unknown_name() {
    gives 2 awk -v name=a.c:2:6:comparison -f "$mutator" "$scratch/a.c"
    has "$err" "no mutant is named 'a.c:2:6:comparison'"
}

run_tests
