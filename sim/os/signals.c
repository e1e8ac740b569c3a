#include "signals.h"

#include "cpu.h"
#include "event.h"
#include "mode.h"
#include "timer.h"

#include <limits.h>
#include <string.h>

enum {
    /* A handler starts with this in errno, so that it cannot set the old value by luck. */
    ERRNO_CANARY = 0x5ca1ab1e,
    DEAD_STACK_BYTES = 64 << 10
};

/* The real process's actions are read once each, when they are first needed. */
static struct sigaction originals[SIM_SIGNAL_LIMIT], actions[SIM_SIGNAL_LIMIT];
static uint64_t known, changed;

const struct sigaction *sim_signal_action(int signal)
{
    if (changed & sim_signal_bit(signal))
        return &actions[signal];
    if (!(known & sim_signal_bit(signal))) {
        sigaction(signal, NULL, &originals[signal]);
        known |= sim_signal_bit(signal);
    }
    return &originals[signal];
}

static void store_action(int signal, const struct sigaction *action)
{
    actions[signal] = *action;
    changed |= sim_signal_bit(signal);
}

void sim_signal_set_action(int signal, const struct sigaction *action)
{
    sim_signal_action(signal);
    store_action(signal, action);
    SIM_RELEASE(&actions[signal]);
    if (sim_signal_is_ignored(signal))
        sim_pending_discard_signal(signal);
}

/* A guest may chain to it, so it is a real function. */
static void program_handler(int signal)
{
    (void)signal;
}

void sim_signals_begin(void)
{
    if (sim_kernel.config.handled_signal)
        store_action(sim_kernel.config.handled_signal,
                     &(struct sigaction){.sa_handler = program_handler, .sa_flags = SA_RESTART});
}

static bool ignores(void (*handler)(int), int signal)
{

    if (handler == SIG_DFL)
        return signal == SIGCHLD || signal == SIGCONT || signal == SIGURG || signal == SIGWINCH;
    return handler == SIG_IGN;
}

bool sim_signal_is_ignored(int signal)
{
    return ignores(sim_signal_action(signal)->sa_handler, signal);
}

static void fill_info(siginfo_t *info, int signal, const struct sim_origin *origin)
{
    memset(info, 0, sizeof *info);
    info->si_signo = signal;
    info->si_code = origin->code;
    if (origin->code == SI_TIMER) {
        origin->timer->overrun = origin->count > INT_MAX ? INT_MAX : (int)origin->count - 1;
        info->si_overrun = origin->timer->overrun;
        info->si_timerid = (int)origin->timer->id;
        info->si_value = origin->timer->value;
    } else if (origin->code != SI_KERNEL) {
        info->si_pid = SIM_PID;
    }
}

/* The part of the simulated stack, just below sp, that a handler has no right to read. */
static size_t dead_stack_bytes(const struct sim_cpu *cpu)
{
    if (cpu->sp < cpu->stack_low || cpu->sp > cpu->stack_high)
        return 0;
    return cpu->sp - cpu->stack_low < DEAD_STACK_BYTES ? cpu->sp - cpu->stack_low
                                                       : DEAD_STACK_BYTES;
}

static void call_handler(struct sim_thread *self, const struct sigaction *action, siginfo_t *info,
                         ucontext_t *context)
{
    size_t dead_bytes = dead_stack_bytes(&self->cpu);
    uintptr_t dead = self->cpu.sp - dead_bytes;
    void (*outer)(int) = self->handler;

    SIM_ACQUIRE(&actions[info->si_signo]);
    sim_memory_poison(dead, dead_bytes);
    self->handler = action->sa_handler;
    sim_to_guest();
    sim_cpu_call_handler(info->si_signo, info, context, action->sa_handler);
    sim_to_host();
    self->handler = outer;
    sim_memory_unpoison(dead, dead_bytes);
}

const void *sim_thread_call_site(const struct sim_thread *thread)
{
    return thread->call.site == sim_cpu_handler_return ? (const char *)thread->handler + 1
                                                       : thread->call.site;
}

static void handle(struct sim_thread *self, int signal, const struct sigaction *action,
                   const struct sim_origin *origin)
{
    uint64_t deferred = (unsigned)action->sa_flags & SA_NODEFER ? 0 : sim_signal_bit(signal);
    int errno_before = self->guest_errno;
    siginfo_t info;
    ucontext_t context;

    fill_info(&info, signal, origin);
    sim_cpu_fill_context(&context, &self->cpu);
    context.uc_sigmask.__val[0] = self->blocked;
    sim_pending_set_mask(self, self->blocked | deferred | sim_sigset_word(&action->sa_mask));
    self->handler_depth++;
    sim_emit(&(struct sim_os_event){SIM_HANDLER_ENTERED, self, signal, 1, NULL});

    self->guest_errno = ERRNO_CANARY;
    call_handler(self, action, &info, &context);
    int errno_after = self->guest_errno;

    sim_emit(
        &(struct sim_os_event){SIM_HANDLER_LEFT, self, signal, errno_after != ERRNO_CANARY, NULL});
    self->guest_errno = errno_after == ERRNO_CANARY ? errno_before : errno_after;
    self->handler_depth--;
    sim_pending_set_mask(self, sim_sigset_word(&context.uc_sigmask));
}

static unsigned deliver(struct sim_thread *self, int signal)
{
    struct sim_origin origin = sim_pending_take(self, signal);
    struct sigaction action = *sim_signal_action(signal);

    if (ignores(action.sa_handler, signal) || action.sa_handler == program_handler) {
        sim_emit(&(struct sim_os_event){SIM_SIGNAL_DISCARDED, self, signal, 1, NULL});
        return 0;
    }
    if (action.sa_handler == SIG_DFL)
        sim_stop(
            SIM_DEFAULT_ACTION, signal,
            "SIG%s reached '%s' with no handler installed, and its default action %s the process",
            sigabbrev_np(signal), self->name,
            signal >= SIGSTOP && signal <= SIGTTOU ? "stops" : "kills");
    if ((unsigned)action.sa_flags & SA_RESETHAND) {
        store_action(signal, &action);
        actions[signal].sa_handler = SIG_DFL;
    }
    handle(self, signal, &action, &origin);
    return action.sa_flags & SA_RESTART ? SIM_RESTARTING_HANDLER : SIM_INTERRUPTING_HANDLER;
}

unsigned sim_signals_take(void)
{
    struct sim_thread *self = sim_kernel.current;
    unsigned ran = 0;

    while (sim_signals_due(self) && !sim_kernel.in_callback)
        ran |= deliver(self, sim_lowest_signal(sim_signals_due(self)));
    return ran;
}

void sim_signals_hold(bool held)
{
    bool was_guest = sim_host_enter();

    sim_kernel.current->held = held ? UINT64_MAX : 0;
    sim_signals_take();
    sim_host_leave(was_guest);
}

void sim_signals_finish(struct sim_os_result *result)
{
    for (; changed; changed &= changed - 1) {
        int signal = sim_lowest_signal(changed);
        void (*handler)(int) = actions[signal].sa_handler;
        bool restored = signal == sim_kernel.config.handled_signal
                            ? handler == program_handler && actions[signal].sa_flags == SA_RESTART
                            : handler == originals[signal].sa_handler || handler == SIG_IGN;

        if (!result->signal_left && !restored)
            result->signal_left = signal;
    }
}
