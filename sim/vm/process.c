/* What a program does to its process, behind the back of a profiler. */
#include "machine.h"

static void begin_spending(struct vm_thread *thread, bool on_cpu)
{
    vm_settle(thread);
    thread->spending = true;
    thread->on_cpu = on_cpu;
}

void vm_spend_in_libc(struct vm_thread *thread, const struct sim_action *action, bool on_cpu)
{
    uint64_t ns = vm_draw_duration(thread, action);

    if (!action->spend.holds && !action->spend.restarts) {
        vm_spend(thread, ns, on_cpu);
        return;
    }
    begin_spending(thread, false);
    for (enum sim_libc_lock lock = 0; lock < SIM_LIBC_LOCK_COUNT; lock++)
        if (action->spend.holds >> lock & 1)
            sim_libc_lock(lock);
    begin_spending(thread, on_cpu);
    if (ns > 0 && action->spend.restarts)
        sim_call_restarting(ns, on_cpu);
    else
        vm_spend(thread, ns, on_cpu);
    vm_settle(thread);
    thread->spending = false;
    for (enum sim_libc_lock lock = 0; lock < SIM_LIBC_LOCK_COUNT; lock++)
        if (action->spend.holds >> lock & 1)
            sim_libc_unlock(lock);
}

void vm_do_clock(struct vm_thread *thread, const struct sim_action *action)
{
    (void)thread;
    sim_realtime_step(action->clock.by_ns, action->clock.forward);
}
