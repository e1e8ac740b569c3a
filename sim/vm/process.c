/* What a program does to its process, behind the back of a profiler. */
#include "machine.h"

static void begin_spending(struct vm_thread *thread, bool on_cpu)
{
    vm_settle(thread);
    thread->spending = true;
    thread->on_cpu = on_cpu;
}

/* `locks` has a bit for each. */
static void spend_under_locks(struct vm_thread *thread, unsigned locks, uint64_t ns, bool on_cpu,
                              bool restarts)
{
    begin_spending(thread, false);
    for (enum sim_libc_lock lock = 0; lock < SIM_LIBC_LOCK_COUNT; lock++)
        if (locks >> lock & 1)
            sim_libc_lock(lock);
    begin_spending(thread, on_cpu);
    if (ns > 0 && restarts)
        sim_call_restarting(ns, on_cpu);
    else
        vm_spend(thread, ns, on_cpu);
    vm_settle(thread);
    thread->spending = false;
    for (enum sim_libc_lock lock = 0; lock < SIM_LIBC_LOCK_COUNT; lock++)
        if (locks >> lock & 1)
            sim_libc_unlock(lock);
}

void vm_spend_in_libc(struct vm_thread *thread, const struct sim_action *action, bool on_cpu)
{
    uint64_t ns = vm_draw_duration(thread, action);

    if (action->spend.holds || action->spend.restarts)
        spend_under_locks(thread, action->spend.holds, ns, on_cpu, action->spend.restarts);
    else
        vm_spend(thread, ns, on_cpu);
}

void vm_do_clock(struct vm_thread *thread, const struct sim_action *action)
{
    (void)thread;
    sim_realtime_step(action->clock.by_ns, action->clock.forward);
}

static void notify(struct vm_thread *thread, enum sim_notice_kind kind, bool on)
{
    thread->vm->config.hooks.notice(&thread->shown, &(struct sim_notice){.kind = kind, .on = on});
}

/* The thread is not parked, since nothing may change its frames meanwhile. */
void vm_wait_announced(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, SIM_NOTICE_WAIT, true);
    vm_spend_in_libc(thread, action, false);
    notify(thread, SIM_NOTICE_WAIT, false);
}

void vm_do_exec(struct vm_thread *thread, const struct sim_action *action)
{
    (void)action;
    notify(thread, SIM_NOTICE_EXEC, true);
    notify(thread, SIM_NOTICE_EXEC, false);
}

void vm_do_displace(struct vm_thread *thread, const struct sim_action *action)
{
    void (*displace)(struct sim_vm_thread *, bool) = thread->vm->config.hooks.displace;

    if (displace)
        displace(&thread->shown, true);
    vm_spend(thread, vm_draw_duration(thread, action), true);
    if (displace)
        displace(&thread->shown, false);
}

/* Only a parked thread is ever stopped, so the one that forks finds the world going. */
static void forget_other_threads(struct vm_thread *thread)
{
    struct vm_isolate *isolate = thread->isolate;

    for (uint32_t i = 0; i < isolate->shown.script->thread_count; i++) {
        struct vm_thread *other = &isolate->threads[i];

        if (other != thread) {
            other->frames.count = 0;
            other->spending = other->parked = other->suspendable = false;
        }
    }
    isolate->world = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    isolate->helper = NULL;
    thread->forked_in = thread->coroutine;
}

bool vm_fork(struct vm_thread *thread, const struct sim_action *action)
{
    const struct sim_vm_config *config = &thread->vm->config;
    uint64_t ns = vm_draw_duration(thread, action);
    size_t handlers;

    if (ns > 0) /* A profiler may hold its locks throughout. */
        sim_os_deviate();
    sim_fork_call_handlers(SIM_BEFORE_FORK, &handlers);
    spend_under_locks(thread, 1U << SIM_MALLOC_LOCK, ns, true, true);

    bool in_child = config->hooks.fork(&thread->shown);

    if (in_child)
        forget_other_threads(thread);
    else
        sim_step(sim_step_names[thread->shown.step]); /* The child has used up the last point. */
    sim_fork_call_handlers(in_child ? SIM_IN_CHILD : SIM_IN_PARENT, &handlers);
    if (in_child && !config->scenario->has_start && !action->fork_execs)
        vm_start_default_profile(thread);
    return in_child;
}

void vm_end_child(struct vm_thread *thread, const struct sim_action *action)
{
    if (!action->fork_execs)
        sim_signals_hold(false);
    thread->vm->config.hooks.child_ends(&thread->shown, action->fork_execs);
}
