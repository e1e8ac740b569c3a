/* gperftools' CPU profiler, from the shared library as it is shipped. It has one profile for the
 * whole process, and writes it at the stop as counts of stacks of addresses. Its default
 * unwinder reads DWARF. With -DFOLLOWS_FP it follows frame pointers instead, and is truly wrong
 * wherever fp is not the frame of the running code.
 *
 *     cc gperftools.c -lprofiler $(pkg-config --cflags --libs profsim) */
#include <gperftools/profiler.h>
#include <profsim.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#ifndef FOLLOWS_FP
#define FOLLOWS_FP 0
#endif

enum {
    HEADER_WORDS = 5,
    DEPTH_MAX = 254, /* of a record */
    WALK_MAX = DEPTH_MAX - 1,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned profiles_running;
static int profile_fd;

static bool begins(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* It takes its unwinder and other settings from the environment, in its constructors, so the
 * program starts again with the right ones before any of those has run. */
static void configure(int argc, char **argv, char **environment)
{
    static char walker[] = "TCMALLOC_STACKTRACE_METHOD=generic_fp";
    size_t count = 0, kept = FOLLOWS_FP;
    bool lacks_walker = FOLLOWS_FP;

    (void)argc;
    while (environment[count])
        count++;

    char **wanted = calloc(count + 2, sizeof *wanted);
    if (!wanted)
        abort();
    wanted[0] = FOLLOWS_FP ? walker : NULL;
    for (char **each = environment; *each; each++) {
        lacks_walker &= strcmp(*each, walker) != 0;
        if (!begins(*each, "CPUPROFILE") && !begins(*each, "TCMALLOC_STACKTRACE_METHOD="))
            wanted[kept++] = *each;
    }
    if (lacks_walker || kept != count)
        execve("/proc/self/exe", argv, wanted);
    free(wanted);
}

static void (*const before_constructors)(int, char **, char **)
    __attribute__((used, section(".preinit_array"))) = configure;

/* It prints a line at every stop, which in a sweep or a hunt would bury the result. */
static ssize_t write_all_but_chatter(void *unused, const char *text, size_t size)
{
    static const char chatter[] = "PROFILE: interrupts";

    (void)unused;
    if (size >= strlen(chatter) && begins(text, chatter))
        return (ssize_t)size;
    return write(STDERR_FILENO, text, size);
}

/* Its rate is fixed before main, when no scenario is known, so its timer is set again. */
static int set_interval(uint64_t interval_ns)
{
    uint64_t us = (interval_ns + 999) / 1000;
    struct timeval interval = {(time_t)(us / 1000000), (suseconds_t)(us % 1000000)};

    return setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

static int begin_profile(uint64_t interval_ns)
{
    char path[32];

    profile_fd = memfd_create("profile", MFD_CLOEXEC);
    if (profile_fd < 0)
        return 1;
    snprintf(path, sizeof path, "/proc/self/fd/%d", profile_fd);
    if (ProfilerStart(path))
        return set_interval(interval_ns);
    close(profile_fd);
    return 1;
}

/* A record is a count, a depth and that many addresses. One with the count 0 is the last. */
static int report_records(FILE *file)
{
    uintptr_t words[DEPTH_MAX], count, depth;

    if (fread(words, sizeof *words, HEADER_WORDS, file) != HEADER_WORDS)
        return 1;
    while (fread(&count, sizeof count, 1, file) && fread(&depth, sizeof depth, 1, file) &&
           depth <= DEPTH_MAX && fread(words, sizeof *words, depth, file) == depth) {
        if (count == 0)
            return 0;
        profsim_report_total(&(struct profsim_sample){.addresses = words,
                                                      .depth = depth,
                                                      .incomplete = depth >= WALK_MAX},
                             count);
    }
    return 1;
}

static int end_profile(void)
{
    ProfilerStop();

    FILE *file = fdopen(profile_fd, "r");
    if (!file)
        return 1;

    int error = report_records(file);
    fclose(file);
    return error;
}

static int start(struct profsim_thread *thread, const struct profsim_start *start)
{
    (void)start;
    pthread_mutex_lock(&lock);

    int error = profiles_running ? 0 : begin_profile(thread->isolate->settings->interval_ns);
    profiles_running += !error;
    pthread_mutex_unlock(&lock);
    return error;
}

static int stop(struct profsim_isolate *isolate, const char *title)
{
    (void)isolate;
    (void)title;
    pthread_mutex_lock(&lock);

    int error = --profiles_running ? 0 : end_profile();
    pthread_mutex_unlock(&lock);
    return error;
}

int main(int argc, char **argv)
{
    static const struct profsim_allowance allowances[] = {
        {"handler-lock", "its handler takes locks, whose holders block the signal"}, {0}};
    static const struct profsim_adapter adapter = {
        .name = FOLLOWS_FP ? "gperftools" : "gperftools-dwarf",
        .claims = PROFSIM_ADDRESSES | PROFSIM_TOTALS | PROFSIM_CPU_TIME |
                  (FOLLOWS_FP ? 0 : PROFSIM_UNWIND_TABLES),
        .shapes = FOLLOWS_FP ? 0 : PROFSIM_NO_FRAME_POINTER,
        .allowances = allowances,
        .start = start,
        .stop = stop,
    };
    FILE *quiet = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_all_but_chatter});

    if (quiet && setvbuf(quiet, NULL, _IONBF, 0) == 0)
        stderr = quiet;
    return profsim_main(argc, argv, &adapter);
}
