/* Simulated threads, from creation to join. */
#ifndef SIM_OS_THREAD_H
#define SIM_OS_THREAD_H

#include "clock.h"
#include "pending.h"
#include "roster.h"
#include "sim/text.h"

#include <pthread.h>
#include <signal.h>
#include <unwind.h>

enum {
    /* Above any real pid, so that an id which escapes the simulator names no real process. The
     * tids count up from here. */
    SIM_PID = 5000000,
    SIM_PARENT_PID = SIM_PID - 1, /* leads the session, while the process leads its own group */
    SIM_SHORT_NAME_BYTES = 16,
    /* What the host may use of a guest's alternate stack. */
    SIM_HOST_STACK_BYTES = 32 << 10
};

enum sim_thread_state {
    SIM_WAITING,
    SIM_READY,
    SIM_RUNNING,
    SIM_ENDED
};

/* A call to a stand-in, or to one of the host's functions that wait. */
struct sim_call {
    const char *name;
    const void *site;
};

struct sim_thread {
    struct sim_member member; /* held until it is gone, and by timers and signals that name it */
    uint32_t id;
    pid_t tid;
    uint32_t handle; /* from sim_thread_take_handle, or 0 */
    uint32_t children;
    const char *name;
    char short_name[SIM_SHORT_NAME_BYTES]; /* from pthread_setname_np */

    const struct sim_thread *suspender; /* or NULL */
    const bool *may_be_suspended;
    struct sim_link *suspension; /* the queue in which it waits for that to end */

    enum sim_thread_state state;
    struct sim_fiber *fiber; /* NULL once it has ended */
    struct sim_link in_ready, in_living;
    struct sim_call call;
    struct sim_wait *wait;  /* the innermost, since a handler may wait too */
    uint64_t points_passed; /* counted only for a chooser */
    uint32_t spin_points, spin_limit, spin_rounds;
    uint32_t usage_reads; /* by times and getrusage, at the instant below */
    uint64_t usage_read_ns;

    void (*run_host)(void *); /* one of these two is NULL */
    void *(*run_guest)(void *);
    void *argument, *result, *data;
    bool detached, joined;
    bool gone;      /* a guest's that has ended, and is one of those two */
    bool forgotten; /* this is not the thread, but what sim_thread_by_id gives in its place */
    bool aside;     /* it is never the main thread, for now */
    bool of_libc;   /* libc made it for its own ends, so the guest does not leave it behind */
    struct sim_link *joiners;

    struct sim_cpu cpu;
    struct sim_clock clock;
    size_t busy_index;
    int lane; /* in weak.c */
    int guest_errno, *errno_at;
    unsigned statics_begun; /* a function's or a library's, which it is initialising */
    struct sim_scheduling {
        uint64_t barred_cpus, timer_slack_ns; /* a slack of 0 is the default one */
        int policy, nice;
    } scheduling; /* what it has asked for, which changes nothing in the order of events */

    /* Sets of signals. */
    uint64_t blocked; /* by its mask */
    uint64_t held;    /* by sim_signals_hold */
    uint64_t delayed; /* by a chooser */
    uint64_t offered; /* by the process */
    struct sim_pending pending;
    struct sim_signal_wait *signal_wait; /* until it ends or a handler begins */
    unsigned handler_depth;              /* not counting those for traps */
    int guest_depth;             /* calls into the guest, less its calls back; stand-ins are none */
    struct sim_handler *handler; /* the innermost that is running */
    stack_t altstack;            /* its size is 0 while it is disabled */
    uintptr_t altstack_low;      /* while it really runs on one, or else 0 */

    /* From here on it is not zeroed for a new thread: these own storage. */
    struct sim_text first_name;
    struct _Unwind_Exception exit; /* what pthread_exit throws, which must outlast the frames */
    SIM_ARRAY(struct sim_key_value {
        pthread_key_t key;
        void *value;
    })
    keys;
    SIM_ARRAY(struct sim_destructor {
        void (*destroy)(void *);
        void *object;
    })
    destructors; /* of its thread_local objects */
};

struct sim_thread *sim_thread_create_guest(void *(*run)(void *), void *argument);
void sim_thread_rename(struct sim_thread *thread, const char *short_name);
_Noreturn void sim_thread_end(void);
void sim_thread_await(struct sim_thread *thread, struct sim_call call);
void sim_thread_detach(struct sim_thread *thread);

/* These return NULL if there never was such a thread in this run. For one that is long gone, they
 * give a substitute that holds until the next call. */
struct sim_thread *sim_thread_by_id(uint64_t id);
struct sim_thread *sim_thread_by_tid(pid_t tid);
struct sim_thread *sim_thread_by_handle(pthread_t handle); /* the latest to have taken it */
/* Walks the threads that have not ended, oldest first, from NULL to NULL. */
struct sim_thread *sim_living_after(const struct sim_thread *thread);

/* Returns a tid that no later thread will have. */
pid_t sim_thread_spare_tid(void);
/* The others end at once, unannounced, and all that they did comes before what this one does. */
void sim_threads_keep_only(struct sim_thread *self);

/* Ends the run, since the host has too little left of the current thread's alternate stack. */
void sim_altstack_exhausted(void);

void sim_threads_finish(struct sim_os_result *result);

#endif
