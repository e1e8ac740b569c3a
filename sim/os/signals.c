#include "signals.h"

#include "event.h"
#include "faults.h"
#include "handler.h"
#include "program.h"
#include "weak.h"

#include <stdio.h>

/* The real process's actions are read once each, when they are first needed. */
static struct sigaction originals[SIM_SIGNAL_LIMIT], actions[SIM_SIGNAL_LIMIT];
static uint64_t known, changed;

static __attribute__((noinline)) const struct sigaction *original_action(int signal)
{
    if (!(known & sim_signal_bit(signal))) {
        if (sim_fault_original(signal))
            originals[signal] = *sim_fault_original(signal);
        else
            sigaction(signal, NULL, &originals[signal]);
        known |= sim_signal_bit(signal);
    }
    return &originals[signal];
}

const struct sigaction *sim_signal_action(int signal)
{
    return changed & sim_signal_bit(signal) ? &actions[signal] : original_action(signal);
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
    sim_fault_watch(signal);
    if (sim_signal_is_ignored(signal))
        sim_pending_discard_signal(signal);
}

void sim_signals_begin(void)
{
    sim_program_begin();
    if (sim_kernel.config.reset_signal)
        store_action(sim_kernel.config.reset_signal, &(struct sigaction){.sa_handler = SIG_DFL});
    int signal = sim_kernel.config.handled_signal;

    if (sim_signal_is_valid(signal))
        store_action(signal, sim_program_action());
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

bool sim_signal_has_default_action(int signal)
{
    return sim_signal_action(signal)->sa_handler == SIG_DFL;
}

bool sim_signal_began_ignored(int signal)
{
    return original_action(signal)->sa_handler == SIG_IGN;
}

const char *sim_signal_name(int signal)
{
    static char names[SIM_SIGNAL_LIMIT][sizeof "SIGRTMIN+2147483647"];
    char *name = names[signal];

    if (sigabbrev_np(signal))
        snprintf(name, sizeof names[0], "SIG%s", sigabbrev_np(signal));
    else if (signal < SIGRTMIN)
        snprintf(name, sizeof names[0], "SIG%d", signal);
    else if (signal > SIGRTMIN)
        snprintf(name, sizeof names[0], "SIGRTMIN+%d", signal - SIGRTMIN);
    return signal == SIGRTMIN ? "SIGRTMIN" : name;
}

/* For a handler that is about to run. */
static inline struct sim_handling use_action(int signal, const struct sigaction *action)
{
    struct sim_handling taken = {action->sa_handler, sim_sigset_word(&action->sa_mask),
                                 action->sa_flags};

    SIM_ACQUIRE(&actions[signal]);
    if (!((unsigned)taken.flags & SA_NODEFER))
        taken.mask |= sim_signal_bit(signal);
    if ((unsigned)taken.flags & SA_RESETHAND) {
        store_action(signal, action);
        actions[signal].sa_handler = SIG_DFL;
    }
    return taken;
}

void sim_signal_run_handler(siginfo_t *info, ucontext_t *context)
{
    struct sim_handling handling = use_action(info->si_signo, sim_signal_action(info->si_signo));

    sim_handler_run_for_trap(&handling, info, context);
}

static unsigned deliver(struct sim_thread *self)
{
    siginfo_t info;

    sim_pending_take(sim_signals_due(self), &info);

    int signal = info.si_signo;
    const struct sigaction *action = sim_program_action_for(&info);
    void (*handler)(int) = action->sa_handler;

    if (ignores(handler, signal) || sim_program_takes(action)) {
        sim_emit(&(struct sim_os_event){SIM_SIGNAL_DISCARDED, self, signal, .count = 1});
        return 0;
    }
    if (handler == SIG_DFL && sim_fault_original(signal))
        sim_fault_crash(signal);
    if (handler == SIG_DFL)
        sim_stop(SIM_DEFAULT_ACTION, signal,
                 "%s reached '%s' with no handler installed, and its default action %s the process",
                 sim_signal_name(signal), self->name,
                 signal >= SIGSTOP && signal <= SIGTTOU ? "stops" : "kills");

    struct sim_handling handling = use_action(signal, action);
    sim_handler_run(&handling, &info);
    return handling.flags & SA_RESTART ? SIM_RESTARTING_HANDLER : SIM_INTERRUPTING_HANDLER;
}

unsigned sim_signals_take(void)
{
    struct sim_thread *self = sim_kernel.current;
    unsigned ran = 0;

    while (sim_signals_due(self) && !sim_kernel.in_callback)
        ran |= deliver(self);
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
        void (*first)(int) =
            signal == sim_kernel.config.reset_signal ? SIG_DFL : originals[signal].sa_handler;
        bool restored = signal == sim_kernel.config.handled_signal
                            ? handler == sim_program_action()->sa_handler &&
                                  actions[signal].sa_flags == sim_program_action()->sa_flags
                            : handler == first || handler == SIG_IGN;

        if (!result->signal_left && !restored && !sim_program_has_displaced(signal))
            result->signal_left = signal;
    }
}
