/* Actions, masks and the sending of signals. */
#include "signalling.h"

#include "handler.h"
#include "libraries.h"
#include "signals.h"
#include "stand_in.h"

#include <string.h>
#include <unistd.h>

/* libc refuses the signals that it keeps for itself, as the kernel does one that is too large. */
static int through_libc(int signal)
{
    return sim_signal_is_valid(signal) && sim_signal_bit(signal) & SIM_LIBC_SIGNALS ? -1 : signal;
}

/* ---- Actions ---- */

static int exchange_action(int signal, const struct sigaction *action, struct sigaction *old)
{
    if (!sim_signal_is_valid(signal) || (action && sim_signal_bit(signal) & SIM_UNBLOCKABLE))
        return sim_errno_result(EINVAL);

    struct sigaction before = *sim_signal_action(signal);
    if (action) {
        struct sigaction kept = *action;

        kept.sa_mask = sim_sigset_of(sim_sigset_word(&action->sa_mask) & ~SIM_UNBLOCKABLE);
        sim_signal_set_action(signal, &kept);
    }
    if (old)
        *old = before;
    return 0;
}

static sighandler_t exchange_handler(int signal, sighandler_t handler, unsigned flags)
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags},
                     old = {.sa_handler = SIG_ERR};

    if (!(flags & SA_NODEFER) && sim_signal_is_valid(signal))
        action.sa_mask = sim_sigset_of(sim_signal_bit(signal));
    exchange_action(handler == SIG_ERR ? 0 : through_libc(signal), &action, &old);
    return old.sa_handler;
}

SIM_STAND_IN(SIM_PLAIN, int, sigaction,
             (int signal, const struct sigaction *action, struct sigaction *old),
             (signal, action, old))
{
    return exchange_action(through_libc(signal), action, old);
}

struct kernel_action {
    sighandler_t handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
};

