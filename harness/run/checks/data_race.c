/* Something orders any two plain accesses to one place by two threads, if either writes. The OS
 * looks for these only if the scenario asks. */
#include "run/checks/checks.h"

static void on_race(const struct checker *checker, const struct run_event *event)
{
    const struct sim_os_event *race = event->os_event;
    struct violation *first =
        check_fire(checker, event->os, "'%s' %s, with nothing to order the two",
                   sim_thread_name(event->os), race->text);

    if (!first)
        return;
    first->sites[0] = (struct violation_site){"this access is in", race->sites[0]};
    first->sites[1] = (struct violation_site){"the earlier one is in", race->sites[1]};
}

const struct check_spec data_race_check = {EVENT_BIT(SIM_DATA_RACE), .on_event = on_race};
