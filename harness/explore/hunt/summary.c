#include "explore/hunt/summary.h"

#include "report/write.h"
#include "workers/interrupt.h"

#include <inttypes.h>

static const char *const point_names[] = {SIM_POINTS(SIM_NAME_OF)};

static word_list unreached_counters(const struct hunt *hunt, const struct hunt_result *result)
{
    SIM_AUTO run_counter_list counters = counters_create(hunt->target.adapter);
    word_list names = {0};

    for (size_t i = 0; i < counters.count && i < TRACKED_COUNTERS; i++)
        if (!(result->counters_reached[i / 64] >> i % 64 & 1))
            *SIM_PUSH(names) = counters.items[i].name;
    return names;
}

void summary_add_unreached(struct sim_text *out, const struct hunt *hunt,
                           const struct hunt_result *result)
{
    SIM_AUTO word_list names = unreached_counters(hunt, result);
    size_t line_start = out->count;

    sim_text_add(out, names.count ? "counters that no run reached:" : "every counter was reached");
    SIM_EACH (name, names) {
        if (out->count - line_start > 76) {
            line_start = out->count;
            sim_text_add(out, "\n ");
        }
        sim_text_add(out, " ");
        sim_text_add_printable(out, *name);
    }
    sim_text_add(out, "\n");
}

static void add_completeness(struct sim_text *out, const struct hunt *hunt,
                             const struct hunt_result *result)
{
    const char *scope = hunt->shard_count > 1 ? " in this shard" : "";

    if (result->complete)
        sim_text_printf(
            out, "finished: every schedule%s with a preemption bound of %" PRIu64 " was run\n",
            scope, hunt->bound);
    else if (result->bounds_done > 0)
        sim_text_printf(
            out,
            "not finished: every schedule%s was run up to a preemption bound of %" PRIu64
            ", not %" PRIu64 "\n",
            scope, result->bounds_done - 1, hunt->bound);
    else
        sim_text_add(out, "not finished: no preemption bound was exhausted\n");
    if (result->offer_cut)
        sim_text_add(out, "  More threads were ready at once than a hunt chooses among.\n");
}

void summary_add_text(struct sim_text *out, const struct hunt *hunt,
                      const struct hunt_result *result)
{
    size_t count = hunt_finding_count(result);
    SIM_AUTO struct sim_text failures = {0};

    sim_text_printf(&failures, "%zu failure%s", count, count == 1 ? "" : "s");
    sim_text_printf(out, "%s: %" PRIu64 " run%s, %s%" PRIu64 " distinct schedule%s, %s%s\n",
                    sim_strategy_names[hunt->strategy], result->runs, result->runs == 1 ? "" : "s",
                    result->distinct_is_floor ? "at least " : "", result->distinct,
                    result->distinct == 1 ? "" : "s", count ? failures.items : "no failure",
                    interrupt_seen()      ? " (interrupted)"
                    : result->out_of_time ? " (time is up)"
                                          : "");
    sim_text_printf(out, "%" PRIu64 " switch points:", hunt_point_count(result));
    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        sim_text_printf(out, "%s %" PRIu64 " %s", kind ? "," : "", result->points[kind],
                        point_names[kind]);
    sim_text_add(out, "\n");
    for (const struct finding *one = result->finding; one && hunt->keep_going; one = one->next)
        sim_text_printf(out, "%s: in %" PRIu64 " of the runs, first in run %" PRIu64 "\n",
                        ending_name(one->ending), SIM_MAX(result->runs_with[one->ending], 1),
                        one->run);
    if (hunt->strategy == SIM_EXHAUSTIVE)
        add_completeness(out, hunt, result);
    if (!result->finding)
        summary_add_unreached(out, hunt, result);
}

void summary_add_json(json_t *object, const struct hunt *hunt, const struct hunt_result *result)
{
    json_t *points = json_object(), *unreached = json_array(), *fired = json_object();
    SIM_AUTO word_list names = unreached_counters(hunt, result);

    for (size_t kind = 0; kind < SIM_POINT_COUNT; kind++)
        json_object_set_new(points, point_names[kind], format_json_number(result->points[kind]));
    SIM_EACH (name, names)
        json_array_append_new(unreached, report_json_string(*name));
    for (unsigned ending = 0; ending < ENDED_WELL; ending++)
        if (result->runs_with[ending] > 0)
            json_object_set_new(fired, ending_name(ending),
                                format_json_number(result->runs_with[ending]));

    json_object_set_new(object, "strategy", json_string(sim_strategy_names[hunt->strategy]));
    json_object_set_new(object, "runs", format_json_number(result->runs));
    json_object_set_new(object, "steps", format_json_number(hunt_point_count(result)));
    json_object_set_new(object, "failures", format_json_number(hunt_finding_count(result)));
    json_object_set_new(object, "distinct", format_json_number(result->distinct));
    json_object_set_new(object, "points", points);
    json_object_set_new(object, "unreached", unreached);
    if (hunt->target.passed_over || hunt->keep_going)
        json_object_set(object, "fired", fired);
    json_decref(fired);
    json_object_set_new(object, "interrupted", json_boolean(interrupt_seen()));
    if (hunt->strategy == SIM_EXHAUSTIVE)
        json_object_set_new(object, "finished", json_boolean(result->complete));
}

void summary_add_warnings(struct sim_text *out, const struct hunt *hunt,
                          const struct hunt_result *result)
{
    if (result->runs == 0 && !interrupt_seen())
        sim_text_add(
            out, "profsim: warning: this shard has no runs, since there are too few to share\n");
    if (result->runs == 0)
        return;
    if (result->ended_early > 0 && !result->finding)
        sim_text_printf(out,
                        "profsim: warning: an allowed check ended %" PRIu64
                        " of the runs, so the rest of each is untested\n",
                        result->ended_early);
    if (result->points[SIM_AT_ATOMIC] + result->points[SIM_AT_ACCESS] == 0)
        sim_text_add(
            out,
            "profsim: warning: the hunt saw no atomic operation or plain access. It sees"
            " those of code that is\n  compiled with profsim's flags, but not of prebuilt code.\n");
    if (hunt->target.blocks && result->points[SIM_AT_BLOCK] == 0)
        sim_text_add(out, "profsim: warning: the hunt saw no basic block. Compile the profiler with"
                          "\n  -fsanitize-coverage=trace-pc (for the built-in ones, meson's "
                          "-Dblock_points=true).\n");
}
