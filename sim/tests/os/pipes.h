/* What the conformance tests of descriptors share. */
#ifndef PIPES_H
#define PIPES_H

#include "conformance.h"

static int ends[2];
static atomic_int handled;

static inline void open_pipe(int flags)
{
    CU_ASSERT_EQUAL(pipe2(ends, flags), 0);
}

static inline void close_pipe(void)
{
    CU_ASSERT(close(ends[0]) == 0 && close(ends[1]) == 0);
}

static int message; /* Nothing but the descriptor orders it. */

static inline void *write_later(void *fd)
{
    usleep(200);
    message++;
    CU_ASSERT_EQUAL(write(*(int *)fd, &(uint64_t){7}, 8), 8);
    return NULL;
}

static inline void count_signal(int signal, siginfo_t *info, void *context)
{
    (void)signal, (void)info, (void)context;
    atomic_fetch_add(&handled, 1);
}

#endif
