#include "program.h"

#include "sanitizers.h"
#include "signals.h"

static uint64_t handler_runs;
static unsigned displacements;
static struct sigaction displaced;
static int displaced_signal;

/* A guest may chain to it, so it is a real function. */
SIM_UNSANITIZED static void count_run(int signal)
{
    (void)signal;
    handler_runs++;
}

const struct sigaction sim_program_action = {.sa_handler = count_run, .sa_flags = SA_RESTART};

void sim_program_begin(void)
{
    displacements = 0;
    displaced_signal = 0;
}

bool sim_program_has_displaced(int signal)
{
    return signal == displaced_signal;
}

uint64_t sim_signal_for_program(int signal)
{
    uint64_t before = handler_runs;

    sim_signal_send_as(sim_kernel.current, signal, SI_KERNEL, NULL);
    return handler_runs - before;
}

void sim_signal_displace(int signal, bool on)
{
    if (on && displacements++ == 0) {
        displaced_signal = signal;
        displaced = *sim_signal_action(signal);
        sim_signal_set_action(signal, &sim_program_action);
    } else if (!on && --displacements == 0 && sim_signal_action(signal)->sa_handler == count_run) {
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
