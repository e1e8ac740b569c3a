#include "program.h"

#include "sanitizers.h"
#include "signals.h"

static uint64_t handler_runs;
static unsigned displacements;
static struct sigaction displaced, displacing;
static int displaced_signal;
static void (*chained)(int, siginfo_t *, void *);

/* A guest may chain to these, so they are real functions. */
SIM_UNSANITIZED static void count_run(int signal)
{
    (void)signal;
    handler_runs++;
}

/* One that is called without its arguments has not had the signal. */
SIM_UNSANITIZED static void count_run_with_info(int signal, siginfo_t *info, void *context)
{
    handler_runs += info && context && info->si_signo == signal;
}

SIM_UNSANITIZED static void count_and_chain(int signal, siginfo_t *info, void *context)
{
    count_run_with_info(signal, info, context);
    chained(signal, info, context);
}

static const struct sigaction plain = {.sa_handler = count_run, .sa_flags = SA_RESTART},
                              with_info = {.sa_sigaction = count_run_with_info,
                                           .sa_flags = SA_RESTART | SA_SIGINFO};

const struct sigaction *sim_program_action(void)
{
    return sim_kernel.config.handler_wants_info ? &with_info : &plain;
}

bool sim_program_takes(const struct sigaction *action)
{
    bool is_own = action->sa_handler == sim_program_action()->sa_handler;

    handler_runs += is_own;
    return is_own;
}

void sim_program_begin(void)
{
    displacements = 0;
    displaced_signal = 0;
    chained = NULL;
}

bool sim_program_has_displaced(int signal)
{
    return signal == displaced_signal;
}

uint64_t sim_signal_for_program(int signal, int code)
{
    uint64_t before = handler_runs;

    sim_signal_send_as(sim_kernel.current, signal, code, NULL);
    return handler_runs - before;
}

/* It keeps the mask and the flags, on which the handler that it calls may depend. */
static struct sigaction chaining_to(struct sigaction action)
{
    if (!(action.sa_flags & SA_SIGINFO) || action.sa_handler == SIG_IGN ||
        action.sa_handler == SIG_DFL || action.sa_sigaction == count_run_with_info)
        return *sim_program_action();
    if (action.sa_sigaction != count_and_chain)
        chained = action.sa_sigaction;
    action.sa_sigaction = count_and_chain;
    return action;
}

void sim_signal_displace(int signal, bool on, bool chains)
{
    if (on && displacements++ == 0) {
        displaced_signal = signal;
        displaced = *sim_signal_action(signal);
        displacing = chains ? chaining_to(displaced) : *sim_program_action();
        sim_signal_set_action(signal, &displacing);
    } else if (!on && --displacements == 0 &&
               sim_signal_action(signal)->sa_handler == displacing.sa_handler) {
        sim_signal_set_action(signal, &displaced);
    }
}

/* ---- Stopping the world by a signal ---- */

static void wait_for_resumption(int signal)
{
    bool was_guest = sim_host_enter();
    struct sim_thread *self = sim_kernel.current;

    (void)signal;
    while (self->suspender && *self->may_be_suspended)
        sim_wait(&(struct sim_wait){.call.name = "the collector's handler",
                                    .queue = &self->suspension,
                                    .holder = &self->suspender->tid});
    sim_host_leave(was_guest);
}

static struct sigaction suspension = {
    .sa_handler = wait_for_resumption, .sa_mask = {{UINT64_MAX}}, .sa_flags = SA_RESTART};

const struct sigaction *sim_program_action_for(const siginfo_t *info)
{
    return info->si_value.sival_ptr == &suspension ? &suspension
                                                   : sim_signal_action(info->si_signo);
}

void sim_thread_suspend(struct sim_thread *thread, const bool *may_wait)
{
    thread->suspender = sim_kernel.current;
    thread->may_be_suspended = may_wait;
    sim_signal_queue(thread, SIGPWR, &suspension);
}

void sim_threads_resume(void)
{
    for (struct sim_thread *thread = NULL; (thread = sim_living_after(thread));) {
        if (thread->suspender == sim_kernel.current) {
            thread->suspender = NULL;
            sim_wake_all(&thread->suspension);
        }
    }
}
