/* A guest's signal handler, from its entry until it returns or a jump leaves it. */
#ifndef SIM_OS_HANDLER_H
#define SIM_OS_HANDLER_H

#include "thread.h"

#include <signal.h>

/* An action, as it was when its signal was taken. */
struct sim_handling {
    void (*function)(int);
    uint64_t mask; /* all that it adds to the thread's */
    int flags;
};

/* It lives on the stack of the code that it interrupted. */
struct sim_handler {
    struct sim_handler *outer;
    void (*function)(int);
    siginfo_t *info;
    struct sim_signal_frame *frame; /* once it has one */
    ucontext_t *trap; /* the real context, if it is for a trap: then no event tells of it */
    int signal;
    bool on_altstack;   /* as sigaltstack reports it, even if that stack is too small to use */
    bool wait_was_over; /* at the entry */

    /* Its frames lie between these. The first is 0 on the fiber's stack. */
    uintptr_t stack_low, stack_high;
    void *left_sp; /* if it moved to another stack, where it left the old one; or else NULL */

    /* What it interrupted. */
    uint64_t mask;
    stack_t altstack;
    int guest_errno, guest_depth;
    struct sim_call call;
    struct sim_wait *wait;
};

/* For a signal that the current thread has just taken. */
void sim_handler_run(const struct sim_handling *handling, siginfo_t *info);
/* For a trap, whose context is the real one. */
void sim_handler_run_for_trap(const struct sim_handling *handling, siginfo_t *info,
                              ucontext_t *context);

/* Leaves the handlers and waits that a jump to that stack pointer passes over, or ends the run if
 * it cannot. Then it calls `jump`, on the stack where that pointer is. */
_Noreturn void sim_handlers_jump(const char *name, uintptr_t sp, void (*jump)(void *),
                                 void *argument);

/* As the system call. Returns 0 or an error number. */
int sim_altstack_exchange(const stack_t *stack, stack_t *old);

#endif
