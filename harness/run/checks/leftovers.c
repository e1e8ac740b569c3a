/* When all has stopped, the process is as the profiler found it. */
#include "run/checks/checks.h"

#include <string.h>

void check_leftovers(struct session *session, const struct sim_os_result *os)
{
    if (os->signal_left)
        violation(session, CHECK_HANDLER_LEFT, NULL,
                  "at the end, SIG%s is neither ignored nor handled as it was at first",
                  sigabbrev_np(os->signal_left));
    if (os->threads_left)
        violation(session, CHECK_THREAD_LEFT, NULL,
                  "at the end, %zu of the profiler's threads still ran or had not been joined",
                  os->threads_left);
    if (os->timers_left)
        violation(session, CHECK_TIMER_LEFT, NULL,
                  "at the end, %zu of the profiler's timers remained", os->timers_left);
    if (os->blocks_left)
        violation(session, CHECK_MEMORY_LEFT, NULL,
                  "at the end, %zu bytes in %zu of the profiler's blocks had not been freed",
                  os->bytes_left, os->blocks_left);
}
