/* How a POSIX call is taken over. The linker sends every call of NAME to __wrap_NAME, which passes
 * it on to __real_NAME unless a guest made it. */
#ifndef SIM_OS_STAND_IN_H
#define SIM_OS_STAND_IN_H

#include "event.h"
#include "libc_locks.h"
#include "libraries.h"
#include "mode.h"
#include "thread.h"

#include <errno.h>

enum sim_call_kind {
    SIM_PLAIN,
    SIM_LOCKS,     /* or may wait: reported if a handler calls it */
    SIM_ALLOCATES, /* or frees: likewise */
    SIM_UNSAFE,    /* for another reason: likewise */
    SIM_EXITS,     /* likewise, and then the run ends, so that the process does not */
    SIM_YIELDS,
    SIM_NO_POINT /* v1 tokens were made when it was the real call, and do not count it */
};

/* Goes over to host code and passes a point. Returns the call that a handler has interrupted. */
struct sim_call sim_call_begin(const char *name, const void *site, enum sim_call_kind kind);
void sim_call_end(struct sim_call outer);

/* For a guest's call that is no point: reports it if a handler makes it, and waits for the lock of
 * libc's that it needs. */
void sim_call_note(const char *name, const void *site, enum sim_call_kind kind);

/* Says whether that could do anything now. */
static inline bool sim_call_matters(void)
{
    return sim_kernel.current->handler_depth || sim_libc_is_locked(SIM_MALLOC_LOCK) ||
           sim_libc_is_locked(SIM_LOADER_LOCK);
}

/* Not hidden, since the linker also wraps the references without a version in a shared library. */
#define SIM_WRAPPER(type, name, parameters)                               \
    type __real_##name parameters;                                        \
    __attribute__((visibility("default"))) type __wrap_##name parameters; \
    SIM_UNSANITIZED type __wrap_##name parameters

/* How the table in syscall.c reaches a function that takes up to six integers or pointers. */
struct sim_body {
    void (*run)(void);
    enum sim_call_kind kind;
    bool returns_long; /* or else an int */
};

#define SIM_BODY(symbol, kind, type, function, parameters) \
    static type function parameters;                       \
    extern const struct sim_body symbol;                   \
    const struct sim_body symbol = {(void (*)(void))function, kind, sizeof(type) == sizeof(long)}

/* Heads the function for a system call whose arguments or result differ from its stand-in's. It
 * runs as host code, after a point, and returns as syscall(2) does. */
#define SIM_RAW_FORM(kind, name, parameters)                      \
    SIM_BODY(sim_raw_##name, kind, long, raw_##name, parameters); \
    static long raw_##name parameters

/* The linker also wraps a function of the program's own, which may share only its name. */
#define SIM_IS_OWN(name) sim_is_program_code((const void *)__real_##name)

/* Heads the function that stands in for a call. It runs as host code, after a point. With
 * SIM_NO_POINT, a function of that name that the program has is called in its place. */
#define SIM_STAND_IN(kind, type, name, parameters, arguments)                                     \
    SIM_STAND_IN_UNLESS((kind) == SIM_NO_POINT && SIM_IS_OWN(name), kind, type, name, parameters, \
                        arguments)

#define SIM_STAND_IN_UNLESS(passes_on, kind, type, name, parameters, arguments)           \
    SIM_BODY(sim_body_##name, kind, type, simulated_##name, parameters);                  \
    SIM_WRAPPER(type, name, parameters)                                                   \
    {                                                                                     \
        if (sim_mode != SIM_GUEST || (passes_on))                                         \
            return __real_##name arguments;                                               \
        struct sim_call outer = sim_call_begin(#name, __builtin_return_address(0), kind); \
        type returned = simulated_##name arguments;                                       \
        sim_call_end(outer);                                                              \
        return returned;                                                                  \
    }                                                                                     \
    static type simulated_##name parameters

/* The function under another call's SIM_STAND_IN. */
#define SIM_SIMULATED(name)                           \
    ({                                                \
        extern const struct sim_body sim_body_##name; \
        (__typeof__(name) *)sim_body_##name.run;      \
    })

/* For the calls that report through errno: turns 0 or an error number into 0 or -1. */
static inline int sim_errno_result(int error)
{
    if (error)
        sim_kernel.current->guest_errno = error;
    return error ? -1 : 0;
}

/* Gives the guest the errno of a real call, if that failed. */
static inline long sim_real_result(long returned)
{
    return returned == -1 ? sim_errno_result(errno) : returned;
}

/* Thread handles look like addresses, since guests hash them and reserve the small values. */
#define SIM_FIRST_HANDLE ((pthread_t)0x7e0000000000)
#define SIM_HANDLE_STRIDE ((pthread_t)0x1040)

static inline pthread_t sim_handle_of(const struct sim_thread *thread)
{
    return thread->handle ? thread->handle : SIM_FIRST_HANDLE + thread->id * SIM_HANDLE_STRIDE;
}

/* In the child of a fork, even the thread that made it has another tid than before. A plain lock
 * does not know its owner, so it can be unlocked all the same. */
static inline bool sim_is_tid_of_parent(pid_t tid)
{
    return tid >= SIM_PID && tid < sim_kernel.pid;
}

/* Ends the run if the handle is not from this run. */
struct sim_thread *sim_thread_of(pthread_t handle);
/* The thread that a call means by a pid or a tid, where 0 is the caller. Returns NULL if it has
 * ended or cannot exist, and ends the run if it may be another process. */
struct sim_thread *sim_task_of(pid_t tid);

#endif
