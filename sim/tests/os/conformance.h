/* A conformance test is plain POSIX code. It is built twice, to run on the stand-ins and on the
 * real calls, so it asserts only what holds whatever the timing. */
#ifndef CONFORMANCE_H
#define CONFORMANCE_H

#include "suite.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#ifdef REAL_CALLS
#define CONFORMANCE(name) static void name(void)
#else
#include "rig.h"
#define CONFORMANCE(name)                     \
    static void name##_body(void);            \
    static void name(void)                    \
    {                                         \
        rig_run_guest_every_way(name##_body); \
    }                                         \
    static void name##_body(void)
#endif

#define ASSERT_FAILS(call, error) CU_ASSERT((call) == -1 && errno == (error))

static inline int64_t read_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline struct timespec in_a_millisecond(clockid_t clock)
{
    int64_t ns = read_ns(clock) + 1000000;

    return (struct timespec){ns / 1000000000, ns % 1000000000};
}

static inline pthread_t start(void *(*run)(void *), void *argument)
{
    pthread_t thread;

    CU_ASSERT_EQUAL(pthread_create(&thread, NULL, run, argument), 0);
    return thread;
}

static inline intptr_t finish(pthread_t thread)
{
    void *result = NULL;

    CU_ASSERT_EQUAL(pthread_join(thread, &result), 0);
    return (intptr_t)result;
}

static inline void install(int signal, void (*handler)(int, siginfo_t *, void *), unsigned flags)
{
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = (int)(flags | SA_SIGINFO)};

    CU_ASSERT_EQUAL(sigaction(signal, &action, NULL), 0);
}

static inline void mask(int how, int signal)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, signal);
    pthread_sigmask(how, &set, NULL);
}

static inline bool is_pending(int signal)
{
    sigset_t set;

    return sigpending(&set) == 0 && sigismember(&set, signal);
}

#endif
