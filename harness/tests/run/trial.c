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

struct subject trial_subject(const struct profsim_adapter *adapter, const char *format, ...)
{
    static const struct subject_options options;
    struct sim_text text = {0}, errors = {0};
    struct subject subject;
    va_list values;

    va_start(values, format);
    sim_text_vprintf(&text, format, values);
    va_end(values);
    program_init("profsim", adapter);

    struct sim_source source = {.path = "s", .text = text.items, .size = text.count};
    bool loaded = subject_parse(&subject, &source, &options, &errors);

    fputs(sim_text_string(&errors), stderr);
    sim_text_free(&errors);
    sim_text_free(&text);
    CU_ASSERT_FATAL(loaded);
    return subject;
}

bool trial_says(const struct sim_text *text, const char *part)
{
    bool says = *part ? strstr(sim_text_string(text), part) != NULL : text->count == 0;

    if (!says)
        fprintf(stderr, "\nexpected:\n%s\nactual:\n%s\n", part, sim_text_string(text));
    return says;
}

bool trial_fires(const char *text, const struct profsim_adapter *adapter, enum check check,
                 const char *message)
{
    struct run_result result = trial_run(text, adapter);
    bool fires = trial_says(&result.violations[check].message, message) &&
                 run_failed(&result) == (*message != '\0');

    run_result_free(&result);
    return fires;
}
