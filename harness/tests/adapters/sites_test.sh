#!/usr/bin/env bash
# A violation names the line of the profiler's call, however that was compiled. Takes the command,
# the source and the compiler.
cc=("${@:3}")
# shellcheck source=installed.sh
source "$(dirname "$0")/installed.sh"

# Each line that a test looks for is marked with the name of its bug.
write_profiler() {
    cat >helper.h <<'END'
#include <stdio.h>
static inline __attribute__((always_inline)) void complain(int signal)
{
    fprintf(stderr, "%d %.1f\n", signal, 0.5); /* print */
}
END
    cat >bugs.c <<'END'
#include "helper.h"
#include <profsim.h>
#include <signal.h>
#include <stdlib.h>

char *__cxa_demangle(const char *name, char *out, size_t *size, int *status);
char bug, *volatile kept;

static void on_tick(int signal)
{
    profsim_report_loss(NULL, "declined");
    if (bug == 'p')
        complain(signal);
    if (bug == 'a')
        free(kept = malloc(1)); /* allocate */
    if (bug == 'o')
        bug = (&bug)[signal / SIGPROF];
    if (bug == 'e')
        exit(0); /* exit */
}

static void flush(int signal) { (void)signal; fflush(stderr); } /* tail */

static int setup(const struct profsim_settings *settings)
{
    (void)settings;
    if (bug == 'd')
        kept = __cxa_demangle("_Z1fi", NULL, NULL, NULL); /* demangle */
    if (bug == 'w') {
        kept = malloc(5); /* write */
        ((volatile char *)kept)[6] = 0;
        free(kept);
    }
    return sigaction(SIGPROF, &(struct sigaction){.sa_handler = bug == 't' ? flush : on_tick}, NULL);
}

static void teardown(void)
{
    signal(SIGPROF, SIG_IGN);
}

int main(int argc, char **argv)
{
    static const struct profsim_adapter adapter = {.name = "bugs", .setup = setup, .teardown = teardown};

    bug = *getenv("BUG");
    return profsim_main(argc, argv, &adapter);
}
END
    printf '%s\n' 'isolates: {app: [{work: 1ms}, {signal: now}]}' >a.yaml
}

place_of() {
    grep -n "/\* $1 \*/" helper.h bugs.c | cut -d: -f1,2
}

# names BUG CHECK TEXT [COMMAND...]
names() {
    local command=("${@:4}")
    gives 1 env "BUG=$1" ./a.out "${command[@]:-run}" a.yaml
    has "$err" "error: $2 at "
    has "$err" "$3"
    grep -qE "^  (called from|allocated in) .* $(place_of "$1")\$" "$out" "$err" ||
        fail "$1 is not placed at $(place_of "$1")"
}

names_every_bug() {
    gives 0 env BUG=none ./a.out run a.yaml
    names print handler-lock fprintf
    has_line "$err" '27 0.5'
    names allocate handler-allocation 'called malloc'
    names exit handler-unsafe 'called exit'
    names tail handler-lock 'called fflush'
    names demangle memory-left '7 bytes in 1 of'
    [[ $(pkg-config --libs profsim) =~ -fsanitize=(address|thread) ]] ||
        names write heap-overrun 'at offset 6 of a block of 5 bytes'
}

test_as_the_guide_builds_it() {
    write_profiler
    builds "${cc[@]}" bugs.c -- profsim
    names_every_bug
    names allocate handler-allocation 'called malloc' sweep
    gives 1 env BUG=demangle ./a.out hunt a.yaml
    cat "$out" "$err" >both
    has_line both "  allocated in setup $(place_of demangle)"
    gives 1 env BUG=allocate ./a.out run a.yaml --format json
    same "$(jq -r '.violations[0].detail' "$out")" "called from on_tick $(place_of allocate)"
    gives 1 env BUG=allocate ./a.out run a.yaml --events
    lacks "$out" bugs.c
}

test_fortified_and_with_tail_calls() {
    local flags
    write_profiler
    read -ra flags < <(pkg-config --cflags profsim)
    gives 0 "${cc[@]}" -c bugs.c "${flags[@]}" -O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 \
        -foptimize-sibling-calls
    builds "${cc[@]}" bugs.o -- profsim
    names print handler-lock fprintf
    names tail handler-lock 'called fflush'
    gives 0 strip a.out
    gives 1 env BUG=print ./a.out run a.yaml
    has "$err" '  called from a.out+0x'
}

test_a_sanitizer_report_is_not_the_handlers_call() {
    [[ $(pkg-config --cflags profsim) == *-fsanitize=address* ]] || return 0
    write_profiler
    builds "${cc[@]}" bugs.c -- profsim
    BUG=overflow ./a.out run a.yaml --events >"$out" 2>"$err"
    has "$err" 'a sanitizer stopped the run'
    lacks "$out" handler-lock
}

run_tests
