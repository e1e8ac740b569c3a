/* Measures a profiler outside the simulator, on a stack of DEPTH frames. Prints the figure, and
 * then the mean depth of the samples, which shows that the stack was walked. */
#include "real.h"

#include "seconds.h"

#include <err.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEPTH = 32,
    BATCH_SIGNALS = 64, /* as many as the core's ring holds by default */
    BATCHES = 501,
    CYCLES = 10
};

static struct real_frames frames;
static struct real_totals totals;

/* ---- The stack ---- */

/* NOLINTNEXTLINE(misc-no-recursion): the frames are the point */
__attribute__((noinline)) static double descend(unsigned depth, double leaf(double), double amount)
{
    if (depth > 0)
        return descend(depth - 1, leaf, amount);
    frames.exit_fp = (uintptr_t)__builtin_frame_address(0);
    return leaf(amount);
}

__attribute__((noinline)) static double run_deep(double leaf(double), double amount)
{
    frames.entry_fp = (uintptr_t)__builtin_frame_address(0);
    double elapsed_s = descend(DEPTH - real_outside_frames, leaf, amount);
    frames.entry_fp = 0;
    frames.exit_fp = 0;
    return elapsed_s;
}

/* ---- Leaves. Each returns the seconds that it took. ---- */

static double signal_self(double count)
{
    double began_s = seconds_on(CLOCK_MONOTONIC);

    for (int i = 0; i < (int)count; i++)
        pthread_kill(pthread_self(), SIGPROF);
    return seconds_on(CLOCK_MONOTONIC) - began_s;
}

static double spin(double duration_s)
{
    double began_s = seconds_on(CLOCK_MONOTONIC), elapsed_s = 0;

    while (elapsed_s < duration_s)
        elapsed_s = seconds_on(CLOCK_MONOTONIC) - began_s;
    return elapsed_s;
}

/* ---- Figures ---- */

static void do_nothing(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;

    return (first > second) - (first < second);
}

/* The median leaves out the batches that were preempted. */
static double handler_ns(void)
{
    struct sigaction empty = {.sa_sigaction = do_nothing, .sa_flags = SA_SIGINFO}, full;
    double extra_s[BATCHES];

    real_start(&frames, 0);
    for (int i = 0; i < BATCHES; i++) {
        sigaction(SIGPROF, &empty, &full);
        double empty_s = run_deep(signal_self, BATCH_SIGNALS);
        sigaction(SIGPROF, &full, NULL);
        extra_s[i] = run_deep(signal_self, BATCH_SIGNALS) - empty_s;
        real_drain();
    }
    totals = real_stop();
    if (totals.samples < (uint64_t)BATCHES * BATCH_SIGNALS)
        errx(1, "only %" PRIu64 " signals became samples", totals.samples);
    qsort(extra_s, BATCHES, sizeof extra_s[0], compare_doubles);
    return extra_s[BATCHES / 2] * 1e9 / BATCH_SIGNALS;
}

static double samples_per_s(void)
{
    real_start(&frames, 10000);
    double elapsed_s = run_deep(spin, 0.5);
    totals = real_stop();
    return (double)totals.samples / elapsed_s;
}

static double cycles_per_s(void)
{
    double began_s = seconds_on(CLOCK_MONOTONIC);

    for (int i = 0; i < CYCLES; i++) {
        real_start(&frames, 1000);
        run_deep(spin, 0.01);
        totals = real_stop();
    }
    return CYCLES / (seconds_on(CLOCK_MONOTONIC) - began_s);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*measure)(void);
    } figures[] = {{"handler", handler_ns}, {"rate", samples_per_s}, {"cycle", cycles_per_s}};

    for (size_t i = 0; argc == 2 && i < sizeof figures / sizeof figures[0]; i++) {
        if (strcmp(argv[1], figures[i].name) == 0) {
            double figure = figures[i].measure();

            printf("%f %.0f\n", figure,
                   totals.samples ? (double)totals.frames / (double)totals.samples : 0);
            return 0;
        }
    }
    errx(2, "name a figure: handler, rate or cycle");
}
