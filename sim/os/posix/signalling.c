#include "signalling.h"

#include "handler.h"
#include "libraries.h"
#include "signals.h"
#include "stand_in.h"

#include <unistd.h>

bool sim_signal_is_valid(int signal)
{
    if (signal >= SIM_SIGNAL_LIMIT && signal >= SIGRTMIN && signal <= SIGRTMAX)
        sim_stop_call(SIM_UNMODELLED, "with the realtime signal %d", signal);
    return signal > 0 && signal < SIM_SIGNAL_LIMIT;
}

static int exchange_action(int signal, const struct sigaction *action, struct sigaction *old)
{
    if (!sim_signal_is_valid(signal) || (action && (signal == SIGKILL || signal == SIGSTOP)))
        return sim_errno_result(EINVAL);

    struct sigaction before = *sim_signal_action(signal);
    if (action)
        sim_signal_set_action(signal, action);
    if (old)
        *old = before;
    return 0;
}

static sighandler_t exchange_handler(int signal, sighandler_t handler, unsigned flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags},
                     old = {.sa_handler = SIG_ERR};

    exchange_action(handler == SIG_ERR ? 0 : signal, &action, &old);
    return old.sa_handler;
}

SIM_STAND_IN(SIM_PLAIN, int, sigaction,
             (int signal, const struct sigaction *action, struct sigaction *old),
             (signal, action, old))
{
    return exchange_action(signal, action, old);
}

SIM_STAND_IN(SIM_PLAIN, sighandler_t, signal, (int signal, sighandler_t handler), (signal, handler))
{
    return exchange_handler(signal, handler, SA_RESTART);
}

/* What signal() compiles to in strict ISO C. */
SIM_STAND_IN(SIM_PLAIN, sighandler_t, __sysv_signal, (int signal, sighandler_t handler),
             (signal, handler))
{
    return exchange_handler(signal, handler, SA_RESETHAND | SA_NODEFER);
}

int sim_change_mask(int how, const uint64_t *set, uint64_t *old)
{
    struct sim_thread *self = sim_kernel.current;
    uint64_t before = self->blocked;

    if (set && how == SIG_BLOCK)
        sim_pending_set_mask(self, before | *set);
    else if (set && how == SIG_UNBLOCK)
        sim_pending_set_mask(self, before & ~*set);
    else if (set && how == SIG_SETMASK)
        sim_pending_set_mask(self, *set);
    else if (set)
        return EINVAL;
    /* A pending signal that this unblocks must be taken before it returns. */
    self->delayed &= ~before;
    if (old)
        *old = before;
    return 0;
}

static int change_mask(int how, const sigset_t *set, sigset_t *old)
{
    uint64_t before;
    int error = sim_change_mask(how, set ? &(uint64_t){sim_sigset_word(set)} : NULL, &before);

    if (old && !error)
        *old = sim_sigset_of(before);
    return error;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_sigmask, (int how, const sigset_t *set, sigset_t *old),
             (how, set, old))
{
    return change_mask(how, set, old);
}

SIM_STAND_IN(SIM_PLAIN, int, sigprocmask, (int how, const sigset_t *set, sigset_t *old),
             (how, set, old))
{
    return sim_errno_result(change_mask(how, set, old));
}

SIM_STAND_IN(SIM_PLAIN, int, sigpending, (sigset_t * set), (set))
{
    *set = sim_sigset_of(sim_pending_set(sim_kernel.current) & sim_kernel.current->blocked);
    return 0;
}

/* It is no point, since it concerns the caller alone. A sanitizer asks about the real one. */
SIM_WRAPPER(int, sigaltstack, (const stack_t *stack, stack_t *old))
{
    if (sim_mode != SIM_GUEST || sim_is_linked_sanitizer(__builtin_return_address(0)))
        return __real_sigaltstack(stack, old);
    sim_to_host();

    int returned = sim_errno_result(sim_altstack_exchange(stack, old));
    sim_to_guest();
    return returned;
}

/* POSIX has a signal that can go to the sender alone taken before the call returns. */
static int send_signal(struct sim_thread *target, int signal)
{
    struct sim_thread *self = sim_kernel.current;
    bool alone = self->in_living.next == &self->in_living;
    bool to_self = target ? target == self : alone;

    if (!signal)
        return 0;
    if (!sim_signal_is_valid(signal))
        return EINVAL;
    if (to_self)
        self->delayed &= ~sim_signal_bit(signal);
    sim_raise(target, signal, &(struct sim_origin){self, NULL, 1, target ? SI_TKILL : SI_USER},
              to_self ? 0 : sim_kernel.config.latency_ns);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_kill, (pthread_t handle, int signal), (handle, signal))
{
    struct sim_thread *target = sim_thread_of(handle);
    int error = send_signal(target, signal);

    return !error && target->state == SIM_ENDED && (target->joined || target->detached) ? ESRCH
                                                                                        : error;
}

SIM_STAND_IN(SIM_PLAIN, int, raise, (int signal), (signal))
{
    return sim_errno_result(send_signal(sim_kernel.current, signal));
}

static void require_own_process(pid_t pid)
{
    /* The guest may have asked for its pid before the run. */
    if (pid != SIM_PID && pid != getpid())
        sim_stop_call(SIM_UNMODELLED, "on another process");
}

SIM_STAND_IN(SIM_PLAIN, int, kill, (pid_t pid, int signal), (pid, signal))
{
    require_own_process(pid);
    return sim_errno_result(send_signal(NULL, signal));
}

/* Unlike a pthread_t, the id of a thread that has ended is safe to try. */
int sim_tgkill(pid_t pid, pid_t tid, int signal)
{
    struct sim_thread *target = sim_thread_by_tid(tid);

    if (pid <= 0 || tid <= 0)
        return sim_errno_result(EINVAL);
    require_own_process(pid);
    if (!target || target->state == SIM_ENDED)
        return sim_errno_result(ESRCH);
    return sim_errno_result(send_signal(target, signal));
}

SIM_STAND_IN(SIM_PLAIN, int, tgkill, (pid_t pid, pid_t tid, int signal), (pid, tid, signal))
{
    return sim_tgkill(pid, tid, signal);
}
