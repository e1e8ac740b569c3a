/* Every name in the list of calls that are not modelled. */
#include "../../os/unmodelled_calls.h"
#include "rig.h"
#include "sim/memory.h"
#include "suite.h"

/* None gets as far as its arguments. */
#define DECLARATION(name) void call_##name(void) __asm__(#name);
#define ROW(name) {#name, call_##name},

SIM_UNMODELLED_CALLS(DECLARATION)

static const struct call {
    const char *name;
    void (*make)(void);
} calls[] = {SIM_UNMODELLED_CALLS(ROW)};

static void each_is_refused_by_name(void)
{
    for (const struct call *call = calls; call < calls + SIM_COUNT(calls); call++) {
        char sentence[sizeof rig.texts[0]];

        snprintf(sentence, sizeof sentence, "'main' called %s, which the simulator does not model",
                 call->name);
        rig_run_guest((struct sim_os_config){0}, call->make);
        CU_ASSERT_FATAL(!rig.result.finished && strcmp(rig.texts[SIM_UNMODELLED], sentence) == 0);
    }
}

SUITE(TEST(each_is_refused_by_name))
