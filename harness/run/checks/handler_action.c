/* The handler is installed in a way that leaves the rest of the program working. */
#include "run/checks/checks.h"

#include <signal.h>

static void on_entered(const struct checker *checker, const struct run_event *event)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    const struct sigaction *action = sim_signal_action(event->os_event->signal);

    if (event->os_event->signal != event->run->signal)
        return;
    /* Once in a run is enough, and spares every later tick the cost. */
    check_ignore(checker, SIM_HANDLER_ENTERED);
    if (!(action->sa_flags & SA_RESTART))
        check_fire(checker, event->os,
                   "the handler lacks SA_RESTART, so the program's calls would fail with EINTR");
    if (!(action->sa_flags & SA_ONSTACK))
        check_fire(checker, event->os,
                   "the handler lacks SA_ONSTACK, so it could overflow a small stack");
    for (size_t i = 0; i < SIM_COUNT(faults); i++)
        if (sigismember(&action->sa_mask, faults[i]))
            check_fire(checker, event->os,
                       "the handler blocks %s, so a fault in it would kill the process without "
                       "reaching the program's handler",
                       sim_signal_name(faults[i]));
}

const struct check_spec handler_action_check = {
    EVENT_BIT(SIM_HANDLER_ENTERED), .on_event = on_entered, .claims = PROFSIM_DOES_NO_HARM};
