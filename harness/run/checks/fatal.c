/* Nothing happens that would kill or hang a real process, or that cannot be simulated. The OS ends
 * the run at each of these and says why, so they have nothing of their own but a row. */
#include "run/checks/checks.h"

static void on_fatal(const struct checker *checker, const struct run_event *event)
{
    check_fire(checker, event->os, "%s", event->os_event->text);
}

const struct check_spec deadlock_check = {EVENT_BIT(SIM_DEADLOCK), .on_event = on_fatal};
const struct check_spec spin_check = {EVENT_BIT(SIM_SPIN), .on_event = on_fatal};
const struct check_spec livelock_check = {EVENT_BIT(SIM_LIVELOCK), .on_event = on_fatal};
const struct check_spec default_action_check = {EVENT_BIT(SIM_DEFAULT_ACTION),
                                                .on_event = on_fatal};
const struct check_spec misuse_check = {EVENT_BIT(SIM_MISUSE), .on_event = on_fatal};
const struct check_spec unmodelled_check = {EVENT_BIT(SIM_UNMODELLED), .on_event = on_fatal};
