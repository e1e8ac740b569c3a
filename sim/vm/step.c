/* Standing between two steps, where a signal can land and time can pass. */
#include "machine.h"

void vm_settle(struct vm_thread *thread)
{
    uint64_t now = sim_now();

    if (thread->spending && now > thread->spending_since_ns)
        thread->vm->config.hooks.spent(&thread->shown, now - thread->spending_since_ns,
                                       thread->on_cpu);
    thread->spending_since_ns = now;
}

void sim_vm_settle(struct sim_vm_isolate *isolate)
{
    for (uint32_t i = 0; i < isolate->script->thread_count; i++)
        vm_settle(&((struct vm_isolate *)isolate)->threads[i]);
}

void vm_spend(struct vm_thread *thread, uint64_t ns, bool on_cpu)
{
    if (ns == 0)
        return;
    thread->spending = true;
    thread->on_cpu = on_cpu;
    thread->spending_since_ns = sim_now();
    if (on_cpu)
        sim_spend(ns);
    else
        sim_sleep(ns);
    vm_settle(thread);
    thread->spending = false;
}

uint64_t vm_draw_duration(struct vm_thread *thread, const struct sim_action *action)
{
    struct sim_range ns = action->duration_ns;

    return ns.min == ns.max ? ns.min
                            : ns.min + sim_random_below(&thread->durations, ns.max - ns.min + 1);
}

static void fire_armed_signal(struct vm_thread *thread)
{
    if (thread->shown.step == thread->armed_signal->signal.kind) {
        thread->armed_signal_fired = true;
        thread->vm->config.hooks.signal(&thread->shown, thread->shown.os);
    } else if (thread->armed_signal_fired) {
        thread->armed_signal = NULL;
    }
}

void vm_slow_step(struct vm_thread *thread, enum sim_step_kind kind)
{
    const struct sim_vm_config *config = &thread->vm->config;

    if (thread->armed_signal)
        fire_armed_signal(thread);
    if (config->hooks.step)
        config->hooks.step(&thread->shown);
    vm_spend(thread, config->scenario->vm.price_ns[kind], true);
    sim_step(sim_step_names[kind]);
}

void vm_store(struct vm_thread *thread, uintptr_t *word, uintptr_t value, enum sim_step_kind kind)
{
    *word = value;
    vm_step(thread, kind);
}

void vm_change(struct vm_thread *thread, uintptr_t *word, uintptr_t value, enum sim_step_kind kind)
{
    if (*word != value)
        vm_store(thread, word, value, kind);
}

/* An unwinder looks one byte before a return address, so this one is just past the pc. */
void vm_enter_runtime(struct vm_thread *thread, enum sim_step_kind kind)
{
    struct sim_cpu *cpu = thread->shown.cpu;

    cpu->caller.pc = cpu->pc + 1;
    cpu->caller.sp = cpu->sp;
    cpu->caller.fp = cpu->fp;
    vm_store(thread, &cpu->pc, thread->vm->runtime, kind);
}
