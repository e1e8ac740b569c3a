/* A thread that is attached to an isolate. */
#ifndef PROF_THREAD_H
#define PROF_THREAD_H

#include "array.h"
#include "capture.h"
#include "tick_ring.h"

#include <pthread.h>
#include <signal.h>
#include <sys/types.h>
#include <time.h>

/* Whose the signal's action is. */
enum prof_action {
    PROF_ACTION_OURS,
    PROF_ACTION_OTHER, /* which may or may not call ours */
    PROF_ACTION_DEFAULT,
};

/* A thread's place in a drain. */
struct prof_merge {
    size_t waiting;
    struct prof_thread *left, *right;
};

struct prof_thread {
    /* Fixed while it is attached. */
    struct prof_isolate *isolate;
    pthread_t id;
    pid_t kernel_id; /* only for a timer */
    struct prof_stack stack;

    /* Shared with its handler. */
    atomic_bool in_handler;
    atomic_bool requested; /* a signal has been sent, and no handler has run since */
    struct prof_tick_ring ring;
    uint64_t tick_count; /* the handler's own while the isolate is sampled, but for a wait */

    volatile sig_atomic_t last_signal; /* the counter that its latest signal went to */
    bool dumping, ending;              /* the thread's own */

    /* Under the isolate's lock. */
    struct prof_thread *next;
    struct prof_merge merge;
    struct prof_array put_off; /* ticks that have left the ring, and wait for a safepoint */
    timer_t timer;
    bool has_timer;
    unsigned unanswered;     /* periods in a row */
    enum prof_action action; /* in the latest period */
    struct {
        bool on, has_registers, was_blocked;
        struct prof_registers registers;
    } wait;
};

/* The isolate must be locked for these. */

/* Gets what the thread needs to be sampled: a ring, and perhaps a timer. */
enum prof_error prof_thread_open(struct prof_thread *thread);
/* Sets its timer going, if it has one. */
void prof_thread_arm(struct prof_thread *thread);
/* Undoes an open, if there was one. The ring must be empty, and out of the handler's reach. */
void prof_thread_close(struct prof_thread *thread);

/* Returns whether a signal went out. */
bool prof_thread_signal(struct prof_thread *thread, enum prof_action action);
/* Lets ticks go on at once, when pending signals have been discarded. */
void prof_thread_after_discard(struct prof_thread *thread);

#endif
