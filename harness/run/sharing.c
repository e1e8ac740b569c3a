#include "run/sharing.h"

#include "run/checks/checks.h"
#include "run/event.h"

#include <signal.h>

static struct sharing {
    struct run *run;
    bool may_be_fatal; /* an exec or a displacement may have brought the default action back */
    unsigned execs;    /* that the adapter is being told of */
    void *value;
} sharing;

void sharing_begin(struct run *run)
{
    sharing = (struct sharing){.run = run};
    if (run->adapter->signal_value) {
        sim_guest_enter();
        sharing.value = run->adapter->signal_value();
        sim_guest_leave();
    }
}

static bool is_claimed(void)
{
    return sharing.run->adapter->claims & PROFSIM_DOES_NO_HARM;
}

bool sharing_before_notice(struct run_thread *thread, const struct sim_notice *notice)
{
    if (notice->kind != SIM_NOTICE_WAIT && notice->kind != SIM_NOTICE_EXEC)
        return true;
    if (!is_claimed())
        return false;
    if (notice->kind == SIM_NOTICE_EXEC) { /* The profiler may throw ticks away. */
        sharing.run->signal_meddlers++;
        sharing.execs++;
        sharing.may_be_fatal = true;
    } else if (notice->on) {
        thread->waiting = true;
        thread->wait_began_ns = sim_now();
    }
    return true;
}

void sharing_after_notice(struct run_thread *thread, const struct sim_notice *notice)
{
    if (notice->kind == SIM_NOTICE_EXEC) {
        sharing.run->signal_meddlers--;
        sharing.execs--;
    }
    if (notice->kind == SIM_NOTICE_WAIT)
        thread->waiting = notice->on;
}

void sharing_send_tick(struct sim_vm_thread *vm, struct sim_thread *target)
{
    int signal = sharing.run->signal;

    if (sharing.may_be_fatal && sim_signal_has_default_action(signal))
        return;
    EMIT(EVENT_SCRIPTED_SIGNAL, .thread = vm->data);
    if (sharing.run->adapter->signal_value)
        sim_signal_queue(target, signal, sharing.value);
    else
        sim_signal_send(target, signal);
}

/* It must be taken at once, which safepoints rule out. If it merges with a tick that is on its way,
 * nobody is to blame. It is not sent if it would kill the process, or look like a scripted tick. */
void sharing_program_signal(struct sim_vm_thread *vm)
{
    static const int codes[] = {[SIM_BY_ITIMER] = SI_KERNEL,
                                [SIM_BY_TIMER] = SI_TIMER,
                                [SIM_BY_RAISE] = SI_TKILL,
                                [SIM_BY_KILL] = SI_USER,
                                [SIM_BY_SIGQUEUE] = SI_QUEUE};
    const struct run *run = sharing.run;
    const struct run_counter *merged = &run->counters->items[OS_MERGED];
    uint64_t merged_before = merged->count;

    if (sim_signal_has_default_action(run->signal) || run->scenario->sampler.safepoints ||
        !is_claimed() || (vm->action->signal.sender == SIM_BY_RAISE && !run->adapter->signal_value))
        return;
    EMIT(EVENT_SCRIPTED_SIGNAL, .thread = vm->data);
    if (sim_signal_for_program(run->signal, codes[vm->action->signal.sender]) == 0 &&
        run->scenario->vm.handler && merged->count == merged_before && !sim_os_deviated())
        check_fire(checker_of(CHECK_IGNORED_SIGNAL), vm->os,
                   "the program raised %s for its own use, and its handler did not run",
                   sim_signal_name(run->signal));
}

void sharing_displace(struct sim_vm_thread *vm, bool on)
{
    if (!is_claimed())
        return;
    sharing.may_be_fatal = true;
    sharing.run->signal_meddlers += on ? 1 : -1u;
    /* If the profiler is changing the action too, either may undo the other for good. */
    sharing.run->signal_meddlers += sharing.execs > 0;
    sim_signal_displace(sharing.run->signal, on, vm->action->displace_chains);
}
