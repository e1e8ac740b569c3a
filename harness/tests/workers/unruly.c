/* A profsim whose default profiler takes no samples, and misbehaves as each isolate's name says. */
#include "profsim.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int runs_in_this_process;

/* A folder, since nothing in memory outlives a fork. */
static bool ran_before(void)
{
    return mkdir("ran-before", 0777) != 0;
}

static void crash(void)
{
    int *volatile nowhere = (int *)sizeof(int);

    *nowhere = 1;
}

static void do_nothing(int number)
{
    (void)number;
}

static void shrug(void)
{
    signal(SIGSEGV, do_nothing);
    crash();
}

static void restore_default(int number)
{
    signal(number, SIG_DFL);
}

static void give_up(void)
{
    signal(SIGSEGV, restore_default);
    crash();
}

static void raise_again(int number)
{
    restore_default(number);
    raise(number);
}

static void pass_on(void)
{
    signal(SIGSEGV, raise_again);
    crash();
}

static int recurse(int depth)
{
    int (*volatile self)(int) = recurse;

    return self(depth + 1) + 1;
}

static void overflow(void)
{
    signal(SIGSEGV, do_nothing);
    recurse(0);
}

/* A stream reads by a call inside libc, which has no stand-in. */
static void block(void)
{
    getchar();
}

static void hang(void)
{
    mkdir("hanging", 0777);
    for (volatile bool stuck = true; stuck;)
        continue;
}

static void quit(void)
{
    _exit(0);
}

static void chatter(void)
{
    puts("chatter from the profiler");
}

static void dawdle(void)
{
    nanosleep(&(struct timespec){.tv_nsec = ran_before() ? 2000 : 1000}, NULL);
}

static void miscount(void)
{
    profsim_report_counter("quirks", ran_before() ? 2 : 1);
}

static void remember(void)
{
    profsim_report_counter("quirks", (uint64_t)++runs_in_this_process);
}

static const struct {
    const char *name;
    void (*act)(void);
} habits[] = {
    {"crash", crash},     {"abort", abort},     {"hang", hang},         {"quit", quit},
    {"chatter", chatter}, {"dawdle", dawdle},   {"miscount", miscount}, {"remember", remember},
    {"shrug", shrug},     {"give-up", give_up}, {"pass-on", pass_on},   {"overflow", overflow},
    {"block", block},
};

static int isolate_created(struct profsim_isolate *isolate)
{
    for (size_t i = 0; i < sizeof habits / sizeof habits[0]; i++)
        if (strcmp(isolate->name, habits[i].name) == 0)
            habits[i].act();
        else if (strncmp(isolate->name, "child-", 6) == 0 &&
                 strcmp(isolate->name + 6, habits[i].name) == 0)
            pthread_atfork(NULL, NULL, habits[i].act);
    return strcmp(isolate->name, "fail") == 0;
}

int main(int argc, char **argv)
{
    static const char *const counters[] = {"quirks", NULL};
    struct profsim_adapter adapter = {
        .name = "unruly",
        .claims = getenv("UNRULY_CLAIMS_NO_STATE") ? PROFSIM_NO_STATIC_STATE : 0,
        .counters = counters,
        .isolate_created = isolate_created,
    };

    return profsim_main(argc, argv, &adapter);
}
