/* Prints the nanoseconds of CPU time that one swapcontext takes. */
#include "seconds.h"

#include <stdio.h>
#include <ucontext.h>

enum {
    ROUND_TRIPS = 250000
};

static ucontext_t caller, callee;

static void bounce(void)
{
    for (;;)
        swapcontext(&callee, &caller);
}

int main(void)
{
    static char stack[1 << 16];

    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&callee, bounce, 0);

    double began_s = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    for (volatile int i = 0; i < ROUND_TRIPS; i++)
        swapcontext(&caller, &callee);
    printf("%f\n", (seconds_on(CLOCK_THREAD_CPUTIME_ID) - began_s) * 1e9 / (2 * ROUND_TRIPS));
    return 0;
}
