#include "report/stacks.h"
#include "views/formats.h"
#include "views/page/timeline.h"
#include "views/page/watch.h"
#include "views/titles.h"

#include <inttypes.h>
#include <string.h>

static void *watch(const struct subject *subject, const char *title, struct run_request *request)
{
    (void)title;
    request->list_samples = false; /* only an import's timeline is made of them */
    request->observer = &page_observer;
    return request->observer_data = page_watch_create(subject->scenario);
}

static void release(void *watched)
{
    page_watch_free(watched);
}

const struct format_watcher format_html_watcher = {watch, release};

static json_t *profile_json(const run_profile_list *profiles, const char *title)
{
    struct run_profile sum = titles_sum(profiles, title, false);
    struct report_stacks *stacks = report_stacks_create(sum.sampled, sum.truth);
    json_t *rows = stacks ? json_array() : NULL;

    for (uint32_t i = REPORT_ROOT + 1; stacks && i < stacks->count; i++) {
        const struct report_stack *stack = &stacks->items[i];

        page_append(&rows,
                    json_pack("[IoII]", page_number(stack->parent), report_json_string(stack->name),
                              page_number(stack->true_self_ns), page_number(stack->self)));
    }
    report_stacks_free(stacks);
    titles_free_sum(&sum);
    return json_pack("{so so}", "title", report_json_string(title), "stacks", rows);
}

static json_t *counters_json(const run_counter_list *counters)
{
    json_t *rows = json_array();

    SIM_EACH (counter, *counters)
        if (counter->count)
            page_append(&rows, json_pack("[oI]", report_json_string(counter->name),
                                         page_number(counter->count)));
    return rows;
}

static json_t *run_json(const struct subject *subject, const struct run_result *result)
{
    const struct sim_scenario *scenario = subject->scenario;
    json_t *verdicts = json_array(), *violations = json_array(), *settings = json_array();

    for (size_t i = 0; i < VERDICT_COUNT; i++)
        page_append(&verdicts,
                    json_pack("[sI]", verdict_names[i], page_number(result->verdicts[i])));
    for (size_t i = 0; i < CHECK_COUNT; i++)
        if (result->violations[i].count)
            page_append(&violations, json_pack("[soI]", check_names[i],
                                               page_text(&result->violations[i].message),
                                               page_number(result->violations[i].time_ns)));
    SIM_EACH (setting, subject->options->settings)
        page_append(&settings, report_json_string(*setting));

    /* clang-format off */
    return json_pack("{so so so so sI so so so}",
        "about", report_json_string(scenario->about),
        "source", report_json_string(scenario->source.text),
        "profiler", report_json_string(subject->adapter->name),
        "seed", json_sprintf("%" PRIu64, subject->seed),
        "intervalNs", page_number(scenario->sampler.interval_ns),
        "settings", settings,
        "verdicts", verdicts,
        "violations", violations);
    /* clang-format on */
}

bool format_html(FILE *out, const struct format_input *input)
{
    const struct subject *subject = input->subject;
    const struct report_profile *imported = subject ? NULL : input->profiles->items[0].sampled;
    json_t *profiles = json_array();

    if (subject)
        page_watch_end(input->watched, input->result->end_ns);
    for (size_t i = 0; i < input->title_count; i++)
        page_append(&profiles, profile_json(input->profiles, input->titles[i]));

    /* clang-format off */
    return page_write(out, json_pack("{ss so so so so so}",
        "kind", "run",
        "title", report_json_string(subject ? basename(subject->path) : imported->title),
        "run", subject ? run_json(subject, input->result) : json_null(),
        "counters", counters_json(input->counters),
        "profiles", profiles,
        "timeline", subject ? page_watch_timeline(input->watched) : timeline_of_samples(imported)));
    /* clang-format on */
}
