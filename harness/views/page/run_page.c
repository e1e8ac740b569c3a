#include "views/page/run_page.h"

#include "report/stacks.h"
#include "views/titles.h"

#include <inttypes.h>
#include <string.h>

static json_t *function_json(const char *name, const struct prof_function *place)
{
    return json_pack("[ooii]", report_json_string(name), report_json_string(place->script),
                     place->line, place->column);
}

static json_t *profile_json(const run_profile_list *profiles, const char *title)
{
    struct run_profile sum = titles_sum(profiles, title, false);
    struct report_stacks *stacks = sim_allocated(report_stacks_by_function(sum.sampled, sum.truth));
    json_t *rows = json_array(), *functions = json_array();

    for (uint32_t i = 0; i < stacks->merged->function_count; i++)
        json_array_append_new(functions, function_json(stacks->merged->functions[i].name,
                                                       &stacks->merged->functions[i]));
    for (uint32_t i = REPORT_ROOT + 1; i < stacks->count; i++) {
        const struct report_stack *stack = &stacks->items[i];

        if (*stack->function->script) /* which may be known to the truth alone */
            json_array_set_new(functions, stack->sums->function,
                               function_json(stack->name, stack->function));
        json_array_append_new(
            rows, json_pack("[IoIII]", page_number(stack->parent), report_json_string(stack->name),
                            page_number(stack->true_self_ns), page_number(stack->self),
                            page_number(stack->sums->function)));
    }
    report_stacks_free(stacks);
    titles_free_sum(&sum);
    return json_pack("{so so so}", "title", report_json_string(title), "functions", functions,
                     "stacks", rows);
}

static json_t *title_json(const run_profile_list *profiles, const char *title,
                          const struct tally *tally)
{
    json_t *json = profile_json(profiles, title), *isolates = json_array();
    struct run_profile *at_ticks = tally ? tally_matching(tally, profiles, title) : NULL;

    SIM_EACH (profile, *profiles)
        json_array_append_new(isolates, report_json_string(profile->sampled->isolate));
    json_object_set_new(json, "isolates", isolates);
    if (at_ticks)
        json_object_set_new(json, "atTicks",
                            profile_json(&(run_profile_list){at_ticks, 1, 1}, title));
    return json;
}

static json_t *counters_json(const run_counter_list *counters)
{
    json_t *rows = json_array();

    SIM_EACH (counter, *counters)
        if (counter->count)
            json_array_append_new(rows, json_pack("[oI]", report_json_string(counter->name),
                                                  page_number(counter->count)));
    return rows;
}

static json_t *run_json(const struct subject *subject, const struct run_result *result,
                        const struct tally *tally)
{
    const struct sim_scenario *scenario = subject->scenario;
    json_t *verdicts = json_array(), *violations = json_array(), *settings = json_array();

    for (size_t i = 0; i < VERDICT_COUNT; i++)
        json_array_append_new(
            verdicts, json_pack("[sI]", verdict_names[i], page_number(result->verdicts.all[i])));
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (result->violations[i].count)
            json_array_append_new(violations,
                                  json_pack("[soI]", check_names[i],
                                            page_text(&result->violations[i].message),
                                            page_number(result->violations[i].time_ns)));
    SIM_EACH (setting, subject->options->settings)
        json_array_append_new(settings, report_json_string(*setting));

    json_t *gaps = tally->has_gap ? json_pack("[II]", page_number(tally->gap_ns.min),
                                              page_number(tally->gap_ns.max))
                                  : json_null();

    /* clang-format off */
    return json_pack("{so so so so sI so sb sb so so so}",
        "about", report_json_string(scenario->about),
        "source", report_json_string(scenario->source.text),
        "profiler", report_json_string(subject->adapter->name),
        "seed", json_sprintf("%" PRIu64, subject->seed),
        "intervalNs", page_number(scenario->sampler.interval_ns),
        "gapsNs", gaps,
        "cpuTime", result->cpu_time,
        "placed", tally->placed,
        "settings", settings,
        "verdicts", verdicts,
        "violations", violations);
    /* clang-format on */
}

json_t *run_page_json(const struct showing *showing, json_t *timeline, const struct tally *tally)
{
    const struct subject *subject = showing->subject;
    json_t *profiles = json_array();

    for (size_t i = 0; i < showing->titles.count; i++)
        json_array_append_new(profiles,
                              title_json(&showing->by_title[i], showing->titles.items[i], tally));

    /* clang-format off */
    return json_pack("{ss so so so so so}",
        "kind", "run",
        "title", report_json_string(subject ? basename(subject->path) : showing->titles.items[0]),
        "run", subject ? run_json(subject, showing->result, tally) : json_null(),
        "counters", counters_json(&showing->result->counters),
        "profiles", profiles,
        "timeline", timeline);
    /* clang-format on */
}
