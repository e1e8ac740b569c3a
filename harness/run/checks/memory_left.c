/* At the end, the profiler's memory has been freed. */
#include "run/checks/checks.h"

static void on_end(const struct checker *checker, const struct run_event *event)
{
    const struct sim_os_result *os = event->os_result;

    if (!os->finished || !os->blocks_left)
        return;

    struct violation *first = check_fire(
        checker, NULL, "at the end, %zu bytes in %zu of the profiler's blocks had not been freed",
        os->bytes_left, os->blocks_left);
    if (first)
        first->sites[0] = (struct violation_site){
            os->blocks_left > 1 ? "the oldest was allocated in" : "allocated in", os->block_site};
}

const struct check_spec memory_left_check = {EVENT_BIT(EVENT_END), .on_event = on_end};
