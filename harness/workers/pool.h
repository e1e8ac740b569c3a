/* Runs jobs in forked workers, so that a crash or a hang fails only its own. Workers die with the
 * process that forked them. A job may run a pool of its own. */
#ifndef HARNESS_POOL_H
#define HARNESS_POOL_H

#include "sim/text.h"

#include <stdbool.h>

enum pool_end {
    POOL_DONE,      /* `work` returned, and no sanitizer objected */
    POOL_DIED,      /* by a signal, or by an exit of its own */
    POOL_TIMED_OUT, /* and was killed */
    POOL_NOT_RUN,   /* for the errno `code` */
};

struct pool_result {
    enum pool_end end;
    int code;
    struct sim_text how;   /* unless it is done: such as "was killed by signal 9 (Killed)" */
    struct sim_text reply; /* what `work` gave; whole only after POOL_DONE */
    struct sim_text log;   /* the first megabyte of its standard output and error */
};

struct pool {
    size_t job_count;
    size_t worker_count; /* at a time; 0 is one for each CPU */
    uint64_t timeout_ns; /* for each job; 0 is none */
    bool share_output;   /* jobs print where this process does, and have no log */

    /* Runs in a fresh fork for each job, and adds any bytes to `reply`. */
    void (*work)(void *data, size_t job, struct sim_text *reply);
    /* Runs in this process, in order of job. Returning false drops the jobs that are left. */
    bool (*collect)(void *data, size_t job, const struct pool_result *result);
    /* Optional. Runs in this process, several times a second while jobs run. */
    void (*on_wait)(void *data);
    /* Optional. Once it returns true no more jobs start, but those that have are still collected.
     */
    bool (*is_closed)(void *data);
    void *data;
};

void pool_run(const struct pool *pool);

/* Calls `work` in one fork and waits. Says whether it returned. */
bool pool_call_forked(void (*work)(void *data), void *data);
/* Returns zeroed memory that later forks share with this process, for munmap to release. */
void *pool_share(size_t bytes);
size_t pool_cpu_count(void);
/* The real monotonic clock. */
uint64_t pool_now_ns(void);

/* Adds an error such as "the run was killed", where `what` is "the run", and how to repeat it. */
void pool_describe_loss(struct sim_text *out, const struct pool_result *result, const char *path,
                        const char *what, const char *repeat_command);

#endif