SIM_RAW_FORM(SIM_PLAIN, rt_sigaction,
             (int signal, const struct kernel_action *action, struct kernel_action *old,
              size_t set_bytes))
{
    struct sigaction wanted, before;

    if (action)
        wanted = (struct sigaction){.sa_handler = action->handler,
                                    .sa_mask = sim_sigset_of(action->mask),
                                    .sa_flags = (int)action->flags,
                                    .sa_restorer = action->restorer};
    if (set_bytes != sizeof(uint64_t) || exchange_action(signal, action ? &wanted : NULL, &before))
        return sim_errno_result(EINVAL);
    if (old)
        *old = (struct kernel_action){before.sa_handler, (unsigned)before.sa_flags,
                                      before.sa_restorer, sim_sigset_word(&before.sa_mask)};
    return 0;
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

/* ---- Masks and stacks ---- */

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
    int error = sim_change_mask(
        how, set ? &(uint64_t){sim_sigset_word(set) & ~SIM_LIBC_SIGNALS} : NULL, &before);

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

SIM_RAW_FORM(SIM_PLAIN, rt_sigprocmask,
             (int how, const uint64_t *set, uint64_t *old, size_t set_bytes))
{
    return sim_errno_result(set_bytes != sizeof *set ? EINVAL : sim_change_mask(how, set, old));
}

SIM_RAW_FORM(SIM_PLAIN, rt_sigpending, (void *set, size_t set_bytes))
{
    uint64_t pending = sim_pending_set(sim_kernel.current) & sim_kernel.current->blocked;

    if (set_bytes > sizeof pending || !set)
        return sim_errno_result(set ? EINVAL : EFAULT);
    memcpy(set, &pending, set_bytes);
    return 0;
}

SIM_STAND_IN(SIM_PLAIN, int, sigpending, (sigset_t * set), (set))
{
    if (set)
        *set = sim_sigset_of(0);
    return (int)raw_rt_sigpending(set, sizeof(uint64_t));
}

SIM_RAW_FORM(SIM_PLAIN, sigaltstack, (const stack_t *stack, stack_t *old))
{
    return sim_errno_result(sim_altstack_exchange(stack, old));
}

/* It is no point, since it concerns the caller alone. A sanitizer asks about the real one. */
SIM_WRAPPER(int, sigaltstack, (const stack_t *stack, stack_t *old))
{
    if (sim_mode != SIM_GUEST || sim_is_linked_sanitizer(__builtin_return_address(0)))
        return __real_sigaltstack(stack, old);
    sim_to_host();

    int returned = (int)raw_sigaltstack(stack, old);
    sim_to_guest();
    return returned;
}

/* ---- Sending ---- */

/* Such a signal is taken before the call returns. */
static bool goes_to_sender(const struct sim_thread *target, int signal)
{
    const struct sim_thread *self = sim_kernel.current;

    if (target)
        return target == self;
    return self->in_living.next == &self->in_living ||
           (self == sim_main_thread() && !sim_thread_blocks(self, signal));
}

static int send_signal(struct sim_thread *target, int signal, struct sim_origin origin)
{
    if (!signal)
        return 0;
    if (!sim_signal_is_valid(signal))
        return EINVAL;
    if (signal >= SIM_FIRST_REALTIME && origin.code != SI_USER && sim_pending_is_full())
        return EAGAIN;

    bool to_self = goes_to_sender(target, signal);
    if (to_self)
        sim_kernel.current->delayed &= ~sim_signal_bit(signal);
    sim_pending_release(target);
    sim_raise(target, signal, &origin, to_self ? 0 : sim_kernel.config.latency_ns);
    return 0;
}

static struct sim_origin queued_with(union sigval value)
{
    struct sim_origin origin = sim_origin_of_call(SI_QUEUE);

    origin.value = value;
    return origin;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_kill, (pthread_t handle, int signal), (handle, signal))
{
    struct sim_thread *target = sim_thread_of(handle);
    int error = send_signal(target, through_libc(signal), sim_origin_of_call(SI_TKILL));

    return !error && target->state == SIM_ENDED && (target->joined || target->detached) ? ESRCH
                                                                                        : error;
}

SIM_STAND_IN(SIM_PLAIN, int, pthread_sigqueue, (pthread_t handle, int signal, union sigval value),
             (handle, signal, value))
{
    struct sim_thread *target = sim_thread_of(handle);
    int error = send_signal(target, through_libc(signal), queued_with(value));

    return target->state == SIM_ENDED ? ESRCH : error;
}

SIM_STAND_IN(SIM_PLAIN, int, raise, (int signal), (signal))
{
    return sim_errno_result(
        send_signal(sim_kernel.current, through_libc(signal), sim_origin_of_call(SI_TKILL)));
}

static void require_own_process(pid_t pid)
{
    /* The guest may have asked for its pid before the run. */
    if (pid != sim_kernel.pid && pid != getpid())
        sim_stop_call(SIM_UNMODELLED, "on another process");
}

static int send_to_process(pid_t pid, int signal, struct sim_origin origin)
{
    require_own_process(pid);
    return sim_errno_result(send_signal(NULL, signal, origin));
}

SIM_STAND_IN(SIM_PLAIN, int, kill, (pid_t pid, int signal), (pid, signal))
{
    return send_to_process(pid, signal, sim_origin_of_call(SI_USER));
}

SIM_STAND_IN(SIM_PLAIN, int, sigqueue, (pid_t pid, int signal, union sigval value),
             (pid, signal, value))
{
    return send_to_process(pid, signal, queued_with(value));
}

/* Unlike a pthread_t, the id of a thread that has ended is safe to try. */
static int send_to_tid(pid_t pid, pid_t tid, int signal, struct sim_origin origin)
{
    struct sim_thread *target = sim_thread_by_tid(tid);

    if (pid <= 0 || tid <= 0)
        return sim_errno_result(EINVAL);
    require_own_process(pid);
    if (!target || target->state == SIM_ENDED)
        return sim_errno_result(ESRCH);
    return sim_errno_result(send_signal(target, signal, origin));
}

SIM_STAND_IN(SIM_PLAIN, int, tgkill, (pid_t pid, pid_t tid, int signal), (pid, tid, signal))
{
    return send_to_tid(pid, tid, signal, sim_origin_of_call(SI_TKILL));
}

SIM_RAW_FORM(SIM_PLAIN, tkill, (pid_t tid, int signal))
{
    return send_to_tid(sim_kernel.pid, tid, signal, sim_origin_of_call(SI_TKILL));
}

/* Only to itself may a thread pose as the kernel, kill or tgkill. Returns 0 or -1. */
static int read_info(const siginfo_t *info, bool to_self, struct sim_origin *origin)
{
    if (!info)
        return sim_errno_result(EFAULT);
    *origin = queued_with(info->si_value);
    origin->code = info->si_code;
    origin->pid = info->si_pid;
    origin->uid = info->si_uid;
    return sim_errno_result(!to_self && (info->si_code >= 0 || info->si_code == SI_TKILL) ? EPERM
                                                                                          : 0);
}

SIM_RAW_FORM(SIM_PLAIN, rt_sigqueueinfo, (pid_t pid, int signal, const siginfo_t *info))
{
    struct sim_origin origin;

    return read_info(info, sim_kernel.current == sim_main_thread(), &origin)
               ? -1
               : send_to_process(pid, signal, origin);
}

SIM_RAW_FORM(SIM_PLAIN, rt_tgsigqueueinfo,
             (pid_t pid, pid_t tid, int signal, const siginfo_t *info))
{
    struct sim_origin origin;

    return read_info(info, tid == sim_kernel.current->tid, &origin)
               ? -1
               : send_to_tid(pid, tid, signal, origin);
}
