/* Waiting for a signal: to run its handler, or to accept it in place of one. */
#include "clocks.h"
#include "signalling.h"
#include "signals.h"
#include "stand_in.h"

#include <unistd.h>

static enum sim_outcome await(struct sim_signal_wait *wait, uint64_t mask, uint64_t deadline_ns)
{
    struct sim_thread *self = sim_kernel.current;

    wait->wait.call = self->call;
    wait->mask_after = self->blocked;
    self->signal_wait = wait;
    sim_pending_set_mask(self, mask);

    enum sim_outcome outcome = sim_wait_until(&wait->wait, deadline_ns);
    self->signal_wait = NULL;
    return outcome;
}

static int suspend(uint64_t mask)
{
    await(&(struct sim_signal_wait){0}, mask, SIM_NEVER);
    return sim_errno_result(EINTR);
}

SIM_STAND_IN(SIM_LOCKS, int, pause, (void), ())
{
    return suspend(sim_kernel.current->blocked);
}

SIM_RAW_FORM(SIM_LOCKS, rt_sigsuspend, (const sigset_t *mask, size_t set_bytes))
{
    if (set_bytes != sizeof(uint64_t) || !mask)
        return sim_errno_result(mask ? EINVAL : EFAULT);
    return suspend(sim_sigset_word(mask));
}

SIM_STAND_IN(SIM_LOCKS, int, sigsuspend, (const sigset_t *mask), (mask))
{
    return (int)raw_rt_sigsuspend(mask, sizeof(uint64_t));
}

int sim_accept_signal(uint64_t set, siginfo_t *info, const struct timespec *timeout,
                      bool may_be_stopped)
{
    struct sim_thread *self = sim_kernel.current;
    struct sim_signal_wait wait = {.wait.interrupted_by = may_be_stopped ? SIM_ANY_HANDLER : 0,
                                   .awaited = set & ~SIM_UNBLOCKABLE,
                                   .info = info};

    if (timeout && !sim_timespec_is_valid(timeout))
        return EINVAL;
    if (sim_pending_set(self) & wait.awaited) {
        wait.source = sim_pending_take(wait.awaited, info);
        SIM_ACQUIRE(wait.source);
        sim_emit(&(struct sim_os_event){SIM_SIGNAL_ACCEPTED, self, info->si_signo, .count = 1});
        return 0;
    }

    uint64_t timeout_ns = timeout ? sim_timespec_ns(timeout) : SIM_NEVER;
    enum sim_outcome outcome =
        timeout_ns ? await(&wait, self->blocked, sim_add_ns(sim_now(), timeout_ns)) : SIM_TIMED_OUT;

    if (outcome != SIM_WOKEN)
        return outcome == SIM_TIMED_OUT ? EAGAIN : EINTR;
    SIM_ACQUIRE(wait.source);
    return 0;
}

SIM_RAW_FORM(SIM_LOCKS, rt_sigtimedwait,
             (const sigset_t *set, siginfo_t *info, const struct timespec *timeout,
              size_t set_bytes))
{
    siginfo_t accepted;

    if (set_bytes != sizeof(uint64_t) || !set)
        return sim_errno_result(set ? EINVAL : EFAULT);
    if (sim_errno_result(sim_accept_signal(sim_sigset_word(set), &accepted, timeout, true)))
        return -1;
    if (info)
        *info = accepted;
    return accepted.si_signo;
}

SIM_STAND_IN(SIM_LOCKS, int, sigtimedwait,
             (const sigset_t *set, siginfo_t *info, const struct timespec *timeout),
             (set, info, timeout))
{
    int signal = (int)raw_rt_sigtimedwait(set, info, timeout, sizeof(uint64_t));

    /* libc hides here that `raise` is not `kill`. */
    if (signal > 0 && info && info->si_code == SI_TKILL)
        info->si_code = SI_USER;
    return signal;
}

SIM_STAND_IN(SIM_LOCKS, int, sigwaitinfo, (const sigset_t *set, siginfo_t *info), (set, info))
{
    return simulated_sigtimedwait(set, info, NULL);
}

SIM_STAND_IN(SIM_LOCKS, int, sigwait, (const sigset_t *set, int *signal), (set, signal))
{
    siginfo_t info;

    while (sim_accept_signal(sim_sigset_word(set), &info, NULL, false))
        continue;
    *signal = info.si_signo;
    return 0;
}
