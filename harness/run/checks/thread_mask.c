/* No thread of the profiler can take a signal that was sent to the program. One that blocks them as
 * its first act is too late, so the mask must be inherited. */
#include "run/checks/checks.h"

#include <signal.h>

static void on_started(const struct checker *checker, const struct run_event *event)
{
    static const int program_signals[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGCHLD,
                                          SIGALRM, SIGUSR1, SIGUSR2, SIGWINCH};

    if (!sim_thread_is_of_guest(event->os))
        return;
    for (size_t i = 0; i < SIM_COUNT(program_signals); i++) {
        if (sim_thread_blocks(event->os, program_signals[i]))
            continue;
        check_fire(checker, event->os,
                   "the profiler's thread '%s' starts with %s unblocked, and so may take a "
                   "signal that was sent to the program; block all signals around pthread_create",
                   sim_thread_name(event->os), sim_signal_name(program_signals[i]));
        return;
    }
}

const struct check_spec thread_mask_check = {EVENT_BIT(SIM_THREAD_STARTED), .on_event = on_started,
                                             .claims = PROFSIM_DOES_NO_HARM};
