/* What each verb does, but for calls. */
#include "machine.h"

static void do_work(struct vm_thread *thread, const struct sim_action *action)
{
    vm_spend(thread, vm_draw_duration(thread, action), true);
}

static void set_collecting(struct vm_thread *thread, bool collecting, uintptr_t state)
{
    thread->shown.truth.collecting = collecting;
    vm_truth_changed(thread);
    vm_store(thread, &thread->shown.published.state, state, SIM_STEP_STATE);
}

/* The collector is C code that keeps no frame pointer. */
static void do_gc(struct vm_thread *thread, const struct sim_action *action)
{
    struct sim_cpu *cpu = thread->shown.cpu;
    struct sim_cpu before = *cpu;
    uintptr_t state = thread->shown.published.state;

    set_collecting(thread, true, SIM_STATE_GC);
    vm_store(thread, &cpu->pc, thread->vm->runtime, SIM_STEP_STATE);
    vm_store(thread, &cpu->fp, VM_JUNK, SIM_STEP_STATE);
    do_work(thread, action);
    vm_store(thread, &cpu->fp, before.fp, SIM_STEP_STATE);
    vm_store(thread, &cpu->pc, before.pc, SIM_STEP_STATE);
    set_collecting(thread, false, state);
}

static void do_start(struct vm_thread *thread, const struct sim_action *action)
{
    thread->vm->config.hooks.start(&thread->shown, action);
}

/* A scenario with no start is profiled throughout. */
static void do_stop(struct vm_thread *thread, const struct sim_action *action)
{
    if (thread->vm->config.scenario->has_start)
        thread->vm->config.hooks.stop(&thread->shown, action->text);
}

static void notify(struct vm_thread *thread, struct sim_notice notice)
{
    thread->vm->config.hooks.notice(&thread->shown, &notice);
}

static void do_allocate(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->allocate.traced)
        notify(thread, (struct sim_notice){.kind = SIM_NOTICE_ALLOCATION,
                                           .name = action->text,
                                           .bytes = action->allocate.bytes});
}

static void do_sample(struct vm_thread *thread, const struct sim_action *action)
{
    (void)action;
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_SAMPLE});
}

static void do_dump(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_DUMP,
                                       .on = action->dump.native,
                                       .reenter = action->dump.reenter});
}

static void do_log(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_LOG, .on = action->on});
}

static void do_drain(struct vm_thread *thread, const struct sim_action *action)
{
    notify(thread, (struct sim_notice){.kind = SIM_NOTICE_DRAIN, .on = action->on});
}

static void do_memory(struct vm_thread *thread, const struct sim_action *action)
{
    (void)thread;
    sim_resources_withhold(!action->on);
}

static void do_signal(struct vm_thread *thread, const struct sim_action *action)
{
    if (action->signal.time == SIM_SIGNAL_AT_STEP) {
        thread->armed_signal = action;
        thread->armed_signal_fired = false;
        return;
    }
    thread->vm->config.hooks.signal(&thread->shown, action->signal.time == SIM_SIGNAL_HELPER
                                                        ? thread->isolate->helper
                                                        : thread->shown.os);
}

void vm_act(struct vm_thread *thread, const struct sim_action *action)
{
    static vm_action_fn *const verbs[] = {
        [SIM_WORK] = do_work,
        [SIM_GC] = do_gc,
        [SIM_START] = do_start,
        [SIM_STOP] = do_stop,
        [SIM_COMPILE] = vm_do_compile,
        [SIM_OPTIMIZE] = vm_do_optimize,
        [SIM_DEOPT] = vm_do_deopt,
        [SIM_BAILOUT] = vm_do_bailout,
        [SIM_MOVE] = vm_do_move,
        [SIM_FREE] = vm_do_free,
        [SIM_THROW] = vm_do_throw,
        [SIM_ALLOCATE] = do_allocate,
        [SIM_SAMPLE] = do_sample,
        [SIM_DUMP] = do_dump,
        [SIM_LOG] = do_log,
        [SIM_DRAIN] = do_drain,
        [SIM_MEMORY] = do_memory,
        [SIM_SIGNAL] = do_signal,
        [SIM_REPEAT] = vm_do_repeat,
        [SIM_IDLE] = vm_do_idle,
        [SIM_TRY] = vm_do_try,
        [SIM_TAG] = vm_do_tag,
        [SIM_CORRUPT] = vm_do_corrupt,
        [SIM_END] = vm_do_end,
    };

    verbs[action->verb](thread, action);
}
