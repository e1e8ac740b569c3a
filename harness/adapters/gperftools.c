/* gperftools' CPU profiler, as it is shipped. It has one profile for the whole process, and writes
 * it at the stop as counts of stacks of addresses. It knows nothing of the VM. */
#include "profsim.h"

#include <gperftools/profiler.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    HEADER_WORDS = 5,
    DEPTH_MAX = 254, /* of a record */
    WALK_MAX = DEPTH_MAX - 1,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned profiles_running;
static int profile_fd;

/* It reads its settings in constructors, which run after this one. Its default walker wants DWARF,
 * and starts from the handler's own frame rather than from the ucontext_t. */
__attribute__((constructor(101))) static void configure(void)
{
    static const char *const unwanted[] = {
        "CPUPROFILE",           "CPUPROFILESIGNAL",        "CPUPROFILE_REALTIME",
        "CPUPROFILE_FREQUENCY", "CPUPROFILE_TIMER_SIGNAL", "CPUPROFILE_PER_THREAD_TIMERS"};

    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++)
        unsetenv(unwanted[i]);
    setenv("TCMALLOC_STACKTRACE_METHOD", "generic_fp", 1);
}

/* It prints a line at every stop, which in a sweep or a hunt would bury the result. */
int __wrap___fprintf_chk(FILE *file, int flag, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
int __wrap___fprintf_chk(FILE *file, int flag, const char *format, ...)
{
    static const char chatter[] = "PROFILE: interrupts";
    va_list values;

    (void)flag;
    if (strncmp(format, chatter, strlen(chatter)) == 0)
        return 0;
    va_start(values, format);
    int length = vfprintf(file, format, values);
    va_end(values);
    return length;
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
    static const struct profsim_adapter adapter = {
        .name = "gperftools",
        .claims = PROFSIM_ADDRESSES | PROFSIM_TOTALS | PROFSIM_CPU_TIME,
        .start = start,
        .stop = stop,
    };

    return profsim_main(argc, argv, &adapter);
}
