#include "trial.h"

#include <signal.h>

int handle_sigprof(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler};

    sigemptyset(&action.sa_mask);
    return sigaction(SIGPROF, &action, NULL);
}

static void do_nothing(int signal)
{
    (void)signal;
}

static int setup(const struct profsim_settings *settings)
{
    (void)settings;
    return handle_sigprof(do_nothing);
}

static void teardown(void)
{
    handle_sigprof(SIG_IGN);
}

static void decline(struct profsim_thread *thread)
{
    profsim_report_loss(thread, "declined");
}

const struct profsim_adapter sound_adapter = {
    .name = "sound", .setup = setup, .teardown = teardown, .after_signal = decline};

struct run_result trial_run(const char *text, const struct profsim_adapter *adapter)
{
    struct sim_text errors = {0};
    struct sim_scenario *scenario = sim_scenario_parse("s", text, strlen(text), NULL, &errors);
    struct run_result result;

    fputs(sim_text_string(&errors), stderr);
    sim_text_free(&errors);
    CU_ASSERT_PTR_NOT_NULL_FATAL(scenario);
    run_scenario(&(struct run_request){.scenario = scenario, .adapter = adapter, .seed = 1},
                 &result);
    sim_scenario_free(scenario);
    return result;
}
