#include "workers/allowed.h"

const char *check_name(size_t index)
{
    return index < CHECK_COUNT ? check_names[index] : NULL;
}

bool allowances_validate(const struct profsim_adapter *adapter, struct sim_text *error)
{
    for (const struct profsim_allowance *one = adapter->allowances; one && one->check; one++) {
        if (name_list_find(check_name, "check", one->check, error) == SIZE_MAX)
            return false;
        if (!one->reason || !*one->reason) {
            sim_text_printf(error, "'%s' needs a reason", one->check);
            return false;
        }
    }
    return true;
}

static check_set set_of(const char *name)
{
    for (enum check check = 0; check < CHECK_COUNT; check++)
        if (strcmp(name, check_names[check]) == 0)
            return CHECK_BIT(check);
    return 0;
}

check_set allowed_by_option(const struct subject *subject)
{
    check_set checks = 0;

    SIM_EACH (name, subject->options->allowed)
        checks |= set_of(*name);
    return checks;
}

const char *allowed_reason(const struct subject *subject, enum check check)
{
    const struct profsim_allowance *one = subject->adapter->allowances;

    for (; one && one->check; one++)
        if (strcmp(one->check, check_names[check]) == 0)
            return one->reason;
    return allowed_by_option(subject) & CHECK_BIT(check) ? "--allow names it" : NULL;
}

check_set allowed_checks(const struct subject *subject)
{
    check_set checks = 0;

    for (enum check check = 0; check < CHECK_COUNT; check++)
        checks |= allowed_reason(subject, check) ? CHECK_BIT(check) : 0;
    return checks;
}

static check_set named_in_expect(const struct sim_scenario *scenario, bool must_fire)
{
    check_set checks = 0;

    for (uint32_t i = 0; scenario && i < scenario->expectation_count; i++) {
        const struct sim_expectation *expectation = &scenario->expectations[i];

        if (expectation->subject == SIM_EXPECT_CHECK &&
            (must_fire ? expectation->count.min : expectation->count.max) > 0)
            checks |= set_of(expectation->name);
    }
    return checks;
}

check_set expected_checks(const struct sim_scenario *scenario)
{
    return named_in_expect(scenario, false);
}

check_set required_checks(const struct sim_scenario *scenario)
{
    return named_in_expect(scenario, true);
}

check_set excused_checks(const struct subject *subject)
{
    return allowed_checks(subject) |
           (subject->options->heeds_expect ? expected_checks(subject->scenario) : 0);
}

check_set fired_checks(const struct run_result *result)
{
    check_set checks = 0;

    for (enum check check = 0; check < CHECK_COUNT; check++)
        checks |= result->violations[check].count > 0 ? CHECK_BIT(check) : 0;
    return checks;
}

bool run_was_cut_short(const struct run_result *result)
{
    return !result->finished && result->violations[CHECK_THREAD_LEFT].count == 0;
}
