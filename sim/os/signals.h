/* Signal actions, and delivery. */
#ifndef SIM_OS_SIGNALS_H
#define SIM_OS_SIGNALS_H

#include "wait.h"

#include <signal.h>

/* The kinds of handler that may have run. */
enum {
    SIM_RESTARTING_HANDLER = 1,
    SIM_INTERRUPTING_HANDLER = 2,
    SIM_ANY_HANDLER = 3
};

/* A thread's wait in sigsuspend, sigwait or their kin. The entry of any handler ends it. */
struct sim_signal_wait {
    struct sim_wait wait;
    uint64_t mask_after; /* what that handler's return restores */
    uint64_t awaited;    /* one of these ends it too, with the next two filled in */
    siginfo_t *info;
    struct sim_pending *source;
};

void sim_signal_set_action(int signal, const struct sigaction *action);
bool sim_signal_is_ignored(int signal);
bool sim_signal_began_ignored(int signal); /* when the run did */

/* Those that the thread could take now, if a chooser had delayed none. */
static inline uint64_t sim_signals_open(const struct sim_thread *thread)
{
    uint64_t arrived = thread->pending.arrived | thread->offered;

    /* Every point asks, and nearly always there is none. */
    return __builtin_expect(!arrived, true) ? 0 : arrived & ~(thread->blocked | thread->held);
}

static inline uint64_t sim_signals_due(const struct sim_thread *thread)
{
    return sim_signals_open(thread) & ~thread->delayed;
}

/* The current thread takes every signal that is due. Returns the kinds of handler that ran. */
unsigned sim_signals_take(void);
/* Runs the guest's handler, which it must have, for a trap such as a real SIGSEGV in its code. Call
 * it as the host. The handler may change the registers in the context, or leave by a jump, after
 * which the real mask is as the real handler had it. It is a signal handler for the handler-*
 * checks only if it is nested in one, no event tells of it, and errno passes through. */
void sim_signal_run_handler(siginfo_t *info, ucontext_t *context);
void sim_signals_begin(void);
void sim_signals_finish(struct sim_os_result *result);

/* A sigset_t begins with the kernel's word. */
static inline uint64_t sim_sigset_word(const sigset_t *set)
{
    return set->__val[0];
}

static inline sigset_t sim_sigset_of(uint64_t word)
{
    return (sigset_t){{word}};
}

#endif
